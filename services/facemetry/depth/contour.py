"""The contour correction of van de Leemput 2015, section 2.4.1.

A landmark on the face's outline easily falls on the neck or the wall behind it. Each is moved
toward the nose until the distance that it gains no longer pays for the steps.
"""

from collections.abc import Callable

import numpy as np

from facemetry.core.arrays import Floats

OUTLINE, _NOSE_TIP = 17, 30
_STEP_MM = 0.75
"""The thesis steps by Kinect colour pixels, which are this large on its participants."""
_STEPS = np.arange(30)
_STEP_COST_M = 0.0035
_ACROSS_WEIGHT, _UP_WEIGHT = 0.005, 0.75
_BEHIND_THE_HEAD_MM = 200


def correct_contour(
    image_xy: Floats, px_per_mm: float, to_mm: Callable[[Floats], Floats]
) -> Floats:
    """The 68 landmarks in 3D. `to_mm` gives the point at a place in the image, or NaN."""
    points = to_mm(image_xy)
    inward = image_xy[_NOSE_TIP] - image_xy[:OUTLINE]
    step = inward / np.linalg.norm(inward, axis=1, keepdims=True) * _STEP_MM * px_per_mm
    tried_xy = image_xy[:OUTLINE, None] + _STEPS[:, None] * step[:, None]
    tried = to_mm(tried_xy.reshape(-1, 2)).reshape(OUTLINE, -1, 3)
    chin_weight = _smooth(1 - np.abs(np.arange(OUTLINE) - 8) / 8, -1.8)
    weights = np.c_[np.full((OUTLINE, 2), (_ACROSS_WEIGHT, _UP_WEIGHT)), chin_weight]
    apart_mm = np.abs(tried - points[_NOSE_TIP])
    cost = (_STEP_COST_M * _STEPS) ** 2 + ((apart_mm / 1000 * weights[:, None]) ** 2).sum(-1)
    # Beside the ears depth has no weight, so there the wall must be ruled out as a hole is.
    cost = np.where(apart_mm[..., 2] < _BEHIND_THE_HEAD_MM, cost, np.inf)
    best = tried[np.arange(OUTLINE), cost.argmin(1)]
    points[:OUTLINE] = np.where(np.isfinite(cost.min(1, keepdims=True)), best, np.nan)
    return points


def _smooth(x: Floats, k: float) -> Floats:
    f = 2 * x - 1
    return (k * f / (k - np.abs(f) + 1) + 1) / 2
