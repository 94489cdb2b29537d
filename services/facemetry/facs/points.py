"""The 159 landmarks that action units are read from, out of the tracker's mesh."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.landmarks import MIRROR

# fmt: off
_MIDLINE = [151, 9, 168, 195, 4, 164, 0, 13, 14, 17, 199]
_RIGHT = [
    108, 69, 104, 70, 63, 105, 66, 107, 46, 53, 52, 65, 55, 193,  # Forehead and brow
    29, 27, 28, 33, 161, 160, 159, 158, 157, 133, 154, 153, 145, 144, 163, 468,  # Eye
    143, 111, 229, 230, 231, 117, 118, 119, 101, 123, 50, 205, 187, 192,  # Cheek
    188, 174, 114, 47, 49, 129, 98, 206, 165,  # Nose
    61, 185, 40, 39, 37, 80, 81, 88, 178, 146, 91, 181, 84, 57, 216, 202,  # Mouth
    194, 201, 208, 211, 171,  # Chin
]
# fmt: on
POINTS = np.r_[_MIDLINE, _RIGHT, MIRROR[_RIGHT]]
HALF_POINTS = _MIDLINE + _RIGHT
"""Mesh numbers of a half face. The left half has those of its twins on the right."""
_HALVES = np.array(
    [[POINTS.tolist().index(n) for n in h] for h in (HALF_POINTS, MIRROR[HALF_POINTS])]
)


def halves(points_mm: Floats) -> Floats:
    """From (..., 159, 2) to (..., Side, HALF_POINTS, 2), with x away from the midline on both."""
    return points_mm[..., _HALVES, :] * np.array([[[-1, 1]], [[1, 1]]], points_mm.dtype)


def part(half_mm: Floats, *numbers: int) -> Floats:
    """The mean of some points of half faces, with the axis first."""
    return np.moveaxis(half_mm[..., [HALF_POINTS.index(n) for n in numbers], :].mean(-2), -1, 0)


def eye_opening(half_mm: Floats) -> Floats:
    return (part(half_mm, 160, 159, 158) - part(half_mm, 144, 145, 153))[1]


def pupil_distance(points_mm: Floats) -> float:
    return float(part(halves(points_mm), 468)[0].sum())


def mirrored(points_mm: Floats) -> Floats:
    twins = np.empty(len(POINTS), int)
    twins[_HALVES] = _HALVES[::-1]
    return points_mm[..., twins, :] * (-1, 1)
