"""The candidates that a search chooses among: blocks of features, selections and models."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectFromModel
from sklearn.svm import LinearSVC

from facemetry.core.arrays import Flags, Indices
from facemetry.core.errors import InputError
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.learning.blocks import CLINICAL, DIMENSIONS, GROUPS, Columns
from facemetry.learning.models import CLASSIFIERS, REGRESSORS, Setting, thesis_grid
from facemetry.learning.scaling import THESIS_VARIANCE
from facemetry.learning.stability import RandomizedLasso, RandomizedLogisticRegression

NO_SELECTION = "none"
CLASS_SELECTIONS = ("l1svc_0.1", "l1svc_1", "l1svc_10", "rlr_3", "rlr_10", "rlr_20")
GRADE_SELECTIONS = ("rl_0.01", "rl_0.005", "rl_0.0025", "rl_0.0001")
LEVELS = (
    *(*GROUPS, CLINICAL, *DIMENSIONS),
    *(*CLASS_SELECTIONS, *GRADE_SELECTIONS, *CLASSIFIERS, *REGRESSORS),
)


def make_selector(selection: str, resamples: int, random_state: int | None) -> BaseEstimator:
    """The name ends in the method's C or alpha."""
    method, strength = selection.split("_")
    if method == "l1svc":
        model = LinearSVC(penalty="l1", C=float(strength), dual=False, random_state=random_state)
        return SelectFromModel(model, threshold=1e-10)
    kind = RandomizedLasso if method == "rl" else RandomizedLogisticRegression
    return kind(float(strength), n_resampling=resamples, random_state=random_state)


@dataclass(frozen=True)
class Block:
    group: str
    dimension: str
    columns: Indices = field(repr=False)
    selections: tuple[str, ...]
    models: dict[str, list[Setting]]
    variance: float = 0.0
    resamples: int = 200


@dataclass(frozen=True)
class Columnwise:
    """The columns of one table, as one target sees them."""

    columns: Columns
    filled: Flags
    task: Task | None
    side: Side | None

    def of(self, group: str, dimension: str) -> Indices:
        """None where there would be only age and gender."""
        wanted = self.columns.block(group, dimension, self.task, self.side) & self.filled
        return np.flatnonzero(wanted & (wanted & ~self.columns.personal).any())

    def clinical(self) -> list[Block]:
        columns, models = self.of(CLINICAL, "2D+3D"), {"ordinal": thesis_grid("ordinal")}
        return [Block(CLINICAL, "", columns, (NO_SELECTION,), models)] if len(columns) else []


def default_design(table: Columnwise, graded: bool, rows: int) -> list[Block]:
    """The ordinal model for a table of clinical measures, and otherwise a sparse linear one."""
    if table.columns.block(CLINICAL, "2D+3D").all():
        return table.clinical()
    models: dict[str, list[Setting]] = (
        {"ridge": [{"alpha": alpha} for alpha in (100.0, 10.0, 1.0)]}
        if graded
        else {"logistic": [{"C": strength} for strength in (0.01, 0.1, 1.0)]}
    )
    # The thesis's settings, held to a few dozen features on more rows: a fit costs their cube.
    alpha, strength = min(0.01, 4 / rows), np.clip(260 / rows, 0.65, 3)
    selection = f"rl_{alpha:.2g}" if graded else f"rlr_{strength:.2g}"
    columns = table.of("all", "2D+3D")
    return [Block("all", "2D+3D", columns, (selection,), models, 0, 50)] if len(columns) else []


def thesis_design(table: Columnwise, graded: bool, only: Collection[str] = ()) -> list[Block]:
    """All of section 2.8, and the clinical model. `only` narrows each factor that it names."""
    named = {name.casefold() for name in only}
    if unknown := named - {level.casefold() for level in LEVELS}:
        raise InputError(f"The design has no {min(unknown)[:40]!r}. It has: {', '.join(LEVELS)}.")

    def levels(*factor: str) -> tuple[str, ...]:
        return tuple(level for level in factor if level.casefold() in named) or factor

    selections = levels(*(GRADE_SELECTIONS if graded else CLASS_SELECTIONS))
    models = {name: thesis_grid(name) for name in levels(*(REGRESSORS if graded else CLASSIFIERS))}
    groups = levels(*GROUPS, CLINICAL)
    blocks = table.clinical() if CLINICAL in groups else []
    for group in (group for group in groups if group != CLINICAL):
        sizes = {0}
        for dimension in levels(*DIMENSIONS):
            columns = table.of(group, dimension)
            # Without depth, and for motion, both dimensions together are 2D again.
            if len(columns) and (dimension != "2D+3D" or len(columns) not in sizes):
                blocks.append(Block(group, dimension, columns, selections, models, THESIS_VARIANCE))
                sizes.add(len(columns))
    return blocks
