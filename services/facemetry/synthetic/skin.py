"""The synthetic patient's resting face, without its eyes, painted from formulas and noise."""

from functools import cache

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.frontal import Grid

CANVAS = Grid.around(np.array([0.0, -15.0]), 240, 288, 0.4)
X, Y = CANVAS.nodes_mm(1).astype(np.float32).transpose(2, 0, 1)
WALL = (196, 204, 210)
SKIN = np.array([208, 158, 132], np.float32)
EYE_X_MM, MOUTH_Y_MM, CORNER_X_MM = 31.5, -66.0, 25.0
_HAIR = (58, 42, 34)


def paint(image: Floats, colour: Floats | tuple[int, int, int], cover: Floats) -> None:
    image += cover[..., None] * (np.asarray(colour, np.float32) - image)


def inside(depth_mm: Floats, soft_mm: float = 0.5) -> Floats:
    """1 where a depth is positive, with a soft edge."""
    return np.clip(depth_mm / soft_mm + 0.5, 0, 1)


def spot(x_mm: float, y_mm: float, width_mm: float, height_mm: float) -> Floats:
    """A Gaussian on both sides of the face."""
    return np.exp(-(((np.abs(X) - x_mm) / width_mm) ** 2) - ((Y - y_mm) / height_mm) ** 2)


@cache
def resting_face() -> Floats:
    random = np.random.default_rng(0)

    def noise(across_px: float, down_px: float) -> Floats:
        grain = cv2.GaussianBlur(random.normal(size=X.shape), (0, 0), across_px, sigmaY=down_px)
        return (grain / grain.std()).astype(np.float32)

    image = np.full((*X.shape, 3), WALL, np.float32)
    paint(image, _HAIR, inside(80 * (1 - np.hypot(X / 80, (Y - 22) / 86)), 2))
    paint(image, SKIN * 0.72, inside(47 - np.abs(X)) * inside(-60 - Y))
    paint(image, (70, 96, 120), inside(-140 + 0.1 * np.minimum(np.abs(X), 100 - np.abs(X)) - Y))
    paint(image, SKIN * 0.85, inside(spot(72, -14, 9, 19) - 0.4, 0.05))
    above = np.where(Y > -15, (Y + 15) / 88, (Y + 15) / 97)
    edge = 1 - (np.abs(X / 70) ** 2.3 + np.abs(above) ** 2.3) ** (1 / 2.3)
    light = (0.68 + 0.32 * np.clip(edge * 3, 0, 1) ** 0.6) * _shading()
    pores = 1 + 0.022 * noise(1.2, 1.2) + 0.016 * noise(4, 4)
    paint(image, SKIN * (light * pores)[..., None], inside(70 * edge))
    paint(image, (66, 36, 32), np.clip(1.4 * spot(9, -41.5, 4.2, 1.9), 0, 0.9))
    along = np.minimum((np.abs(X) - 34) / 21, 2)
    brow = 3.6 * (1 - np.abs(along) ** 4) * (1 - 0.25 * along) - np.abs(
        Y - 21 + 4.5 * (along - 0.15) ** 2
    )
    paint(image, _HAIR, inside(brow, 1.6) * np.clip(0.85 + 0.14 * noise(1.5, 0.7), 0, 1))
    _paint_lips(image, 1 + 0.04 * noise(0.8, 4))
    return image


def _shading() -> Floats:
    shadows = 0.2 * spot(17, 3, 9, 10) + 0.1 * spot(33, 7, 17, 6) + 0.07 * spot(30, -9, 13, 3)
    shadows += (
        0.13 * spot(12, -20, 4.5, 15) + 0.25 * spot(18, -37, 2.2, 5.5) + 0.25 * spot(0, -44, 14, 3)
    )
    shadows += (
        0.18 * spot(0, -81, 15, 3.5) + 0.06 * spot(0, -52, 2.5, 5) + 0.05 * spot(28, -52, 4, 10)
    )
    lights = 0.1 * spot(0, -18, 5, 20) + 0.08 * spot(0, -33, 8, 5) + 0.05 * spot(42, -24, 15, 12)
    return 1 + lights + 0.05 * spot(0, 42, 35, 16) + 0.05 * spot(0, -95, 14, 8) - shadows


def lip_heights_mm(x_mm: Floats) -> tuple[Floats, Floats]:
    """Of the upper and the lower lip."""
    along = np.abs(x_mm) / CORNER_X_MM
    return 8 * (1 - along**1.7) - 1.8 * np.exp(-((x_mm / 3.5) ** 2)), 10 * (1 - along**2.4)


def _paint_lips(image: Floats, creases: Floats) -> None:
    (upper, lower), height = lip_heights_mm(X), Y - MOUTH_Y_MM
    shade = np.where(height > 0, 0.86, 1 + 0.14 * spot(0, MOUTH_Y_MM - 5, 12, 2.5)) * creases
    lips = inside(np.minimum(upper - height, lower + height), 0.9)
    paint(image, np.array([180, 104, 100]) * shade[..., None], lips)
    seam = np.exp(-((height / 0.7) ** 2)) * inside(CORNER_X_MM - np.abs(X), 1.5)
    paint(
        image,
        (70, 32, 32),
        np.clip(0.85 * seam + 0.5 * spot(CORNER_X_MM, MOUTH_Y_MM, 1.6, 1.4), 0, 1),
    )
