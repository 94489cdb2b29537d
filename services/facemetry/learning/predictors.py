"""Fitted models as plain numbers, which any later release can read and which hold no code."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeInt, model_validator

from facemetry.core.arrays import Floats
from facemetry.core.result import Record

MAX_DEVIATIONS = 5.0
"""Standardised values end here, so that one outlier in a test fold cannot decide its call."""


def standardised(table: Floats, mean: Floats, scale: Floats) -> Floats:
    deviations = (table - mean.astype(table.dtype)) / scale.astype(table.dtype)
    deviations[np.isnan(deviations)] = 0
    return deviations.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS, out=deviations)


def class_probabilities(latent: Floats, thresholds: Floats) -> Floats:
    at_most = (1 + np.tanh((thresholds - latent[:, None]) / 2)) / 2
    return np.diff(at_most, axis=1, prepend=0, append=1)


def median_class(probabilities: Floats, classes: Floats) -> Floats:
    return np.asarray(classes)[(probabilities.cumsum(1) >= 0.5).argmax(1)]


class Linear(Record):
    kind: Literal["linear"] = "linear"
    weights: list[float]
    offset: float

    def scores(self, table: Floats) -> Floats:
        return table @ np.array(self.weights) + self.offset


class Kernel(Record):
    kind: Literal["kernel"] = "kernel"
    points: list[list[float]]
    weights: list[float]
    offset: float
    gamma: float = Field(gt=0)

    def scores(self, table: Floats) -> Floats:
        return np.exp(-self.gamma * _squared_distances(table, self.points)) @ self.weights + (
            self.offset
        )


class Neighbours(Record):
    kind: Literal["neighbours"] = "neighbours"
    points: list[list[float]]
    values: list[float]
    count: int = Field(ge=1)
    by_distance: bool

    def scores(self, table: Floats) -> Floats:
        distances = np.sqrt(_squared_distances(table, self.points))
        nearest = distances.argsort(1, kind="stable")[:, : self.count]
        closeness = 1 / np.maximum(np.take_along_axis(distances, nearest, 1), 1e-12)
        values = np.array(self.values)[nearest]
        return np.average(values, 1, closeness if self.by_distance else None)


class Node(Record):
    """A leaf has no `column`. Otherwise a value of at most `limit` goes `below`."""

    value: float = 0
    column: int | None = Field(default=None, ge=0)
    limit: float = 0
    below: int = 0
    above: int = 0


class Forest(Record):
    kind: Literal["forest"] = "forest"
    trees: list[list[Node]] = Field(min_length=1)

    @model_validator(mode="after")
    def _every_path_ends(self) -> Self:
        for tree in self.trees:
            splits = [(n, node) for n, node in enumerate(tree) if node.column is not None]
            children = ((n, child) for n, node in splits for child in (node.below, node.above))
            if not tree or not all(n < child < len(tree) for n, child in children):
                raise ValueError("a tree does not end")
        return self

    def scores(self, table: Floats) -> Floats:
        def leaf(tree: list[Node], row: list[float]) -> float:
            node = tree[0]
            while node.column is not None:
                node = tree[node.below if row[node.column] <= node.limit else node.above]
            return node.value

        return np.array([[leaf(tree, row) for tree in self.trees] for row in table.tolist()]).mean(
            1
        )


class Stumps(Record):
    """Each is a column, a limit, and what it adds at or below that limit and above it."""

    stumps: list[tuple[NonNegativeInt, float, float, float]] = Field(
        min_length=1, max_length=10_000
    )

    def scores(self, table: Floats) -> Floats:
        """Half the log odds."""
        columns, limits, below, above = np.array(self.stumps).T
        return (table[:, columns.astype(int)] > limits) @ (above - below) + below.sum()

    def probabilities(self, table: Floats) -> Floats:
        return (1 + np.tanh(self.scores(table))) / 2


Predictor = Annotated[Linear | Kernel | Neighbours | Forest, Field(discriminator="kind")]


def _squared_distances(table: Floats, points: list[list[float]]) -> Floats:
    known = np.array(points)
    return np.array([((known - row) ** 2).sum(1) for row in table])
