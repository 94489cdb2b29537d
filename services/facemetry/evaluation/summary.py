"""What `summary.json` holds."""

from dataclasses import replace
from importlib.metadata import version

import numpy as np
import pandas as pd

from facemetry.core.result import DISCLAIMER
from facemetry.evaluation.assessment import Assessment
from facemetry.evaluation.cohort import Cohort
from facemetry.evaluation.experiment import Experiment
from facemetry.evaluation.labels import FSHD, GRADERS
from facemetry.evaluation.trials import CHOSEN, MAJORITY
from facemetry.learning.search import INNER_FOLDS, Cell
from facemetry.stats.comparisons import correlation
from facemetry.stats.estimates import Figures
from facemetry.stats.factors import compare_factors

_DETAILS = ("models", "raters", "comparisons", "chosen", "selected")
_PROTOCOL = ("grid", "folds", "repeats", "permutations", "seed", "collapse")


def summarise(cohort: Cohort, assessments: list[Assessment], experiment: Experiment) -> Figures:
    """The figures at the top are the first target's, or those of all graders pooled."""
    targets = {own.problem.name: own.figures(cohort.features.names) for own in assessments}
    graders = [own for own in assessments if own.problem.graded]
    others = [own for own in assessments if not own.problem.graded]
    pooled = _pooled(graders) if len(graders) > 1 else None
    headline, figures = ("grades", pooled) if pooled and not others else next(iter(targets.items()))
    protocol = {name: getattr(experiment, name) for name in _PROTOCOL}
    return {
        "format_version": 1,
        "software_version": version("facemetry"),
        "measuring_version": cohort.features.measuring_version,
        "disclaimer": DISCLAIMER,
        "synthetic": cohort.synthetic,
        "target": headline,
        **{name: value for name, value in figures.items() if name not in _DETAILS},
        "features": len(cohort.features.names),
        "protocol": protocol | {"inner_folds": INNER_FOLDS, "only": experiment.levels},
        "targets": targets,
        "skipped": cohort.skipped,
        "pooled_grades": pooled,
        "factors": {
            name: _factors(own, experiment.folds)
            for name, own in (("diagnosis", others), ("grades", graders))
            if own and experiment.grid == "thesis"
        },
        "fshd_and_lowest_grade": _fshd_and_lowest_grade(cohort),
    }


def _pooled(graders: list[Assessment]) -> Figures:
    def figures(system: str) -> Figures:
        parts = [own.systems[system] for own in graders]
        axes = {"truth": 0, "people": 0, "calls": 1, "probabilities": 1}
        joined = {
            n: np.concatenate([getattr(p, n) for p in parts], axis) for n, axis in axes.items()
        }
        return replace(parts[0], **joined).figures()  # type: ignore[arg-type]

    participants = len(np.unique(np.concatenate([own.people for own in graders])))
    baselines = {MAJORITY: figures(MAJORITY)}
    return figures(CHOSEN) | {"graded": True, "participants": participants, "baselines": baselines}


def _factors(assessments: list[Assessment], folds: int) -> list[Figures]:
    """Of the thesis's design. The clinical model is crossed with none of its factors."""
    rows = [
        (number, accuracy, *(part or "" for part in own.target.place), *cell)
        for own in assessments
        for number, fold in enumerate(fold for repeat in own.repeats for fold in repeat)
        for cell, accuracy in fold.accuracies
        if cell.dimension
    ]
    scores = pd.DataFrame(rows, columns=["fold", "score", "task", "side", *Cell._fields])
    return compare_factors(scores.sort_values(list(Cell._fields), kind="stable"), 1 / (folds - 1))


def _fshd_and_lowest_grade(cohort: Cohort) -> Figures | None:
    """On each participant's first visit with both."""
    targets = cohort.labels.targets
    grades = [target.y for name, target in targets.items() if name in GRADERS]
    if FSHD not in targets or not grades:
        return None
    pairs = np.array([targets[FSHD].y, np.fmin.reduce(grades)])
    known = np.flatnonzero(np.isfinite(pairs).all(0))
    return correlation(*pairs[:, known[np.unique(cohort.people[known], return_index=True)[1]]])
