"""A result's CSV tables."""

import csv
import io
from collections.abc import Iterable, Sequence

from facemetry.core.result import MEASURE_COLUMNS, Result

_GRADE_COLUMNS = (
    "task", "side", "grade", "source", "provisional", "value_mm", "uncertainty_mm", "repetitions",
    "best_mm", "best_repetition", "note",
)  # fmt: skip
_CUE_COLUMNS = ("task", "repetition", "cue_s", "rest_s", "peak_s", "status", "reason")


def measures_csv(result: Result) -> str:
    return _csv(MEASURE_COLUMNS, result.measure_rows())


def grades_csv(result: Result) -> str:
    return _csv(_GRADE_COLUMNS, ([getattr(g, c) for c in _GRADE_COLUMNS] for g in result.grades))


def cues_csv(result: Result) -> str:
    """In the order of the recording."""
    ordered = sorted(
        result.repetitions, key=lambda r: (r.peak_s if r.cue_s is None else r.cue_s) or 0
    )
    return _csv(_CUE_COLUMNS, ([getattr(r, column) for column in _CUE_COLUMNS] for r in ordered))


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()
