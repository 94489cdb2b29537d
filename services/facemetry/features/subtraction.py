"""The subtraction features of van de Leemput 2015, section 2.5.3."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import StabilisedPair
from facemetry.core.frontal import FACE_GRID
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.core.result import Subtraction
from facemetry.core.sides import Side

_BROW, _EYE = list(range(17, 22)), list(range(36, 42))
_NOSE = [29, 30, 31, 32, 33]
_MOUTH = [48, 49, 50, 51, 57, 58, 59, 60, 61, 64, 65, 66]


def subtract(pair: StabilisedPair, rest_mm: Floats) -> Subtraction:
    """`rest_mm` are the 68 landmarks of the resting face."""
    difference = pair.difference.astype(float)
    x_mm, y_mm = FACE_GRID.nodes_mm(1)[0, :, 0], FACE_GRID.nodes_mm(1)[:, 0, 1]
    sums: dict[Side, list[float]] = {}
    shares: dict[Side, list[float]] = {}
    for side in Side:
        own = rest_mm[:, :2] if side is Side.RIGHT else rest_mm[THESIS_MIRROR, :2]
        sums[side], shares[side] = [], []
        for inner, outer, bottom, top in regions(own * (side.outward, 1)):
            columns, rows = _cover(side.outward * x_mm, inner, outer), _cover(y_mm, bottom, top)
            total = float(rows @ difference @ columns)
            sums[side].append(round(total, 1))
            shares[side].append(round(total / max(255 * rows.sum() * columns.sum(), 1), 6))
    return Subtraction(sums=sums, shares=shares)


def regions(points: Floats) -> list[tuple[float, float, float, float]]:
    """Brow, eye, nose, mouth and chin, each as its inner, outer, bottom and top edge.

    `points` are numbered as on the right side, with x outward.
    """

    def box(indices: list[int]) -> Floats:
        return np.c_[points[indices].min(0), points[indices].max(0)].ravel()

    brow, eye, nose, mouth = map(box, (_BROW, _EYE, _NOSE, _MOUTH))
    face_outer, midline = points[17:, 0].max(), points[27, 0]
    over_eye = (brow[2] + eye[3]) / 2
    return [
        (midline, brow[1], over_eye, brow[3]),
        ((eye[0] + midline) / 2, (eye[1] + face_outer) / 2, points[28, 1], over_eye),
        (nose[0], (nose[1] + face_outer) / 2, nose[2], nose[3]),
        (mouth[0], (mouth[1] + face_outer) / 2, mouth[2], (mouth[3] + nose[2]) / 2),
        (mouth[0], mouth[1], (points[:, 1].min() + mouth[2]) / 2, mouth[2]),
    ]


def _cover(centres_mm: Floats, low: float, high: float) -> Floats:
    """How much of each pixel lies within a range."""
    half = FACE_GRID.step_mm / 2
    inside = np.minimum(centres_mm + half, high) - np.maximum(centres_mm - half, low)
    return np.maximum(inside, 0) / FACE_GRID.step_mm
