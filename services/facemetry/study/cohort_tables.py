"""A cohort's tables, from the results of its examinations."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facemetry.core.measuring import VERSION_FIELD
from facemetry.core.result import DISCLAIMER, MEASURE_COLUMNS, MEASURING_VERSION, Grade, Result
from facemetry.core.tasks import Task
from facemetry.features.clinical import clinical_features, clinical_labels
from facemetry.reporting.pages import render
from facemetry.reporting.tables import GRADE_COLUMNS, Rows, csv_text, grade_rows
from facemetry.study.change import CHANGE_COLUMNS, change_rows, in_order
from facemetry.study.examining import folder_of
from facemetry.study.feature_matrix import FeatureMatrix
from facemetry.study.participants import Visit
from facemetry.study.plan import Problem

_KEYS = ("participant", "visit", "site", "group")


class Quality(NamedTuple):
    participant: str
    visit: str
    site: str
    group: str
    grades: int
    repetitions: int
    usable_repetitions: int
    task_source: str
    scale_source: str
    sides: str
    needs_attention: str
    report: str
    measuring_version: int


@dataclass
class Overview:
    problems: list[Problem]
    examinations: list[Quality] = field(default_factory=list)
    grades: list[list[Grade]] = field(default_factory=list)
    """Of each of the examinations."""
    visits: Counter[str] = field(default_factory=Counter)
    """By group."""
    unmeasured: Counter[tuple[str, Task]] = field(default_factory=Counter)


def write_cohort(
    visits: list[Visit], analysed: set[Visit], problems: list[Problem], out: Path, folder: Path
) -> Overview:
    """Reads the results under `out`, two at a time, and writes to `folder`."""

    def append(name: str, rows: Rows) -> None:
        with (folder / name).open("ab") as file:
            file.write(csv_text(rows).encode())

    for name, columns in (
        ("measures", MEASURE_COLUMNS),
        ("grades", GRADE_COLUMNS),
        ("change", CHANGE_COLUMNS),
    ):
        append(f"{name}.csv", [(*_KEYS, *columns)])
    append("clinical.csv", [("participant", "visit", *clinical_labels(), VERSION_FIELD)])
    overview, matrix = Overview(problems), FeatureMatrix(folder, len(analysed))
    by_participant = defaultdict(list)
    for visit in visits:
        by_participant[visit.participant].append(visit)
    for own in map(in_order, by_participant.values()):
        baseline = None
        for visit in own:
            result = _load(out, visit) if visit in analysed else None
            overview.visits[visit.group] += 1
            overview.unmeasured.update((visit.group, task) for task in _unmeasured(result))
            if result is None:
                continue
            keys = [getattr(visit, key) for key in _KEYS]
            append("measures.csv", ([*keys, *row] for row in result.measure_rows()))
            append("grades.csv", ([*keys, *row] for row in grade_rows(result)))
            clinical = clinical_features(result).values()
            append("clinical.csv", [[*keys[:2], *clinical, result.measuring_version]])
            if visit is own[0]:
                baseline = result
            else:
                append(
                    "change.csv", ([*keys, *row] for row in change_rows(own[0], baseline, result))
                )
            matrix.add(visit, result)
            overview.examinations.append(_quality(visit, result))
            overview.grades.append(result.grades)
    matrix.finish()
    append("quality.csv", [Quality._fields, *overview.examinations])
    counts = [
        (g, task, n, overview.unmeasured[g, task])
        for g, n in overview.visits.items()
        for task in Task
    ]
    append("unmeasured.csv", [("group", "task", "visits", "unmeasured"), *counts])
    groups = _demography([in_order(own)[0] for own in by_participant.values()])
    page = render(
        "study.html",
        overview=overview,
        groups=groups,
        tasks=list(Task),
        disclaimer=DISCLAIMER,
        measuring_version=MEASURING_VERSION,
    )
    (folder / "overview.html").write_bytes(page.encode())
    return overview


def _demography(first_visits: list[Visit]) -> Rows:
    """Each group, with its participants, its women, and the quartiles and range of its ages."""
    for group in dict.fromkeys(visit.group for visit in first_visits):
        own = [visit for visit in first_visits if visit.group == group]
        ages = [visit.age for visit in own if visit.age is not None]
        known = [visit.female for visit in own if visit.female is not None]
        spread = np.quantile(ages, (0.5, 0.25, 0.75, 0, 1)) if ages else ()
        yield (
            group or "No group",
            len(own),
            f"{sum(known)} of {len(known)}" if known else "",
            "{:.0f} ({:.0f} to {:.0f}); {:.0f} to {:.0f}".format(*spread) if ages else "",
        )


def _load(out: Path, visit: Visit) -> Result:
    return Result.model_validate_json((out / folder_of(visit) / "result.json").read_bytes())


def _unmeasured(result: Result | None) -> set[Task]:
    return (
        {grade.task for grade in result.grades if grade.value_mm is None} if result else set(Task)
    )


def _quality(visit: Visit, result: Result) -> Quality:
    return Quality(
        *(visit.participant, visit.visit, visit.site, visit.group),
        grades=sum(grade.grade is not None for grade in result.grades),
        repetitions=len(result.repetitions),
        usable_repetitions=sum(r.status != "rejected" for r in result.repetitions),
        task_source=result.task_source,
        scale_source=result.scale.source,
        sides=result.sides,
        needs_attention=", ".join(check.name.lower() for check in result.quality if check.advice),
        report=(folder_of(visit) / "report.html").as_posix(),
        measuring_version=result.measuring_version,
    )
