"""Landmarks that were placed by hand, beside the tracker's."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.faces import TrackedFace
from facemetry.core.landmarks import THESIS_68, THESIS_MIRROR
from facemetry.core.result import Repetition
from facemetry.core.tasks import Task
from facemetry.media.depth import DepthVideo
from facemetry.media.hand_landmarks import HandMarks
from facemetry.media.video import Video
from facemetry.pipeline.expression import refine
from facemetry.pipeline.records import measured
from facemetry.pipeline.sensing import sense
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


def measure_marked(
    video: Video,
    depth: DepthVideo | None,
    key: tuple[Task, int],
    marks: tuple[HandMarks, HandMarks],
    subject: Subject,
    mirrored: bool | None,
    tracker: Tracker,
) -> Repetition:
    """On the two frames of a video that were marked."""
    (rest_s, rest), (peak_s, peak) = (_marked_face(video, m, subject, tracker) for m in marks)
    expression, sensed = refine(subject.head.at_rest(rest), peak, key[0]), None
    if depth:
        sensed = sense(expression, key[0], depth.around(rest_s, 0), depth.around(peak_s, 0))
    by_hand = (in_image(marks[0], rest, mirrored), in_image(marks[1], peak, mirrored))
    repetition = measured(*key, expression, subject.scale.relative_error, sensed, by_hand)
    return repetition.model_copy(update={"rest_s": round(rest_s, 3), "peak_s": round(peak_s, 3)})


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
