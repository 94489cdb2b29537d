"""Applying a site's bundles to a result."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from facemetry.core.errors import InputError
from facemetry.core.measuring import require_current
from facemetry.core.result import Grade, Prediction, Result
from facemetry.features.clinical import clinical_features
from facemetry.features.matrix import feature_labels, feature_vector
from facemetry.grading.learnt import predict
from facemetry.grading.rules import SiteLimits
from facemetry.learning.bundle import FIT_AGAIN, NamedBundle


def check_provenance(bundle: NamedBundle, synthetic: bool) -> None:
    if bundle.content.synthetic and not synthetic:
        raise InputError(
            f"{bundle.name} was trained on synthetic faces, and refuses a real recording."
        )


def check_measuring(bundle: NamedBundle) -> None:
    require_current(bundle.content.measuring_version, f"The bundle {bundle.name}", FIT_AGAIN)


def check_bundles(bundles: Sequence[NamedBundle], synthetic: bool) -> None:
    for bundle in bundles:
        check_measuring(bundle)
        check_provenance(bundle, synthetic)
        if not (bundle.content.models or bundle.content.norms):
            raise InputError(f"{bundle.name} holds no graders or limits. Is it for facemetry facs?")
    parts = [
        part
        for content in (bundle.content for bundle in bundles)
        for part in [*(model.target for model in content.models), *["norms"] * bool(content.norms)]
    ]
    if twice := next((part for part in parts if parts.count(part) > 1), None):
        raise InputError(f"Two of the bundles hold {twice}. Give only one of them.")


def site_limits(bundles: Sequence[NamedBundle]) -> SiteLimits:
    return {(own.task, own.source): own.limits_mm for b in bundles for own in b.content.norms}


def with_predictions(
    result: Result, bundles: Sequence[NamedBundle], age: float | None, female: bool | None
) -> Result:
    few = clinical_features(result) | {"age": age}
    vector = cache(lambda: feature_vector(result, age, female))

    def value_of(name: str) -> float:
        if name.lower() in few:
            return np.nan if (value := few[name.lower()]) is None else value
        return vector()[_places()[name]] if name in _places() else np.nan

    predictions = predictions_of(bundles, result.grades, value_of)
    uses = [bundle.use for bundle in bundles]
    return result.model_copy(update={"bundles": uses, "predictions": predictions})


def predictions_of(
    bundles: Sequence[NamedBundle], grades: Sequence[Grade], value_of: Callable[[str], float]
) -> list[Prediction]:
    ungraded = {f"{own.task}_{own.side}": own.note for own in grades if own.grade is None}
    return [
        predict(bundle, model, value_of, ungraded.get(model.target))
        for bundle in bundles
        for model in bundle.content.models
    ]


@cache
def _places() -> dict[str, int]:
    return {label: place for place, label in enumerate(feature_labels())}
