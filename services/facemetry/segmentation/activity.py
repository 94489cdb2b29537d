"""A face's movement as a few signals, against its neutral shape."""

from dataclasses import dataclass, fields

import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.head import MAX_TURN_DEG
from facemetry.core.landmarks import HALF, eye_gap, lip_gap, middle
from facemetry.core.movement import Motion, progress
from facemetry.core.sides import Side
from facemetry.core.signals import held
from facemetry.core.tasks import Task
from facemetry.segmentation.neutral import unrest_mm

BLINK_S = 0.3
FULL_MM = {
    Task.CLOSE_EYES_GENTLY: 7.0,
    Task.CLOSE_EYES_FIRMLY: 7.0,
    Task.RAISE_EYEBROWS: 7.0,
    Task.FROWN: 4.5,
    Task.PURSE_LIPS: 5.0,
    Task.SHOW_TEETH: 9.0,
    Task.PUFF_CHEEKS: 9.0,
}
"""Roughly a healthy effort, to compare one task's progress with another's."""
_MIDDLE_OF_LIPS, _NOSTRILS = [0, 17], [129, 358]
_LEAK_MM = 1.0


@dataclass(frozen=True)
class Activity:
    """Frames come first and sides, where there are any, last. Unseen frames are NaN."""

    time_s: Floats
    progress_mm: Floats
    """(frames, tasks, sides)"""
    eye_gap_mm: Floats
    lid_drop_mm: Floats
    cheek_rise_mm: Floats
    lip_parting_mm: Floats
    lip_shift_mm: Floats
    """Of the middle of the lips, toward the patient's left."""
    nostril_rise_mm: Floats
    unrest_mm: Floats
    yaw_pitch_deg: Floats
    stalled: Flags
    """Where the picture is frozen or missing."""
    stranger: Flags
    """Where somebody else is in the patient's place."""

    @classmethod
    def of(cls, motion: Motion, neutral_mm: Floats) -> "Activity":
        points, moved = motion.points_mm, motion.points_mm - neutral_mm
        return cls(
            motion.time_s,
            np.array([[progress(t, s, neutral_mm, points) for s in Side] for t in Task]).transpose(
                2, 0, 1
            ),
            np.stack([eye_gap(points, side) for side in Side], -1),
            -np.stack([middle(moved, half.lid_skin)[:, 1] for half in HALF.values()], -1),
            np.stack([middle(moved, half.upper_cheek)[:, 1] for half in HALF.values()], -1),
            lip_gap(points) - lip_gap(neutral_mm),
            middle(moved, _MIDDLE_OF_LIPS)[:, 0],
            middle(moved, _NOSTRILS)[:, 1],
            unrest_mm(neutral_mm, points),
            motion.yaw_pitch_deg,
            *np.zeros((2, len(points)), bool),
        )

    @classmethod
    def joined(cls, parts: list["Activity"]) -> "Activity":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def only(self, frames: Flags) -> "Activity":
        return Activity(*(getattr(self, field.name)[frames] for field in fields(self)))

    @property
    def seen(self) -> Flags:
        return np.isfinite(self.unrest_mm)

    @property
    def facing(self) -> Flags:
        return self.seen & (np.linalg.norm(self.yaw_pitch_deg, axis=1) < MAX_TURN_DEG)

    @property
    def watched(self) -> Flags:
        """Where a movement would have shown."""
        return self.facing & ~self.stalled

    def duration_s(self, frames: Flags) -> float:
        return float(np.diff(self.time_s)[frames[1:]].sum())

    def effort_mm(self, task: Task) -> Floats:
        """Both sides together. A head turn that leaks into them does so with opposite signs."""
        both: Floats = self.progress_mm.sum(2)
        if task is Task.PUFF_CHEEKS:
            # Smiling and pursing move cheek and corner the same way; a puff stretches them apart.
            return both[:, task.id] + 1.3 * both[:, Task.PURSE_LIPS.id]
        if task is Task.SHOW_TEETH:
            # A slack corner that the other one drags along takes nothing from the smile.
            sides = self.progress_mm[:, task.id]
            dragged = np.minimum(sides.max(1), -sides.min(1))
            return both[:, task.id] + np.maximum(dragged - _LEAK_MM, 0)
        if task is Task.FROWN:
            return both[:, task.id] - 0.7 * both[:, Task.RAISE_EYEBROWS.id]
        if task.closes_eyes:
            # The skin of the lid shows a slight closure more cleanly than the mesh does.
            return 0.6 * both[:, task.id] + 1.2 * self.lid_drop_mm.sum(1)
        return both[:, task.id]

    def held(self, values: Floats, duration_s: float) -> Floats:
        """A signal without the peaks that are shorter than `duration_s`."""
        return held(self.time_s, values, duration_s)

    def steady(self, values: Floats, duration_s: float = BLINK_S) -> Floats:
        """Without brief peaks, and without one-frame dips."""
        return self.held(-self.held(-values, 0.1), duration_s)
