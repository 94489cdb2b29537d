"""Many sparse fits of one wide matrix at once.

Each fit works on a few promising columns. One matrix product then checks every other column for
all fits together, until no fit has a column left that would improve it.
"""

from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Flags, Floats, Indices
from facemetry.learning.active_set import compiled, solve

_TOLERANCE = 1e-4
"""Of the penalty. The products are in single precision."""
_WORTH_A_LOOK = 0.7
_MAX_ROUNDS = 500


@dataclass(frozen=True)
class SparseProblem:
    columns: Floats
    """(features, rows), in single precision."""
    y: Floats
    logistic: bool
    fit_intercept: bool
    scaling: float
    """What a weakened column is multiplied by."""

    def supports(self, rows: Flags, weakened: Flags, penalties: Floats) -> list[Indices]:
        """The columns with a coefficient, for (fits, rows), (fits, features) and (fits,)."""
        means = rows @ self.y / rows.sum(1) if self.fit_intercept else self.logistic / 2
        residuals = (rows * (self.y - np.reshape(means, (-1, 1)))).astype(np.float32)
        supports: list[Indices] = [np.empty(0, np.int64)] * len(rows)
        betas: list[Floats] = [np.zeros(int(self.fit_intercept))] * len(rows)
        pulls = np.empty(weakened.shape, np.float32)
        pending, breadth = list(range(len(rows))), max(64, len(self.y))
        for _ in range(_MAX_ROUNDS):
            np.matmul(residuals[pending], self.columns.T, out=pulls[: len(pending)])
            unfinished = []
            for pull, fit in zip(pulls, pending, strict=False):
                pull[supports[fit]] = 0
                penalty = penalties[fit]
                new = _most_promising(pull, weakened[fit], self.scaling, penalty, breadth)
                if len(new):
                    working = np.concatenate([new, supports[fit]])
                    costs = np.where(weakened[fit, working], penalty / self.scaling, penalty)
                    beta = np.concatenate([np.zeros(len(new)), betas[fit]])
                    residuals[fit, rows[fit]] = self._refit(working, rows[fit], costs, beta)
                    kept = np.flatnonzero(beta[: len(working)])
                    if np.any(kept < len(new)):
                        unfinished.append(fit)
                    supports[fit] = working[kept]
                    betas[fit] = np.concatenate([beta[kept], beta[len(working) :]])
            if not (pending := unfinished):
                break
        return supports

    def _refit(self, working: Indices, rows: Flags, costs: Floats, beta: Floats) -> Floats:
        """The intercept is a last column of ones, without a penalty."""
        columns, penalty = np.ones((len(beta), np.count_nonzero(rows))), np.zeros(len(beta))
        columns[: len(working)] = self.columns[working].compress(rows, 1)
        penalty[: len(working)] = costs
        tolerance = _TOLERANCE * costs.min()
        return solve(columns, self.y[rows], penalty, beta, self.logistic, tolerance)


@compiled
def _most_promising(
    pull: Floats, weakened: Flags, scaling: float, penalty: float, breadth: int
) -> Indices:
    """The columns that pull hardest; none if no pull outweighs the penalty."""
    for j in range(len(pull)):
        pull[j] = abs(pull[j]) * (np.float32(scaling) if weakened[j] else np.float32(1))
    best, strengths = np.empty(breadth, np.int64), np.empty(breadth, np.float32)
    floor, size = np.float32(_WORTH_A_LOOK * penalty), 0
    for j in range(len(pull)):
        if pull[j] > floor:
            place = min(size, breadth - 1)
            while place and strengths[place - 1] < pull[j]:
                best[place], strengths[place] = best[place - 1], strengths[place - 1]
                place -= 1
            best[place], strengths[place] = j, pull[j]
            size = min(size + 1, breadth)
            if size == breadth:
                floor = strengths[size - 1]
    return best[: size if size and strengths[0] > penalty * (1 + 2 * _TOLERANCE) else 0]
