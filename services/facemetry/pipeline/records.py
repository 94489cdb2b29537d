"""From a refined expression, or a rejection, to the record of a repetition."""

import numpy as np

from facemetry.core.arrays import Floats, known_rows, with_gaps
from facemetry.core.depth import SensedExpression, Surface
from facemetry.core.faces import Expression, TrackedFace
from facemetry.core.frontal import FrontalFace
from facemetry.core.landmarks import THESIS_68
from facemetry.core.result import Landmarks, Measure, Repetition
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.coverings import EYE_COVERED, brow_is_covered
from facemetry.features.depth import depth_measures
from facemetry.features.dynamics import anchored, curves, dynamic_measures
from facemetry.features.excursion import excursion_measures
from facemetry.features.findings import findings_of
from facemetry.features.shape import shape_measures
from facemetry.features.stillness import noise_floor
from facemetry.features.subtraction import subtract
from facemetry.features.uncertainty import Errors
from facemetry.features.visibility import why_hidden
from facemetry.pipeline.pictures import pictures_of
from facemetry.pipeline.stages import Refined
from facemetry.segmentation.repetition import LOOKING_AWAY, MAX_TURN_FROM_REST_DEG
from facemetry.stabilization.identity import is_same_face
from facemetry.stabilization.images import stabilise
from facemetry.stabilization.skin_pose import still_points
from facemetry.tracking.appearance import Appearance

_BROWS = {Side.RIGHT: range(17, 22), Side.LEFT: range(22, 27)}
"""Among the thesis's landmarks."""


def measure(refined: Refined, depth: SensedExpression | str | None) -> Repetition:
    """`depth` is None without a depth camera, and the reason where that gave nothing."""
    expression, known = refined.expression, refined.circumstances
    attempt, course = known.attempt, known.course
    task, is_photo = attempt.task, not (course or attempt.marked)
    if is_photo and expression.head_turn_deg > MAX_TURN_FROM_REST_DEG:
        return rejected(task, attempt.number, LOOKING_AWAY)
    if is_photo and not _is_same_person(expression):
        return rejected(task, attempt.number, "another person, or too unlike the photo at rest")
    repetition = _of_pair(task, attempt.number, expression, known.scale_error, depth, known.by_hand)
    if repetition.status == "rejected":
        return repetition
    floor = noise_floor(task, expression, still_points(task), is_photo)
    repetition = repetition.model_copy(
        update={
            "measures": [*repetition.measures, *floor],
            "findings": findings_of(repetition, expression),
        }
    )
    if is_photo:
        return repetition
    rest_mm, peak_s = expression.rest.points_mm, known.peak.time_s
    timed: dict[str, object] = {"rest_s": round(known.rest.time_s, 3), "peak_s": round(peak_s, 3)}
    if course:
        motion = anchored(task, course.motion, peak_s, course.at_rest_mm, expression)
        dynamics = dynamic_measures(task, motion, rest_mm, peak_s, attempt.cue_s)
        shown = [m for m in dynamics if repetition.measure(task.main_measure, m.side)]
        timed |= {
            "status": "ok" if course.moved else "no_movement",
            "measures": repetition.measures + shown,
            "curves": curves(task, motion, rest_mm),
        }
    return repetition.model_copy(update=timed)


def _is_same_person(expression: Expression) -> bool:
    """By the skin or, as a grimace can change all of that, by the colours of the head."""
    faces = (TrackedFace.of(face) for face in (expression.rest, expression.peak))
    return is_same_face(expression) or Appearance.resembles(*map(Appearance.of_face, faces))


def _of_pair(
    task: Task,
    number: int,
    expression: Expression,
    scale_error: float,
    depth: SensedExpression | str | None,
    by_hand: tuple[Floats, Floats] | None,
) -> Repetition:
    errors, sensed = Errors(expression, scale_error), None if isinstance(depth, str) else depth
    in_3d = list(depth_measures(task, errors, depth)) if depth else []
    measures = list(excursion_measures(task, errors, in_3d))
    main = [measure for measure in measures if measure.name == task.main_measure]
    hidden = [why_hidden(expression, task, side) for side in Side]
    if all(hidden):
        return rejected(task, number, main[0].reason or "")
    measures += [own for own in in_3d if own.name != task.main_measure]
    pair = stabilise(expression, task)
    pictures = pictures_of(task, expression, pair, sensed)
    if all(measure.value is None for measure in main):
        # A person can still judge what we cannot measure.
        return rejected(task, number, main[0].reason or "").model_copy(
            update={"pictures": pictures}
        )
    repetition = Repetition(
        task=task,
        repetition=number,
        status="ok",
        head_turn_deg=round(expression.head_turn_deg, 1),
        measures=measures,
        stabilization_failure=pair.failure,
        depth_failure=depth if isinstance(depth, str) else None,
        pictures=pictures,
    )
    hidden += [EYE_COVERED for side in Side if not expression.shows_eye(side)]
    if not expression.shows_mouth or any(hidden):
        return repetition  # On a half-hidden face, the mesh invents the rest.
    rest_xy, peak_xy = by_hand or (None, None)
    unseen = [n for side in Side if brow_is_covered(expression.rest, side) for n in _BROWS[side]]
    rest = _landmarks(expression.rest, sensed.rest if sensed else None, rest_xy, unseen)
    peak = _landmarks(expression.peak, sensed.peak if sensed else None, peak_xy, unseen)
    rest_mm = with_gaps(rest.head_mm)
    return repetition.model_copy(
        update={
            "measures": measures + list(shape_measures(errors)),
            "rest_landmarks": rest,
            "peak_landmarks": peak,
            "subtraction": None
            if pair.failure or np.isnan(rest_mm).any()
            else subtract(pair, rest_mm),
        }
    )


def rejected(task: Task, number: int, reason: str) -> Repetition:
    empty = [Measure(side=side, name=task.main_measure, unit="mm", reason=reason) for side in Side]
    return Repetition(
        task=task, repetition=number, status="rejected", reason=reason, measures=empty
    )


def _landmarks(
    face: FrontalFace, surface: Surface | None, hand_xy: Floats | None, unseen: list[int]
) -> Landmarks:
    seen = np.where(np.isin(np.arange(len(THESIS_68)), unseen), np.nan, 1)[:, None]
    points = face.points_mm[THESIS_68]
    image_xy = tracked_xy = face.pose.to_image(points)
    errors = None
    if hand_xy is not None:
        image_xy, points = hand_xy, face.pose.at_height(hand_xy, points[:, 2])
        errors = known_rows(np.linalg.norm(hand_xy - tracked_xy, axis=1) / face.pose.px_per_mm)
    return Landmarks(
        head_mm=known_rows(points * seen),
        image_px=known_rows(image_xy),
        sensor_mm=known_rows(surface.thesis_mm * seen) if surface else None,
        tracker_error_mm=errors,
    )
