"""Action units by a lab's own classifiers."""

from dataclasses import dataclass
from math import prod

import numpy as np

from facemetry.core.action_units import UNITS
from facemetry.core.arrays import Floats, Indices
from facemetry.core.errors import InputError
from facemetry.facs.gabor import GABOR_SHAPE
from facemetry.facs.neutral import Neutral
from facemetry.facs.observation import Observation
from facemetry.facs.points import HALF_POINTS, POINTS
from facemetry.facs.shape import edge_changes
from facemetry.learning.bundle import ActionModel, NamedBundle

_FRAMES_AT_ONCE = 2000


@dataclass(frozen=True)
class Changes:
    """Some frames of one person, against their neutral face."""

    points_mm: Floats
    neutral_mm: Floats
    texture: Floats

    @classmethod
    def of(cls, observation: Observation, frames: Indices, neutral: Neutral) -> "Changes":
        assert observation.gabor is not None
        texture = (observation.gabor[frames] - neutral.gabor).reshape(len(frames), 2, -1)
        return cls(observation.points_mm[frames], neutral.points_mm, texture)

    def features(self, template_mm: Floats, edges: Indices) -> Floats:
        """Two rows for each frame: its right half, and its left."""
        lengths = edge_changes(self.points_mm, self.neutral_mm, template_mm, edges)
        return np.dstack([lengths, self.texture]).reshape(2 * len(lengths), -1)


def action_model(bundle: NamedBundle) -> ActionModel:
    model = bundle.content.actions
    if model is None:
        raise InputError(f"{bundle.name} holds no action units. Is it for facemetry analyze?")
    width = len(model.edges) + prod(GABOR_SHAPE[1:])
    if not (
        len(model.template_mm) == len(POINTS)
        and 0 < np.max(model.edges, initial=0) < len(HALF_POINTS)
        and model.units.keys() <= UNITS.keys()
        and all(stump[0] < width for own in model.units.values() for stump in own.stumps)
    ):
        raise InputError(f"{bundle.name} is damaged: its classifiers do not fit its features.")
    return model


def by_model(
    model: ActionModel, observation: Observation, neutral: Neutral, others: Floats
) -> Floats:
    """`others` with the probabilities of the units that the model has."""
    values, seen = others.copy(), np.flatnonzero(observation.seen)
    template, edges = np.array(model.template_mm), np.array(model.edges)
    for start in range(0, len(seen), _FRAMES_AT_ONCE):
        frames = seen[start : start + _FRAMES_AT_ONCE]
        table = Changes.of(observation, frames, neutral).features(template, edges)
        for unit, stumps in model.units.items():
            values[frames, list(UNITS).index(unit)] = stumps.probabilities(table).reshape(-1, 2)
    return values
