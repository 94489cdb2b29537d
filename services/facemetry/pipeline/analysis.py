"""Analysing one examination."""

import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.people import MAX_AGE
from facemetry.core.progress import Progress
from facemetry.core.result import Result
from facemetry.core.tasks import Task
from facemetry.features.dynamics import with_fatigue
from facemetry.features.quality import check, examination_checks, face_checks
from facemetry.grading.rules import NOT_SEEN, grade_all
from facemetry.learning.bundle import load_bundle
from facemetry.media.provenance import is_synthetic
from facemetry.pipeline.models import check_bundles, site_limits, with_predictions
from facemetry.pipeline.options import Options
from facemetry.pipeline.photos import examine_photos
from facemetry.pipeline.sensing import check_depth_follows
from facemetry.pipeline.sources import resolve
from facemetry.pipeline.video import examine_video
from facemetry.pipeline.workers import start_workers

_ABSENT = {"photos": "no photo of this task", "movement": NOT_SEEN}


def analyze(
    path: str | os.PathLike[str],
    *,
    cues: str | os.PathLike[str] | None = None,
    mirrored: bool | None = None,
    tasks: str | Iterable[Task | str | int] = (),
    pupil_distance_mm: float | None = None,
    depth: str | os.PathLike[str] | None = None,
    calibration: str | os.PathLike[str] | None = None,
    landmarks: str | os.PathLike[str] | None = None,
    models: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    age: float | None = None,
    female: bool | None = None,
    synthetic: bool = False,
    progress: Progress | None = None,
    threads: int | None = None,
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
        depth: A 16-bit depth video that goes with the colour video.
        calibration: The JSON file that describes both cameras.
        landmarks: A CSV table of hand-placed landmarks, for the features and for comparison.
        models: Bundles of `train` and `norms`.
        age: In years, for a model that needs it.
        female: For a model that needs it.
        synthetic: Declares that the face is a phantom's, so that models of phantoms take it.
        threads: At most this many work at once. The result does not depend on it.
        progress: Called with a step's name, the parts that are done, and their number.

    Raises:
        InputError: The input cannot be used. The message names the cause.
    """
    files = (Path(file) if file else None for file in (cues, depth, calibration, landmarks))
    cue_log, *others = files
    options = Options(cue_log, mirrored, Task.parse_all(tasks), pupil_distance_mm, *others)
    if age is not None and not 0 <= age <= MAX_AGE:
        raise InputError(f"An age of {age:g} years is not possible.")
    try:
        given = [models] if isinstance(models, str | os.PathLike) else models
        bundles = [load_bundle(bundle) for bundle in given]
        source, options, cameras = resolve(Path(path), options)
        synthetic = synthetic or is_synthetic(source)
        check_bundles(bundles, synthetic)
        with start_workers(progress, threads) as workers:
            examine = examine_photos if source.is_dir() else examine_video
            findings = examine(source, options, cameras, workers)
        check_depth_follows(findings.repetitions)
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
    result = Result(
        software_version=version("facemetry"),
        input_name=Path(path).resolve().name.encode(errors="replace").decode(),
        task_source=findings.task_source,
        sides="assumed" if options.mirrored is None else "declared",
        mirrored=bool(options.mirrored),
        scale=subject.scale,
        grades=grade_all(
            repetitions, subject.scale.pupil_distance_mm, absent, site_limits(bundles)
        ),
        repetitions=repetitions,
        quality=checks,
        synthetic=synthetic,
    )
    return with_predictions(result, bundles, age, female) if bundles else result
