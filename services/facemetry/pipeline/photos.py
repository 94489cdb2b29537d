"""An examination as a folder of photos."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facemetry.core.calibration import Calibration
from facemetry.core.errors import InputError, MirrorUnknownError
from facemetry.core.pictures import Picture
from facemetry.core.result import Repetition
from facemetry.core.tasks import Task
from facemetry.features.quality import check
from facemetry.media.depth import read_depth_photo
from facemetry.media.hand_landmarks import read_hand_landmarks
from facemetry.media.photos import list_photos, read_photo
from facemetry.pipeline.expression import refine
from facemetry.pipeline.findings import Findings
from facemetry.pipeline.hand_marks import in_image
from facemetry.pipeline.options import Options
from facemetry.pipeline.records import measured, rejected
from facemetry.pipeline.sensing import Sighting, sense, with_sensed_scale
from facemetry.pipeline.subject import Subject, faces_in, meet
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.activity import MAX_TURN_DEG
from facemetry.segmentation.repetition import LOOKING_AWAY, MAX_TURN_FROM_REST_DEG
from facemetry.stabilization.head_model import HeadModel


def examine_photos(
    folder: Path, options: Options, calibration: Calibration | None, workers: Workers
) -> Findings:
    if options.cues:
        raise InputError("A cue log goes with a video. Photos name their own tasks.")
    photos = list_photos(folder)
    marks = read_hand_landmarks(options.landmarks) if options.landmarks else {}
    if absent := marks.keys() - photos.peaks.keys():
        raise InputError("There are landmarks, but no photo, of {} {}.".format(*min(absent)))
    rest_picture = read_photo(photos.rest, options.mirrored)
    subject = meet_at_rest(photos.rest, rest_picture, options.pupil_distance_mm, workers)
    rest_depth = read_depth_photo(photos.rest, rest_picture, calibration)

    def look(path: Path) -> Sighting | str:
        """The patient's face, or why there is none."""
        try:
            picture = read_photo(path, options.mirrored)
        except MirrorUnknownError:
            raise
        except InputError as error:
            return str(error)
        faces = sorted(
            faces_in(picture, None, workers), key=lambda f: subject.person.likeness(f[0])
        )
        if not faces:
            return "no face in the photo"
        return faces[-1][1], read_depth_photo(path, picture, calibration)

    sightings = workers.map("Finding the face", look, list(photos.peaks.values()))
    seen = [(subject.neutral, rest_depth), *(s for s in sightings if not isinstance(s, str))]
    subject = replace(
        subject, head=HeadModel.fit([face for face, _ in seen], options.pupil_distance_mm)
    )
    if calibration:
        subject = with_sensed_scale(subject, seen)
    rest = subject.head.at_rest(subject.neutral)

    def measure(photo: tuple[tuple[Task, int], Sighting | str]) -> Repetition:
        (task, number), sighting = photo
        if isinstance(sighting, str):
            return rejected(task, number, sighting)
        face, depth = sighting
        expression = refine(rest, face, task)
        if expression.head_turn_deg > MAX_TURN_FROM_REST_DEG:
            return rejected(task, number, LOOKING_AWAY)
        sensed, by_hand = sense(expression, task, rest_depth, depth) if calibration else None, None
        if pair := marks.get((task, number)):
            by_hand = (
                in_image(pair[0], subject.neutral, options.mirrored),
                in_image(pair[1], face, options.mirrored),
            )
        return measured(task, number, expression, subject.scale.relative_error, sensed, by_hand)

    repetitions = workers.map("Measuring", measure, list(zip(photos.peaks, sightings, strict=True)))
    checks = []
    if photos.unused:
        advice = f"Name the photo of a task TASK.jpg or TASK_2.jpg, from: {', '.join(Task)}."
        checks.append(check("File names", f"{photos.unused} pictures were not used", False, advice))
    return Findings(subject, "photos", repetitions, checks)


def meet_at_rest(
    path: Path, picture: Picture, pupil_distance_mm: float | None, workers: Workers
) -> Subject:
    faces = faces_in(picture, None, workers)
    if not faces:
        raise InputError(f"No face was found in {path.name}.")
    subject = meet({0: faces}, picture.size, pupil_distance_mm, workers)
    if np.linalg.norm(subject.reference.pose.yaw_pitch_deg) > MAX_TURN_DEG:
        raise InputError(f"The face in {path.name} is turned away from the camera.")
    return subject
