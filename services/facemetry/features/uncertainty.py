"""Standard errors of what is measured on one pair of rest and peak."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facemetry.core.faces import Expression
from facemetry.core.movement import measured_points
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_FLOW_MM, _FLOW_PX = 0.22, 0.25
_MESH_MM = 0.9
_PER_DEG_OF_TURN_MM = 0.05
# The skin that is followed lies a little beside the anatomical point, and moves differently.
_PLACEMENT_SHARES = {
    Task.RAISE_EYEBROWS: 0.14,
    Task.FROWN: 0.24,
    Task.PURSE_LIPS: 0.13,
    Task.SHOW_TEETH: 0.12,
    Task.PUFF_CHEEKS: 0.35,
}
_SHARE_PER_DEG_OF_YAW = 0.02
"""For lips and cheeks, which also come forward."""
_LOST_CHEEK_MM = 4.0
_GRAINY_TO_CLEAR_MATCH = (0.92, 0.97)
_GRAIN_MM, _GRAIN_ON_LIDS_MM, _GRAIN_SHARE = 0.35, 0.35, 0.12
_LANDMARK_MM = 0.9


@dataclass(frozen=True)
class Errors:
    expression: Expression
    scale_error: float

    def movement(self, task: Task, side: Side, value_mm: float) -> float:
        """Of a task's main measure."""
        if task.closes_eyes:
            return self.lids(side, value_mm)
        lost = 1 - self.expression.skin.from_pixels[measured_points(task, side)].mean()
        unfollowed_mm = _MESH_MM
        if task in (Task.PURSE_LIPS, Task.SHOW_TEETH):
            unfollowed_mm = self.expression.corner_error_mm[side]
        tracking = [
            _FLOW_MM,
            _FLOW_PX / self._px_per_mm,
            unfollowed_mm * lost,
            _GRAIN_MM * self._grain,
        ]
        tracking.append(_PER_DEG_OF_TURN_MM * self.expression.head_turn_deg)
        shares = [_PLACEMENT_SHARES[task], self.scale_error, _GRAIN_SHARE * self._grain]
        if task in (Task.PURSE_LIPS, Task.PUFF_CHEEKS):
            shares.append(_SHARE_PER_DEG_OF_YAW * self.expression.averted_deg(side))
        if task is Task.PUFF_CHEEKS:
            tracking = [2.5 * _together(*tracking), _LOST_CHEEK_MM * lost]
        return _together(*tracking, value_mm * _together(*shares))

    def lids(self, side: Side, value_mm: float) -> float:
        share = _together(1.5 * self.scale_error, _GRAIN_SHARE * self._grain)
        own = self.expression.eyes[side].gap_error_mm
        return _together(own, _GRAIN_ON_LIDS_MM * self._grain, share * value_mm)

    def length(self, value_mm: float) -> float:
        """Of a distance between two landmarks in one picture."""
        return _together(
            _LANDMARK_MM, _LANDMARK_MM, 1 / self._px_per_mm, self.scale_error * value_mm
        )

    @cached_property
    def _grain(self) -> float:
        """From 0 in a clean picture to 1 where noise, compression or a hand disturbs the skin."""
        match = self.expression.skin.overall * self.expression.shows_mouth
        return float(np.interp(match, _GRAINY_TO_CLEAR_MATCH, (1, 0)))

    @property
    def _px_per_mm(self) -> float:
        return self.expression.peak.pose.px_per_mm


def _together(*errors: float) -> float:
    return float(np.linalg.norm(errors))
