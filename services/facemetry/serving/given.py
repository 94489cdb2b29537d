"""The direct grading call's messages, to and from the pipeline."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.landmarks import MESH_POINTS, THESIS_68, THESIS_FROM_IBUG
from facemetry.core.measuring import VERSION_FIELD, require_current
from facemetry.core.people import MAX_AGE
from facemetry.core.result import DISCLAIMER, MEASURING_VERSION
from facemetry.pipeline.given import LANDMARK_ERROR_MM, Given
from facemetry.pipeline.options import check_pupil_distance
from facemetry.serving import messages
from facemetry.serving.refusals import invalid
from facemetry.serving.site import Site
from facemetry_client import api

_VERSION = version("facemetry")
_MOST_REPETITIONS, _MOST_FEATURES, _LARGEST = 100, 100_000, 1e9
_SCHEMES = {
    api.LANDMARK_SCHEME_IBUG_68: (68, THESIS_FROM_IBUG),
    api.LANDMARK_SCHEME_THESIS_68: (68, np.arange(68)),
    api.LANDMARK_SCHEME_MEDIAPIPE_478: (MESH_POINTS, THESIS_68),
}


def grade_given(
    request: api.GradeFaceRequest, models: Sequence[api.ModelVersion], site: Site
) -> api.GradeFaceResponse:
    pupils_mm, age, female = (
        getattr(request, name) if request.HasField(name) else None
        for name in ("pupil_distance_mm", "age_years", "female")
    )
    check_pupil_distance(pupils_mm)
    if not 0 <= request.age_years <= MAX_AGE:
        raise invalid(f"age_years must be from 0 to {MAX_AGE}.")
    given, marks = Given(list(map(site.bundle, models)), pupils_mm, age, female), request.landmarks
    if request.HasField("features"):
        values = dict(request.features.values)
        if not 0 < len(values) <= _MOST_FEATURES or not all(
            abs(v) < _LARGEST for v in values.values()
        ):
            raise invalid(f"There must be from 1 to {_MOST_FEATURES:,} features, all finite.")
        measured_by = int(values.pop(VERSION_FIELD, MEASURING_VERSION))
        require_current(measured_by, "This set of features", "Analyse the recording again.")
        grades, predictions = given.features(values)
    else:
        pairs, error_mm = (
            _pairs(marks),
            marks.error_mm if marks.HasField("error_mm") else LANDMARK_ERROR_MM,
        )
        if not 0 < error_mm <= 10:
            raise invalid("error_mm must be above 0, and at most 10.")
        tasks = [messages.task_of(own.task) for own in marks.repetitions]
        in_pixels, mirrored = (
            marks.unit == api.UNIT_PIXEL,
            marks.handedness == api.HANDEDNESS_MIRRORED,
        )
        grades, predictions = given.landmarks(tasks, pairs, in_pixels, mirrored, error_mm)
    return api.GradeFaceResponse(
        grades=map(messages.grade, grades),
        predictions=map(messages.prediction, predictions),
        software_version=_VERSION,
        measuring_version=MEASURING_VERSION,
        models=models,
        disclaimer=DISCLAIMER,
    )


def _pairs(marks: api.Landmarks) -> Floats:
    if lacking := [name for name in ("scheme", "unit", "handedness") if not getattr(marks, name)]:
        raise invalid(
            f"Landmarks need their {' and '.join(lacking)}, which have no default.",
            "CONVENTION_MISSING",
        )
    count, thesis = _SCHEMES[marks.scheme]
    states = [state for own in marks.repetitions for state in (own.rest, own.peak)]
    if len(marks.repetitions) > _MOST_REPETITIONS or set(map(len, states)) not in (
        {2 * count},
        {3 * count},
    ):
        raise invalid(
            f"Give from 1 to {_MOST_REPETITIONS} repetitions, each with {count} points at rest and "
            "at peak, all in 2D or all in 3D."
        )
    pairs = np.stack(list(map(np.asarray, states))).reshape(len(marks.repetitions), 2, count, -1)
    if not (np.abs(pairs) < _LARGEST).all():
        raise invalid("A coordinate is not a finite number.")
    return pairs[:, :, thesis]
