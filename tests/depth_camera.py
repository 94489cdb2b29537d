"""A depth camera beside the synthetic patient's colour camera."""

import json
from functools import cache

import av
import cv2
import numpy as np
from support import tracked

from facemetry import Side, Task
from facemetry.core.geometry import smooth_field
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.recording import swayed
from facemetry.synthetic.skin import CANVAS, X, Y

DISTANCE_MM, WALL_MM, BASELINE_MM = 700, 1500, 40
BULGE_MM = 8


def camera(width, height, focal):
    return {
        "width": width,
        "height": height,
        "fx": focal,
        "fy": focal,
        "cx": (width - 1) / 2,
        "cy": (height - 1) / 2,
    }


CALIBRATION = {
    "color": camera(CANVAS.width, CANVAS.height, DISTANCE_MM / CANVAS.step_mm),
    "depth": camera(200, 180, 365),
    "depth_to_color": {"rotation": np.eye(3).tolist(), "translation_mm": [BASELINE_MM, 0, 0]},
    "depth_unit_mm": 1,
}


@cache
def resting_range():
    """The drawing is flat, so the tracker's idea of a face lends it a shape."""
    mesh = tracked(draw_face({})).mesh_px[:468]
    behind_mm = (mesh[:, 2:] - mesh[[33, 133, 362, 263], 2].mean()) * CANVAS.step_mm
    heights = smooth_field(CANVAS.to_mm(mesh[:, :2]), behind_mm, CANVAS.nodes_mm(4), reach=10)
    head = np.hypot(X / 76, (Y + 15) / 100) < 1
    return np.where(head, DISTANCE_MM + CANVAS.fill(heights), WALL_MM).astype(np.float32)


def reading(efforts, time_s, random):
    range_mm = resting_range().copy()
    for side in Side:
        bump = np.exp(-(((side.outward * X - 42) / 17) ** 2) - ((Y + 58) / 20) ** 2)
        range_mm -= BULGE_MM * efforts.get((Task.PUFF_CHEEKS, side), 0) * bump.astype(np.float32)
    z = swayed(range_mm, time_s)[::2, ::2]
    colour, depth = CALIBRATION["color"], CALIBRATION["depth"]
    rows, columns = np.indices(z.shape) * 2
    x = (columns - colour["cx"]) / colour["fx"] - BASELINE_MM / z
    at = np.rint(
        [(rows - colour["cy"]) / colour["fy"] * 365 + depth["cy"], x * 365 + depth["cx"]]
    ).astype(int)
    nearest = np.full((depth["height"], depth["width"]), float(WALL_MM))
    np.minimum.at(nearest, tuple(at), z)
    noisy = cv2.GaussianBlur(nearest, (3, 3), 0.4) + random.normal(0, 1.2, nearest.shape)
    return np.where(random.random(nearest.shape) < 0.03, 0, noisy).round().astype(np.uint16)


def readings(script):
    random = np.random.default_rng(0)
    return [
        reading(script.efforts(t), t, random) for t in np.arange(round(script.duration_s * 30)) / 30
    ]


def write_depth(path, frames, rate=30):
    with av.open(str(path), "w") as movie:
        stream = movie.add_stream("ffv1", rate, pix_fmt="gray16le")
        stream.height, stream.width = frames[0].shape
        for frame in frames:
            movie.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame), "gray16le"))
            )
        movie.mux(stream.encode())
    return path


def write_calibration(folder, **changes):
    (folder / "calibration.json").write_text(json.dumps(CALIBRATION | changes))
    return folder / "calibration.json"
