"""`facemetry demo`: the synthetic patient, through the same path as a real recording."""

import shutil
import tempfile
from pathlib import Path
from statistics import fmean

import typer

from facemetry.cli.console import print_grades, running
from facemetry.core.errors import InputError
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.pipeline.analysis import analyze
from facemetry.reporting.folder import RESULT_FILES, save
from facemetry.synthetic.recording import write_video
from facemetry.synthetic.script import Script, true_value_mm

_RECORDING = "synthetic-patient.mp4"
_STRENGTH = {Side.RIGHT: 1.0, Side.LEFT: 0.3}


def run_demo(out: Path) -> None:
    script = Script.examination(list(Task), _STRENGTH, repetitions=2)
    with running() as progress, tempfile.TemporaryDirectory() as scratch:
        RESULT_FILES.check(out)
        if (out / "result.json").exists() and not (out / _RECORDING).exists():
            raise InputError(f"{out} holds the result of a real recording. Choose another folder.")
        recording = Path(scratch, _RECORDING)
        write_video(
            recording, script, progress=lambda *count: progress("Drawing the patient", *count)
        )
        result = analyze(recording, progress=progress)
        report = save(result, out)
        shutil.move(recording, out / _RECORDING)
    errors_mm = [
        abs(grade.value_mm - true_value_mm(grade.task, _STRENGTH[grade.side]))
        for grade in result.grades
        if grade.value_mm is not None
    ]
    typer.echo(
        f"The patient was drawn with {_STRENGTH[Side.LEFT]:.0%} strength on the left. The "
        f"{len(errors_mm)} values are on average {fmean(errors_mm):.1f} mm from the truth."
    )
    print_grades(result, report)
