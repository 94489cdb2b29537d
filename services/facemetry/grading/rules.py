"""Grades 1 to 4 by rule. docs/grades.md gives the source of every limit."""

from statistics import median
from typing import NamedTuple

from facemetry.core.landmarks import USUAL_PUPIL_DISTANCE_MM
from facemetry.core.movement import shows_open_eye
from facemetry.core.result import Grade, Level, Measure, Repetition, Source
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

SiteLimits = dict[tuple[Task, Source], tuple[float, float, float]]

LIMITS_MM = {
    Task.RAISE_EYEBROWS: (1.0, 3.3, 5.8),
    Task.FROWN: (0.7, 1.4, 2.2),
    Task.PURSE_LIPS: (0.8, 2.2, 3.8),
    Task.SHOW_TEETH: (1.5, 4.5, 7.5),
    Task.PUFF_CHEEKS: (1.5, 3.5, 6.0),
}
"""The least movement for grades 2, 3 and 4, on a face of the usual size."""
_SENSED_BULGE_LIMITS_MM = (1.5, 4.5, 7.5)
_PROVISIONAL = (Task.FROWN, Task.PURSE_LIPS, Task.PUFF_CHEEKS)
_CERTAIN_GAP_MM = 2.0
_MAX_DOUBT_WHEN_CLOSED_MM = 2.6
_LEAST_VISIBLE_LASH_MM = 1.5
_MOSTLY_VISIBLE, _SMALL_RIM = 0.75, 0.3
_MEDIANS_HALF_WIDTH = 1.96 * 1.253 * 1.483
"""At 95%, in median absolute deviations of normal values."""
NOT_SEEN = "not attempted, or no movement"


class _Verdict(NamedTuple):
    """One repetition's grade, and the lowest and highest that its interval allows."""

    level: Level | None
    low: Level | None = None
    high: Level | None = None
    note: str | None = None
    at_least: bool = False


def grade_all(
    repetitions: list[Repetition],
    pupil_distance_mm: float,
    absent: str,
    site: SiteLimits | None = None,
) -> list[Grade]:
    """All 14 grades. `absent` is the note for a task with no repetition."""
    size = pupil_distance_mm / USUAL_PUPIL_DISTANCE_MM
    return [_grade(t, side, repetitions, size, absent, site or {}) for t in Task for side in Side]


def usual_limits(task: Task, source: Source) -> tuple[float, float, float]:
    return _SENSED_BULGE_LIMITS_MM if source == "depth" else LIMITS_MM[task]


def _grade(
    task: Task,
    side: Side,
    repetitions: list[Repetition],
    size: float,
    absent: str,
    site: SiteLimits,
) -> Grade:
    own = [repetition for repetition in repetitions if repetition.task is task]
    usable = [(r, m) for r in own if (m := r.measure(task.main_measure, side))]
    # A measured bulge is not mixed with estimated ones.
    usable = [(r, m) for r, m in usable if m.source == "depth"] or usable
    if not usable:
        reasons = [r.reason or _why_unmeasured(r, side) for r in own]
        why = "; ".join(dict.fromkeys(reasons)) or absent
        return Grade(task=task, side=side, provisional=task in _PROVISIONAL, note=why)
    if task.closes_eyes:
        open_lashes_mm = _lashes_in_gentle_closure(repetitions, side)
        graded = [(_eye_verdict(r, m, open_lashes_mm), r, m) for r, m in usable]
        # An unclear repetition might have been closed, so it outranks only an open one.
        verdict, best, measure = max(graded, key=lambda g: (g[0].level or 1.5, -_value(g[2])))
    else:
        best, measure = max(usable, key=lambda pair: _value(pair[1]))
        limits = site.get((task, measure.source)) or usual_limits(task, measure.source)
        floor = best.measure("noise_floor", side)
        floor_mm = _value(floor) if floor else 0
        verdict = _movement_verdict(measure, [limit * size for limit in limits], floor_mm)
    if verdict.level in (1, 2) and not any(repetition.deliberate for repetition, _ in usable):
        verdict = _Verdict(None, note="seen only in passing, not as a held effort")
    by_site = (task, measure.source) in site and not task.closes_eyes
    provisional = task in _PROVISIONAL or (task is Task.CLOSE_EYES_FIRMLY and verdict.level != 1)
    return Grade(
        task=task,
        side=side,
        grade=verdict.level,
        grade_low=verdict.low,
        grade_high=verdict.high,
        at_least=verdict.at_least,
        provisional=provisional and not by_site,
        value_mm=round(median(_value(m) for _, m in usable), 3),
        uncertainty_mm=round(_uncertainty_of_median([m for _, m in usable]), 3),
        value_source=measure.source,
        repetitions=len(usable),
        best_mm=measure.value,
        best_repetition=best.repetition,
        findings=best.findings.get(side, []),
        note=verdict.note or ("by the limits of the site's own controls" if by_site else None),
    )


def _uncertainty_of_median(measures: list[Measure]) -> float:
    """Repetitions share their scale and their landmarks, so they can only widen it."""
    middle = median(map(_value, measures))
    deviation = median(abs(_value(own) - middle) for own in measures)
    by_spread = _MEDIANS_HALF_WIDTH * deviation / len(measures) ** 0.5
    return max(median(own.uncertainty or 0 for own in measures), by_spread)


def _movement_verdict(measure: Measure, limits: list[float], floor_mm: float) -> _Verdict:
    """`floor_mm` is the most that a side that does nothing may read in these pictures."""
    value, doubt = _value(measure), measure.uncertainty or 0
    if value < doubt and value + doubt > limits[2]:
        return _Verdict(None, note="too uncertain to grade")
    levels: tuple[Level, ...] = (1, 2, 3, 4)
    level, low, high = (
        levels[sum(mm >= limit for limit in limits)] for mm in (value, value - doubt, value + doubt)
    )
    if level == 1 or value >= floor_mm:
        return _Verdict(level, low, high)
    if value < floor_mm / 2:
        return _Verdict(1, 1, high, "no more than a still face reads in these pictures")
    return _Verdict(None, note="too small to tell from the change of pose, light or resting face")


def _eye_verdict(repetition: Repetition, gap: Measure, open_lashes_mm: float | None) -> _Verdict:
    doubt = gap.uncertainty or 0
    if shows_open_eye(gap):
        return _Verdict(1, 1, 1)
    if _value(gap) >= _CERTAIN_GAP_MM or doubt > _MAX_DOUBT_WHEN_CLOSED_MM:
        return _Verdict(None, note="it is unclear whether the eye closed")
    closed = _closed_eye_verdict(repetition, gap.side, open_lashes_mm)
    may_be_open = _value(gap) + doubt > _MAX_DOUBT_WHEN_CLOSED_MM
    return closed._replace(low=1, at_least=False) if may_be_open else closed


def _closed_eye_verdict(
    repetition: Repetition, side: Side, open_lashes_mm: float | None
) -> _Verdict:
    if repetition.task is Task.CLOSE_EYES_GENTLY:
        note = "closed; lashes are not judged, as healthy ones show in gentle closure"
        return _Verdict(4, 4, 4, note)
    rim = repetition.measure("lash_rim", side)
    if rim is None:
        note = "closed; the lashes are too small or faint to judge"
        return _Verdict(3, 3, 4, note, at_least=True)
    if open_lashes_mm is None or open_lashes_mm < _LEAST_VISIBLE_LASH_MM:
        note = "closed; no gentle closure shows enough lash to compare with"
        return _Verdict(4, 4, 4, note) if _value(rim) < 1 else _Verdict(3, 3, 4, note, True)
    share, share_doubt = _value(rim) / open_lashes_mm, (rim.uncertainty or 0) / open_lashes_mm
    level, low, high = map(_lash_level, (share, share + share_doubt, share - share_doubt))
    return _Verdict(level, low, high, f"closed; {min(share, 1):.0%} of the lash rim still shows")


def _lash_level(share: float) -> Level:
    return 2 if share > _MOSTLY_VISIBLE else 3 if share > _SMALL_RIM else 4


def _lashes_in_gentle_closure(repetitions: list[Repetition], side: Side) -> float | None:
    gentle = (r.measure("lash_rim", side) for r in repetitions if r.task is Task.CLOSE_EYES_GENTLY)
    rims = [_value(rim) for rim in gentle if rim]
    return median(rims) if rims else None


def _why_unmeasured(repetition: Repetition, side: Side) -> str:
    name = repetition.task.main_measure
    return next(m.reason or "" for m in repetition.measures if (m.name, m.side) == (name, side))


def _value(measure: Measure) -> float:
    assert measure.value is not None
    return measure.value
