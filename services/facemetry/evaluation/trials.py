"""One fold of a cross-validation: the unit of work that is sent to a worker and stored."""

import warnings
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from facemetry.core.arrays import Flags, Floats, Indices
from facemetry.core.result import Record
from facemetry.learning.design import Block
from facemetry.learning.folds import deal_folds, permuted_rows
from facemetry.learning.ordinal import OrdinalRegression
from facemetry.learning.predictors import Predictor
from facemetry.learning.scaling import Prefilter
from facemetry.learning.search import Candidate, Cell, search
from facemetry.stats.agreement import LEVELS

CHOSEN, MAJORITY, PERSONAL = "model", "majority", "age_and_gender"


@dataclass(frozen=True)
class Problem:
    """It holds numbers only: no participant's code reaches a worker or the stored folds."""

    name: str
    graded: bool
    rows: Indices
    """Those of the table that have a label and features. `y` follows them."""
    y: Indices
    people: Indices
    """This and the next two are for all rows of the table."""
    strata: Floats
    personal: Floats | None
    blocks: list[Block] = field(repr=False)


@dataclass(frozen=True)
class Trial:
    seed: int
    folds: int
    repeat: int
    fold: int | None
    """None trains on all rows."""
    permutation: int = 0
    """0 has the true labels."""

    def labels(self, problem: Problem) -> tuple[Indices, Indices]:
        """The label and the fold of each of the problem's rows."""
        y, strata = problem.y, problem.strata.copy()
        if self.permutation:
            random = np.random.default_rng([self.seed, 1, self.permutation])
            source = permuted_rows(problem.people[problem.rows], y, random)
            y, strata[problem.rows] = y[source], strata[problem.rows][source]
        known, folds = np.isfinite(strata), np.full(len(strata), -1)
        random = np.random.default_rng([self.seed, 0, self.repeat])
        folds[known] = deal_folds(problem.people[known], strata[known], self.folds, random)
        return y, folds[problem.rows]


class Calls(Record):
    calls: list[int]
    probabilities: list[list[float]]


class Fitted(Record):
    mean: list[float]
    scale: list[float]
    predictor: Predictor
    slope: float
    thresholds: list[float]


class Outcome(Record):
    format_version: Literal[1] = 1
    held: list[int] = []
    """Places among the problem's rows."""
    systems: dict[str, Calls] = {}
    accuracies: list[tuple[Cell, float]] = []
    configuration: str = ""
    selected: list[int] = []
    fitted: Fitted | None = None
    """Only of a trial on all rows."""


def run_trial(table: Floats, problem: Problem, trial: Trial) -> Outcome:
    y, folds = trial.labels(problem)
    held = folds == trial.fold
    if trial.fold is not None and not held.any():
        return Outcome()
    seed = int(np.random.default_rng([trial.seed, trial.repeat, trial.fold or 0]).integers(2**31))
    train, test = problem.rows[~held], table[problem.rows[held]]
    # One thread, so that sums are taken in the same order on any number of cores.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        candidates = search(
            table[train], y[~held], problem.people[train], problem.blocks, problem.graded, seed
        )
        best = candidates[0]
        settings = ", ".join(f"{name}={value}" for name, value in best.setting.items())
        outcome = Outcome(
            configuration=f"{' / '.join(filter(None, best.cell))} ({settings})",
            selected=best.inputs.columns.tolist(),
        )
        if trial.fold is None:
            return outcome.model_copy(update={"fitted": _fitted(best)})
        accuracies = [
            (own.cell, float(np.mean(own.fit.calls(own.inputs.of(test)) == y[held])))
            for own in candidates
        ]
        systems = _systems(candidates, test) | _baselines(problem, y, held)
        found = {"held": np.flatnonzero(held).tolist(), "accuracies": accuracies}
        return outcome.model_copy(update=found | {"systems": systems})


def _systems(candidates: list[Candidate], test: Floats) -> dict[str, Calls]:
    """The best of all and, where there was a choice, the best of each kind of model."""
    kinds = {candidate.cell.model: candidate for candidate in reversed(candidates)}
    systems = {CHOSEN: candidates[0]} | (dict(sorted(kinds.items())) if len(kinds) > 1 else {})
    return {name: _calls(*own.predict(test), own.y) for name, own in systems.items()}


def _baselines(problem: Problem, y: Indices, held: Flags) -> dict[str, Calls]:
    seen = y[~held]
    classes, counts = np.unique(seen, return_counts=True)
    shares = np.tile(counts / counts.sum(), (held.sum(), 1))
    found = {MAJORITY: _calls(classes[shares.argmax(1)], shares, seen)}
    if problem.personal is not None:
        personal = problem.personal[problem.rows]
        scaled = Prefilter().fit(personal[~held]).transform(personal)
        found[PERSONAL] = found[MAJORITY]
        if scaled.shape[1] and len(classes) > 1:
            model, test = OrdinalRegression().fit(scaled[~held], seen), scaled[held]
            found[PERSONAL] = _calls(model.predict_median(test), model.predict_proba(test), seen)
    return found


def _calls(calls: Indices, probabilities: Floats, seen: Indices) -> Calls:
    by_value = np.zeros((len(calls), LEVELS))
    by_value[:, np.unique(seen)] = probabilities
    return Calls(calls=calls.tolist(), probabilities=by_value.round(6).tolist())


def _fitted(candidate: Candidate) -> Fitted:
    slope, thresholds = candidate.calibration
    return Fitted(
        mean=candidate.inputs.mean.tolist(),
        scale=candidate.inputs.scale.tolist(),
        predictor=candidate.fit.predictor(),
        slope=slope,
        thresholds=thresholds.tolist(),
    )
