"""The pictures that justify a repetition's values."""

from typing import Any

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.depth import SensedExpression
from facemetry.core.faces import Expression, StabilisedPair
from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.geometry import apply_affine
from facemetry.core.landmarks import HALF, THESIS_68
from facemetry.core.result import Pictures
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.pipeline.surface_map import mesh_and_map

_FRAME = Grid.around(np.array([0.0, -30.0]), 165, 192, 0.5)


def pictures_of(
    task: Task, expression: Expression, pair: StabilisedPair, sensed: SensedExpression | None
) -> Pictures:
    """Both are cut from the photo as it is, level and at one scale. No skin is warped."""
    rest, peak = expression.rest, expression.peak
    arrows = {}
    for side in Side:
        shown = _shown_points(task, side)
        in_view = _in_view(peak, np.stack([rest.points_mm[shown], peak.points_mm[shown]], 1))
        arrows[side] = [(*start, *end) for start, end in in_view]
    meshes, colours = mesh_and_map(task, rest, sensed, _FRAME) if sensed else ({}, None)
    difference = cv2.cvtColor(pair.difference, cv2.COLOR_GRAY2RGB)
    return Pictures(
        rest=_jpeg(_cut_out(rest)),
        peak=_jpeg(_cut_out(peak)),
        arrows=arrows,
        landmarks={
            name: _in_view(face, face.points_mm[THESIS_68])
            for name, face in (("rest", rest), ("peak", peak))
        },
        stabilised={
            "rest": _jpeg(pair.rest),
            "peak": _jpeg(pair.peak),
            "difference": _jpeg(difference),
        },
        meshes=meshes,
        surface_map=None if colours is None else _jpeg(colours),
    )


def _in_view(face: FrontalFace, points_mm: Floats) -> list[Any]:
    pixels = apply_affine(np.linalg.inv(_view_to_image(face)), face.pose.to_image(points_mm))
    return ((pixels + 0.5) / (_FRAME.width, _FRAME.height)).round(4).tolist()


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


def _cut_out(face: FrontalFace) -> Pixels:
    return face.picture.view(_view_to_image(face), _FRAME.width, _FRAME.height)


def _jpeg(rgb: Pixels) -> bytes:
    return cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
