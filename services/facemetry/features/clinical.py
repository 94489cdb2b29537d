"""The few measures of an examination that a clinician would grade by."""

from functools import cache
from statistics import median

from facemetry.core.feature_labels import ClinicalLabel
from facemetry.core.result import Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_FURTHER = {
    Task.CLOSE_EYES_GENTLY: ("lash_rim",),
    Task.CLOSE_EYES_FIRMLY: ("lash_rim",),
    Task.SHOW_TEETH: ("dental_show_peak",),
}
# A model of measured bulges must not be given estimated ones.
_ESTIMATED = "cheek_bulge_estimated"


@cache
def clinical_labels() -> list[str]:
    labels = []
    for task in Task:
        mains = [task.main_measure, *[_ESTIMATED] * (task is Task.PUFF_CHEEKS)]
        measures = [main + end for main in mains for end in ("", "_best")]
        measures += _FURTHER.get(task, ())
        labels += [str(ClinicalLabel(task, side, name)) for side in Side for name in measures]
    return labels


def clinical_features(result: Result) -> dict[str, float | None]:
    """By `clinical_labels`, in mm: medians over the repetitions, and the best repetition."""
    found: dict[str, float | None] = dict.fromkeys(clinical_labels())
    for task, side in ((task, side) for task in Task for side in Side):
        grade = result.grade(task, side)
        estimated = task is Task.PUFF_CHEEKS and grade.value_source == "colour"
        main = _ESTIMATED if estimated else task.main_measure
        values = {main: grade.value_mm, f"{main}_best": grade.best_mm}
        for name in _FURTHER.get(task, ()):
            measures = (r.measure(name, side) for r in result.repetitions if r.task is task)
            given = [measure.value or 0 for measure in measures if measure]
            values[name] = round(median(given), 3) if given else None
        found |= {str(ClinicalLabel(task, side, name)): value for name, value in values.items()}
    return found
