"""A webcam, through OpenCV."""

import time
from collections.abc import Generator

import av
import cv2
import numpy as np

from facemetry_capture.faults import CaptureError
from facemetry_capture.sources.base import Colour, Event, Source
from facemetry_capture.sources.microphone import with_microphone

# Uncompressed, USB 2 carries only five such frames a second. A camera takes the nearest it has.
_WISHES = {
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    cv2.CAP_PROP_FRAME_WIDTH: 1920,
    cv2.CAP_PROP_FRAME_HEIGHT: 1080,
    cv2.CAP_PROP_FPS: 30,
}


class Webcam(Source):
    name = "webcam"

    def __init__(self, index: int) -> None:
        self._index = index

    def events(self) -> Generator[Event | None, None, None]:
        return with_microphone(self._pictures())

    def _pictures(self) -> Generator[Event | None, None, None]:
        camera = cv2.VideoCapture(self._index)
        try:
            for wish in _WISHES.items():
                camera.set(*wish)
            while camera.grab():
                time_s, (decoded, bgr) = time.perf_counter(), camera.retrieve()
                if decoded:
                    yield Colour(
                        time_s, av.VideoFrame.from_ndarray(np.asarray(bgr, np.uint8), "bgr24")
                    )
            raise CaptureError("no_camera")
        finally:
            camera.release()
