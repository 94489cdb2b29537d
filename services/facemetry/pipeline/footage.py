"""One person's videos and photos, all read against one reference face."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from facemetry.core.action_units import OF_THE_BROWS, OF_THE_EYES
from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.frontal import FrontalFace
from facemetry.core.landmarks import MESH_POINTS
from facemetry.core.movement import Span
from facemetry.core.sides import Side
from facemetry.facs.neutral import Neutral, distance_mm, find_neutral
from facemetry.facs.observation import Observation
from facemetry.facs.points import POINTS
from facemetry.features.coverings import brow_is_covered
from facemetry.features.quality import stall_check, subject_checks
from facemetry.media import photos
from facemetry.media.video import Video
from facemetry.pipeline.mirroring import mirroring_of
from facemetry.pipeline.observing import Lookout, Observed, observe, observe_photo
from facemetry.pipeline.photos import meet_at_rest
from facemetry.pipeline.subject import Subject, survey_span
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.neutral import unlike_rest
from facemetry.tracking.lids import shows_eye
from facemetry.tracking.mouth import shows_mouth
from facemetry.tracking.patient import choose_patient

_GLANCES = 8
_AROUND_S = 0.1
_TOO_UNLIKE_MM = 4.0
"""From a reference this far from neutral, the skin cannot be followed as well."""


@dataclass(frozen=True)
class Footage:
    """A photo, a video, or a span of one."""

    path: Path
    span_s: Span = (0, np.inf)
    mirrored: bool | None = None

    @property
    def is_photo(self) -> bool:
        return self.path.suffix.lower() in photos.SUFFIXES

    @property
    def mirroring(self) -> bool | None:
        return mirroring_of(self.path, self.mirrored)

    def around(self, time_s: float) -> "Footage":
        return Footage(self.path, (time_s - _AROUND_S, time_s + _AROUND_S), self.mirrored)


class Viewer(ExitStack):
    """Close it only after the workers have stopped."""

    def __init__(self, workers: Workers, with_gabor: bool) -> None:
        super().__init__()
        self._workers, self._with_gabor = workers, with_gabor
        self._videos: dict[Path, Video] = {}
        self._subjects: dict[Footage, Subject] = {}
        self._observed: dict[Footage, Observed] = {}

    def video(self, footage: Footage) -> Video:
        if footage.path not in self._videos:
            if not footage.path.is_file():
                raise InputError(f"{footage.path} is not a file.")
            opened = closing(Video(footage.path, footage.mirroring))
            self._videos[footage.path] = self.enter_context(opened)
        return self._videos[footage.path]

    def subject(self, footage: Footage, others: Sequence[Footage] = ()) -> Subject:
        """`others` show the same scene."""
        if footage in self._subjects:
            return self._subjects[footage]
        if footage.is_photo:
            paths = [other.path for other in others if other.is_photo and other != footage]
            subject = meet_at_rest([footage.path, *paths], footage.mirroring, None, self._workers)
        else:
            video, span_s = self._span(footage)
            subject = survey_span(
                video, span_s, np.linspace(*span_s, _GLANCES), None, self._workers
            )
        return self._subjects.setdefault(footage, subject)

    def observe(self, footages: Sequence[Footage], reference: Footage) -> list[Observation]:
        subject = self.subject(reference, footages)
        person = subject.person
        rest = subject.head.at_rest(subject.neutral)
        if not shows_mouth(rest):
            raise InputError(f"The mouth in {reference.path.name} is covered, or too dark to see.")
        lookout = Lookout(subject.reference, self._with_gabor)

        def of_photo(footage: Footage) -> Observation:
            picture = photos.read_photo(footage.path, footage.mirroring)
            faces = self._workers.tracker.faces(picture)
            if len(faces) > 1 and person.bystanders:
                faces = [max(faces, key=lambda face: person.fit(face, person.square))]
            mesh = choose_patient([faces], picture.size).patient[0] if faces else None
            return observe_photo(mesh, lookout)

        stills = [footage for footage in footages if footage.is_photo]
        found = dict(
            zip(stills, self._workers.map("Reading photos", of_photo, stills), strict=True)
        )
        for footage in footages:
            if not footage.is_photo:
                self._observed[footage] = observe(
                    *self._span(footage), self.subject(footage), lookout, self._workers
                )
                found[footage] = self._observed[footage].observation
        covered = _covered_units(rest)
        return [replace(found[footage], covered_units=covered) for footage in footages]

    def warnings(self, footage: Footage) -> list[str]:
        """What went wrong in the recording, once it has been observed."""
        subjects, observed = self._subjects.values(), self._observed.get(footage)
        checks = subject_checks(
            any(subject.person.bystanders for subject in subjects),
            bool(observed and observed.stranger.any()),
            next(iter(subjects)).width_against_height,
        )
        if observed:
            steps_s = np.diff(observed.observation.time_s)
            lost = observed.stalled[1:] | (steps_s > self.video(footage).longest_step_s)
            checks += [stall_check(steps_s[lost].sum())] if lost.any() else []
        return [f"{check.name}: {check.finding}. {check.advice}" for check in checks]

    def against_neutral(
        self, footages: Sequence[Footage], neutrals: Sequence[Footage]
    ) -> tuple[list[Observation], Neutral, bytes]:
        """With the neutral face and its picture. Without `neutrals`, it is found in the footage."""
        reference = (neutrals or footages)[0]
        if neutrals:
            self.subject(reference, footages)
            neutral, picture = _neutral_in(self.observe(neutrals, reference), reference)
            return self._live(footages, self.observe(footages, reference)), neutral, picture
        observations = self.observe(footages, reference)
        neutral, picture = _neutral_in(observations, reference)
        used_mm = self.subject(reference).reference.points_mm[POINTS, :2]
        if distance_mm(used_mm, neutral.points_mm) > _TOO_UNLIKE_MM:
            reference = footages[neutral.shown[0]].around(neutral.shown[1])
            observations = self.observe(footages, reference)
            neutral, picture = _neutral_in(observations, reference)
        if neutral.grins:
            raise InputError(
                f"The face in {reference.path.name} smiles throughout, and would read as flat. "
                "Give a photo or a video of it at rest as the neutral face."
            )
        return self._live(footages, observations), neutral, picture

    def _live(
        self, footages: Sequence[Footage], observations: list[Observation]
    ) -> list[Observation]:
        """A frozen picture can show the neutral face, but not what the face did meanwhile."""
        for footage, observation in zip(footages, observations, strict=True):
            if footage in self._observed and not self._observed[footage].is_slideshow:
                stalled = self._observed[footage].stalled
                observation.points_mm[stalled] = observation.yaw_pitch_deg[stalled] = np.nan
        return observations

    def _span(self, footage: Footage) -> tuple[Video, Span]:
        video = self.video(footage)
        times_s = video.times_s[video.all_frames(footage.span_s)]
        if not len(times_s):
            raise InputError(
                f"{footage.path.name} lasts {video.duration_s:.1f} s, and has no frame at "
                f"{max(footage.span_s[0], 0):.1f} s."
            )
        return video, (times_s[0], times_s[-1])


def _covered_units(rest: FrontalFace) -> tuple[str, ...]:
    brows = any(brow_is_covered(rest, side) for side in Side)
    eyes = any(not shows_eye(rest, side) for side in Side)
    return OF_THE_BROWS * brows + OF_THE_EYES * eyes


def _neutral_in(observations: list[Observation], source: Footage) -> tuple[Neutral, bytes]:
    if not any(own.seen.any() for own in observations):
        raise InputError(f"The face in {source.path.name} is turned away or covered throughout.")
    neutral = find_neutral(observations, _unlike_rest)
    faces, time_s = observations[neutral.shown[0]].faces, neutral.shown[1]
    return neutral, faces[min(faces, key=lambda shown_s: abs(shown_s - time_s))]


def _unlike_rest(points_mm: Floats, yaw_pitch_deg: Floats) -> Floats:
    meshes = np.zeros((len(points_mm), MESH_POINTS, 2))
    meshes[:, POINTS] = points_mm
    return unlike_rest(meshes, yaw_pitch_deg)
