"""Signals over frames that may be unevenly timed."""

import cv2
import numpy as np

from facemetry.core.arrays import Flags, Floats

_TICK_S = 0.02


def held(time_s: Floats, values: Floats, duration_s: float) -> Floats:
    """A signal without the peaks that are shorter than `duration_s`."""
    ticks = np.arange(time_s[0], time_s[-1] + _TICK_S, _TICK_S)
    even = np.interp(ticks, time_s, values).astype(np.float32)[None]
    span = np.ones((1, round(duration_s / _TICK_S / 2) * 2 + 1), np.uint8)
    return np.interp(time_s, ticks, cv2.morphologyEx(even, cv2.MORPH_OPEN, span)[0])


def runs(flags: Flags) -> list[slice]:
    """The stretches of True."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(int(start), int(stop)) for start, stop in edges.reshape(-1, 2)]
