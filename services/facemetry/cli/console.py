"""What the commands show in the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TaskID
from rich.table import Table

from facemetry.core.errors import InputError
from facemetry.core.result import Grade, Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.pipeline.workers import Progress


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


def print_grades(result: Result, report: Path) -> None:
    table = Table("Task", *(f"Patient's {side}" for side in Side))
    for task in Task:
        table.add_row(task.label, *(_cell(result.grade(task, side)) for side in Side))
    console = Console(markup=False, highlight=False)
    console.print(table)
    console.print(f"Grades run from 1 (worst) to 4; * is provisional. Sides are {result.sides}.")
    for check in result.quality:
        if check.advice:
            console.print(f"{check.name}: {check.finding}. {check.advice}")
    console.print(result.disclaimer)
    console.print(f"Report: {typer.format_filename(report)}", soft_wrap=True)


def _cell(grade: Grade) -> str:
    if grade.grade is None:
        return grade.note or ""
    mark = "*" if grade.provisional else " "
    value_mm = round(grade.value_mm or 0, 1) + 0.0  # Never "-0.0".
    return f"{grade.grade}{mark} {value_mm:4.1f} ± {grade.uncertainty_mm:.1f} mm"
