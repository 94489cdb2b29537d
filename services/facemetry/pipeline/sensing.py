"""From depth frames to the surfaces of one repetition."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.depth import DepthFrames, SensedExpression, Surface
from facemetry.core.errors import InputError
from facemetry.core.faces import Expression, TrackedFace
from facemetry.core.frontal import COARSE_GRID, FrontalFace
from facemetry.core.landmarks import THESIS_68
from facemetry.core.result import Repetition
from facemetry.core.tasks import Task
from facemetry.depth.contour import correct_contour
from facemetry.depth.lookup import RangeLookup
from facemetry.depth.scale import NOT_THIS_FACE, agreed_size, look_up, sensed_size
from facemetry.depth.swelling import swelling_between
from facemetry.pipeline.expression import align
from facemetry.pipeline.subject import Subject
from facemetry.stabilization.skin_pose import still_points
from facemetry.stabilization.surface import SensorFrame, on_relief

NO_DEPTH = "no depth at this time"
_MISMATCH = "the depth does not follow the face"
_MAX_MISMATCH_MM = 3.0
_MAX_TURN_FOR_SCALE_DEG = 15
"""The mesh of a turned face has another shape, which says nothing against the depth."""
_MAX_MISMATCH_OVER_TIME_MM = 2.5

Sighting = tuple[TrackedFace, DepthFrames | None]


def with_sensed_scale(subject: Subject, sightings: Iterable[Sighting]) -> Subject:
    """Raises `InputError` where the depth is not that of this face."""
    sizes, shapes, first = [], [], None
    poses = (subject.head.pose_of(face.mesh_px) for face in subject.faces.values())
    straightest_deg = min(np.linalg.norm(pose.yaw_pitch_deg) for pose in poses)
    for face, frames in sightings:
        if frames is None:
            continue
        frontal = subject.head.at_rest(face, COARSE_GRID)
        if np.linalg.norm(frontal.pose.yaw_pitch_deg) > straightest_deg + _MAX_TURN_FOR_SCALE_DEG:
            continue
        sizes.append(sensed_size(frames, frontal))
        # Two recordings of one person in one chair differ only in how the head sways.
        first = first or frontal
        settled = align(first, face, still_points(None))[0]
        still_mm = on_relief(first, still_points(Task.SHOW_TEETH))
        if shape := SensorFrame.of(settled, look_up(frames, settled), still_mm):
            shapes.append(shape)
    if not sizes:
        raise InputError("The depth holds no frame from a time at which the face is seen.")
    head = subject.head.sensed(subject.neutral, *agreed_size(sizes))
    mismatches = [shape.levelled_with(shapes[0])[1] for shape in shapes[1:]]
    if len(mismatches) >= 3 and np.median(mismatches) > _MAX_MISMATCH_OVER_TIME_MM:
        raise InputError(NOT_THIS_FACE)
    reference = head.at_rest(
        replace(subject.neutral, picture=subject.reference.picture), COARSE_GRID
    )
    return replace(subject, head=head, reference=reference)


def sense(
    expression: Expression,
    task: Task,
    rest: DepthFrames | None,
    peak: DepthFrames | None,
    by_hand: tuple[Floats, Floats] | None,
) -> SensedExpression | str:
    """Or the reason why the repetition has no depth."""
    if rest is None or peak is None:
        return NO_DEPTH
    still_mm = on_relief(expression.rest, still_points(task))
    rest_lookup, peak_lookup = look_up(rest, expression.rest), look_up(peak, expression.peak)
    rest_frame = SensorFrame.of(expression.rest, rest_lookup, still_mm)
    peak_frame = SensorFrame.of(expression.peak, peak_lookup, still_mm)
    if rest_frame is None or peak_frame is None:
        return "the depth camera saw too little of the face"
    peak_frame, mismatch_mm = peak_frame.levelled_with(rest_frame)
    if mismatch_mm > _MAX_MISMATCH_MM:
        return _MISMATCH
    rest_xy, peak_xy = by_hand or (None, None)
    before = _surface(expression.rest, rest_frame, rest_lookup, rest_xy)
    after = _surface(expression.peak, peak_frame, peak_lookup, peak_xy)
    return SensedExpression(
        before, after, swelling_between(before.points_mm, after.points_mm), mismatch_mm
    )


def check_depth_follows(repetitions: list[Repetition]) -> None:
    with_depth = [r for r in repetitions if r.status != "rejected" and r.depth_failure != NO_DEPTH]
    if sum(r.depth_failure == _MISMATCH for r in with_depth) > max(1, len(with_depth) / 2):
        raise InputError(NOT_THIS_FACE)


def _surface(
    face: FrontalFace, frame: SensorFrame, lookup: RangeLookup, hand_xy: Floats | None
) -> Surface:
    image_xy = face.pose.to_image(face.points_mm)
    marks_xy = image_xy[THESIS_68] if hand_xy is None else hand_xy
    placed = np.isfinite(marks_xy[:, :1])
    marks_xy = np.where(placed, marks_xy, image_xy[THESIS_68])
    return Surface(
        frame.to_head(lookup.cloud.image_xy, lookup.cloud.range_mm),
        frame.to_head(image_xy),
        np.where(placed, correct_contour(marks_xy, face.pose.px_per_mm, frame.to_head), np.nan),
    )
