"""Running a study from end to end."""

import json
import os
from importlib.metadata import version
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.progress import Progress
from facemetry.core.result import MEASURING_VERSION
from facemetry.core.tables import read_table
from facemetry.reporting.replacing import Outputs
from facemetry.reporting.tables import csv_text
from facemetry.study.cohort_tables import Overview, write_cohort
from facemetry.study.examining import examine_all
from facemetry.study.plan import Plan, Problem, plan_study

_PLAN_FILES = Outputs(("matches.csv", "missing.csv", "plan.json"))
_STUDY_FILES = Outputs(
    (
        "measures.csv", "grades.csv", "change.csv", "features.csv", "features.parquet",
        "clinical.csv", "quality.csv", "unmeasured.csv", "overview.html", "study.json",
    )
)  # fmt: skip


def run_study(
    folder: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    participants: str | os.PathLike[str] | None = None,
    dry_run: bool = False,
    accept_matches: bool = False,
    clips: bool = True,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Overview:
    """Analyse every examination in a folder, and write the cohort's tables to `out`.

    Examinations that are done and unchanged are not analysed again. docs/studies.md has the rest.
    """
    out, table = Path(out), Path(participants) if participants else None
    for outputs in (_PLAN_FILES, _STUDY_FILES):
        outputs.check(out, [table])
    plan = plan_study(Path(folder), table, _proposed(out) if accept_matches else set())
    _write_plan(plan, plan.problems, out)
    if dry_run:
        return Overview(plan.problems)
    analysed, problems = set(), list(plan.problems)
    outcomes = zip(examine_all(plan.examinations, out, clips, jobs), plan.examinations, strict=True)
    for done, ((has_result, troubles), examination) in enumerate(outcomes, 1):
        analysed |= {examination.visit} if has_result else set()
        problems += troubles
        if progress:
            progress("Analysing", done, len(plan.examinations))
    _write_plan(plan, problems, out)
    with _STUDY_FILES.replacing(out) as scratch:
        overview = write_cohort(plan.visits, analysed, problems, out, scratch)
        (scratch / "study.json").write_text(_marker(analysed=len(analysed), problems=len(problems)))
    return overview


def _proposed(out: Path) -> set[tuple[str, str, str]]:
    """Only guesses that the user could read beforehand can be accepted."""
    if not _PLAN_FILES.are_in(out):
        raise InputError(
            "There are no matches to accept yet. Run with --dry-run, and check matches.csv."
        )
    columns = ("file", "participant", "visit")
    rows = read_table(out / "matches.csv", {column: set() for column in columns}, {})
    cells = ([row.cells[column].removeprefix("'") for column in columns] for row in rows)
    return {(file, participant, visit) for file, participant, visit in cells}


def _write_plan(plan: Plan, problems: list[Problem], out: Path) -> None:
    matches = [
        (
            m.recording.name,
            m.visit and m.visit.participant,
            m.visit and m.visit.visit,
            m.recording.camera,
            m.by,
            m.note,
        )
        for m in plan.matches
    ]
    header = ("file", "participant", "visit", "camera", "matched_by", "note")
    files = {
        "matches.csv": csv_text([header, *matches]),
        "missing.csv": csv_text([Problem._fields, *problems]),
        "plan.json": _marker(visits=len(plan.visits), examinations=len(plan.examinations)),
    }
    _PLAN_FILES.write(out, files)


def _marker(**counts: int) -> str:
    versions = {"software_version": version("facemetry"), "measuring_version": MEASURING_VERSION}
    return json.dumps({"format_version": 1, **versions, **counts})
