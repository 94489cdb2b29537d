"""Change from a participant's first visit."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np

from facemetry.core.result import Result
from facemetry.study.participants import Visit
from facemetry.study.recordings import words_of

CHANGE_COLUMNS = (
    "baseline_visit", "task", "side", "measure", "baseline_mm", "value_mm", "change_mm",
    "uncertainty_mm", "grade_change", "reason",
)  # fmt: skip


def in_order(visits: list[Visit]) -> list[Visit]:
    """One participant's visits: by date, else by number, else as the table lists them."""
    names = [words_of(visit.visit) for visit in visits]
    if all(visit.date for visit in visits):
        return sorted(visits, key=lambda visit: visit.date or datetime.min)
    if all(name and name[-1].isdigit() and name[:-1] == names[0][:-1] for name in names):
        return sorted(visits, key=lambda visit: int(words_of(visit.visit)[-1]))
    return sorted(visits, key=lambda visit: "baseline" not in words_of(visit.visit))


def change_rows(first: Visit, baseline: Result | None, result: Result) -> Iterator[list[object]]:
    for now in result.grades:
        then = baseline.grade(now.task, now.side) if baseline else None
        change: list[object] = [None, None, None]
        reason: str | None
        if baseline is None or then is None or then.value_mm is None or now.value_mm is None:
            reason = "not measured at both visits"
        elif baseline.measuring_version != result.measuring_version:
            reason = "the visits differ in their measuring version"
        elif (baseline.scale.source, then.value_source) != (result.scale.source, now.value_source):
            reason = "the visits differ in their source of scale or depth"
        else:
            bounded = now.at_least or then.at_least
            reason = "a grade is only a lower bound" if bounded else None
            uncertainty = float(np.hypot(then.uncertainty_mm or 0, now.uncertainty_mm or 0))
            grades = now.grade - then.grade if now.grade and then.grade and not bounded else None
            change = [round(now.value_mm - then.value_mm, 3), round(uncertainty, 3), grades]
        values = [then and then.value_mm, now.value_mm]
        yield [first.visit, now.task, now.side, now.task.main_measure, *values, *change, reason]
