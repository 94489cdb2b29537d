"""Choosing the rest and peak frames of one repetition, or the reason to reject it."""

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.movement import Motion, Rejection, Span, Timing
from facemetry.core.signals import runs
from facemetry.core.tasks import Task
from facemetry.segmentation.activity import BLINK_S, FULL_MM, Activity

# Both sides together: less than this is the tracker's own noise.
_NOISE_MM = {Task.CLOSE_EYES_GENTLY: 1.1, Task.CLOSE_EYES_FIRMLY: 1.1, Task.PUFF_CHEEKS: 1.3}
_DEFAULT_NOISE_MM = 0.7
_HOLD_LEVEL = 0.75
_USUAL_PEAK_S = 1.4
"""After the cue. A repetition with no movement is measured here."""
_LONG_ENOUGH_S = 2.0
_MAX_REST_UNREST_MM = 3.5
MAX_TURN_FROM_REST_DEG = 20
LOOKING_AWAY = "looking away from the camera"
STALLED = "the picture was frozen or missing"
STRANGER = "another person was in the picture"
_PLATEAU, _PLATEAU_S = 0.88, 0.19
_MOST_LOST_S = 0.45
_BLINK_MM = 1.0
_STEADY_MM, _STEADY_DEG = 0.8, 1.0


def is_over(task: Task, activity: Activity, cue_s: float) -> bool:
    """Whether a clear movement has been held and let go, so that what follows is not needed."""
    seen = activity.only(activity.facing)
    if len(seen.time_s) < 5:
        return False
    effort = seen.steady(seen.effort_mm(task))
    effort -= effort.min()
    active = seen.time_s[effort > effort.max() / 4]
    return bool(
        effort.max() > 3 * _noise_mm(task)
        and active[-1] - max(active[0], cue_s) > 0.7
        and seen.time_s[-1] - active[-1] > 0.19
    )


def choose_frames(
    task: Task, activity: Activity, cue_s: float | None, span_s: Span | None = None
) -> Timing:
    """Raises `Rejection`. `span_s` holds the movement, where that is known."""
    usable = np.flatnonzero(activity.facing)
    if len(usable) < 3:
        raise _absence(activity)
    seen = activity.only(activity.facing)
    brief_s = min(BLINK_S, (span_s[1] - span_s[0]) / 2) if span_s else BLINK_S
    steady = seen.steady(seen.effort_mm(task), brief_s)
    calm = np.flatnonzero(seen.unrest_mm <= min(seen.unrest_mm.min() + 1.5, _MAX_REST_UNREST_MM))
    effort = steady - (np.quantile(steady[calm], 0.1) if len(calm) else 0)
    hold = _hold(task, seen, effort, cue_s, span_s)
    if hold is None:
        _check_stillness(activity, cue_s, span_s)
        onset_s = seen.time_s[0] if cue_s is None else cue_s
        distance_s = np.abs(seen.time_s - (span_s[0] if span_s else onset_s + _USUAL_PEAK_S))
        peak = int((distance_s + (_blink_mm(seen) > _BLINK_MM) + seen.stalled).argmin())
        low = calm
    else:
        hold = _live_part(task, activity, effort, hold, cue_s)
        peak = _peak(task, seen, effort, np.abs(seen.effort_mm(task) - steady), hold)
        low = calm[effort[calm] < max(0.15 * effort[peak], 0.3 * _noise_mm(task))]
        onset_s = seen.time_s[low[low < peak].max(initial=0)] - 0.15
    _check_peak(task, seen, peak, moved=hold is not None)
    if span_s is None:
        _check_not_another_task(task, seen, peak, moved=hold is not None)
    rest = _rest(seen, low[low != peak], onset_s, peak)
    return Timing(None if rest is None else int(usable[rest]), int(usable[peak]), hold is not None)


def chosen_frames(activity: Activity, times_s: Span) -> Timing:
    """The frames nearest to somebody's choice of rest and peak. Raises `Rejection`."""
    if not len(activity.time_s):
        raise _absence(activity)
    rest, peak = (int(np.abs(activity.time_s - own).argmin()) for own in times_s)
    if not activity.facing[[rest, peak]].all():
        raise _absence(activity.only(~activity.facing))
    return Timing(rest, peak, moved=True)


def steady_reach_s(motion: Motion, frame: int) -> float:
    """How far to either side of a frame the face and the head stay as they are in it."""
    moved_mm = np.linalg.norm((motion.points_mm - motion.points_mm[frame])[..., :2], axis=-1)
    turned_deg = np.linalg.norm(motion.yaw_pitch_deg - motion.yaw_pitch_deg[frame], axis=1)
    steady = (np.quantile(moved_mm, 0.95, axis=1) < _STEADY_MM) & (turned_deg < _STEADY_DEG)
    run = next(run for run in runs(steady) if run.stop > frame)
    return float(np.abs(motion.time_s[[run.start, run.stop - 1]] - motion.time_s[frame]).min())


def _hold(
    task: Task, seen: Activity, effort: Floats, cue_s: float | None, span_s: Span | None
) -> slice | None:
    allowed = np.ones(len(effort), bool)
    if span_s is not None:
        allowed = (seen.time_s >= span_s[0]) & (seen.time_s <= span_s[1])
        effort = np.where(allowed, effort, 0)
    elif cue_s is not None and effort[seen.time_s > cue_s + 0.5].max(initial=0) > effort.max() / 2:
        allowed = seen.time_s > cue_s + 0.5  # What came before is left from the last repetition.
    if effort[allowed].max(initial=0) < _noise_mm(task):
        return None
    top = np.where(allowed, effort, -np.inf).argmax()
    hold = next(run for run in runs(effort >= _HOLD_LEVEL * effort[top]) if run.stop > top)
    # Slow drift also has a highest point. A weak movement must start or stop abruptly.
    edges_s = seen.time_s[[hold.start, hold.stop - 1]] + (-0.4, 0.4)
    step = effort[top] - np.interp(edges_s, seen.time_s, effort).min()
    return hold if step > _noise_mm(task) or effort[top] > 4 * _noise_mm(task) else None


def _live_part(
    task: Task, activity: Activity, effort: Floats, hold: slice, cue_s: float | None
) -> slice:
    """Of a hold beside lost pictures. What froze on its way up must not pass for a weak movement.

    `effort` and `hold` count the frames that face the camera. Raises `Rejection`.
    """
    seen, lost = activity.only(activity.facing), activity.stalled | activity.stranger
    start_s, end_s = seen.time_s[[hold.start, hold.stop - 1]]
    top = effort[hold].max()
    if top < FULL_MM[task]:  # Beside a small movement, the real one may have been lost.
        _check_live(activity if cue_s is None else _answer_to(cue_s, activity))
    if not lost[(activity.time_s > start_s - BLINK_S) & (activity.time_s < end_s + BLINK_S)].any():
        return hold
    level = np.zeros(len(lost), bool)
    level[np.flatnonzero(activity.facing)[hold]] = effort[hold] > _PLATEAU * top
    plateaus = [activity.time_s[run] for run in runs(level & ~lost)]
    longest_s = max(plateaus, key=np.ptp, default=np.zeros(1))
    if np.ptp(longest_s) < _PLATEAU_S:
        raise _absence(activity.only(lost))
    first, last = np.searchsorted(seen.time_s, longest_s[[0, -1]])
    return slice(int(first), int(last) + 1)


def _peak(task: Task, seen: Activity, effort: Floats, jerk: Floats, hold: slice) -> int:
    """Near the middle of the hold, at its greatest effort, and not in a blink or a jerk."""
    times_s, top = seen.time_s[hold], effort[hold].max()
    off_middle = np.abs(times_s - (times_s[0] + times_s[-1]) / 2) / max(np.ptp(times_s) / 2, 0.1)
    turned = np.linalg.norm(seen.yaw_pitch_deg - np.median(seen.yaw_pitch_deg, 0), axis=1)[hold]
    cost = (top - effort[hold] + jerk[hold]) / top + 0.3 * off_middle**2 + turned / 100
    if not task.closes_eyes:
        cost += _blink_mm(seen)[hold] > _BLINK_MM
    return hold.start + int(cost.argmin())


def _rest(seen: Activity, low: Indices, onset_s: float, peak: int) -> int | None:
    """The calm frame just before the movement, or else after it."""
    turn = np.linalg.norm(seen.yaw_pitch_deg - seen.yaw_pitch_deg[peak], axis=1)
    low = low[(turn[low] < MAX_TURN_FROM_REST_DEG) & (_blink_mm(seen)[low] < _BLINK_MM)]
    early_s = onset_s - seen.time_s
    # Unrest in the neighbouring frames counts too: a face in passing is not at rest.
    unrest = np.convolve(np.pad(seen.unrest_mm, 1, "edge"), np.ones(3) / 3, "valid")
    cost = 0.3 * np.abs(early_s) + (early_s < 0) + unrest + turn / 10
    return int(low[cost[low].argmin()]) if len(low) else None


def _blink_mm(seen: Activity) -> Floats:
    closing = seen.progress_mm[:, Task.CLOSE_EYES_GENTLY.id].max(1)
    return closing - seen.held(closing, 0.45)


def _check_peak(task: Task, seen: Activity, peak: int, moved: bool) -> None:
    near = np.abs(seen.time_s - seen.time_s[peak]) < 0.8
    # Speech opens and shuts the lips several times a second; no task does.
    flutter = seen.lip_parting_mm - seen.held(seen.lip_parting_mm, BLINK_S)
    if task.moves_mouth and len(runs((flutter > 2) & near)) >= 3:
        raise Rejection("talking during the task")
    if task is not Task.SHOW_TEETH and seen.lip_parting_mm[peak] > 12:
        raise Rejection("the mouth was wide open")
    own = _share(task, seen)[peak] if moved else 0
    # A firm squeeze of the eyes lifts the mouth corners by itself.
    may_smile = task in (Task.SHOW_TEETH, Task.CLOSE_EYES_FIRMLY)
    if not may_smile and _share(Task.SHOW_TEETH, seen)[peak] > max(0.6, own):
        raise Rejection("laughing or smiling during the task")


def _check_not_another_task(task: Task, seen: Activity, peak: int, moved: bool) -> None:
    if moved and _share(task, seen)[peak] >= 0.2:
        return
    # A paralysed face stays still throughout; one that misunderstood moves at any time.
    after_s = seen.time_s - seen.time_s[peak]
    watched = (after_s > -0.8) & (after_s < (0.8 if moved else 2))
    for other in (Task.RAISE_EYEBROWS, Task.FROWN, Task.PURSE_LIPS, Task.SHOW_TEETH):
        if other is not task and _share(other, seen, 0.5)[watched].max() > 0.6:
            raise Rejection(f"another movement was made ({other.label.lower()})")


def _share(task: Task, seen: Activity, held_s: float = BLINK_S) -> Floats:
    """Of a full effort on both sides."""
    return seen.steady(seen.effort_mm(task), held_s) / FULL_MM[task] / 2


def _check_stillness(activity: Activity, cue_s: float | None, span_s: Span | None) -> None:
    """No movement is a finding only where the patient was watched, live, throughout."""
    if cue_s is None:
        if span_s:
            _check_live(
                activity.only((activity.time_s >= span_s[0]) & (activity.time_s <= span_s[1]))
            )
        return
    if activity.time_s[-1] < cue_s + _LONG_ENOUGH_S:
        raise Rejection("the recording or the next cue cut it short")
    watched = _answer_to(cue_s, activity)
    _check_live(watched)
    if not len(watched.time_s) or watched.facing.mean() < 0.8:
        raise _absence(watched)


def _answer_to(cue_s: float, activity: Activity) -> Activity:
    return activity.only((activity.time_s > cue_s + 0.3) & (activity.time_s < cue_s + 3))


def _check_live(activity: Activity) -> None:
    lost = activity.stalled | activity.stranger
    if activity.duration_s(lost) > _MOST_LOST_S:
        raise _absence(activity.only(lost))


def _absence(activity: Activity) -> Rejection:
    if not len(activity.time_s):
        return Rejection("no pictures at this time")
    found = np.isfinite(activity.yaw_pitch_deg[:, 0])
    causes = {
        "the face was not seen": ~(found | activity.stalled | activity.stranger),
        LOOKING_AWAY: found & ~activity.facing,
        STALLED: activity.stalled,
        STRANGER: activity.stranger,
    }
    return Rejection(max(causes, key=lambda cause: causes[cause].sum()))


def _noise_mm(task: Task) -> float:
    return _NOISE_MM.get(task, _DEFAULT_NOISE_MM)
