"""From a refined expression, or a rejection, to the record of a repetition."""

from facemetry.core.faces import Expression
from facemetry.core.frontal import FrontalFace
from facemetry.core.landmarks import THESIS_68
from facemetry.core.result import Landmarks, Measure, Repetition
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.excursion import excursion_measures
from facemetry.features.shape import shape_measures
from facemetry.features.uncertainty import Errors
from facemetry.pipeline.pictures import pictures_of


def measured(task: Task, number: int, expression: Expression, scale_error: float) -> Repetition:
    errors = Errors(expression, scale_error)
    measures = list(excursion_measures(task, errors))
    main = [measure for measure in measures if measure.name == task.main_measure]
    if all(measure.value is None for measure in main):
        return rejected(task, number, main[0].reason or "")
    hidden = {measure.side for measure in main if measure.value is None}
    return Repetition(
        task=task,
        repetition=number,
        status="ok",
        head_turn_deg=round(expression.head_turn_deg, 1),
        measures=measures if hidden else measures + list(shape_measures(errors)),
        rest_landmarks=_landmarks(expression.rest),
        peak_landmarks=_landmarks(expression.peak),
        pictures=pictures_of(task, expression),
    )


def rejected(task: Task, number: int, reason: str) -> Repetition:
    empty = [Measure(side=side, name=task.main_measure, unit="mm", reason=reason) for side in Side]
    return Repetition(
        task=task, repetition=number, status="rejected", reason=reason, measures=empty
    )


def _landmarks(face: FrontalFace) -> Landmarks:
    points = face.points_mm[THESIS_68]
    image_px = face.pose.to_image(points)
    return Landmarks(head_mm=points.round(2).tolist(), image_px=image_px.round(2).tolist())
