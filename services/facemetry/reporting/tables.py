"""A result's CSV tables."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence

from facemetry.core.arrays import Floats
from facemetry.core.result import MEASURE_COLUMNS, Grade, Result
from facemetry.features.matrix import all_features, feature_labels, feature_vector

DOUBT_COLUMNS = ("grade_low", "grade_high", "at_least", "findings")
GRADE_COLUMNS = (
    "task", "side", "grade", "source", "provisional", "value_mm", "uncertainty_mm", "repetitions",
    "best_mm", "best_repetition", "note", "value_source", "p1", "p2", "p3", "p4", *DOUBT_COLUMNS,
)  # fmt: skip
_CUE_COLUMNS = ("task", "repetition", "cue_s", "rest_s", "peak_s", "status", "reason")
_LANDMARK_COLUMNS = (
    "task", "repetition", "state", "point", "x_px", "y_px", "x_mm", "y_mm", "sensor_x_mm",
    "sensor_y_mm", "sensor_z_mm", "tracker_error_mm",
)  # fmt: skip
Rows = Iterable[Sequence[object]]


def measures_csv(result: Result) -> str:
    return csv_text([MEASURE_COLUMNS, *result.measure_rows()])


def grade_cells(grade: Grade, columns: Sequence[str]) -> list[object]:
    cells = grade.model_dump() | {"findings": " ".join(grade.findings)}
    return [cells.get(column) for column in columns]


def grade_rows(result: Result) -> list[list[object]]:
    """The rules' 14, and then those of a trained model."""
    by_model: list[dict[str, object]] = [
        {
            "task": own.task,
            "side": own.side,
            "grade": own.value,
            "source": "model",
            "note": own.note,
        }
        | {f"p{grade}": chance for grade, chance in own.probabilities.items()}
        for own in result.predictions
        if own.task
    ]
    return [
        *(grade_cells(grade, GRADE_COLUMNS) for grade in result.grades),
        *([row.get(column) for column in GRADE_COLUMNS] for row in by_model),
    ]


def grades_csv(result: Result) -> str:
    return csv_text([GRADE_COLUMNS, *grade_rows(result)])


def cues_csv(result: Result) -> str:
    """In the order of the recording."""
    ordered = sorted(
        result.repetitions, key=lambda r: (r.peak_s if r.cue_s is None else r.cue_s) or 0
    )
    return csv_text(
        [_CUE_COLUMNS, *([getattr(r, column) for column in _CUE_COLUMNS] for r in ordered)]
    )


def features_csv(result: Result) -> str:
    return "label,value\n" + _feature_lines(feature_labels(), feature_vector(result))


def all_features_csv(result: Result) -> str:
    return "label,value\n" + "".join(_feature_lines(*block) for block in all_features(result))


def feature_cells(values: Floats) -> list[str]:
    return ["" if math.isnan(value) else f"{value:.6g}" for value in values.tolist()]


def _feature_lines(labels: list[str], values: Floats) -> str:
    return "".join(
        f"{label},{cell}\n" for label, cell in zip(labels, feature_cells(values), strict=True)
    )


def landmarks_csv(result: Result) -> str:
    return csv_text([_LANDMARK_COLUMNS, *_landmark_rows(result)])


def _landmark_rows(result: Result) -> Iterator[list[object]]:
    unknown = (None, None, None)
    for repetition in result.repetitions:
        for state, marks in (
            ("rest", repetition.rest_landmarks),
            ("peak", repetition.peak_landmarks),
        ):
            for point in range(68) if marks else ():
                assert marks
                yield [
                    *(repetition.task, repetition.repetition, state, point),
                    *(marks.image_px[point] or unknown)[:2],
                    *(marks.head_mm[point] or unknown)[:2],
                    *((marks.sensor_mm and marks.sensor_mm[point]) or unknown),
                    marks.tracker_error_mm and marks.tracker_error_mm[point],
                ]


def csv_text(rows: Rows) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
