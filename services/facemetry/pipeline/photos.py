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
from facemetry.pipeline.subject import Subject, faces_in, meet
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import MAX_TURN_DEG
from facemetry.segmentation.repetition import LOOKING_AWAY, MAX_TURN_FROM_REST_DEG
from facemetry.stabilization.head_model import HeadModel


def examine_photos(folder: Path, options: Options, workers: Workers) -> Findings:
    if options.cues:
        raise InputError("A cue log goes with a video. Photos name their own tasks.")
    photos = list_photos(folder)
    subject = _meet_at_rest(photos.rest, options, workers)

    def look(path: Path) -> TrackedFace | str:
        """The patient's face, or why there is none."""
        try:
            faces = faces_in(read_photo(path, options.mirrored), None, workers)
        except MirrorUnknownError:
            raise
        except InputError as error:
            return str(error)
        faces.sort(key=lambda face: subject.person.likeness(face[0]))
        return faces[-1][1] if faces else "no face in the photo"

    faces = workers.map("Finding the face", look, list(photos.peaks.values()))
    seen = [face for face in faces if isinstance(face, TrackedFace)]
    head = HeadModel.fit([subject.neutral, *seen], options.pupil_distance_mm)
    rest = head.at_rest(subject.neutral)

    def measure(photo: tuple[tuple[Task, int], TrackedFace | str]) -> Repetition:
        (task, number), face = photo
        if isinstance(face, str):
            return rejected(task, number, face)
        expression = refine(rest, face, task)
        if expression.head_turn_deg > MAX_TURN_FROM_REST_DEG:
            return rejected(task, number, LOOKING_AWAY)
        return measured(task, number, expression, head.scale.relative_error)

    repetitions = workers.map("Measuring", measure, list(zip(photos.peaks, faces, strict=True)))
    checks = []
    if photos.unused:
        advice = f"Name the photo of a task TASK.jpg or TASK_2.jpg, from: {', '.join(Task)}."
        checks.append(check("File names", f"{photos.unused} pictures were not used", False, advice))
    return Findings(replace(subject, head=head), "photos", repetitions, checks)


def _meet_at_rest(path: Path, options: Options, workers: Workers) -> Subject:
    picture = read_photo(path, options.mirrored)
    faces = faces_in(picture, None, workers)
    if not faces:
        raise InputError(f"No face was found in {path.name}.")
    subject = meet({0: faces}, picture.size, options.pupil_distance_mm, workers)
    if np.linalg.norm(subject.reference.pose.yaw_pitch_deg) > MAX_TURN_DEG:
        raise InputError(f"The face in {path.name} is turned away from the camera.")
    return subject
