"""Finding the stretches in which one task's signal stands out."""

from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Flags, Floats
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
_PLAIN_EFFORT = 0.65
_PURSED_SIDEWAYS_MM, _SMILING_MM, _MOST_DRAG_MM = 7.0, 4.0, 11.0
_SWING_S = 0.8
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

    @property
    def is_cut_off(self) -> bool:
        """Whether the recording begins or ends in it."""
        return self.frames.start == 0 or self.frames.stop >= len(self.seen.time_s) - 1

    def flanks(self, values: Floats) -> Floats:
        """Just before and after, as far as the recording has such moments."""
        time_s, first, last = self.seen.time_s, self.frames.start, self.frames.stop - 1
        frames = np.searchsorted(time_s, time_s[[first, last]] + (-_FLANK_S, _FLANK_S))
        outside = np.array([first > 0, last < len(time_s) - 2])
        return values[frames.clip(max=len(values) - 1)[outside if outside.any() else ~outside]]

    def change(self, values: Floats) -> Floats:
        return self.level(values) - self.flanks(values).mean(0)

    def jitter(self, values: Floats) -> float:
        """The tracker's noise from frame to frame, here."""
        near = values[max(0, self.frames.start - 8) : self.frames.stop + 8]
        return float(np.median(np.abs(np.diff(near, axis=0))))

    @property
    def head_turn_deg(self) -> float:
        return float(np.ptp(self.seen.yaw_pitch_deg[self.frames], axis=0).max())


def find_movements(task: Task, seen: Activity, declared: bool) -> list[Movement]:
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
        if stretch.is_cut_off:
            # A face that settles also changes once and for all, but by far less than an effort.
            stronger_mm = stretch.level(seen.progress_mm[:, task.id]).max()
            sharp = sharp and (declared or stronger_mm > _PLAIN_EFFORT * FULL_MM[task])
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
    return np.where(_is_mouth_aside(task, seen), 0, effort) if task.moves_mouth else effort


def _is_mouth_aside(task: Task, seen: Activity) -> Flags:
    """Where the mouth has gone to one side in a way that this task does not take it."""
    smile_mm = seen.progress_mm[:, Task.SHOW_TEETH.id].max(1)
    if task is Task.SHOW_TEETH:
        # A slack corner follows the smiling one, so it cannot go further than that does.
        inward_mm = seen.progress_mm[:, Task.PURSE_LIPS.id].max(1)
        aside = inward_mm > np.clip(
            1.5 * smile_mm, _SMILING_MM, np.maximum(smile_mm, _MOST_DRAG_MM)
        )
    else:
        aside = (np.abs(seen.lip_shift_mm) > _PURSED_SIDEWAYS_MM) | (smile_mm > _SMILING_MM)
    # On its way from one side to the other, the mouth passes the middle.
    return -seen.held(-aside.astype(float), _SWING_S) > 0.5


def _half_height(values: Floats, top: int) -> slice:
    first = max(0, top - _SEARCH_FRAMES)
    high = values[first : top + _SEARCH_FRAMES] >= values[top] / 2
    run = next(run for run in runs(high) if first + run.stop > top)
    return slice(first + run.start, first + run.stop)
