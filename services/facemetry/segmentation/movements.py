"""Finding the stretches in which one task's signal stands out."""

from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.movement import Movement
from facemetry.core.signals import runs
from facemetry.core.tasks import Task
from facemetry.segmentation.activity import BLINK_S, FULL_MM, Activity

LEAST_MM = {
    Task.CLOSE_EYES_GENTLY: 1.6,
    Task.RAISE_EYEBROWS: 1.4,
    Task.FROWN: 1.1,
    Task.PURSE_LIPS: 0.9,
    Task.SHOW_TEETH: 2.4,
    Task.PUFF_CHEEKS: 2.0,
}
"""Of both sides together. Gentle closure stands for both eye tasks."""
CLEAR = 0.45
"""A share of a full effort that no passing twitch reaches."""
DELIBERATE_S = 0.7
_STILL_HEAD_DEG = 8
_AT_REST_MM = 1.8
_ABOVE_JITTER = 6
_FLANK_S = 0.45
_SIDEWAYS_MM = 20
_NARROWING_BY_JAW = 0.08
_SEARCH_FRAMES = 600


@dataclass(frozen=True)
class Stretch:
    """Part of a recording, with the moments just before and after it."""

    seen: Activity
    frames: slice

    @classmethod
    def of(cls, movement: Movement, seen: Activity) -> "Stretch":
        first, last = np.searchsorted(seen.time_s, [movement.start_s, movement.end_s])
        return cls(seen, slice(int(first), int(max(last, first + 1))))

    def level(self, values: Floats) -> Floats:
        return np.median(values[self.frames], 0)

    def flanks(self, values: Floats) -> Floats:
        time_s = self.seen.time_s
        times_s = time_s[[self.frames.start, self.frames.stop - 1]] + (-_FLANK_S, _FLANK_S)
        return values[np.searchsorted(time_s, times_s).clip(max=len(values) - 1)]

    def change(self, values: Floats) -> Floats:
        return self.level(values) - self.flanks(values).mean(0)

    def jitter(self, values: Floats) -> float:
        """The tracker's noise from frame to frame, here."""
        near = values[max(0, self.frames.start - 8) : self.frames.stop + 8]
        return float(np.median(np.abs(np.diff(near, axis=0))))

    @property
    def head_turn_deg(self) -> float:
        return float(np.ptp(self.seen.yaw_pitch_deg[self.frames], axis=0).max())


def find_movements(task: Task, seen: Activity) -> list[Movement]:
    raw = _signal(task, seen)
    effort = seen.steady(raw, BLINK_S - 0.04)
    free, found = np.ones(len(effort), bool), []
    for top in np.argsort(-effort)[: np.count_nonzero(effort > LEAST_MM[task])]:
        if not free[top]:
            continue
        run = _half_height(effort, top)
        is_shoulder = not free[run].all()
        free[run] = False
        if is_shoulder:
            continue
        stretch, level = Stretch(seen, run), float(np.median(effort[run]))
        step = level - stretch.flanks(effort).max()
        noise = max(LEAST_MM[task], _ABOVE_JITTER * stretch.jitter(raw))
        sharp = stretch.head_turn_deg < _STILL_HEAD_DEG and step > max(noise, 0.7 * level)
        sharp = sharp and stretch.flanks(seen.unrest_mm).min() < _AT_REST_MM
        strength = level / FULL_MM[task] / 2
        if sharp or (strength > CLEAR and level > noise / 2):
            edges = np.array([run.start - 0.5, run.stop - 0.5])
            start_s, end_s = np.interp(edges, np.arange(len(effort)), seen.time_s).tolist()
            deliberate = bool(sharp and end_s - start_s > DELIBERATE_S)
            found.append(Movement(task, start_s, end_s, strength, deliberate))
    return found


def _signal(task: Task, seen: Activity) -> Floats:
    if task.closes_eyes:
        # The lids' skin also moves with the brows, so only the opening itself shows a closure.
        return seen.progress_mm[:, task.id].sum(1)
    effort = seen.effort_mm(task)
    if task in (Task.PURSE_LIPS, Task.PUFF_CHEEKS):
        effort = effort - _NARROWING_BY_JAW * FULL_MM[task] * np.maximum(seen.lip_parting_mm, 0)
    if task.moves_mouth:
        # Weakness drags the weak side along a little; a mouth pushed sideways goes much further.
        sideways = np.ptp(seen.progress_mm[:, Task.PURSE_LIPS.id], axis=1)
        effort = np.where(sideways > _SIDEWAYS_MM, 0, effort)
    return effort


def _half_height(values: Floats, top: int) -> slice:
    first = max(0, top - _SEARCH_FRAMES)
    high = values[first : top + _SEARCH_FRAMES] >= values[top] / 2
    run = next(run for run in runs(high) if first + run.stop > top)
    return slice(first + run.start, first + run.stop)
