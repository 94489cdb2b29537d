"""Which columns a model may look at: the thesis's feature groups and dimensions (2.8.1, 2.8.2)."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from facemetry.core.arrays import Flags, Floats
from facemetry.core.errors import InputError
from facemetry.core.feature_labels import ClinicalLabel, FeatureLabel
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

GROUPS = ("all", "distance", "motion", "triangle", "subtraction", "asymmetry")
DIMENSIONS = ("2D", "3D", "2D+3D")
CLINICAL = "clinical"
_LAST_CONTOUR_POINT = 16


class Columns:
    """What the names of a table's columns say. A name of no known form belongs to every task."""

    def __init__(self, names: Sequence[str]) -> None:
        group, task, dimension, side, uneven, best = zip(*map(_describe, names), strict=True)
        self._group, self._task, self._side = np.array(group), np.array(task), np.array(side)
        self._dimension, self._uneven, self._best = map(np.array, (dimension, uneven, best))

    @property
    def personal(self) -> Flags:
        """Age and gender."""
        return self._group == "other"

    def block(
        self, group: str, dimension: str, task: Task | None = None, side: Side | None = None
    ) -> Flags:
        """`side` matters only to the clinical measures, which have no dimension."""
        if group not in (*GROUPS, CLINICAL) or dimension not in DIMENSIONS:
            raise ValueError(f"The groups are {GROUPS}, and the dimensions {DIMENSIONS}.")
        special = {"all": self._group != "contour", "asymmetry": self._uneven}
        wanted = special.get(group, self._group == group)
        if task:
            wanted = wanted & np.isin(self._task, (task, ""))
        if group == CLINICAL:
            return wanted & ((self._side == side) | self._best) if side else wanted
        if dimension != "2D+3D":
            wanted = wanted & ((self._dimension == dimension) | self.personal)
        return wanted


def _describe(name: str) -> tuple[str, str, str, str, bool, bool]:
    with suppress(InputError):
        label = FeatureLabel.parse(name)
        if label.points and max(label.points) <= _LAST_CONTOUR_POINT:
            return "contour", "", "", "", False, False
        uneven = label.side == "A" or (label.tag, label.item) == ("Sjogreen_MWA", 1)
        return label.group, label.task or "", f"{label.dimension or 2}D", "", uneven, False
    if clinical := ClinicalLabel.find(name):
        return CLINICAL, clinical.task, "", clinical.side, False, clinical.is_best
    return "unknown", "", "", "", False, False


class FeatureBlock(SelectorMixin, BaseEstimator):
    """Keeps one group and dimension of the thesis's features, of one task if that is given.

    Features made only of points on the face's contour always go. The columns' names are `labels`,
    or those of a data frame.
    """

    def __init__(
        self,
        group: str = "all",
        dimension: str = "2D+3D",
        task: str | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        self.group, self.dimension, self.task, self.labels = group, dimension, task, labels

    def fit(self, X: Floats, y: Floats | None = None) -> Self:
        validate_data(self, X, ensure_all_finite="allow-nan")
        names = getattr(self, "feature_names_in_", [""] * self.n_features_in_)
        columns = Columns(names if self.labels is None else self.labels)
        task = Task.parse(self.task) if self.task else None
        self.support_ = columns.block(self.group, self.dimension, task)
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
