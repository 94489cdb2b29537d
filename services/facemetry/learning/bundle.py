"""The model bundle: one JSON file of plain numbers. Loading it runs no code from it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeInt, ValidationError, ValidationInfo, model_validator

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.measuring import VERSION_FIELD
from facemetry.core.result import FIRST_MEASURING_VERSION, MEASURING_VERSION, BundleUse, Record
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.learning.predictors import Predictor, Stumps, class_probabilities, standardised

BUNDLE_FILE = "bundle.json"
MAX_BYTES = 200_000_000
FIT_AGAIN = "Fit it again, on recordings that are analysed anew."


class Input(Record):
    """One column, as the training rows had it."""

    name: str
    mean: float
    scale: float = Field(gt=0)
    least: float
    most: float
    may_be_missing: bool


class Model(Record):
    target: str
    task: Task | None
    side: Side | None
    classes: list[int] = Field(min_length=2, max_length=4)
    configuration: str
    inputs: list[Input] = Field(min_length=1)
    farthest: float
    """The largest root mean square of a training row's standardised inputs."""
    predictor: Predictor
    slope: float
    thresholds: list[float]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        allowed = {1, 2, 3, 4} if self.task else {0, 1, 2, 3, 4}
        if sorted(set(self.classes) & allowed) != self.classes or bool(self.task) != bool(
            self.side
        ):
            raise ValueError("the classes are not those of the target")
        try:
            with np.errstate(all="raise", under="ignore"):
                tried = self.probabilities(np.array([column.mean for column in self.inputs]))
        except (IndexError, ArithmeticError) as error:
            raise ValueError("the predictor does not fit the inputs") from error
        if tried.shape != (len(self.classes),) or not (tried >= 0).all():
            raise ValueError("the thresholds do not fit the classes")
        return self

    def deviations(self, values: Floats) -> Floats:
        mean, scale = np.array([(column.mean, column.scale) for column in self.inputs]).T
        # In single precision, as in training, so that a tree takes the same branches.
        return standardised(values.astype(np.float32), mean, scale).astype(float)

    def probabilities(self, values: Floats) -> Floats:
        score = self.predictor.scores(self.deviations(values)[None])
        return class_probabilities(self.slope * score, np.array(self.thresholds))[0]


class Limits(Record):
    """The least movement for grades 2, 3 and 4, on a face of the usual size."""

    task: Task
    source: Literal["colour", "depth"]
    limits_mm: tuple[float, float, float]
    controls: int

    @model_validator(mode="after")
    def _rise(self) -> Self:
        if not 0 < self.limits_mm[0] < self.limits_mm[1] < self.limits_mm[2]:
            raise ValueError("the limits do not rise")
        return self


class ActionModel(Record):
    """It judges half a face: the lengths of its edges, and then its texture."""

    template_mm: list[tuple[float, float]]
    edges: list[tuple[NonNegativeInt, NonNegativeInt]] = Field(max_length=1000)
    units: dict[str, Stumps] = Field(min_length=1)


class Bundle(Record):
    format_version: Literal[1] = 1
    software_version: str
    measuring_version: int = MEASURING_VERSION
    """Of the values that it was fitted to. It applies to no others."""
    synthetic: bool
    """Learnt from synthetic faces, and so never applied to a real one."""
    collapsed: bool = False
    """Grade 2 stands for grades 1 and 2."""
    models: list[Model] = []
    norms: list[Limits] = []
    actions: ActionModel | None = None
    card: dict[str, Any]

    @model_validator(mode="after")
    def _first_version_where_a_file_has_none(self, info: ValidationInfo) -> Self:
        if info.mode == "json" and VERSION_FIELD not in self.model_fields_set:
            return self.model_copy(update={VERSION_FIELD: FIRST_MEASURING_VERSION})
        return self


@dataclass(frozen=True)
class NamedBundle:
    name: str
    sha256: str
    content: Bundle

    @property
    def use(self) -> BundleUse:
        return BundleUse(name=self.name, sha256=self.sha256, synthetic=self.content.synthetic)


def load_bundle(path: str | os.PathLike[str]) -> NamedBundle:
    """From the folder that `train` or `norms` wrote, or from its JSON file alone."""
    place = Path(path)
    file = place / BUNDLE_FILE if place.is_dir() else place
    if not file.is_file():
        raise InputError(f"{place} is not a model bundle: there is no {file.name}.")
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    name = (place.resolve().parent if place.name == BUNDLE_FILE else place.resolve()).name
    return parse_bundle(file.read_bytes(), name)


def parse_bundle(content: bytes, name: str) -> NamedBundle:
    try:
        bundle = Bundle.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format_version",):
            raise InputError(f"{name} needs a newer version of Facemetry.") from None
        where = ".".join(map(str, first["loc"][:4])) or "the file"
        raise InputError(f"{name} is not a model bundle. {where}: {first['msg']}.") from None
    return NamedBundle(name, hashlib.sha256(content).hexdigest(), bundle)
