"""Standard errors of what is measured on one pair of rest and peak."""

from dataclasses import dataclass

import numpy as np

from facemetry.core.faces import Expression
from facemetry.core.movement import measured_points
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_FLOW_MM, _FLOW_PX = 0.22, 0.25
_MESH_MM = 0.9
_PER_DEG_OF_TURN_MM = 0.04
# The skin that is followed lies a little beside the anatomical point, and moves differently.
_PLACEMENT_SHARE = 0.11
_CHEEK_SHARE = 0.4
_LANDMARK_MM = 0.9


@dataclass(frozen=True)
class Errors:
    expression: Expression
    scale_error: float

    def movement(self, task: Task, side: Side, value_mm: float) -> float:
        """Of a task's main measure."""
        if task.closes_eyes:
            return self.lids(side, value_mm)
        from_pixels = self.expression.skin.from_pixels[measured_points(task, side)].mean()
        tracking = [_FLOW_MM, _FLOW_PX / self._px_per_mm, _MESH_MM * (1 - from_pixels)]
        turning = _PER_DEG_OF_TURN_MM * self.expression.head_turn_deg
        if task is Task.PUFF_CHEEKS:
            return _together(*tracking, *tracking, 4 * turning, _CHEEK_SHARE * value_mm)
        return _together(
            *tracking, turning, _PLACEMENT_SHARE * value_mm, self.scale_error * value_mm
        )

    def lids(self, side: Side, value_mm: float) -> float:
        return _together(self.expression.eye_gap_error_mm[side], 1.5 * self.scale_error * value_mm)

    def length(self, value_mm: float) -> float:
        """Of a distance between two landmarks in one picture."""
        return _together(
            _LANDMARK_MM, _LANDMARK_MM, 1 / self._px_per_mm, self.scale_error * value_mm
        )

    @property
    def _px_per_mm(self) -> float:
        return self.expression.peak.pose.px_per_mm


def _together(*errors: float) -> float:
    return float(np.linalg.norm(errors))
