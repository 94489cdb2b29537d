"""The pre-filter (van de Leemput 2015, 2.8.1), learnt from training rows alone."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from facemetry.core.arrays import Floats
from facemetry.learning.predictors import standardised

THESIS_VARIANCE = 0.0475
_AS_GIVEN = {"dtype": (np.float64, np.float32), "ensure_all_finite": "allow-nan"}


class Prefilter(TransformerMixin, BaseEstimator):
    """Drops columns that hardly vary or are mostly missing, and standardises the others.

    `variance` is in each column's own unit, squared. A missing value becomes the column's mean.
    """

    def __init__(self, variance: float = 0.0) -> None:
        self.variance = variance

    def fit(self, X: Floats, y: Floats | None = None) -> Self:
        table = validate_data(self, X, **_AS_GIVEN)
        known = len(table) - np.isnan(table).sum(0)
        # From the least value, a constant column is exactly zero, and a gap adds nothing.
        least = np.fmin.reduce(table)
        above = np.fmax(table - least, 0)
        mean = above.sum(0, np.float64) / np.maximum(known, 1)
        squares = np.einsum("ij,ij->j", above, above, dtype=np.float64)
        variance = squares / np.maximum(known, 1) - mean**2
        self.kept_ = np.flatnonzero((variance > self.variance) & (2 * known >= len(table)))
        self.mean_, self.scale_ = (least + mean)[self.kept_], np.sqrt(variance[self.kept_])
        return self

    def transform(self, X: Floats) -> Floats:
        check_is_fitted(self)
        table = validate_data(self, X, reset=False, **_AS_GIVEN)
        return standardised(table.take(self.kept_, 1), self.mean_, self.scale_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class UnitNorm(TransformerMixin, BaseEstimator):
    """What `normalize=True` did in the linear models of scikit-learn 0.16."""

    def fit(self, X: Floats, y: Floats | None = None) -> Self:
        table = validate_data(self, X, dtype=np.float64)
        self.mean_ = table.mean(0)
        norms = np.linalg.norm(table - self.mean_, axis=0)
        self.norm_ = np.where(norms > 1e-12, norms, 1)
        return self

    def transform(self, X: Floats) -> Floats:
        check_is_fitted(self)
        return (validate_data(self, X, reset=False) - self.mean_) / self.norm_
