"""Telling a printed face, such as a poster's, from a living one beside it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.tracking.mesh_network import Mesh

_VIEW_PX, _EDGE_PX = 64, 7
_GRID = np.mgrid[10:56:5, 10:56:5].T.reshape(-1, 2).astype(np.float32)
# A face at rest changes by 0.7 within seconds, and by 2 to 5 in a blink or a task.
_FLAT, _NEARLY_FLAT = 0.7, 1.3
_MANY_PICTURES = 8
"""In fewer, a living face may happen to change less."""
_LIVELIER = 2.0
_FIXED, _SWAYING = 0.004, 0.01


@dataclass(frozen=True)
class Liveliness:
    """It is only ever compared, as a face that is alone may be as still as it likes."""

    change: float
    """The most that any spot changed, beyond what a flat picture would, in units of contrast."""
    travel: float
    """In sides of the face's square."""
    pictures: int

    @classmethod
    def of(cls, meshes: list[Mesh]) -> Self:
        first, *later = map(_view, meshes)
        return cls(
            max(_change(first, view) for view in later),
            max(meshes[0].square.distance_to(mesh.square) for mesh in meshes),
            len(meshes),
        )

    def is_print_beside(self, other: Self) -> bool:
        hangs_still = self.travel < _FIXED and other.travel > _SWAYING
        flat = self.change < (_FLAT if self.pictures >= _MANY_PICTURES else _FLAT / 2)
        return flat and (hangs_still or other.change > _LIVELIER * _FLAT)

    def may_be_print_beside(self, other: Self) -> bool:
        return self.change < _NEARLY_FLAT and other.change > _LIVELIER * max(self.change, _FLAT)


def _view(mesh: Mesh) -> Pixels:
    rgb = mesh.seen.in_rgb(mesh.square.grown(0.7), _VIEW_PX).planes[0]
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def _change(first: Pixels, second: Pixels) -> float:
    second = cv2.convertScaleAbs(second, alpha=(first.mean() + 1) / (second.mean() + 1))
    found = cv2.calcOpticalFlowPyrLK(
        second, first, _GRID, _GRID.copy(), winSize=(13, 13), maxLevel=1
    )[0]
    flat_move, _ = cv2.findHomography(_GRID, found, cv2.LMEDS)
    if flat_move is None:
        return np.inf
    detail = _detail(first)
    left = detail - cv2.warpPerspective(_detail(second), flat_move, (_VIEW_PX, _VIEW_PX))
    return float(np.abs(left[_EDGE_PX:-_EDGE_PX, _EDGE_PX:-_EDGE_PX]).max() / (detail.std() + 1e-6))


def _detail(grey: Pixels) -> Floats:
    light = np.log(grey.astype(np.float32) + 30)
    return cv2.GaussianBlur(light, (0, 0), 1.2) - cv2.GaussianBlur(light, (0, 0), 4)
