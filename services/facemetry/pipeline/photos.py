"""What the stages take from an examination that is a folder of photos."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facemetry.core.calibration import Calibration
from facemetry.core.depth import DepthFrames
from facemetry.core.errors import InputError, MirrorUnknownError
from facemetry.core.faces import TrackedFace
from facemetry.core.head import MAX_TURN_DEG
from facemetry.core.pictures import Picture
from facemetry.core.tasks import Task
from facemetry.features.proportions import RESHAPED, is_reshaped
from facemetry.features.quality import check
from facemetry.media.depth import read_depth_photo
from facemetry.media.hand_landmarks import read_hand_landmarks
from facemetry.media.photos import list_photos, read_photo
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.hand_marks import in_image
from facemetry.pipeline.options import Options
from facemetry.pipeline.stages import Circumstances, Cueing, Facts, Moment, Watched
from facemetry.pipeline.subject import Subject, faces_in, meet_in_photo
from facemetry.pipeline.workers import Workers
from facemetry.stabilization.head_model import HeadModel


class Photographed:
    """Photos are numbered where a video has times. Rest is 0."""

    def __init__(
        self, folder: Path, options: Options, calibration: Calibration | None, workers: Workers
    ) -> None:
        if options.cues:
            raise InputError("A cue log goes with a video. Photos name their own tasks.")
        self._options, self._calibration, self._workers = options, calibration, workers
        self._photos = photos = list_photos(folder)
        self._paths = [photos.rest, *photos.peaks.values()]
        self._marks = read_hand_landmarks(options.landmarks) if options.landmarks else {}
        if absent := self._marks.keys() - photos.peaks.keys():
            raise InputError("There are landmarks, but no photo, of {} {}.".format(*min(absent)))
        self._depths: dict[float, DepthFrames | None] = {}

    def close(self) -> None:
        self._depths.clear()

    def describe(self) -> Facts:
        checks, options = [], self._options
        if unused := self._photos.unused:
            advice = f"Name the photo of a task TASK.jpg or TASK_2.jpg, from: {', '.join(Task)}."
            checks.append(check("File names", f"{unused} pictures were not used", False, advice))
        photos = list(self._photos.peaks)
        return Facts(bool(self._calibration), options.mirrored, False, (), checks, [], photos)

    def find_cues(self) -> Cueing:
        return Cueing([], "photos")

    def survey(self, cue_times_s: list[float]) -> Subject:
        pupils_mm, workers = self._options.pupil_distance_mm, self._workers
        subject = meet_at_rest(self._paths, self._options.mirrored, pupils_mm, workers)

        def look(number: int) -> TrackedFace | str:
            """The patient's face, or why there is none."""
            try:
                picture = self._read(number)
            except MirrorUnknownError:
                raise
            except InputError as error:
                return str(error)
            person = subject.person
            faces = sorted(
                faces_in(picture, None, workers), key=lambda f: person.fit(f[0], person.square)
            )
            if faces and is_reshaped(subject.neutral, faces[-1][1]):
                return RESHAPED
            return faces[-1][1] if faces else "no face in the photo"

        seen = workers.map("Finding the face", look, range(1, len(self._paths)))
        found = {float(number): own for number, own in enumerate([subject.neutral, *seen])}
        faces = {number: own for number, own in found.items() if not isinstance(own, str)}
        unusable = {number: own for number, own in found.items() if isinstance(own, str)}
        head = HeadModel.fit(list(faces.values()), pupils_mm)
        return replace(subject, head=head, faces=faces, unusable=unusable)

    def depth_at(self, number: float, reach_s: float) -> DepthFrames | None:
        if number not in self._depths:
            path, picture = self._paths[int(number)], self._read(int(number))
            self._depths[number] = read_depth_photo(path, picture, self._calibration)
        return self._depths[number]

    def watch(self, subject: Subject, attempt: Attempt) -> Watched | str:
        key, mirrored = (attempt.task, attempt.number), self._options.mirrored
        number = list(self._photos.peaks).index(key) + 1
        if number in subject.unusable:
            return subject.unusable[number]
        face, by_hand = subject.faces[number], None
        if pair := self._marks.get(key):
            by_hand = (
                in_image(pair[0], subject.neutral, mirrored),
                in_image(pair[1], face, mirrored),
            )
        error = subject.scale.relative_error
        known = Circumstances(attempt, Moment(0), Moment(number), error, by_hand=by_hand)
        return Watched(subject.head, subject.neutral, face, known)

    def _read(self, number: int) -> Picture:
        return read_photo(self._paths[number], self._options.mirrored)


def meet_at_rest(
    paths: list[Path], mirrored: bool | None, pupil_distance_mm: float | None, workers: Workers
) -> Subject:
    """The first photo is the one at rest."""
    path, *others = paths
    faces = faces_in(read_photo(path, mirrored), None, workers)
    if not faces:
        raise InputError(f"No face was found in {path.name}.")
    subject = meet_in_photo(faces, others, mirrored, pupil_distance_mm, workers)
    if np.linalg.norm(subject.reference.pose.yaw_pitch_deg) > MAX_TURN_DEG:
        raise InputError(f"The face in {path.name} is turned away from the camera.")
    return subject
