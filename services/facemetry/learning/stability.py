"""Stability selection (Meinshausen and Bühlmann 2010), as the thesis ran it.

Columns are centred and scaled to unit norm first, as scikit-learn 0.16 did. On standardised
columns of n rows, the same fit has `alpha` times √n, or `C` divided by √n.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags, check_random_state
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from facemetry.core.arrays import Flags, Floats
from facemetry.learning.resampled_fits import SparseProblem

_FITS_AT_ONCE = 50


class _StabilitySelector(SelectorMixin, BaseEstimator):
    """Keeps the columns that a sparse model uses in over `selection_threshold` of its fits.

    Each fit sees `sample_fraction` of the rows, and a random half of the columns multiplied by
    `scaling`. `scores_` holds each column's share of the fits.
    """

    sample_fraction: float
    n_resampling: int
    scaling: float
    selection_threshold: float
    fit_intercept: bool
    random_state: int | None

    def resamples(self, rows: int, features: int) -> Iterator[tuple[Flags, Flags]]:
        """Batches of the rows that each fit sees, and of the columns that it sees weakened."""
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        sample = np.arange(rows) < max(1, round(self.sample_fraction * rows))
        for done in range(0, self.n_resampling, _FITS_AT_ONCE):
            fits = min(_FITS_AT_ONCE, self.n_resampling - done)
            bits = random.integers(256, size=(fits, -(-features // 8)), dtype=np.uint8)
            yield (
                random.permuted(np.tile(sample, (fits, 1)), axis=1),
                np.unpackbits(bits, axis=1, count=features).view(bool),
            )

    def _fit(self, table: Floats, y: Floats, logistic: bool) -> Self:
        if not (0 < self.scaling <= 1 and 0 < self.sample_fraction <= 1 <= self.n_resampling):
            raise ValueError("scaling and sample_fraction lie in (0, 1], and n_resampling from 1.")
        centred = (table - table.mean(0, np.float64).astype(table.dtype)).astype(np.float32, "C")
        norms = np.sqrt(np.einsum("ij,ij->j", centred, centred))
        centred /= np.where(norms > 0, norms, 1)
        columns = np.ascontiguousarray(centred.T)
        problem = SparseProblem(columns, y, logistic, self.fit_intercept, float(self.scaling))
        chosen = [
            support
            for rows, weakened in self.resamples(*table.shape)
            for support in problem.supports(rows, weakened, self._penalties(rows.sum(1)))
        ]
        self.scores_ = np.bincount(np.concatenate(chosen), minlength=len(columns)) / len(chosen)
        return self

    def _penalties(self, rows: Floats) -> Floats:
        """Against the summed loss."""
        raise NotImplementedError

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.scores_ > self.selection_threshold

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class RandomizedLogisticRegression(_StabilitySelector):
    """Stability selection for two classes. A larger `C` keeps more columns."""

    def __init__(
        self,
        C: float = 10.0,
        *,
        sample_fraction: float = 0.8,
        n_resampling: int = 200,
        scaling: float = 0.5,
        selection_threshold: float = 0.25,
        fit_intercept: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.C, self.fit_intercept, self.random_state = C, fit_intercept, random_state
        self.sample_fraction, self.n_resampling = sample_fraction, n_resampling
        self.scaling, self.selection_threshold = scaling, selection_threshold

    def fit(self, X: Floats, y: Floats) -> Self:
        table, y = validate_data(self, X, y, dtype=(np.float64, np.float32))
        if type_of_target(y, raise_unknown=True) != "binary":
            raise ValueError("Only binary classification is supported.")
        return self._fit(table, np.unique(y, return_inverse=True)[1].astype(float), logistic=True)

    def _penalties(self, rows: Floats) -> Floats:
        return np.full(len(rows), 1 / self.C)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


class RandomizedLasso(_StabilitySelector):
    """Stability selection for a number or a grade. A smaller `alpha` keeps more columns."""

    def __init__(
        self,
        alpha: float = 0.005,
        *,
        sample_fraction: float = 0.75,
        n_resampling: int = 200,
        scaling: float = 0.5,
        selection_threshold: float = 0.25,
        fit_intercept: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.alpha, self.fit_intercept, self.random_state = alpha, fit_intercept, random_state
        self.sample_fraction, self.n_resampling = sample_fraction, n_resampling
        self.scaling, self.selection_threshold = scaling, selection_threshold

    def fit(self, X: Floats, y: Floats) -> Self:
        table, y = validate_data(self, X, y, dtype=(np.float64, np.float32), y_numeric=True)
        return self._fit(table, y.astype(float), logistic=False)

    def _penalties(self, rows: Floats) -> Floats:
        return self.alpha * rows
