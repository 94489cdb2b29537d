"""`evaluate`: nested, repeated cross-validation, and the files that report it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facemetry.core.progress import Progress
from facemetry.evaluation.assessment import Assessment
from facemetry.evaluation.cohort import Cohort, assemble
from facemetry.evaluation.execution import Outcomes, run_trials
from facemetry.evaluation.experiment import Experiment, Place
from facemetry.evaluation.summary import summarise
from facemetry.evaluation.trials import Trial
from facemetry.reporting.evaluation import evaluation_html
from facemetry.reporting.replacing import Outputs
from facemetry.reporting.tables import csv_text
from facemetry.stats.estimates import Figures

EVALUATION_FILES = Outputs(("report.html", "predictions.csv", "design.csv", "summary.json"))
_PREDICTION_COLUMNS = (
    "participant", "visit", "target", "system", "repeat", "fold", "truth", "predicted",
    "probability", "p1", "p2", "p3", "p4",
)  # fmt: skip
_DESIGN_COLUMNS = (
    "target",
    "repeat",
    "fold",
    "group",
    "dimension",
    "selection",
    "model",
    "accuracy",
)


@dataclass(frozen=True)
class Evaluation:
    cohort: Cohort
    assessments: list[Assessment]
    outcomes: Outcomes
    summary: Figures


def evaluate(experiment: Experiment, out: Place, *, progress: Progress | None = None) -> Figures:
    """Write the report, the predictions and `summary.json` to `out`, and return that summary.

    Finished folds are kept in `out`, and a second run takes them from there.

    Raises:
        InputError: The tables cannot be used. The message names the cause.
    """
    EVALUATION_FILES.check(Path(out), [*experiment.feature_paths, *experiment.label_paths])
    evaluation = cross_validate(assemble(experiment), experiment, Path(out, "folds"), [], progress)
    write_evaluation(evaluation, Path(out))
    return evaluation.summary


def cross_validate(
    cohort: Cohort,
    experiment: Experiment,
    store: Path,
    further: list[Trial],
    progress: Progress | None,
) -> Evaluation:
    seed, folds = experiment.seed, experiment.folds
    runs = [(repeat, 0) for repeat in range(experiment.repeats)]
    runs += [(0, permutation + 1) for permutation in range(experiment.permutations)]
    trials = [Trial(seed, folds, r, fold, p) for r, p in runs for fold in range(folds)] + further
    table = cohort.features.values
    outcomes = run_trials(table, cohort.problems, trials, store, experiment, progress)
    assessments = [
        Assessment(problem, cohort.labels.targets[problem.name], outcomes, experiment)
        for problem in cohort.problems
    ]
    return Evaluation(cohort, assessments, outcomes, summarise(cohort, assessments, experiment))


def write_evaluation(evaluation: Evaluation, out: Path) -> None:
    files = {
        "report.html": evaluation_html(evaluation.summary),
        "predictions.csv": csv_text([_PREDICTION_COLUMNS, *_predictions(evaluation)]),
        "design.csv": csv_text([_DESIGN_COLUMNS, *_design(evaluation)]),
        "summary.json": json.dumps(evaluation.summary, allow_nan=False) + "\n",
    }
    EVALUATION_FILES.write(out, files)


def _predictions(evaluation: Evaluation) -> Iterator[list[object]]:
    for own in evaluation.assessments:
        problem = own.problem
        keys = [evaluation.cohort.features.keys[row] for row in problem.rows]
        folds = np.zeros((len(own.repeats), len(keys)), int)
        for repeat, outcomes in enumerate(own.repeats):
            for number, outcome in enumerate(outcomes, 1):
                folds[repeat, outcome.held] = number
        for system, found in own.systems.items():
            assert found.probabilities is not None
            positive = found.chance_of_positive().round(6)
            for (repeat, row), call in np.ndenumerate(found.calls):
                yield [
                    *(keys[row].participant, keys[row].visit, problem.name, system, repeat + 1),
                    *(folds[repeat, row], problem.y[row], call, positive[repeat, row]),
                    *(found.probabilities[repeat, row, 1:] if problem.graded else [None] * 4),
                ]


def _design(evaluation: Evaluation) -> Iterator[list[object]]:
    for own in evaluation.assessments:
        for repeat, outcomes in enumerate(own.repeats, 1):
            for fold, outcome in enumerate(outcomes, 1):
                for cell, accuracy in sorted(outcome.accuracies):
                    yield [own.problem.name, repeat, fold, *cell, round(accuracy, 4)]
