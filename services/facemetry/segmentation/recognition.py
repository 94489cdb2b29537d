"""Recognising the tasks in a recording that has no cues.

An invented task would be graded as a weak one. So a movement that is small or lopsided counts
only if it looks deliberate: begun and ended sharply, and held, with the head still.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from facemetry.core.arrays import Flags
from facemetry.core.movement import Movement
from facemetry.core.signals import runs
from facemetry.core.tasks import Task
from facemetry.segmentation.activity import FULL_MM, Activity
from facemetry.segmentation.grimaces import grimaces_among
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
_TASK_S = 2.0
"""The least in which a task is made, held and let go."""
_UNWATCHED = 0.15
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
    found = {task: find_movements(task, seen, task in declared) for task in LEAST_MM}
    closures = found.pop(Task.CLOSE_EYES_GENTLY)
    puffs = found[Task.PUFF_CHEEKS] = [m for m in found[Task.PUFF_CHEEKS] if _is_puff(m, seen)]
    found[Task.PURSE_LIPS] = [m for m in found[Task.PURSE_LIPS] if _is_purse(m, puffs, seen)]
    others = _without_grimaces(
        [m for movements in found.values() for m in movements], seen, declared
    )
    eye_tasks = [task for lids in closures if (task := _closure(lids, others, seen, declared))]
    tasks = list(eye_tasks)
    for movement in others:
        # Closing the eyes firmly moves brows, cheeks and lips too: those are no tasks of their own.
        rivals = eye_tasks + [other for other in others if other.strength > movement.strength]
        stretch = Stretch.of(movement, seen)
        sides = stretch.level(seen.progress_mm[:, movement.task.id])
        held = movement.strength > CLEAR and (movement.duration_s > _HELD_S or stretch.is_cut_off)
        clear = held or sides.min() > _UNMISTAKABLE * FULL_MM[movement.task]
        if (movement.deliberate or clear) and not any(map(movement.overlaps, rivals)):
            tasks.append(movement)
    vouched = [replace(m, deliberate=True) if m.task in declared else m for m in tasks]
    return sorted(vouched, key=lambda movement: movement.start_s)


def why_missable(
    activity: Activity, unseen: Collection[Task], seen: list[Movement], cues: int
) -> dict[Task, str]:
    """Of declared tasks that were not seen: why each may have moved all the same, if it may."""
    taken_s = sum(movement.duration_s for movement in seen) + cues * _TASK_S
    doubt = None
    if _longest_s(activity, activity.stranger) > _HELD_S:
        doubt = "another person was in the picture for part of the time"
    elif _longest_s(activity, activity.stalled) > _HELD_S:
        doubt = "the picture was frozen or missing for part of the time"
    elif 1 - activity.facing.mean() > _UNWATCHED:
        doubt = "the face was out of view for part of the time"
    elif activity.duration_s(activity.watched) - taken_s < len(unseen) * _TASK_S:
        doubt = "the recording is too short to hold every task that was declared"
    doubts = {task: f"not seen, but {doubt}" for task in unseen if doubt}
    for task in unseen:
        if twin := _mistaken_for(task, seen):
            doubts[task] = f"it could not be told apart from {twin.label.lower()}"
    return doubts


def _longest_s(activity: Activity, frames: Flags) -> float:
    return max((float(np.ptp(activity.time_s[run])) for run in runs(frames)), default=0)


def _mistaken_for(task: Task, seen: list[Movement]) -> Task | None:
    """The similar task that was seen so often that it may hide an unseen one."""
    twin = _TWINS.get(task)
    counts = Counter(movement.task for movement in seen)
    usual = max((count for other, count in counts.items() if other is not twin), default=1)
    return twin if twin and counts[twin] > usual else None


def faintest_signs(
    activity: Activity, tasks: Collection[Task], taken: list[Movement]
) -> list[Movement]:
    """For tasks that were attempted but not recognised: where each comes nearest to showing."""
    seen = activity.only(activity.watched)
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


def _without_grimaces(
    movements: list[Movement], seen: Activity, declared: Collection[Task]
) -> list[Movement]:
    """Brows that come down with a grin are no frown, and with a grimace show only strength."""
    grimaces = [m for m in grimaces_among(movements, seen) if m.task not in declared]
    kept = [movement for movement in movements if movement not in grimaces]
    grins = [m for m in kept if m.task is Task.SHOW_TEETH and m.strength > CLEAR]
    return [
        replace(m, deliberate=False) if any(map(m.overlaps, grimaces)) else m
        for m in kept
        if not (m.task is Task.FROWN and any(map(m.overlaps, grins)))
    ]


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
