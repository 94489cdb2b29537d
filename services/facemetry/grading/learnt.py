"""Grades and the FSHD probability from a site's trained model, or the reason why it declines."""

from collections.abc import Callable

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.result import Prediction
from facemetry.learning.bundle import Model, NamedBundle
from facemetry.learning.predictors import median_class

_MOST_MISSING = 0.25
_BEYOND_TRAINING_SD = 3.0
_FARTHER_THAN_ANY = 1.5


def predict(
    bundle: NamedBundle, model: Model, value_of: Callable[[str], float], ungraded: str | None
) -> Prediction:
    """`value_of` gives an input by its name, or NaN. `ungraded` is why the rules gave no grade."""
    values = np.array([value_of(column.name) for column in model.inputs])
    found = Prediction(bundle=bundle.name, target=model.target, task=model.task, side=model.side)
    if reason := ungraded or _lacking(model, values) or _unfamiliar(model, values):
        return found.model_copy(update={"note": f"declined: {reason}"})
    chances = model.probabilities(values)
    call = int(median_class(chances[None], np.array(model.classes))[0])
    return found.model_copy(
        update={
            "value": call,
            "probabilities": dict(zip(model.classes, chances.round(4).tolist(), strict=True)),
            "note": "2 stands for grade 1 or 2" if bundle.content.collapsed and call == 2 else None,
        }
    )


def _lacking(model: Model, values: Floats) -> str | None:
    """Only what training also had to do without may be missing, and not much of that."""
    missing = [column for column, gap in zip(model.inputs, np.isnan(values), strict=True) if gap]
    needed = [column for column in missing if not column.may_be_missing]
    if needed or len(missing) > _MOST_MISSING * len(values):
        first = (needed or missing)[0].name
        return f"{len(missing)} of the model's {len(values)} inputs are missing, such as {first}"
    return None


def _unfamiliar(model: Model, values: Floats) -> str | None:
    least, most, scale = np.array([(c.least, c.most, c.scale) for c in model.inputs]).T
    beyond = np.nan_to_num(np.maximum(least - values, values - most) / scale)
    distance = np.sqrt((model.deviations(values) ** 2).mean())
    if beyond.max() > _BEYOND_TRAINING_SD or distance > _FARTHER_THAN_ANY * model.farthest:
        return f"far outside the training data, most of all in {model.inputs[beyond.argmax()].name}"
    return None
