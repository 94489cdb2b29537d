"""What the commands show in the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TaskID
from rich.table import Table

from facemetry.core.errors import InputError
from facemetry.core.progress import Progress
from facemetry.core.result import Grade, Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.reporting.wording import grade_text, percent, remarks, target_label

if TYPE_CHECKING:
    from facemetry.evaluation.change import Change


@contextmanager
def running() -> Iterator[Progress]:
    """Show progress bars, and turn unusable input into one message and exit status 2."""
    steps: dict[str, TaskID] = {}
    try:
        with (
            _without_native_chatter() as console,
            Bars(console=console, transient=True, disable=not console.is_terminal) as bars,
        ):

            def show(step: str, done: int, total: int) -> None:
                if step not in steps:
                    steps[step] = bars.add_task(step)
                bars.update(steps[step], completed=done, total=total)

            yield show
    except InputError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None


@contextmanager
def _without_native_chatter() -> Iterator[Console]:
    """LiteRT announces its delegate on the process's own stderr, and has no setting to stop it."""
    sys.stderr.flush()
    with os.fdopen(os.dup(2), "w") as real, Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield Console(file=real)
        finally:
            os.dup2(real.fileno(), 2)


def print_grades(result: Result, report: Path | None) -> None:
    table = Table("Task", *(f"Patient's {side}" for side in Side))
    for task in Task:
        table.add_row(task.label, *(_cell(result.grade(task, side)) for side in Side))
    console = Console(markup=False, highlight=False)
    console.print(table)
    console.print(f"Grades run from 1 (worst) to 4; * is provisional. Sides are {result.sides}.")
    if any(g.grade_low != g.grade_high and not g.at_least for g in result.grades):
        console.print("In brackets are the grades that the 95% interval reaches.")
    for line in (*remarks(result.grades), *result.unused_bundles):
        console.print(line)
    if result.predictions:
        console.print(_predictions(result))
    for check in result.quality:
        if check.advice:
            console.print(f"{check.name}: {check.finding}. {check.advice}")
    console.print(result.disclaimer)
    if report:
        console.print(f"Report: {typer.format_filename(report)}", soft_wrap=True)


def print_changes(changes: "list[Change]") -> None:
    table = Table("Task", "Side", "Change, mm", "Error, mm", "Verdict", box=None)
    notes = list(dict.fromkeys(own.note for own in changes))
    for own in changes:
        change = "" if own.change_mm is None else f"{own.change_mm:+.1f}"
        band = "" if own.band_mm is None else f"± {own.band_mm:.1f}"
        verdict = f"{own.verdict or 'none'} ({notes.index(own.note) + 1})"
        table.add_row(own.task.label, own.side, change, band, verdict)
    console = Console(markup=False, highlight=False)
    console.print(table)
    for number, note in enumerate(notes, 1):
        console.print(f"({number}) {note}")


def print_evaluation(targets: dict[str, Any], left_out: dict[str, str], page: Path) -> None:
    def cell(figures: dict[str, Any], name: str) -> str:
        value, bounds = figures.get(name), figures.get(f"{name}_interval")
        within = f" ({bounds[0]:.2f} to {bounds[1]:.2f})" if bounds else ""
        return "" if value is None else f"{value:.2f}{within}"

    table = Table("Target", "Accuracy", "Majority", "AUC or alpha", box=None)
    for name, own in targets.items():
        majority = f"{own['baselines']['majority']['accuracy']:.2f}"
        skill = cell(own, "alpha" if own["graded"] else "auc")
        table.add_row(target_label(name), cell(own, "accuracy"), majority, skill)
    console = Console(markup=False, highlight=False)
    console.print(table)
    for name, own in targets.items():
        if own["rows_left_out"]:
            console.print(f"{name}: {own['rows_left_out']} rows lack the label or the features.")
    for reason in left_out.values():
        console.print(f"Left out: {reason}")
    console.print(f"See {typer.format_filename(page)}", soft_wrap=True)


def _predictions(result: Result) -> Table:
    table = Table("Trained model", "Result")
    for own in result.predictions:
        said = own.note or ""
        if own.value is not None:
            chance = own.probabilities.get(1 if 0 in own.probabilities else own.value, 0)
            said = "" if 0 in own.probabilities else f"grade {own.value}, "
            said += f"probability {percent(chance)}"
        table.add_row(target_label(own.target), said)
    return table


def _cell(grade: Grade) -> str:
    if grade.grade is None:
        return grade.note or ""
    mark = "*" if grade.provisional else " "
    if grade.value_mm is None:  # A clinician graded what was not measured.
        return grade_text(grade)
    value_mm = round(grade.value_mm, 1) + 0.0  # Never "-0.0".
    return f"{grade_text(grade)}{mark} {value_mm:4.1f} ± {grade.uncertainty_mm:.1f} mm"
