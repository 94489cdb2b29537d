"""Getting to know the patient from a few pictures: who, which way up, how large, and at rest."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.errors import InputError
from facemetry.core.faces import TrackedFace
from facemetry.core.frontal import COARSE_GRID, FrontalFace
from facemetry.core.geometry import Square
from facemetry.core.movement import Span
from facemetry.core.pictures import Picture
from facemetry.core.result import Scale
from facemetry.features.proportions import IMPOSSIBLE, UNSQUEEZE, distortion, width_against_height
from facemetry.media.photos import read_photo
from facemetry.media.video import Video
from facemetry.pipeline.expression import align
from facemetry.pipeline.workers import Workers
from facemetry.segmentation.neutral import furrows, most_neutral, unlike_rest
from facemetry.stabilization.head_model import HeadModel, alone, own_points
from facemetry.stabilization.skin_pose import still_points
from facemetry.tracking.mesh_network import Mesh
from facemetry.tracking.mouth import shows_mouth
from facemetry.tracking.patient import Unbroken, choose_patient, prints_in_first
from facemetry.tracking.tracker import Person, Tracker, continues

_GLANCES = 24
_MIN_GLANCES_WITH_FACE = 5
_MAX_GLANCES = 240
_PHOTOS_COMPARED = 7
_MIN_PX_PER_MM = 0.55


@dataclass(frozen=True)
class Subject:
    person: Person
    head: HeadModel
    neutral: TrackedFace
    neutral_s: float
    reference: FrontalFace
    """The neutral face at the resolution at which every frame is followed."""
    faces: dict[float, TrackedFace]
    sightings: dict[float, Square]
    """Both by time."""
    unusable: dict[float, str] = field(default_factory=dict)
    """Why a photo has no face."""
    replaced: bool = False
    """Whether somebody else was seen in the patient's place."""
    width_against_height: float = 1.0

    def without_glances(self) -> "Subject":
        """Only depth needs them again, and they are most of its size."""
        return replace(self, faces={})

    @property
    def scale(self) -> Scale:
        return self.head.scale

    def square_near(self, time_s: float) -> Square:
        return self.sightings[min(self.sightings, key=lambda seen_s: abs(seen_s - time_s))]


def survey_video(
    video: Video, cue_times_s: Sequence[float], pupil_distance_mm: float | None, workers: Workers
) -> Subject:
    """Cues are the best moments for a glance: the patient faces the camera, at rest."""
    times_s = np.linspace(0, video.duration_s, _GLANCES)
    if len(cue_times_s) >= _MIN_GLANCES_WITH_FACE:
        times_s = np.quantile(cue_times_s, np.linspace(0, 1, _GLANCES // 2), method="nearest")
    return survey_span(video, (0, video.duration_s), times_s, pupil_distance_mm, workers)


def survey_span(
    video: Video, span_s: Span, times_s: Floats, pupil_distance_mm: float | None, workers: Workers
) -> Subject:
    """From glances near `times_s`, and more across the span where those show too little."""
    within = video.all_frames(span_s)

    def frames_near(moments_s: Floats) -> Indices:
        return np.unique(video.quick_frames(moments_s).clip(within[0], within[-1]))

    frames = frames_near(np.unique(times_s))
    glances = _glance(video, frames.tolist(), workers)
    # At cues every face is at rest, and only other moments show which of two is a print.
    crowded = len(frames) < _GLANCES and any(len(faces) > 1 for faces in glances.values())
    if (crowded or len(glances) < _MIN_GLANCES_WITH_FACE) and len(frames) < len(within):
        count = int(np.clip(span_s[1] - span_s[0], _GLANCES, _GLANCES if crowded else _MAX_GLANCES))
        more = frames_near(np.linspace(*span_s, 2 * count + 1)[1::2])
        glances |= _glance(video, np.setdiff1d(more, frames).tolist(), workers)
    if not glances:
        raise InputError(f"No face was found in {video.path.name}.")
    glances = dict(sorted(glances.items()))
    numbers = np.searchsorted(video.times_s, list(glances)).tolist()

    def unbroken(earlier: tuple[int, Mesh], later: tuple[int, Mesh]) -> bool:
        ends = [(numbers[position], mesh) for position, mesh in (earlier, later)]
        return _is_one_shot(video, ends[0], ends[1], workers.tracker)

    return meet(glances, video.size, pupil_distance_mm, workers, unbroken)


def _is_one_shot(
    video: Video, earlier: tuple[int, Mesh], later: tuple[int, Mesh], tracker: Tracker
) -> bool:
    """Of two numbered frames. Halving the time between them ends either in a cut or in likeness."""
    if continues(earlier[1], later[1]):
        return True
    if later[0] - earlier[0] < 2:
        return False
    for number, picture in video.pictures([(earlier[0] + later[0]) // 2]):
        if mesh := tracker.near(picture, earlier[1].square) or tracker.near(
            picture, later[1].square
        ):
            halves = ((earlier, (number, mesh)), ((number, mesh), later))
            return all(_is_one_shot(video, *half, tracker) for half in halves)
    return False


Glance = list[tuple[Mesh, TrackedFace]]
"""The faces in one picture."""


def _glance(video: Video, frames: list[int], workers: Workers) -> dict[float, Glance]:
    def look(part: list[int]) -> dict[float, Glance]:
        found, angle_rad = {}, None
        for frame, picture in video.pictures(part):
            if faces := faces_in(picture, angle_rad, workers):
                found[float(video.times_s[frame])] = faces
                # Once a face has shown which way is up, the other ways need no search.
                angle_rad = faces[0][0].square.angle_rad if faces[0][0].is_sure else None
        return found

    half = len(frames) // 2
    first, second = workers.map("Finding the face", look, [frames[:half], frames[half:]])
    return first | second


def faces_in(picture: Picture, angle_rad: float | None, workers: Workers) -> Glance:
    tracker = workers.tracker
    meshes = tracker.faces(picture) if angle_rad is None else tracker.search(picture, angle_rad)
    return [(mesh, tracker.closely(picture, mesh.square)) for mesh in meshes]


def meet(
    glances: dict[float, Glance],
    size: tuple[int, int],
    pupil_distance_mm: float | None,
    workers: Workers,
    unbroken: Unbroken | None = None,
) -> Subject:
    pictures = [[mesh for mesh, _ in glance] for glance in glances.values()]
    chosen, bystanders, replaced = choose_patient(pictures, size, unbroken)
    times_s, meshes = [list(glances)[n] for n in chosen], list(chosen.values())
    faces = [
        next(f for m, f in glances[t] if m is mesh) for t, mesh in zip(times_s, meshes, strict=True)
    ]
    neutral = _neutral(faces, times_s, workers)
    if len(faces) > 1 and not shows_mouth(alone(faces[neutral])):
        bare = [n for n, face in enumerate(faces) if shows_mouth(alone(face))]
        if bare:
            neutral = bare[_neutral([faces[n] for n in bare], [times_s[n] for n in bare], workers)]
    ratio = width_against_height(faces[neutral])
    if fault := distortion(ratio, IMPOSSIBLE):
        raise InputError(f"The picture is squeezed or stretched: the face is {fault}. {UNSQUEEZE}")
    head = HeadModel.fit([faces[neutral], *faces], pupil_distance_mm)
    as_followed = replace(faces[neutral], picture=meshes[neutral].seen)
    reference = head.at_rest(as_followed, COARSE_GRID)
    if reference.pose.px_per_mm < _MIN_PX_PER_MM:
        raise InputError(
            f"The face is only about {140 * reference.pose.px_per_mm:.0f} pixels wide, too small "
            "to measure. Film from closer, or at a higher resolution."
        )
    sightings = {time_s: mesh.square for time_s, mesh in zip(times_s, meshes, strict=True)}
    return Subject(
        Person.seen_in(meshes, bystanders),
        head,
        faces[neutral],
        times_s[neutral],
        reference,
        dict(zip(times_s, faces, strict=True)),
        sightings,
        replaced=replaced,
        width_against_height=ratio,
    )


def meet_in_photo(
    faces: Glance,
    others: Iterable[Path],
    mirrored: bool | None,
    pupil_distance_mm: float | None,
    workers: Workers,
) -> Subject:
    """Where there are several faces, the patient's `others` photos show which is a print."""
    size, pictures = faces[0][0].seen.size, [[mesh for mesh, _ in faces]]
    for path in islice(others, _PHOTOS_COMPARED * (len(faces) > 1)):
        with suppress(InputError):  # It is named when its own turn comes.
            pictures.append(workers.tracker.faces(read_photo(path, mirrored)))
    prints = tuple(mesh.square for mesh in prints_in_first(pictures, size))
    subject = meet(
        {0: [f for f in faces if f[0].square not in prints]}, size, pupil_distance_mm, workers
    )
    person = replace(subject.person, bystanders=subject.person.bystanders + prints)
    return replace(subject, person=person)


def _neutral(faces: list[TrackedFace], times_s: list[float], workers: Workers) -> int:
    if len(faces) == 1:
        return 0
    points, poses = zip(*map(own_points, faces), strict=True)
    angles = np.array([pose.yaw_pitch_deg for pose in poses])
    likely = faces[int(unlike_rest(np.array(points), angles).argmin())]
    # The mesh alone can miss a raised brow, so the faces are compared by their skin.
    rest = alone(likely, COARSE_GRID)

    def compared(face: TrackedFace) -> tuple[Floats, float]:
        aligned, _ = align(rest, face, still_points(None))
        return aligned.points_mm, furrows(aligned)

    aligned_mm, furrowed = map(np.array, zip(*workers.pool.map(compared, faces), strict=True))
    return most_neutral(np.array(times_s), aligned_mm, angles, furrowed)
