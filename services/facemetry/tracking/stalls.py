"""Noticing that the picture has frozen, which must not pass for a face that keeps still."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.geometry import Square
from facemetry.core.pictures import Picture

_SHORTEST_STALL_S = 0.3
_CELLS = 32
"""Across the face, so that each is about 4.5 mm wide and a codec's noise averages out."""
_STILL_CELLS = 0.012
# Shares of the face's contrast.
_STILL_SPOT, _REPEAT, _UNTOUCHED = 0.2, 0.0005, 0.001
_LEAST_REPEATS = 0.25
"""A frozen picture that is encoded again changes a little in the other frames."""


@dataclass
class _Run:
    """Frames in which the face has not moved."""

    glimpse: Floats
    start_s: float
    end_s: float
    repeats: list[bool] = field(default_factory=list)
    edges: list[bool] = field(default_factory=list)
    """For the steps into it and out of it: whether most of the face changed in them."""

    @property
    def is_stall(self) -> bool:
        # Where a head without noise stays put even while the face moves, stillness is no stall.
        return (
            self.end_s - self.start_s > _SHORTEST_STALL_S
            and sum(self.repeats) >= _LEAST_REPEATS * len(self.repeats)
            and (any(self.edges) or not self.edges)
        )


class StallFinder:
    """A living head drifts, or else the camera's noise changes. A stall has neither."""

    def __init__(self, square: Square) -> None:
        self._square, self._last = square, np.zeros(0, np.float32)
        self._runs: list[_Run] = []
        self.moving_frames = 0
        """Those that gave way to another at once. A series of stills has none."""

    def see(self, time_s: float, picture: Picture, square: Square) -> None:
        """Frames must come in order. `square` is where the face was last seen."""
        glimpse, run = self._glimpse(picture), self._runs[-1] if self._runs else None
        edges = []
        if run:
            step = np.abs(glimpse - self._last) / (glimpse.std() + 1)
            if _is_still(run.glimpse, glimpse):
                run.end_s, self._last = time_s, glimpse
                run.repeats.append(bool(step.mean() < _REPEAT))
                return
            edges = [bool(np.median(step) > _UNTOUCHED)]
            run.edges += edges
            self.moving_frames += run.end_s - run.start_s < _SHORTEST_STALL_S / 2
            if not run.is_stall:
                self._runs.pop()
        if self._square.distance_to(square) > 0.1:
            self._square = square
            glimpse = self._glimpse(picture)
        self._last = glimpse
        self._runs.append(_Run(glimpse, time_s, time_s, edges=edges))

    def stalled(self, times_s: Floats) -> Flags:
        """The first frame of a stall is not, as it is the last live one."""
        flags = np.zeros(len(times_s), bool)
        for run in self._runs:
            if run.is_stall:
                flags |= (times_s > run.start_s) & (times_s <= run.end_s)
        return flags

    def _glimpse(self, picture: Picture) -> Floats:
        fine = picture.glimpse(self._square.grown(0.62), 3 * _CELLS)
        return cv2.resize(fine, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA)


def _is_still(first: Floats, second: Floats) -> bool:
    change = second - first
    if np.abs(change).max() > _STILL_SPOT * (first.std() + 1):
        return False
    slopes = np.dstack([np.gradient(first, axis=axis) for axis in (0, 1)]).reshape(-1, 2)
    shift = np.linalg.lstsq(slopes, (change - change.mean()).ravel())[0]
    return bool(np.hypot(*shift) < _STILL_CELLS)
