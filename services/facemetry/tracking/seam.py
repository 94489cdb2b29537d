"""A mouth corner as the end of the dark seam between the lips."""

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.pictures import Picture

_STEP_MM = 0.5
_ALONG_MM, _ACROSS_MM = np.arange(-10, 10.1, _STEP_MM), np.arange(-10, 10.1, _STEP_MM)
_SEAM_MM = 6.5
"""Dark lines up to this thick count."""
_INSIDE_MM = -3
_PRIOR_MM = 4.0
_BEND_COST = 0.1


def seam_end(picture: Picture, corner_px: Floats, outward_px: Floats) -> Floats:
    """Near a guess. `outward_px` is a millimetre's step from the other corner toward this one."""
    to_image = np.eye(3)
    to_image[:2, :2] = np.c_[outward_px, (-outward_px[1], outward_px[0])] * _STEP_MM
    to_image[:2, 2] = corner_px - to_image[:2, :2] @ (len(_ALONG_MM) // 2, len(_ACROSS_MM) // 2)
    green = picture.view(to_image, len(_ALONG_MM), len(_ACROSS_MM))[..., 1]
    light = cv2.GaussianBlur(np.log(green.astype(np.float32) + 10), (0, 0), 1)
    dark = cv2.morphologyEx(light, cv2.MORPH_BLACKHAT, np.ones((round(_SEAM_MM / _STEP_MM), 1)))
    dark *= np.exp(-((_ACROSS_MM[:, None] / (2.5 * _PRIOR_MM)) ** 2))
    strength = max(float(np.median(dark[:, _ALONG_MM < _INSIDE_MM].max(0))), 1e-3)
    gains = np.minimum(dark / strength, 1) - 0.5
    # For each pixel, the best path that ends there: it gains while it is half as dark as inside.
    rows = np.arange(len(_ACROSS_MM))
    steps = np.where(np.abs(rows - rows[:, None]) > 1, np.inf, _BEND_COST * (rows != rows[:, None]))
    for column in range(1, len(_ALONG_MM)):
        gains[:, column] += (gains[:, column - 1] - steps).max(1)
    scores = gains - (_ALONG_MM**2 + _ACROSS_MM[:, None] ** 2) / (2 * _PRIOR_MM**2)
    weights = np.exp(6 * (scores - scores.max()))
    end = weights.sum(0) @ np.arange(len(_ALONG_MM)), weights.sum(1) @ rows
    return to_image[:2, :2] @ end / weights.sum() + to_image[:2, 2]
