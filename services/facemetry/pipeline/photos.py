"""An examination as a folder of photos."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facemetry.core.errors import InputError, MirrorUnknownError
from facemetry.core.faces import TrackedFace
from facemetry.core.result import Repetition
from facemetry.core.tasks import Task
from facemetry.features.quality import check
from facemetry.media.photos import list_photos, read_photo
from facemetry.pipeline.expression import refine
from facemetry.pipeline.findings import Findings
from facemetry.pipeline.options import Options
from facemetry.pipeline.records import measured, rejected
from facemetry.pipeline.subject import Glance, faces_in, meet
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import MAX_TURN_DEG
from facemetry.segmentation.repetition import LOOKING_AWAY, MAX_TURN_FROM_REST_DEG
from facemetry.stabilization.head_model import HeadModel


def examine_photos(folder: Path, options: Options, workers: Workers) -> Findings:
    if options.cues:
        raise InputError("A cue log goes with a video. Photos name their own tasks.")
    photos = list_photos(folder)
    picture = read_photo(photos.rest, options.mirrored)

    def look(path: Path) -> Glance | str:
        try:
            return faces_in(
                picture if path == photos.rest else read_photo(path, options.mirrored),
                None,
                workers,
            )
        except MirrorUnknownError:
            raise
        except InputError as error:
            return str(error)

    at_rest, *at_peaks = workers.map(
        "Finding the face", look, [photos.rest, *photos.peaks.values()]
    )
    if not at_rest or isinstance(at_rest, str):
        raise InputError(f"No face was found in {photos.rest.name}.")
    subject = meet({0: at_rest}, picture.size, options.pupil_distance_mm, workers)
    if np.linalg.norm(subject.reference.pose.yaw_pitch_deg) > MAX_TURN_DEG:
        raise InputError(f"The face in {photos.rest.name} is turned away from the camera.")
    likeliest = [
        max(faces, key=lambda pair: subject.person.likeness(pair[0]))[1]
        if faces and not isinstance(faces, str)
        else faces or "no face in the photo"
        for faces in at_peaks
    ]
    seen = [face for face in likeliest if not isinstance(face, str)]
    subject = replace(
        subject, head=HeadModel.fit([subject.neutral, *seen], options.pupil_distance_mm)
    )
    rest = subject.head.at_rest(subject.neutral)

    def measure(item: tuple[tuple[Task, int], TrackedFace | str]) -> Repetition:
        (task, number), face = item
        if isinstance(face, str):
            return rejected(task, number, face)
        expression = refine(rest, face, task)
        if expression.head_turn_deg > MAX_TURN_FROM_REST_DEG:
            return rejected(task, number, LOOKING_AWAY)
        return measured(task, number, expression, subject.scale.relative_error)

    repetitions = workers.map("Measuring", measure, list(zip(photos.peaks, likeliest, strict=True)))
    checks = []
    if photos.unused:
        advice = f"Name the photo of a task TASK.jpg or TASK_2.jpg, from: {', '.join(Task)}."
        checks.append(
            check("File names", f"{photos.unused} other pictures were not used", False, advice)
        )
    return Findings(subject, "photos", repetitions, checks)
