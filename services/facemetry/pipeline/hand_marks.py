"""Landmarks that were placed by hand, beside the tracker's."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.faces import TrackedFace
from facemetry.core.landmarks import THESIS_68, THESIS_MIRROR
from facemetry.core.result import Repetition
from facemetry.media.hand_landmarks import HandMarks
from facemetry.media.video import Video
from facemetry.pipeline.attempts import Attempt
from facemetry.pipeline.stages import Circumstances, Moment, Watched
from facemetry.pipeline.subject import Subject
from facemetry.tracking.tracker import Tracker

_MAX_MISS = 0.15
"""Of the face's size, on average: further than this is not imprecision."""
_FROM_THE_MARKED_FRAMES = (
    "rest_landmarks",
    "peak_landmarks",
    "subtraction",
    "stabilization_failure",
)


def in_image(marks: HandMarks, face: TrackedFace, mirrored: bool | None) -> Floats:
    """Raises `InputError` where the points cannot be those of this face."""
    points = marks.image_xy
    if mirrored:
        # The numbers follow the picture's sides, so flipping it also swaps them.
        points = points[THESIS_MIRROR] * (-1, 1) + (face.picture.size[0] - 1, 0)
    tracked = face.mesh_px[THESIS_68, :2]
    miss, miss_if_swapped = (
        np.nanmean(np.linalg.norm(points - t, axis=1)) for t in (tracked, tracked[THESIS_MIRROR])
    )
    if miss_if_swapped < miss / 2:
        raise InputError(
            "The hand-placed landmarks have their sides swapped: "
            "36 and 48 belong on the viewer's left."
        )
    if miss > _MAX_MISS * np.ptp(tracked, axis=0).max():
        raise InputError(
            "The hand-placed landmarks do not lie on the face. "
            "Give them in pixels of this picture, as it is shown."
        )
    return points


def watch_marked(
    video: Video,
    attempt: Attempt,
    marks: tuple[HandMarks, HandMarks],
    subject: Subject,
    mirrored: bool | None,
    tracker: Tracker,
) -> Watched:
    """The two frames of a video that were marked."""
    (rest_s, rest), (peak_s, peak) = (_marked_face(video, m, subject, tracker) for m in marks)
    by_hand = (in_image(marks[0], rest, mirrored), in_image(marks[1], peak, mirrored))
    error = subject.scale.relative_error
    known = Circumstances(attempt, Moment(rest_s), Moment(peak_s), error, by_hand=by_hand)
    return Watched(subject.head, rest, peak, known)


def _marked_face(
    video: Video, marks: HandMarks, subject: Subject, tracker: Tracker
) -> tuple[float, TrackedFace]:
    if marks.time_s is None or not 0 <= marks.time_s <= video.duration_s + 0.1:
        raise InputError("Hand-placed landmarks on a video need a time_s that lies within it.")
    for frame, picture in video.pictures([int(np.abs(video.times_s - marks.time_s).argmin())]):
        if mesh := tracker.follow(picture, subject.person, subject.square_near(marks.time_s), True):
            return float(video.times_s[frame]), tracker.closely(picture, mesh.square)
    raise InputError(f"No face was found at {marks.time_s:g} s, where landmarks were placed.")


def merged(found: list[Repetition], marked: list[Repetition]) -> list[Repetition]:
    """A repetition keeps its own measures, and takes its landmarks from the marked frames."""
    by_key = {(r.task, r.repetition): r for r in found}
    for repetition in marked:
        key = (repetition.task, repetition.repetition)
        if key not in by_key or by_key[key].status == "rejected":
            by_key[key] = repetition
        elif repetition.rest_landmarks:
            taken = {field: getattr(repetition, field) for field in _FROM_THE_MARKED_FRAMES}
            by_key[key] = by_key[key].model_copy(update=taken)
    return list(by_key.values())
