"""Removing head movement from landmarks alone, where there are no pixels to follow."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError

_RIGHT_EYE, _LEFT_EYE, _MOUTH = [36, 39], [42, 45], [48, 51, 54, 57]
_NASION = 27
_STILL = [27, 28, 29, 36, 39, 42, 45]
"""Not the tip of the nose, which a one-sided smile drags along."""
# In eye distances: how far the mouth lies below the nasion, and how far beside it.
_MOUTH_BELOW, _MOUTH_ASIDE = (0.6, 1.8), 0.5
_MOST_MISFIT = 0.06
_DOWNWARD = [19, 28, 30, 51, 57, 8]
_ACROSS = ([17, 19, 21, 22, 24, 26], [36, 39, 42, 45], [48, 51, 54], [31, 35])
_NO_FACE = "The landmarks are no face in this scheme, or their axes differ in unit."


def in_head_frame(pairs: Floats) -> Floats:
    """From (repetitions, rest and peak, 68, 2 or 3) to the frontal plane, in eye distances.

    The face gives the axes: x toward the eye numbered 42 to 45, and y from the mouth to the
    nasion, which lie in one frontal plane. The eyes lie deeper, and would tilt it.
    """
    rest = pairs[:, 0]
    right, left, mouth = (rest[:, points].mean(1) for points in (_RIGHT_EYE, _LEFT_EYE, _MOUTH))
    origin, size = rest[:, _NASION], np.linalg.norm(left - right, axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        across, rising = (left - right) / size, (origin - mouth) / size
        aside = (rising * across).sum(1, keepdims=True)
        below = np.linalg.norm(rising - aside * across, axis=1, keepdims=True)
    if not (
        (below > _MOUTH_BELOW[0]) & (below < _MOUTH_BELOW[1]) & (abs(aside) < _MOUTH_ASIDE)
    ).all():
        raise InputError(_NO_FACE)
    axes = np.stack([across, (rising - aside * across) / below], -1)
    centred = pairs - pairs[:, :, _STILL].mean(2, keepdims=True)
    u, _, vt = np.linalg.svd(centred[:, 1, _STILL].swapaxes(1, 2) @ centred[:, 0, _STILL])
    # Still points lie nearly in a plane, so without this the best fit could be a mirror image.
    u[..., -1] *= np.sign(np.linalg.det(u @ vt))[:, None]
    centred[:, 1] = centred[:, 1] @ u @ vt
    flat = centred @ axes[:, None] / size[..., None, None]
    # The size is fitted in the plane, as depth is the least certain of the three.
    at_rest, at_peak = flat[:, :, _STILL].swapaxes(0, 1)
    scale = (at_rest * at_peak).sum((1, 2)) / np.maximum((at_peak**2).sum((1, 2)), 1e-30)
    flat[:, 1] *= scale[:, None, None]
    flat -= flat[:, :1, _RIGHT_EYE + _LEFT_EYE].mean(2, keepdims=True)
    if not (
        (np.diff(flat[:, 0, _DOWNWARD, 1]) < 0).all()
        and all((np.diff(flat[:, 0, row, 0]) > 0).all() for row in _ACROSS)
    ):
        raise InputError(_NO_FACE)
    if np.linalg.norm(np.diff(flat[:, :, _STILL], axis=1), axis=-1).mean(-1).max() > _MOST_MISFIT:
        raise InputError(
            "The eyes and nose of a peak do not fit those at rest: the head turned too far."
        )
    return flat


def eye_distances(pairs: Floats) -> Floats:
    """At rest, between the middles of the eyes' corners."""
    return np.linalg.norm(pairs[:, 0, _LEFT_EYE].mean(1) - pairs[:, 0, _RIGHT_EYE].mean(1), axis=1)
