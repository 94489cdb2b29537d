"""The thesis's models and their grids (2.8.4), each distinct model once.

Solvers, tolerances, the dual form and the order of coordinates lead to the same fit, so those axes
are gone. So is a regression forest's `max_features`, whose two values both meant all.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from facemetry.core.arrays import Floats
from facemetry.learning.ordinal import OrdinalRegression
from facemetry.learning.oversampling import oversampled_rows
from facemetry.learning.predictors import Forest, Kernel, Linear, Neighbours, Node, Predictor
from facemetry.learning.scaling import UnitNorm

Setting = dict[str, Any]
CLASSIFIERS = ("svc", "knn", "forest", "logistic")
REGRESSORS = ("ridge", "elastic_net", "knn_regression", "forest_regression")
LIBLINEAR = threading.Lock()
"""It has one random generator for the whole process, which a Dask worker's threads would share."""

_ALPHAS = [5.0, 1.0, 0.5, 0.05, 0.005, 0.0005]
_WEIGHTS = ["uniform", "distance"]
_FORESTS = {"bootstrap": [True, False], "n_estimators": [1, 10, 20, 40, 80, 160]}
_THESIS_GRIDS: dict[str, Any] = {
    "svc": [
        {"kernel": ["rbf"], "gamma": [1e-2, 1e-3, 1e-4, 1e-5], "C": [0.1, 0.5, 1, 10, 100, 1000]},
        {"kernel": ["linear"], "C": [0.1, 0.5, 1, 5, 10, 100, 1000]},
    ],
    "knn": {"n_neighbors": [1, 2, 3, 5, 10], "weights": _WEIGHTS},
    "forest": _FORESTS,
    "logistic": {"C": [0.01, 0.1, 0.5, 1, 5, 10, 100, 1000], "l1_ratio": [0, 1]},
    "ridge": {"alpha": _ALPHAS, "normalize": [True, False]},
    "elastic_net": {
        "alpha": _ALPHAS,
        "l1_ratio": [0.1, 0.25, 0.5, 0.75, 1.0],
        "normalize": [True, False],
    },
    "knn_regression": {"n_neighbors": [2, 3, 5, 10], "weights": _WEIGHTS},
    "forest_regression": _FORESTS,
    "ordinal": {"alpha": [0.1, 1.0, 10.0]},
}
_KINDS: dict[str, Callable[..., BaseEstimator]] = {
    # A linear kernel with a large C can take minutes on rows that no line separates.
    "svc": lambda **setting: SVC(max_iter=100_000, **setting),
    "knn": KNeighborsClassifier,
    "forest": lambda **setting: RandomForestClassifier(max_features=None, **setting),
    "logistic": lambda **setting: LogisticRegression(
        solver="liblinear" if setting.get("l1_ratio") else "lbfgs", **setting
    ),
    "ridge": Ridge,
    "elastic_net": ElasticNet,
    "knn_regression": KNeighborsRegressor,
    "forest_regression": RandomForestRegressor,
    "ordinal": OrdinalRegression,
}


def thesis_grid(model: str) -> list[Setting]:
    return list(ParameterGrid(_THESIS_GRIDS[model]))


def make_model(model: str, setting: Setting, random_state: int | None = None) -> BaseEstimator:
    """One of CLASSIFIERS or REGRESSORS, or "ordinal", with one setting of its grid."""
    estimator = _KINDS[model](**{name: v for name, v in setting.items() if name != "normalize"})
    if hasattr(estimator, "random_state"):
        estimator.random_state = random_state
    return make_pipeline(UnitNorm(), estimator) if setting.get("normalize") else estimator


class Fit:
    """A model fitted to some rows. Regressors get them oversampled."""

    def __init__(self, estimator: Any, table: Floats, y: Floats, level: float = 0) -> None:  # noqa: ANN401
        """Where there is nothing to learn from, `estimator` is None and every score is `level`."""
        self._estimator, self._table, self._y, self._level = estimator, table, y, level

    @classmethod
    def each(
        cls, model: str, settings: Sequence[Setting], table: Floats, y: Floats, seed: int
    ) -> Iterator["Fit"]:
        """A fit holds only until the next, since a forest grows on into the next larger one."""
        if not table.shape[1] or np.ptp(y) == 0:
            level = 0 if model in ("svc", "logistic", "ordinal") else y.mean()
            yield from [cls(None, table, y, level)] * len(settings)
            return
        rows = oversampled_rows(y, seed) if model in REGRESSORS else np.arange(len(y))
        table, y, forest = table[rows].astype(float), y[rows], None
        for setting in settings:
            estimator = make_model(model, setting, seed)
            if "n_neighbors" in setting:
                estimator.n_neighbors = min(estimator.n_neighbors, len(y))
            if "n_estimators" in setting:
                if forest is not None and forest.bootstrap == setting["bootstrap"]:
                    estimator = forest.set_params(warm_start=True, **setting)
                forest = estimator
            if model == "logistic":
                with LIBLINEAR:
                    estimator.fit(table, y)
            else:
                estimator.fit(table, y)
            yield cls(estimator, table, y)

    def scores(self, table: Floats) -> Floats:
        """Higher for a higher class."""
        estimator, table = self._estimator, table.astype(float)
        if estimator is None:
            return np.full(len(table), self._level)
        if isinstance(estimator, OrdinalRegression):
            # Measured from the top threshold, the scores of different folds can be pooled.
            return estimator.latent(table) - estimator.thresholds_[-1]
        if hasattr(estimator, "decision_function"):
            return estimator.decision_function(table)
        if hasattr(estimator, "predict_proba"):
            return estimator.predict_proba(table)[:, 1]
        return estimator.predict(table)

    def calls(self, table: Floats) -> Floats:
        """The model's own classes. A regression is rounded to a grade, as in the thesis."""
        if self._estimator is None:
            return np.full(len(table), np.bincount(self._y).argmax())
        found = self._estimator.predict(table.astype(float))
        return np.rint(found).clip(self._y.min(), self._y.max()).astype(int)

    def predictor(self) -> Predictor:
        """Gives the same scores, without scikit-learn."""
        estimator, width = self._estimator, self._table.shape[1]
        if isinstance(estimator, RandomForestClassifier | RandomForestRegressor):
            return Forest(trees=[_nodes(tree.tree_) for tree in estimator.estimators_])
        if isinstance(estimator, KNeighborsClassifier | KNeighborsRegressor):
            return Neighbours(
                points=self._table.tolist(),
                values=self._y.tolist(),
                count=estimator.n_neighbors,
                by_distance=estimator.weights == "distance",
            )
        if isinstance(estimator, SVC) and estimator.kernel == "rbf":
            return Kernel(
                points=estimator.support_vectors_.tolist(),
                weights=estimator.dual_coef_[0].tolist(),
                offset=estimator.intercept_[0],
                gamma=estimator.gamma,
            )
        offset, *along_axes = self.scores(np.eye(width + 1, width, -1))
        return Linear(weights=[score - offset for score in along_axes], offset=offset)


def _nodes(tree: Any) -> list[Node]:  # noqa: ANN401
    parts = (tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value)
    return [
        Node(value=value[0][-1])
        if below < 0
        else Node(column=column, limit=limit, below=below, above=above)
        for column, limit, below, above, value in zip(*(p.tolist() for p in parts), strict=True)
    ]
