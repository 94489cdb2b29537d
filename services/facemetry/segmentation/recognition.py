"""Recognising the tasks in a recording that has no cues.

An invented task would be graded as a weak one. So a movement that is small or lopsided counts
only if it looks deliberate: begun and ended sharply, and held, with the head still.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from facemetry.core.movement import Movement
from facemetry.core.tasks import Task
from facemetry.segmentation.activity import FULL_MM, Activity
from facemetry.segmentation.movements import CLEAR, DELIBERATE_S, LEAST_MM, Stretch, find_movements

_LONGEST_BLINK_S = 0.36
_TOGETHER_S = 0.3
_LEAST_SQUEEZE_MM = 1.3
_UNEVEN_MM = 1.3
_SHUT = 0.35
"""Of the eye's opening at rest."""
_MAX_TURN_WITH_LIDS_DEG = 14
_HELD_S = 0.9
_UNMISTAKABLE = 0.8
"""Of a full effort: enough on both sides, however briefly it is held."""
_TWINS = {
    Task.CLOSE_EYES_GENTLY: Task.CLOSE_EYES_FIRMLY,
    Task.CLOSE_EYES_FIRMLY: Task.CLOSE_EYES_GENTLY,
    Task.PURSE_LIPS: Task.PUFF_CHEEKS,
    Task.PUFF_CHEEKS: Task.PURSE_LIPS,
}


def recognise(activity: Activity, declared: Collection[Task] = ()) -> list[Movement]:
    """The tasks that are shown, in order. `declared` tasks are known to have been attempted."""
    seen = activity.only(activity.facing)
    if len(seen.time_s) < 3:
        return []
    found = {task: find_movements(task, seen) for task in LEAST_MM}
    closures = found.pop(Task.CLOSE_EYES_GENTLY)
    puffs = found[Task.PUFF_CHEEKS] = [m for m in found[Task.PUFF_CHEEKS] if _is_puff(m, seen)]
    found[Task.PURSE_LIPS] = [m for m in found[Task.PURSE_LIPS] if _is_purse(m, puffs, seen)]
    others = [movement for movements in found.values() for movement in movements]
    eye_tasks = [task for lids in closures if (task := _closure(lids, others, seen, declared))]
    tasks = list(eye_tasks)
    for movement in others:
        # Closing the eyes firmly moves brows, cheeks and lips too: those are no tasks of their own.
        rivals = eye_tasks + [other for other in others if other.strength > movement.strength]
        sides = Stretch.of(movement, seen).level(seen.progress_mm[:, movement.task.id])
        held = movement.strength > CLEAR and movement.duration_s > _HELD_S
        clear = held or sides.min() > _UNMISTAKABLE * FULL_MM[movement.task]
        if (movement.deliberate or clear) and not any(map(movement.overlaps, rivals)):
            tasks.append(movement)
    vouched = [replace(m, deliberate=True) if m.task in declared else m for m in tasks]
    return sorted(vouched, key=lambda movement: movement.start_s)


def mistaken_for(task: Task, seen: list[Movement]) -> Task | None:
    """The similar task that was seen so often that it may hide an unseen one."""
    twin = _TWINS.get(task)
    counts = Counter(movement.task for movement in seen)
    usual = max((count for other, count in counts.items() if other is not twin), default=1)
    return twin if twin and counts[twin] > usual else None


def faintest_signs(
    activity: Activity, tasks: Collection[Task], taken: list[Movement]
) -> list[Movement]:
    """For tasks that were attempted but not recognised: where each comes nearest to showing."""
    seen = activity.only(activity.facing)
    if len(seen.time_s) < 3:
        return []
    clear_s = np.full(len(seen.time_s), np.inf)
    for movement in taken:
        outside_s = np.maximum(movement.start_s - seen.time_s, seen.time_s - movement.end_s)
        clear_s = np.minimum(clear_s, outside_s)
    free = clear_s >= min(0.8, clear_s.max() / 2)
    signs = []
    for task in sorted(tasks, key=lambda task: task.id):
        effort = seen.steady(seen.effort_mm(task), DELIBERATE_S)
        above_drift = effort - seen.held(effort, 5)
        top_s = float(seen.time_s[np.where(free, above_drift, -np.inf).argmax()])
        signs.append(
            Movement(task, top_s, top_s + min(DELIBERATE_S, clear_s.max() / 2), 0, deliberate=True)
        )
    return signs


def _is_puff(movement: Movement, seen: Activity) -> bool:
    """The cheeks go out further than the corners come in, and there is no smile."""
    stretch, both = Stretch.of(movement, seen), seen.progress_mm.sum(2)
    level, change = stretch.level(both), stretch.change(both)
    cheeks = change[Task.PUFF_CHEEKS.id]
    smile = max(level[Task.SHOW_TEETH.id], change[Task.SHOW_TEETH.id])
    return bool(cheeks > 0.9 * change[Task.PURSE_LIPS.id] and smile < 0.15 * cheeks)


def _is_purse(movement: Movement, puffs: list[Movement], seen: Activity) -> bool:
    """A puff that is too weak to be recognised still draws the corners in a little."""
    change = Stretch.of(movement, seen).change(seen.progress_mm.sum(2))
    cheeks_follow = change[Task.PUFF_CHEEKS.id] < 0.2 * change[Task.PURSE_LIPS.id]
    return not any(map(movement.overlaps, puffs)) and (cheeks_follow or movement.strength > CLEAR)


def _closure(
    lids: Movement, others: list[Movement], seen: Activity, declared: Collection[Task]
) -> Movement | None:
    """The eye task that a lowering of the lids shows, if it shows one."""
    stretch = Stretch.of(lids, seen)
    closing, gaps = stretch.level(seen.progress_mm[:, lids.task.id]), stretch.level(seen.eye_gap_mm)
    shut = gaps < _SHUT * (gaps + closing)
    brief = lids.duration_s < _LONGEST_BLINK_S
    if (
        brief
        or stretch.head_turn_deg > _MAX_TURN_WITH_LIDS_DEG
        or not (lids.deliberate or shut.all())
    ):
        return None
    if any(_explains(other, lids, shut.any()) for other in others if other.overlaps(lids)):
        return None
    squeeze = seen.effort_mm(Task.FROWN) + seen.cheek_rise_mm.sum(1)
    least = max(_LEAST_SQUEEZE_MM, 0.2 * closing.sum(), 4 * stretch.jitter(squeeze))
    firm = lids.duration_s > DELIBERATE_S and stretch.change(squeeze) > least
    task = Task.CLOSE_EYES_FIRMLY if firm else Task.CLOSE_EYES_GENTLY
    # Lids that come down evenly and only part of the way may just follow the gaze.
    if shut.any() or firm or np.ptp(closing) > _UNEVEN_MM or task in declared:
        return replace(lids, task=task)
    return None


def _explains(other: Movement, lids: Movement, is_shut: bool) -> bool:
    """Smiles and frowns narrow the eyes, and people blink or look down in the middle of them."""
    if other.task is Task.RAISE_EYEBROWS and is_shut:
        return other.duration_s > 2 * lids.duration_s
    apart = (
        abs(other.start_s - lids.start_s) > _TOGETHER_S
        or other.end_s - lids.end_s > 2 * _TOGETHER_S
    )
    if other.strength > (0.4 if apart else 0.65 if other.task is Task.SHOW_TEETH else np.inf):
        return True
    return not is_shut and other.strength > 1.2 * lids.strength
