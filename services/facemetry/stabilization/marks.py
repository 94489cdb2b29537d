"""Removing head movement from landmarks alone, where there are no pixels to follow."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError

_RIGHT_EYE, _LEFT_EYE, _MOUTH = [36, 39], [42, 45], [51, 57]
_STILL = [27, 28, 29, 30, 36, 39, 42, 45]
# In eye distances: how far the mouth lies below the eyes, and how far from their midline.
_MOUTH_BELOW, _MOUTH_ASIDE = (0.6, 1.7), 0.5
_MOST_MISFIT = 0.06


def in_head_frame(pairs: Floats) -> Floats:
    """From (repetitions, rest and peak, 68, 2 or 3) to the frontal plane, in eye distances.

    The face gives the axes: x toward the eye numbered 42 to 45, and y from the mouth to the eyes.
    """
    rest = pairs[:, 0]
    right, left, mouth = (rest[:, points].mean(1) for points in (_RIGHT_EYE, _LEFT_EYE, _MOUTH))
    origin, size = (right + left) / 2, np.linalg.norm(left - right, axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        across, rising = (left - right) / size, (origin - mouth) / size
        aside = (rising * across).sum(1, keepdims=True)
        below = np.linalg.norm(rising - aside * across, axis=1, keepdims=True)
    if not (
        (below > _MOUTH_BELOW[0]) & (below < _MOUTH_BELOW[1]) & (abs(aside) < _MOUTH_ASIDE)
    ).all():
        raise InputError("The landmarks are no face in this scheme, or their axes differ in unit.")
    axes = np.stack([across, (rising - aside * across) / below], -1)
    still = pairs[:, :, _STILL]
    centres = still.mean(2, keepdims=True)
    at_rest, at_peak = (still - centres).swapaxes(0, 1)
    u, spread, vt = np.linalg.svd(at_peak.swapaxes(1, 2) @ at_rest)
    # Still points lie nearly in a plane, so without this the best fit could be a mirror image.
    proper = np.ones_like(spread)
    proper[:, -1] = np.sign(np.linalg.det(u @ vt))
    scale = (spread * proper).sum(1) / np.maximum((at_peak**2).sum((1, 2)), 1e-30)
    peak = (pairs[:, 1] - centres[:, 1]) @ (
        u * proper[:, None] @ vt * scale[:, None, None]
    ) + centres[:, 0]
    flat = (
        (np.stack([rest, peak], 1) - origin[:, None, None]) @ axes[:, None] / size[..., None, None]
    )
    if np.linalg.norm(np.diff(flat[:, :, _STILL], axis=1), axis=-1).mean(-1).max() > _MOST_MISFIT:
        raise InputError(
            "The eyes and nose of a peak do not fit those at rest: the head turned too far."
        )
    return flat


def eye_distances(pairs: Floats) -> Floats:
    """At rest, between the middles of the eyes' corners."""
    return np.linalg.norm(pairs[:, 0, _LEFT_EYE].mean(1) - pairs[:, 0, _RIGHT_EYE].mean(1), axis=1)
