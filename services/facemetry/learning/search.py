"""Everything that is learnt, learnt from one set of training rows.

An inner cross-validation repeats the pre-filter and the selection in each of its own folds. Its
predictions tune each model, choose among them, and turn scores into probabilities.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from facemetry.core.arrays import Floats, Indices
from facemetry.learning.design import NO_SELECTION, Block, make_selector
from facemetry.learning.folds import deal_folds
from facemetry.learning.models import LIBLINEAR, Fit, Setting
from facemetry.learning.ordinal import OrdinalRegression
from facemetry.learning.predictors import class_probabilities, median_class, standardised
from facemetry.learning.scaling import Prefilter
from facemetry.stats.agreement import alpha_of_pairs

INNER_FOLDS = 4
_CALIBRATION_PENALTY = 0.1
"""Keeps probabilities short of 0 and 1 where the inner folds made no error."""


class Cell(NamedTuple):
    group: str
    dimension: str
    selection: str
    model: str


@dataclass(frozen=True)
class Inputs:
    """The selected columns of the whole table, and how they are standardised."""

    columns: Indices
    mean: Floats
    scale: Floats

    def of(self, table: Floats) -> Floats:
        return standardised(table[:, self.columns], self.mean, self.scale)


@dataclass(frozen=True)
class Candidate:
    """A cell's best setting, fitted to all training rows."""

    cell: Cell
    setting: Setting
    merit: tuple[float, float]
    inputs: Inputs
    fit: Fit
    inner_scores: Floats
    y: Floats

    @cached_property
    def calibration(self) -> tuple[float, Floats]:
        """A slope and thresholds. A model that did no better than chance gets a slope of zero."""
        centre, spread = self.inner_scores.mean(), self.inner_scores.std() or 1.0
        scaled = (self.inner_scores[:, None] - centre) / spread
        model = OrdinalRegression(_CALIBRATION_PENALTY, positive=True).fit(scaled, self.y)
        slope = model.coef_[0] / spread * bool(len(self.inputs.columns))
        return slope, model.thresholds_ + slope * centre

    def predict(self, table: Floats) -> tuple[Floats, Floats]:
        """The median class, and the probability of each class that training saw."""
        slope, thresholds = self.calibration
        scores = self.fit.scores(self.inputs.of(table))
        probabilities = class_probabilities(slope * scores, thresholds)
        return median_class(probabilities, np.unique(self.y)), probabilities


def search(
    table: Floats, y: Floats, people: Indices, blocks: list[Block], graded: bool, seed: int
) -> list[Candidate]:
    """A candidate for each cell of the design, the best first."""
    folds = deal_folds(people, y, INNER_FOLDS, np.random.default_rng(seed))
    candidates = []
    for block in blocks:
        own = table.take(block.columns, 1)
        scores, calls = _cross_validate(own, y, folds, block, seed)
        for selection, inputs in _selections(own, y, block, seed):
            for model, settings in block.models.items():
                key = (selection, model)
                tried = zip(scores[key], calls[key], strict=True)
                merits = [_merit(y, *outcome, graded) for outcome in tried]
                best = merits.index(max(merits))
                fit = next(Fit.each(model, [settings[best]], inputs.of(own), y, seed))
                cell = Cell(block.group, block.dimension, selection, model)
                placed = Inputs(block.columns[inputs.columns], inputs.mean, inputs.scale)
                candidates.append(
                    Candidate(cell, settings[best], merits[best], placed, fit, scores[key][best], y)
                )
    return sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)


def _cross_validate(
    table: Floats, y: Floats, folds: Indices, block: Block, seed: int
) -> tuple[dict[tuple[str, str], Floats], dict[tuple[str, str], Floats]]:
    """Scores and calls by selection and model, each as (settings, rows)."""
    cells = [(selection, model) for selection in block.selections for model in block.models]
    scores = {cell: np.zeros((len(block.models[cell[1]]), len(y))) for cell in cells}
    calls = {cell: np.zeros(scores[cell].shape, int) for cell in cells}
    for fold in np.unique(folds):
        held = folds == fold
        seen, unseen = table[~held], table[held]
        for selection, inputs in _selections(seen, y[~held], block, seed):
            train, test = inputs.of(seen), inputs.of(unseen)
            for model, settings in block.models.items():
                for n, fit in enumerate(Fit.each(model, settings, train, y[~held], seed)):
                    scores[selection, model][n, held] = fit.scores(test)
                    calls[selection, model][n, held] = fit.calls(test)
    return scores, calls


def _selections(table: Floats, y: Floats, block: Block, seed: int) -> Iterator[tuple[str, Inputs]]:
    prefilter = Prefilter(block.variance).fit(table)
    scaled = prefilter.transform(table)
    for selection in block.selections:
        chosen = np.arange(scaled.shape[1] if np.ptp(y) else 0)
        if selection != NO_SELECTION and len(chosen):
            selector = make_selector(selection, block.resamples, seed)
            with LIBLINEAR if selection.startswith("l1svc") else nullcontext():
                chosen = selector.fit(scaled, y).get_support(indices=True)
        kept, mean, scale = prefilter.kept_, prefilter.mean_, prefilter.scale_
        yield selection, Inputs(kept[chosen], mean[chosen], scale[chosen])


def _merit(y: Floats, scores: Floats, calls: Floats, graded: bool) -> tuple[float, float]:
    """Ordinal alpha for grades and accuracy for classes. Ties go to the better ranking."""
    first = np.nan_to_num(alpha_of_pairs(y, calls), nan=-1) if graded else np.mean(calls == y)
    return round(float(first), 9), float(rankdata(scores) @ (y - y.mean()))
