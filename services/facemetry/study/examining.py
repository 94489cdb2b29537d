"""Analysing the examinations of a study, unless that has been done."""

import json
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path

from joblib import Parallel, cpu_count, delayed

from facemetry.core.errors import InputError
from facemetry.core.measuring import version_in
from facemetry.core.result import MEASURING_VERSION
from facemetry.core.synchrony import Synchrony
from facemetry.pipeline.analysis import analyze
from facemetry.pipeline.cameras import synchronise
from facemetry.pipeline.cutting import cut
from facemetry.pipeline.mirroring import calibration_beside, mirroring_of
from facemetry.pipeline.sources import log_beside
from facemetry.reporting.folder import RESULT_FILES, save
from facemetry.reporting.synchrony import CUT_FILES, write_clips_table, write_synchrony
from facemetry.study.participants import Visit
from facemetry.study.plan import Examination, Problem
from facemetry.study.resuming import is_done, safe_name, stamp_of
from facemetry.study.thesis_tree import final_cues

Outcome = tuple[bool, list[Problem]]
"""Whether an examination has a current result, and what went wrong."""
_KINECT_UNSTATED = (
    "A Kinect v2 delivers mirror images. Say in the table's column mirrored whether this is one."
)
_WITHHELD = (
    "The head turned the other way than was asked, so there are no values and no clips. "
    "Say why in the table's column mirrored or turned."
)


def folder_of(visit: Visit) -> Path:
    """Within the study's output."""
    return Path("examinations", safe_name(visit.participant), safe_name(visit.visit))


def examine_all(
    examinations: list[Examination], out: Path, with_clips: bool, jobs: int | None
) -> Iterator[Outcome]:
    """In order. One that takes its process down with it does not end the others."""
    cores = jobs or cpu_count()
    processes = max(1, min(cores, len(examinations)))
    work = [delayed(examine)(own, out, with_clips, cores // processes) for own in examinations]
    done = 0
    while done < len(work):
        try:
            for outcome in Parallel(processes, return_as="generator")(work[done:]):
                done += 1
                yield outcome
        except BrokenExecutor:
            # Several were under way, so the first is tried alone.
            own = examinations[done]
            where = (own.visit.participant, own.visit.visit, next(iter(own.cameras.values())).name)
            outcome = False, [Problem(*where, "Its process crashed, or ran out of memory.")]
            with suppress(BrokenExecutor):
                (outcome,) = Parallel(processes)([work[done]])
            done += 1
            yield outcome


def examine(examination: Examination, out: Path, with_clips: bool, threads: int) -> Outcome:
    visit, folder = examination.visit, out / folder_of(examination.visit)
    measured = next(iter(examination.cameras.values()))
    cues = final_cues(measured) or visit.cues
    analysed, notes = False, []
    try:
        settings = (visit.mirrored, visit.turned, visit.tasks, visit.pupil_distance_mm)
        stamp = stamp_of([measured.path, calibration_beside(measured.path), cues], settings)
        done = RESULT_FILES.are_in(folder) and is_done(folder / ".analysed", stamp)
        # Another installation's analyze may have replaced the result, and left the stamp.
        if not done or version_in(folder / "result.json") != MEASURING_VERSION:
            result = analyze(
                measured.path,
                cues=cues,
                mirrored=visit.mirrored,
                turned=visit.turned,
                tasks=visit.tasks,
                pupil_distance_mm=visit.pupil_distance_mm,
                threads=threads,
            )
            if measured.camera == "kinect" and result.sides == "assumed":
                raise InputError(_KINECT_UNSTATED)
            save(result, folder, features=True)
            (folder / ".analysed").write_text(stamp)
        analysed = True
        videos = {camera: r.video for camera, r in examination.cameras.items() if r.video}
        cues = cues or (log_beside(measured.video) if measured.video else None)
        mirrored = {next(iter(examination.cameras)): visit.mirrored}
        withheld = json.loads((folder / "result.json").read_bytes())["sides"] == "withheld"
        notes = [_WITHHELD] * withheld
        notes += _synchronise(videos, mirrored, cues, folder, with_clips and not withheld)
    except InputError as error:
        notes = [str(error)]
    except Exception as error:  # One recording must not end the night's run.
        notes = [f"Facemetry failed on it ({type(error).__name__}). Run facemetry analyze on it."]
    return analysed, [
        Problem(visit.participant, visit.visit, measured.name, note) for note in notes
    ]


def _synchronise(
    videos: dict[str, Path],
    mirrored: dict[str, bool | None],
    cues: Path | None,
    folder: Path,
    with_clips: bool,
) -> list[str]:
    flips = [mirroring_of(path, mirrored.get(camera)) for camera, path in videos.items()]
    stamp = stamp_of([*videos.values(), cues], (list(videos), flips, with_clips))
    if not (CUT_FILES.are_in(folder) and is_done(folder / ".synchronised", stamp)):
        try:
            synchrony = synchronise(videos, cues)
        except InputError as error:
            # A lone camera without tones has nothing to be aligned with.
            return [f"Not synchronised: {error}"] if len(videos) > 1 else []
        with CUT_FILES.replacing(folder) as scratch:
            write_synchrony(synchrony, scratch)
            if with_clips:
                write_clips_table(cut(synchrony, videos, scratch, mirrored), scratch)
        (folder / ".synchronised").write_text(stamp)
    cameras = Synchrony.model_validate_json((folder / "sync.json").read_bytes()).cameras
    return [f"The {c.name} camera was not synchronised. {c.failure}" for c in cameras if c.failure]
