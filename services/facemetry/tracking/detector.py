"""Finding faces in a whole picture, with MediaPipe's two BlazeFace models."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.geometry import Square, apply_affine
from facemetry.core.pictures import Picture
from facemetry.tracking.litert import Model

_MIN_LOGIT = 0.0
_MAX_OVERLAP = 0.3
_MARGIN = 1.5
_AROUND_CLOSE_UP = 2.0


class Detection(NamedTuple):
    square: Square
    logit: float


class _BlazeFace:
    def __init__(self, name: str, view_px: int, grids: list[tuple[int, int]]) -> None:
        """`grids` has the stride and the number of anchors in a cell, for each output layer."""
        self._model, self._view_px = Model(name), view_px
        self._anchors = np.concatenate([_anchors(view_px, *grid) for grid in grids])

    def __call__(self, picture: Picture, area: Square) -> list[Detection]:
        to_image = area.view_to_image(self._view_px)
        view = picture.view(to_image, self._view_px, self._view_px)
        offsets, logits = self._model(view.astype(np.float32) / np.float32(127.5) - 1)
        likely = logits[:, 0] > _MIN_LOGIT
        # Each row: the box's centre and size, then the right eye and the left eye.
        rows, anchors = offsets[likely].reshape(-1, 8, 2), self._anchors[likely]
        centres, sizes = rows[:, 0] + anchors, rows[:, 1]
        boxes = np.c_[centres - sizes / 2, sizes].tolist()
        faces = []
        for n in cv2.dnn.NMSBoxes(boxes, logits[likely, 0].tolist(), _MIN_LOGIT, _MAX_OVERLAP):
            x, y = apply_affine(to_image, centres[n])
            across = rows[n, 3] - rows[n, 2]
            side = float(sizes[n].max()) * _MARGIN * area.side / self._view_px
            angle_rad = area.angle_rad + float(np.arctan2(across[1], across[0]))
            faces.append(
                Detection(Square(float(x), float(y), side, angle_rad), float(logits[likely][n, 0]))
            )
        return faces


def _anchors(view_px: int, stride: int, count: int) -> Floats:
    centres = np.arange(0, view_px, stride) + (stride - 1) / 2
    return np.repeat(np.stack(np.meshgrid(centres, centres), -1).reshape(-1, 2), count, axis=0)


class Detector:
    @cached_property
    def _near(self) -> _BlazeFace:
        return _BlazeFace("detector_near.tflite", 128, [(8, 2), (16, 6)])

    @cached_property
    def _far(self) -> _BlazeFace:
        return _BlazeFace("detector_far.tflite", 192, [(4, 1)])

    def __call__(self, picture: Picture, angle_rad: float, close: bool = False) -> list[Detection]:
        """Squares that may hold a face whose tilt is near `angle_rad`, likeliest first.

        `close` looks for a face that is larger than the picture.
        """
        width, height = picture.size
        whole = Square((width - 1) / 2, (height - 1) / 2, max(width, height), angle_rad)
        if close:
            whole = whole.grown(_AROUND_CLOSE_UP)
        small = picture.in_rgb(whole, 192)
        found = self._near(small, whole) + ([] if close else self._far(small, whole))
        faces: list[Detection] = []
        for face in sorted(found, key=lambda face: -face.logit):
            if all(face.square.distance_to(other.square) > 0.25 for other in faces):
                faces.append(face)
        return faces
