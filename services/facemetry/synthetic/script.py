"""What the synthetic patient does, and when."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facemetry.core.sides import Side
from facemetry.core.tasks import Task

EYE_OPENING_MM = 9.0
FULL_MM = {
    Task.RAISE_EYEBROWS: 8.0,
    Task.FROWN: 3.5,
    Task.PURSE_LIPS: 5.0,
    Task.SHOW_TEETH: 10.0,
    Task.PUFF_CHEEKS: 8.0,
}
RAMP_S = 0.3

Efforts = dict[tuple[Task, Side], float]
"""From 0 to 1."""


def true_value_mm(task: Task, effort: float) -> float:
    """The main measure, as it is drawn."""
    return EYE_OPENING_MM * (1 - effort) if task.closes_eyes else FULL_MM[task] * effort


@dataclass(frozen=True)
class Palsy:
    """One slack side: it droops, the other drags its lips along, and both eyes roll up to close."""

    side: Side
    droop_mm: float = 5.0
    drag_mm: float = 8.5
    """Of the slack corner toward the midline, when only the other side smiles."""
    dragged_lift_mm: float = 5.6


@dataclass(frozen=True)
class Act:
    task: Task
    start_s: float
    strength: dict[Side, float]
    hold_s: float = 1.0
    cue_s: float | None = None

    def level(self, time_s: float) -> float:
        from_edge_s = min(time_s - self.start_s, self.start_s + 2 * RAMP_S + self.hold_s - time_s)
        ramp = float(np.clip(from_edge_s / RAMP_S, 0, 1))
        return ramp * ramp * (3 - 2 * ramp)


@dataclass(frozen=True)
class Script:
    acts: Sequence[Act]
    duration_s: float
    palsy: Palsy | None = None

    @classmethod
    def examination(
        cls, tasks: Sequence[Task], strength: dict[Side, float], repetitions: int = 1
    ) -> "Script":
        cued = [task for task in tasks for _ in range(repetitions)]
        cues_s = (0.8 + 3.0 * np.arange(len(cued))).tolist()
        acts = [
            Act(t, cue_s + 0.5, strength, cue_s=cue_s)
            for t, cue_s in zip(cued, cues_s, strict=True)
        ]
        return cls(acts, cues_s[-1] + 3)

    def efforts(self, time_s: float) -> Efforts:
        return {
            (act.task, side): round(level * strength, 3)
            for act in self.acts
            if (level := act.level(time_s))
            for side, strength in act.strength.items()
        }
