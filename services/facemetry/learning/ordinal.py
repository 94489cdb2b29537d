"""Proportional-odds regression with a ridge penalty."""

from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from facemetry.core.arrays import Floats
from facemetry.learning.predictors import class_probabilities, median_class


class OrdinalRegression(ClassifierMixin, BaseEstimator):
    """For ordered classes: P(y ≤ k) = expit(`thresholds_`[k] - X @ `coef_`).

    `alpha` weighs half the squared coefficients against the summed log loss; the thesis's sample
    is too small for the unpenalised fit of statsmodels. `positive` forbids negative coefficients.
    With two classes this is logistic regression.
    """

    def __init__(self, alpha: float = 1.0, positive: bool = False) -> None:
        self.alpha, self.positive = alpha, positive

    def fit(self, X: Floats, y: Floats) -> Self:
        table, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, ranks, counts = np.unique(y, return_inverse=True, return_counts=True)
        width, cuts = table.shape[1], len(counts) - 1

        def loss(parameters: Floats) -> tuple[float, Floats]:
            # The thresholds are a first one and the steps up from it, which keeps them in order.
            coef, edges = parameters[:width], np.r_[-np.inf, parameters[width:].cumsum(), np.inf]
            upper, lower = (expit(edges[ranks + n] - table @ coef) for n in (1, 0))
            chance = np.maximum(upper - lower, 1e-15)
            up, down = upper * (1 - upper) / chance, lower * (1 - lower) / chance
            by_edge = np.bincount(ranks, down, cuts + 2) - np.bincount(ranks + 1, up, cuts + 2)
            slope = np.r_[(up - down) @ table + self.alpha * coef, by_edge[-2:0:-1].cumsum()[::-1]]
            return self.alpha * coef @ coef / 2 - np.log(chance).sum(), slope

        start = np.r_[np.zeros(width), np.diff(logit(counts.cumsum()[:-1] / len(y)), prepend=0)]
        bounds = [(0.0 if self.positive else None, None)] * width
        bounds += [(1e-3 if cut else None, None) for cut in range(cuts)]
        found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        self.coef_, self.thresholds_ = found[:width], found[width:].cumsum()
        return self

    def latent(self, X: Floats) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False) @ self.coef_

    def predict_proba(self, X: Floats) -> Floats:
        return class_probabilities(self.latent(X), self.thresholds_)

    def predict(self, X: Floats) -> Floats:
        """The likeliest class."""
        likeliest = self.predict_proba(X).argmax(1)
        return self.classes_[likeliest]

    def predict_median(self, X: Floats) -> Floats:
        return median_class(self.predict_proba(X), self.classes_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # On classes that have no order.
        return tags
