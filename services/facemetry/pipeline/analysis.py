"""Analysing one examination."""

import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.result import Result
from facemetry.core.tasks import Task
from facemetry.features.dynamics import with_fatigue
from facemetry.features.quality import check, examination_checks, face_checks
from facemetry.grading.rules import NOT_SEEN, grade_all
from facemetry.media.photos import SUFFIXES
from facemetry.pipeline.options import Options
from facemetry.pipeline.photos import examine_photos
from facemetry.pipeline.video import examine_video
from facemetry.pipeline.workers import Progress, start_workers

_ABSENT = {"photos": "no photo of this task", "movement": NOT_SEEN}


def analyze(
    path: str | os.PathLike[str],
    *,
    cues: str | os.PathLike[str] | None = None,
    mirrored: bool | None = None,
    tasks: str | Iterable[Task | str | int] = (),
    pupil_distance_mm: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Measure and grade the tasks in a video, or in a folder of photos. Nothing is written.

    Args:
        path: The video or the folder.
        cues: A CSV log of the cues, with the columns `task` and `time_s`.
        mirrored: Whether the picture shows the patient as a mirror does. By default it is taken
            not to, and a file whose metadata reflects it is refused.
        tasks: Tasks that were attempted without a cue, or "all". They are graded even where no
            movement is seen.
        pupil_distance_mm: Sets the scale, in place of the width of the iris.
        progress: Called with a step's name, the parts that are done, and their number.

    Raises:
        InputError: The input cannot be used. The message names the cause.
    """
    options = Options(
        Path(cues) if cues else None, mirrored, _parse_tasks(tasks), pupil_distance_mm
    )
    source = Path(path)
    try:
        _check_kind(source)
        with start_workers(progress) as workers:
            examine = examine_photos if source.is_dir() else examine_video
            findings = examine(source, options, workers)
    except PermissionError as error:
        raise InputError(f"There is no permission to read {error.filename}.") from error
    subject = findings.subject
    repetitions = with_fatigue(
        sorted(findings.repetitions, key=lambda r: (r.task.id, r.repetition))
    )
    checks = [*examination_checks(repetitions), *face_checks(subject.reference), *findings.checks]
    if subject.person.bystanders:
        advice = "Check in the pictures that the patient was measured, and film them alone."
        checks.append(check("Other faces", "more than one face is in view", False, advice))
    absent = _ABSENT.get(findings.task_source, "no cue for this task was found")
    return Result(
        software_version=version("facemetry"),
        input_name=source.resolve().name.encode(errors="replace").decode(),
        task_source=findings.task_source,
        sides="assumed" if mirrored is None else "declared",
        mirrored=bool(mirrored),
        scale=subject.scale,
        grades=grade_all(repetitions, subject.scale.pupil_distance_mm, absent),
        repetitions=repetitions,
        quality=checks,
    )


def _parse_tasks(tasks: str | Iterable[Task | str | int]) -> tuple[Task, ...]:
    lists = [tasks] if isinstance(tasks, str) else tasks
    names = [name.strip() for text in lists for name in str(text).split(",") if name.strip()]
    return (
        tuple(Task)
        if [name.lower() for name in names] == ["all"]
        else tuple(map(Task.parse, names))
    )


def _check_kind(source: Path) -> None:
    if not source.exists():
        raise InputError(f"{source} does not exist.")
    if not source.is_dir() and not source.is_file():
        raise InputError(f"{source} is neither a file nor a folder.")
    if source.is_file() and source.suffix.lower() in SUFFIXES:
        raise InputError(
            f"{source.name} is a single photo. Give a folder that holds rest.jpg and a photo for "
            "each task, such as show_teeth.jpg."
        )
