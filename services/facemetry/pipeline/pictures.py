"""The pictures that justify a repetition's values."""

import cv2
import numpy as np

from facemetry.core.faces import Expression
from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.landmarks import HALF
from facemetry.core.result import Pictures
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_FRAME = Grid.around(np.array([0.0, -30.0]), 165, 192, 0.5)


def pictures_of(task: Task, expression: Expression) -> Pictures:
    """Both are cut from the photo as it is, level and at one scale. No skin is warped."""
    rest, peak = expression.rest, expression.peak
    to_view = np.linalg.inv(_view_to_image(peak))
    arrows = {}
    for side in Side:
        shown = _shown_points(task, side)
        ends = peak.pose.to_image(np.stack([rest.points_mm[shown], peak.points_mm[shown]], 1))
        in_view = (ends @ to_view[:2, :2].T + to_view[:2, 2] + 0.5) / (_FRAME.width, _FRAME.height)
        arrows[side] = [tuple(arrow) for arrow in in_view.reshape(-1, 4).round(4).tolist()]
    return Pictures(rest=_jpeg(rest), peak=_jpeg(peak), arrows=arrows)


def _shown_points(task: Task, side: Side) -> list[int]:
    half = HALF[side]
    if task.closes_eyes:
        return half.upper_lid[2:7:2]
    if task is Task.PUFF_CHEEKS:
        return half.cheek[::2]
    if task.moves_mouth:
        return [*half.corner, half.upper_lip[3], half.lower_lip[3]]
    return half.brow[1:] if task is Task.RAISE_EYEBROWS else [*half.inner_brow, half.brow[3]]


def _view_to_image(face: FrontalFace) -> np.ndarray:
    across = face.pose.rotation[:2, 0] * (1, -1)
    cos, sin = across / np.linalg.norm(across) * face.pose.px_per_mm * _FRAME.step_mm
    linear = np.array([[cos, -sin], [sin, cos]])
    origin = face.pose.origin[:2] - linear @ _FRAME.to_pixels(np.zeros(2))
    return np.r_[np.c_[linear, origin], [[0, 0, 1]]]


def _jpeg(face: FrontalFace) -> bytes:
    view = face.picture.view(_view_to_image(face), _FRAME.width, _FRAME.height)
    return cv2.imencode(".jpg", view[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
