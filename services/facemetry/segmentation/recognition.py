"""Recognising the tasks in a recording that has no cues.

An invented task would be graded as a weak one, so the smaller or more lopsided a movement is,
the more deliberate it must look: begun and ended sharply, and held.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.tasks import Task
from facemetry.segmentation.activity import BLINK_S, FULL_MM, Activity, runs

# The least movement, of both sides together.
_LEAST_MM = {
    Task.CLOSE_EYES_GENTLY: 1.6,
    Task.RAISE_EYEBROWS: 1.4,
    Task.FROWN: 0.9,
    Task.PURSE_LIPS: 1.1,
    Task.SHOW_TEETH: 2.4,
    Task.PUFF_CHEEKS: 1.8,
}
_LEAK_PER_DEG = 0.04
"""Of the least movement, for each degree that the head turns meanwhile."""
_CLEAR = 0.5
"""Of a full effort, on both sides."""
_DELIBERATE_S = 0.7
_LONGEST_BLINK_S = 0.36
_UNEVEN_MM = 1.3
_SIDEWAYS_MM = 20
_NARROWING_BY_JAW = 0.4
_FLANK_S = 0.45
_TOGETHER_S = 0.3
_SHUT = 0.35
"""Of the eye's opening at rest."""


@dataclass(frozen=True)
class Movement:
    task: Task
    start_s: float
    end_s: float
    strength: float
    """As a share of a full effort on both sides."""

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    def overlaps(self, other: "Movement") -> bool:
        shared_s = min(self.end_s, other.end_s) - max(self.start_s, other.start_s)
        return shared_s > 0.3 * min(self.duration_s, other.duration_s)

    def goes_with(self, other: "Movement") -> bool:
        return (
            abs(self.start_s - other.start_s) < _TOGETHER_S
            and self.end_s - other.end_s < 2 * _TOGETHER_S
        )


def recognise(activity: Activity, declared: Collection[Task] = ()) -> list[Movement]:
    """The tasks that are shown, in order. `declared` tasks are known to have been attempted."""
    seen = activity.only(activity.facing)
    if len(seen.time_s) < 3:
        return []
    found = {task: _movements(task, seen) for task in _LEAST_MM}
    closures = found.pop(Task.CLOSE_EYES_GENTLY)
    puffs = [m for m in found.pop(Task.PUFF_CHEEKS) if _is_puff(m, seen)]
    found[Task.PURSE_LIPS] = [m for m in found[Task.PURSE_LIPS] if not any(map(m.overlaps, puffs))]
    others = puffs + [movement for movements in found.values() for movement in movements]
    # Closing the eyes firmly moves brows, cheeks and lips too: those are no tasks of their own.
    tasks = [task for c in closures if (task := _closure(c, others, seen, declared))]
    for movement in sorted(others, key=lambda m: -m.strength):
        rivals = [m for m in tasks + others if m.strength > movement.strength or m.task.closes_eyes]
        if not any(movement.overlaps(rival) for rival in rivals) and _deliberate(movement, seen):
            tasks.append(movement)
    return sorted(tasks, key=lambda movement: movement.start_s)


def faintest_signs(
    activity: Activity, tasks: Collection[Task], taken: list[Movement]
) -> list[Movement]:
    """For tasks that were attempted but not recognised: where each comes nearest to showing."""
    seen = activity.only(activity.facing)
    if len(seen.time_s) < 3:
        return []
    free = np.ones(len(seen.time_s), bool)
    for movement in taken:
        free &= (seen.time_s < movement.start_s - 0.6) | (seen.time_s > movement.end_s + 0.6)
    signs = []
    for task in sorted(tasks, key=lambda task: task.id) if free.any() else ():
        effort = seen.steady(seen.effort_mm(task), _DELIBERATE_S)
        above_drift = effort - seen.held(effort, 5)
        top_s = float(seen.time_s[np.where(free, above_drift, -np.inf).argmax()])
        signs.append(Movement(task, top_s - 0.2, top_s + _DELIBERATE_S, 0))
    return signs


def _movements(task: Task, seen: Activity) -> list[Movement]:
    effort = seen.effort_mm(task)
    if task.moves_mouth:
        # Weakness drags the weak side along a little; a mouth pushed sideways goes much further.
        effort = np.where(
            np.abs(np.diff(seen.progress_mm[:, Task.PURSE_LIPS.id])[:, 0]) > _SIDEWAYS_MM, 0, effort
        )
    if task in (Task.PURSE_LIPS, Task.PUFF_CHEEKS):
        effort = effort - _NARROWING_BY_JAW * np.maximum(seen.lip_parting_mm, 0) * FULL_MM[task] / 5
    effort = seen.steady(effort, BLINK_S - 0.04)
    free, found = np.ones(len(effort), bool), []
    for top in np.argsort(-effort)[: np.count_nonzero(effort > _LEAST_MM[task])]:
        if not free[top]:
            continue
        run = _around(effort, top, effort[top] / 2)
        whole = free[run].all()
        free[run] = False
        first, last = np.interp(
            [run.start - 0.5, run.stop - 0.5], np.arange(len(effort)), seen.time_s
        )
        strength = float(np.median(effort[run]) / FULL_MM[task] / 2)
        if whole and (strength > _CLEAR or _stands_out(task, seen, effort, run)):
            found.append(Movement(task, float(first), float(last), strength))
    return found


def _around(values: Floats, top: int, level: float) -> slice:
    first = max(0, top - 600)  # Bounds the work on a long recording.
    run = next(r for r in runs(values[first : top + 600] >= level) if first + r.stop > top)
    return slice(first + run.start, first + run.stop)


def _stands_out(task: Task, seen: Activity, effort: Floats, run: slice) -> bool:
    flanks_s = seen.time_s[[run.start, run.stop - 1]] + (-_FLANK_S, _FLANK_S)
    level = np.median(effort[run])
    step = level - np.interp(flanks_s, seen.time_s, effort).max()
    turn_deg = np.ptp(seen.yaw_pitch_deg[run], axis=0).max()
    return bool(step > max(_LEAST_MM[task] * (1 + _LEAK_PER_DEG * turn_deg), level / 2))


def _is_puff(movement: Movement, seen: Activity) -> bool:
    """The cheeks go out further than the corners come in, and the corners do not go out."""
    views = (view(movement, seen, seen.progress_mm.sum(2)) for view in (_during, _change))
    pairs = ((both[Task.PUFF_CHEEKS.id], both[Task.PURSE_LIPS.id]) for both in views)
    (cheeks, corners), (cheeks_rise, corners_rise) = pairs
    return bool(cheeks_rise > 0.9 * corners_rise and min(corners, corners_rise) > -0.15 * cheeks)


def _deliberate(movement: Movement, seen: Activity) -> bool:
    sides = _during(movement, seen, seen.progress_mm[:, movement.task.id]) / FULL_MM[movement.task]
    if sides.min() > _CLEAR:
        return True
    return movement.duration_s > _DELIBERATE_S


def _closure(
    lids: Movement, others: list[Movement], seen: Activity, declared: Collection[Task]
) -> Movement | None:
    """The eye task that a lowering of the lids shows, if it shows one."""
    closing = _during(lids, seen, seen.progress_mm[:, lids.task.id])
    gaps = _during(lids, seen, seen.eye_gap_mm)
    shut = gaps < _SHUT * (gaps + closing)
    beside = [other for other in others if other.overlaps(lids)]
    # Smiles and frowns narrow the eyes, and people blink or look down in the middle of them.
    if any(
        m.strength > 0.4 and not m.goes_with(lids) and m.task is not Task.RAISE_EYEBROWS
        for m in beside
    ):
        return None
    if not shut.any() and any(other.strength > 0.8 * lids.strength for other in beside):
        return None
    brows = _change(lids, seen, seen.progress_mm[:, Task.FROWN.id])
    firm = bool(
        ((brows + _change(lids, seen, seen.cheek_rise_mm)) > np.maximum(1, 0.3 * closing)).any()
    )
    task = Task.CLOSE_EYES_FIRMLY if firm else Task.CLOSE_EYES_GENTLY
    if lids.duration_s < (_LONGEST_BLINK_S if shut.all() else _DELIBERATE_S):
        return None
    # Lids that come down evenly and only part of the way may just follow the gaze.
    if not (shut.any() or firm or np.ptp(closing) > _UNEVEN_MM or task in declared):
        return None
    return replace(lids, task=task)


def _during(movement: Movement, seen: Activity, values: Floats) -> Floats:
    first, last = np.searchsorted(seen.time_s, [movement.start_s, movement.end_s])
    return np.median(values[first : max(last, first + 1)], 0)


def _change(movement: Movement, seen: Activity, values: Floats) -> Floats:
    flanks = np.searchsorted(seen.time_s, [movement.start_s - _FLANK_S, movement.end_s + _FLANK_S])
    return _during(movement, seen, values) - values[flanks.clip(max=len(values) - 1)].mean(0)
