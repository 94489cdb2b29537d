"""What lies over a brow throughout. It matches itself, and would read as paralysis."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facemetry.core.arrays import Floats
from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.landmarks import HALF, middle
from facemetry.core.pictures import light_and_tints
from facemetry.core.sides import Side

EYE_COVERED, BROW_COVERED = "the eye is covered", "hair or cloth covers the brow"
_MOST_UPRIGHT_LINES = 0.8
"""Against level ones. Real brows have up to 0.64."""
_LEAST_STRANDS = 0.012
"""In log brightness from one pixel to the next. Bare skin has less, and no direction."""
_SKIN_SPREAD = np.array([0.6, 0.1, 0.12])
"""Of `light_and_tints`, between a forehead and a cheek."""
_MOST_UNLIKE_SKIN, _MORE_FOR_A_BROW = 1.2, 3


def brow_is_covered(rest: FrontalFace, side: Side) -> bool:
    return _hangs_in_strands(rest, side) or _shows_neither_skin_nor_brow(rest, side)


def _hangs_in_strands(rest: FrontalFace, side: Side) -> bool:
    light = np.log(_grey(rest, HALF[side].mid_brow, 26, 18) + 8)
    level, upright = (np.abs(slopes).mean() for slopes in np.gradient(light))
    return bool(upright > max(_MOST_UPRIGHT_LINES * level, _LEAST_STRANDS))


def _shows_neither_skin_nor_brow(rest: FrontalFace, side: Side) -> bool:
    """As under a cap. A fair brow still has skin above it, and a shaded one its dark line."""
    cheek = np.median(light_and_tints(_view(rest, HALF[side].upper_cheek, 16, 10)), (0, 1))
    # Rows of half a millimetre, from 20 mm above the brow to 20 mm below it.
    rows = np.median(light_and_tints(_view(rest, HALF[side].mid_brow, 26, 40)), 1) - cheek
    unlike_skin = np.linalg.norm(rows[14:40] / _SKIN_SPREAD, axis=1).min()
    around = sliding_window_view(rows[:72, 0], 41)
    line = (np.minimum(around[:, :20].max(1), around[:, 21:].max(1)) - around[:, 20]).max()
    return bool(unlike_skin > _MOST_UNLIKE_SKIN + _MORE_FOR_A_BROW * line)


def _grey(face: FrontalFace, indices: list[int], width_mm: float, height_mm: float) -> Floats:
    return cv2.cvtColor(_view(face, indices, width_mm, height_mm), cv2.COLOR_RGB2GRAY)


def _view(face: FrontalFace, indices: list[int], width_mm: float, height_mm: float) -> Floats:
    rgb = face.view(Grid.around(middle(face.places_mm, indices), width_mm, height_mm, 0.5))
    return cv2.GaussianBlur(rgb.astype(np.float32), (0, 0), 1.5)
