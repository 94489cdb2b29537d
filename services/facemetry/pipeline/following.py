"""Following the patient through a span of a video."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import TrackedFace
from facemetry.core.geometry import Square
from facemetry.core.landmarks import MESH_POINTS
from facemetry.core.movement import Motion, Span
from facemetry.core.pictures import Picture
from facemetry.core.tasks import Task
from facemetry.media.video import Video
from facemetry.pipeline.expression import align
from facemetry.pipeline.subject import Subject
from facemetry.tracking.tracker import Tracker

_RATE_HZ = 15
_RETRY_S = 0.3


@dataclass(frozen=True)
class Sample:
    """One frame, without its pixels."""

    time_s: float
    square: Square | None
    """None where the patient was not found."""
    points_mm: Floats
    yaw_pitch_deg: Floats


def follow(
    video: Video,
    span_s: Span,
    subject: Subject,
    task: Task | None,
    tracker: Tracker,
) -> Iterator[tuple[Sample, Picture]]:
    square, person, lost_s = subject.square_near(span_s[0]), subject.person, -np.inf
    for frame, picture in video.pictures(video.frames_between(*span_s, _RATE_HZ)):
        time_s = float(video.times_s[frame])
        # Searching a whole picture is slow, so a lost face is not looked for in every frame.
        search = time_s - lost_s > _RETRY_S
        mesh = tracker.follow(picture, person, square, search)
        if mesh is None:
            lost_s = time_s if search else lost_s
            yield (
                Sample(time_s, None, np.full((MESH_POINTS, 3), np.nan), np.full(2, np.nan)),
                picture,
            )
            continue
        square, person = mesh.square, subject.person.remembering(mesh)
        face, _ = align(subject.reference, TrackedFace(mesh.seen, mesh.points), task)
        yield Sample(time_s, square, face.points_mm, face.pose.yaw_pitch_deg), picture


def motion_of(samples: list[Sample]) -> Motion:
    return Motion(
        np.array([sample.time_s for sample in samples]),
        np.array([sample.points_mm for sample in samples]).reshape(-1, MESH_POINTS, 3),
        np.array([sample.yaw_pitch_deg for sample in samples]).reshape(-1, 2),
    )
