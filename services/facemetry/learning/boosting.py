"""Gentle AdaBoost (Friedman, Hastie and Tibshirani 2000), with regression stumps."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from facemetry.core.arrays import Floats, Indices
from facemetry.learning.active_set import compiled
from facemetry.learning.predictors import Stumps

_BINS = 32
_TRIMMED = 0.005
"""The lightest rows, with this share of the weight, sit a round out."""


class GentleBoost(ClassifierMixin, BaseEstimator):
    """For two classes. Each round fits a stump to ±1 by weighted least squares.

    A round tries `max_features` of the columns, at random, each at 31 quantiles. With that and
    `learning_rate` at 1, it is the published algorithm.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        learning_rate: float = 1.0,
        max_features: float = 1.0,
        random_state: int | None = None,
    ) -> None:
        self.n_estimators, self.learning_rate = n_estimators, learning_rate
        self.max_features, self.random_state = max_features, random_state

    def fit(self, X: Floats, y: Floats) -> Self:
        table, y = validate_data(self, X, y, dtype=(np.float64, np.float32))
        check_classification_targets(y)
        if type_of_target(y) != "binary":
            raise ValueError("Only binary classification is supported.")
        self.classes_, ranks = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("It needs two classes, and the rows have one class.")
        random, signs = check_random_state(self.random_state), 2.0 * ranks - 1
        columns = np.ascontiguousarray(table.T)
        ordered, cuts = np.sort(columns), np.arange(1, _BINS) * (len(y) - 1) // _BINS
        limits = (ordered[:, cuts].astype(float) + ordered[:, cuts + 1]) / 2
        bins, tried = _binned(columns, limits), max(1, round(self.max_features * len(columns)))
        weights, stumps = np.full(len(y), 1 / len(y)), []
        for _ in range(self.n_estimators):
            rows = np.flatnonzero(weights > _TRIMMED / len(y))
            chosen = np.sort(random.permutation(len(columns))[:tried])
            column, cut = _best_split(bins, chosen, rows, weights[rows], signs[rows] > 0)
            high = bins[column] > cut
            sums, totals = (np.bincount(high, own, 2) for own in (weights * signs, weights))
            steps = self.learning_rate * sums / np.maximum(totals, 1e-300)
            stumps.append((column, limits[column, cut], steps[0], steps[1]))
            weights *= np.exp(-signs * steps[high.astype(int)])
            weights /= weights.sum()
        self.stumps_ = Stumps(stumps=stumps)
        return self

    def decision_function(self, X: Floats) -> Floats:
        check_is_fitted(self)
        return self.stumps_.scores(validate_data(self, X, reset=False))

    def predict_proba(self, X: Floats) -> Floats:
        check_is_fitted(self)
        chance = self.stumps_.probabilities(validate_data(self, X, reset=False))
        return np.c_[1 - chance, chance]

    def predict(self, X: Floats) -> Floats:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


@compiled
def _binned(columns: Floats, limits: Floats) -> Indices:
    bins = np.zeros(columns.shape, np.uint8)
    for j in range(len(columns)):
        for limit in limits[j]:
            for i in range(columns.shape[1]):
                bins[j, i] += columns[j, i] > limit
    return bins


@compiled
def _best_split(
    bins: Indices, columns: Indices, rows: Indices, weights: Floats, positive: Floats
) -> tuple[int, int]:
    best, found = -1.0, (columns[0], 0)
    mass, total, signed = np.empty((_BINS, 2)), weights.sum(), (weights * (2 * positive - 1)).sum()
    for j in columns:
        mass[:] = 0
        for n in range(len(rows)):
            mass[bins[j, rows[n]], int(positive[n])] += weights[n]
        below = pull = 0.0
        for cut in range(_BINS - 1):
            below += mass[cut, 1] + mass[cut, 0]
            pull += mass[cut, 1] - mass[cut, 0]
            gain = pull**2 / (below + 1e-12) + (signed - pull) ** 2 / (abs(total - below) + 1e-12)
            if gain > best:
                best, found = gain, (j, cut)
    return found
