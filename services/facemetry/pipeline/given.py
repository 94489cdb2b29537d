"""Grading what a caller has measured itself: landmarks, or features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.feature_labels import ClinicalLabel
from facemetry.core.landmarks import THESIS_MIRROR, USUAL_PUPIL_DISTANCE_MM
from facemetry.core.result import Grade, Measure, Prediction, Repetition
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.marks import FROM_LANDMARKS, main_measures
from facemetry.features.matrix import PERSONAL_LABELS
from facemetry.features.thesis import Subset
from facemetry.grading.rules import grade_all
from facemetry.learning.bundle import NamedBundle
from facemetry.pipeline.models import predictions_of, site_limits
from facemetry.pipeline.options import PUPIL_DISTANCES_MM
from facemetry.stabilization.marks import eye_distances, in_head_frame

LANDMARK_ERROR_MM = 0.9
_NEEDS_PIXELS = "withheld: this task cannot be graded without pixels"


@dataclass(frozen=True)
class Given:
    bundles: Sequence[NamedBundle]
    pupil_distance_mm: float | None
    age: float | None
    female: bool | None

    def landmarks(
        self, tasks: list[Task], pairs: Floats, in_pixels: bool, mirrored: bool, error_mm: float
    ) -> tuple[list[Grade], list[Prediction]]:
        """`pairs` is (repetitions, rest and peak, the thesis's 68, 2 or 3)."""
        if in_pixels and self.pupil_distance_mm is None:
            raise InputError("Pixels need pupil_distance_mm, for their scale.")
        pairs = pairs[:, :, THESIS_MIRROR] if mirrored else pairs
        flat = in_head_frame(pairs)
        sizes_mm = (
            np.full(len(pairs), self.pupil_distance_mm) if in_pixels else eye_distances(pairs)
        )
        if not PUPIL_DISTANCES_MM[0] <= sizes_mm.min() <= sizes_mm.max() <= PUPIL_DISTANCES_MM[1]:
            raise InputError(
                f"The eyes are {np.median(sizes_mm):.3g} apart, which is not millimetres."
            )
        flat_mm = flat * sizes_mm[:, None, None, None]
        values = main_measures(flat_mm).tolist()
        repetitions = [
            _repetition(
                task, tasks[:n].count(task) + 1, values[n][FROM_LANDMARKS.index(task)], error_mm
            )
            for n, task in enumerate(tasks)
            if task in FROM_LANDMARKS
        ]
        grades = self._grades(repetitions, self.pupil_distance_mm or float(np.median(sizes_mm)))
        known = {
            f"{own.task}.{own.side}.{own.task.main_measure}{end}": value
            for own in grades
            for end, value in (("", own.value_mm), ("_best", own.best_mm))
            if value is not None
        }
        inputs = tuple(
            c.name for b in self.bundles for model in b.content.models for c in model.inputs
        )
        for task, subset in _subsets(inputs).items():
            if task in tasks:
                known |= subset.of(flat_mm[tasks.index(task)])
        return grades, self._predictions(grades, known)

    def features(self, values: Mapping[str, float]) -> tuple[list[Grade], list[Prediction]]:
        repetitions = []
        for task in FROM_LANDMARKS:
            best = [
                values.get(str(ClinicalLabel(task, s, f"{task.main_measure}_best"))) for s in Side
            ]
            if any(value is not None for value in best):
                repetitions.append(_repetition(task, 1, best, 0))
        grades = self._grades(repetitions, self.pupil_distance_mm or USUAL_PUPIL_DISTANCE_MM)
        # How exact the caller's values are is not known.
        unknown = dict.fromkeys(("uncertainty_mm", "grade_low", "grade_high"))
        return [grade.model_copy(update=unknown) for grade in grades], self._predictions([], values)

    def _grades(self, repetitions: list[Repetition], pupil_distance_mm: float) -> list[Grade]:
        grades = grade_all(repetitions, pupil_distance_mm, "not given", site_limits(self.bundles))
        withheld = {"note": _NEEDS_PIXELS}
        return [
            own if own.task in FROM_LANDMARKS else own.model_copy(update=withheld) for own in grades
        ]

    def _predictions(self, grades: list[Grade], values: Mapping[str, float]) -> list[Prediction]:
        personal = {"age": self.age} | dict(
            zip(PERSONAL_LABELS, (self.age, self.female), strict=True)
        )

        def value_of(name: str) -> float:
            value = values.get(name, personal.get(name))
            return np.nan if value is None else float(value)

        return predictions_of(self.bundles, grades, value_of)


def _repetition(
    task: Task, number: int, values: Sequence[float | None], error_mm: float
) -> Repetition:
    """A movement is the difference of two places, each with its error."""
    measures = [
        Measure(side=side, name=task.main_measure, unit="mm", reason="not given")
        if value is None
        else Measure.of(side, task.main_measure, "mm", value, 2**0.5 * error_mm)
        for side, value in zip(Side, values, strict=True)
    ]
    return Repetition(task=task, repetition=number, status="ok", measures=measures)


@lru_cache(8)
def _subsets(inputs: tuple[str, ...]) -> dict[Task, Subset]:
    wanted = {task: [name for name in inputs if name.startswith(f"T{task.id}_I1")] for task in Task}
    return {task: Subset(names) for task, names in wanted.items() if names}
