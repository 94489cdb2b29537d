"""The report: one HTML file that needs nothing else."""

import io
from dataclasses import dataclass
from statistics import median

from PIL import Image

from facemetry.core.result import Grade, Measure, Repetition, Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.reporting.chart import Chart, chart_of
from facemetry.reporting.pages import render
from facemetry.reporting.wording import SMILE_PARTS, Words

_MOST_AT_FULL_SIZE = 50
"""Of more repetitions, those that set no grade get smaller pictures."""


@dataclass(frozen=True)
class _Section:
    task: Task
    grades: list[Grade]
    repetitions: list[Repetition]
    best: list[Repetition]
    """Of those with pictures: each side's best, or else the first."""
    others: list[Repetition]
    """The rest of those with pictures."""
    chart: Chart | None
    parts: dict[Words, list[Measure | None]]
    """What a smile is made of, in each side's best repetition."""
    medians: dict[str, dict[Side, Measure]]

    def sides_graded_by(self, repetition: Repetition) -> list[Side]:
        by_rule = (grade for grade in self.grades if grade.grade and grade.source == "rule")
        return [grade.side for grade in by_rule if grade.best_repetition == repetition.repetition]


def report_html(result: Result) -> str:
    sections = [_section(task, result) for task in Task]
    return render("report.html", result=result, sections=sections, sides=list(Side))


def _section(task: Task, result: Result) -> _Section:
    grades = [result.grade(task, side) for side in Side]
    repetitions = [repetition for repetition in result.repetitions if repetition.task is task]
    pictured = {r.repetition: r for r in repetitions if r.pictures}
    numbers = [grade.best_repetition for grade in grades if grade.best_repetition in pictured]
    best = [pictured.pop(n) for n in dict.fromkeys(numbers or list(pictured)[:1]) if n]
    crowded = len(result.repetitions) > _MOST_AT_FULL_SIZE
    return _Section(
        task=task,
        grades=grades,
        repetitions=repetitions,
        best=best,
        others=[_with_small_pictures(r) if crowded else r for r in pictured.values()],
        chart=chart_of(repetitions),
        parts=_smile_parts(grades, repetitions) if task is Task.SHOW_TEETH else {},
        medians=_medians(repetitions),
    )


def _with_small_pictures(repetition: Repetition) -> Repetition:
    assert repetition.pictures
    small = {}
    for state in ("rest", "peak"):
        picture = Image.open(io.BytesIO(getattr(repetition.pictures, state)))
        picture.reduce(2).save(jpeg := io.BytesIO(), "JPEG", quality=65, optimize=True)
        small[state] = jpeg.getvalue()
    return repetition.model_copy(update={"pictures": repetition.pictures.model_copy(update=small)})


def _smile_parts(
    grades: list[Grade], repetitions: list[Repetition]
) -> dict[Words, list[Measure | None]]:
    by_number: dict[int | None, Repetition] = {r.repetition: r for r in repetitions}
    best = [(by_number.get(grade.best_repetition), grade.side) for grade in grades]
    parts = {
        words: [repetition.measure(name, side) if repetition else None for repetition, side in best]
        for name, words in SMILE_PARTS.items()
    }
    return {words: measures for words, measures in parts.items() if any(measures)}


def _medians(repetitions: list[Repetition]) -> dict[str, dict[Side, Measure]]:
    groups: dict[str, dict[Side, list[Measure]]] = {}
    for repetition in repetitions:
        for measure in repetition.measures:
            if measure.value is not None:
                estimate = measure.name == "cheek_bulge" and measure.source == "colour"
                name = measure.name + "_estimated" * estimate
                groups.setdefault(name, {}).setdefault(measure.side, []).append(measure)
    return {name: {s: _median(m) for s, m in by_side.items()} for name, by_side in groups.items()}


def _median(measures: list[Measure]) -> Measure:
    fields = ("value", "uncertainty")
    return measures[0].model_copy(
        update={f: median(getattr(m, f) for m in measures) for f in fields}
    )
