"""Turning mirror images back, so that a recording is never stored as one."""

import av
import cv2
import numpy as np

from facemetry.core.calibration import Calibration, Camera, Mounting


def flipped_frame(frame: av.VideoFrame) -> av.VideoFrame:
    layout = "bgra" if frame.format.name == "bgra" else "bgr24"
    pixels = np.asarray(cv2.flip(frame.to_ndarray(format=layout), 1), np.uint8)
    return av.VideoFrame.from_numpy_buffer(pixels, layout)


def flipped_calibration(calibration: Calibration) -> Calibration:
    def flipped(camera: Camera) -> Camera:
        lens = tuple(-own if n == 3 else own for n, own in enumerate(camera.distortion))  # p2
        return camera.model_copy(update={"cx": camera.width - 1 - camera.cx, "distortion": lens})

    signs, mounting = np.array([-1, 1, 1]), calibration.depth_to_color
    return calibration.model_copy(
        update={
            "color": flipped(calibration.color),
            "depth": flipped(calibration.depth),
            "depth_to_color": Mounting(
                rotation=(signs[:, None] * mounting.rotation * signs).tolist(),
                translation_mm=(signs * mounting.translation_mm).tolist(),
            ),
        }
    )
