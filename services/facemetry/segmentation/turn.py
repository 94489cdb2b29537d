"""Which way the head was turned, when a turn was asked for."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.sides import Side

TURN_WINDOW_S = (-0.5, 4.0)
"""Around its cue."""
_CLEAR_DEG, _FRAMES = 13, 3


def turn_seen(yaw_deg: Floats) -> Side | None:
    """`yaw_deg` counts from facing the camera, not from the first frame, as people turn early.

    None for no clear turn, and for one to both sides.
    """
    seen = yaw_deg[np.isfinite(yaw_deg)]
    sides = [s for s in Side if np.count_nonzero(s.outward * seen > _CLEAR_DEG) >= _FRAMES]
    return sides[0] if len(sides) == 1 and np.ptp(seen) > _CLEAR_DEG / 2 else None
