"""Analysing one examination."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.people import MAX_AGE
from facemetry.core.progress import Progress
from facemetry.core.result import Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.learning.bundle import load_bundle
from facemetry.pipeline.direct import DirectStages, Grader
from facemetry.pipeline.examination import examine
from facemetry.pipeline.models import check_bundles
from facemetry.pipeline.options import Options
from facemetry.pipeline.workers import start_workers


def analyze(
    path: str | os.PathLike[str],
    *,
    cues: str | os.PathLike[str] | None = None,
    mirrored: bool | None = None,
    turned: Side | str | None = None,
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
        turned: Which way the head really turned, where the cue log asks for a turn to the left.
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
    log, depths, lenses, marks = (
        Path(file) if file else None for file in (cues, depth, calibration, landmarks)
    )
    told = (mirrored, Task.parse_all(tasks), pupil_distance_mm)
    options = Options(log, *told, depths, lenses, marks, Side.parse(turned) if turned else None)
    if age is not None and not 0 <= age <= MAX_AGE:
        raise InputError(f"An age of {age:g} years is not possible.")
    try:
        given = [models] if isinstance(models, str | os.PathLike) else models
        bundles = [load_bundle(bundle) for bundle in given]
        with start_workers(progress, threads) as workers:
            grader = Grader(bundles, age, female)
            stages = workers.resources.enter_context(
                DirectStages(Path(path), options, workers, grader)
            )
            facts = stages.describe()
            facts = replace(facts, synthetic=facts.synthetic or synthetic)
            check_bundles(bundles, facts.synthetic)
            name = Path(path).resolve().name.encode(errors="replace").decode()
            return examine(stages, facts, workers, name)
    except PermissionError as error:
        raise InputError(f"There is no permission to read {error.filename}.") from error
