"""Grades that may fall short of what the patient can do, because nobody asked for a full effort."""

from facemetry.core.result import Grade, Repetition
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_EVEN_WITHIN_MM = 2.3
"""The most by which healthy sides differ (Coulson 2002)."""
_EVEN_SHARE = 0.6
_PARTED_LIPS_MM = 1.5


def with_casual_smile(grades: list[Grade], repetitions: list[Repetition]) -> list[Grade]:
    """An even smile in a photo is a lower bound. A lopsided one shows weakness at any effort."""
    smiles = [grade for grade in grades if grade.task is Task.SHOW_TEETH]
    if not _is_even_smile(smiles):
        return grades
    photos = [repetition for repetition in repetitions if repetition.task is Task.SHOW_TEETH]
    openings = (photo.measure("dental_show_peak", side) for photo in photos for side in Side)
    openings_mm = [measure.value or 0 for measure in openings if measure]
    note = "a smile for a photo may not be a full effort"
    if openings_mm and max(openings_mm) < _PARTED_LIPS_MM:
        note += "; the lips stayed closed"
    lower_bound = {"at_least": True, "grade_high": 4, "note": note}
    return [
        grade.model_copy(update=lower_bound)
        if grade in smiles and grade.grade in (1, 2, 3)
        else grade
        for grade in grades
    ]


def _is_even_smile(smiles: list[Grade]) -> bool:
    values_mm = [grade.best_mm for grade in smiles if grade.best_mm is not None]
    if len(values_mm) < len(smiles) or all(grade.grade in (None, 1) for grade in smiles):
        return False
    less_mm, more_mm = sorted(values_mm)
    return more_mm - less_mm <= _EVEN_WITHIN_MM or less_mm >= _EVEN_SHARE * more_mm
