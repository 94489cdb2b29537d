"""Oversampling of rare grades (van de Leemput 2015, 2.8.6)."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from facemetry.core.arrays import Floats, Indices


def oversampled_rows(y: Floats, random_state: int | None) -> Indices:
    """Every row, and then rows of the rarer values at random until all are equally common."""
    random = check_random_state(random_state)
    values, counts = np.unique(y, return_counts=True)
    extra = (
        random.choice(np.flatnonzero(y == value), counts.max() - count)
        for value, count in zip(values, counts, strict=True)
    )
    return np.concatenate([np.arange(len(y)), *extra])


class Oversampled(RegressorMixin, BaseEstimator):
    """Fits a regressor of grades on oversampled rows, so that no copy can reach a test fold."""

    def __init__(self, estimator: BaseEstimator, random_state: int | None = None) -> None:
        self.estimator, self.random_state = estimator, random_state

    def fit(self, X: Floats, y: Floats) -> Self:
        table, y = validate_data(self, X, y, y_numeric=True)
        rows = oversampled_rows(y, self.random_state)
        self.estimator_ = clone(self.estimator).fit(table[rows], y[rows])
        return self

    def predict(self, X: Floats) -> Floats:
        check_is_fitted(self)
        return self.estimator_.predict(validate_data(self, X, reset=False))
