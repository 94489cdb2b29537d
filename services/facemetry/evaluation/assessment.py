"""One target's figures, from the outcomes of its folds."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.evaluation.execution import Outcomes
from facemetry.evaluation.experiment import Experiment
from facemetry.evaluation.labels import Target
from facemetry.evaluation.trials import CHOSEN, MAJORITY, PERSONAL, Outcome, Problem, Trial
from facemetry.stats.agreement import LEVELS, alpha_of_ratings
from facemetry.stats.comparisons import compare_calls
from facemetry.stats.estimates import Figures, estimate, number
from facemetry.stats.performance import Predictions, fold_inflation

_MOST_SELECTED = 30
_MAX_RATERS_IN_PAIRS = 10


@dataclass(frozen=True)
class Assessment:
    problem: Problem
    target: Target
    outcomes: Outcomes
    experiment: Experiment

    def folds(self, repeat: int, permutation: int = 0) -> list[Outcome]:
        """Empty ones too, so that a fold's place is its number."""
        seed, folds = self.experiment.seed, self.experiment.folds
        trials = (Trial(seed, folds, repeat, fold, permutation) for fold in range(folds))
        return [self.outcomes[self.problem.name, trial] for trial in trials]

    @cached_property
    def repeats(self) -> list[list[Outcome]]:
        return [self.folds(repeat) for repeat in range(self.experiment.repeats)]

    @cached_property
    def systems(self) -> dict[str, Predictions]:
        names = next(fold.systems for fold in self.repeats[0] if fold.held)
        return {name: self._predictions(name, self.repeats, self.problem.y) for name in names}

    @cached_property
    def raters(self) -> dict[str, Floats]:
        own = {name: given[self.problem.rows] for name, given in self.target.raters.items()}
        return {name: given for name, given in own.items() if np.isfinite(given).any()}

    @property
    def people(self) -> Indices:
        return self.problem.people[self.problem.rows]

    def figures(self, names: list[str]) -> Figures:
        systems = {name: own.figures() for name, own in self.systems.items()}
        folds = [fold for repeat in self.repeats for fold in repeat if fold.held]
        selected = Counter(column for fold in folds for column in fold.selected)
        found = systems.pop(CHOSEN) | self.permutation_test()
        return found | {
            "graded": self.problem.graded,
            "participants": len(np.unique(self.people)),
            "rows": len(self.people),
            "rows_left_out": len(self.target.y) - len(self.people),
            "baselines": {n: systems.pop(n) for n in (MAJORITY, PERSONAL) if n in systems},
            "models": systems,
            "raters": {name: self._of_rater(given) for name, given in self.raters.items()},
            "comparisons": self._agreements() if self.problem.graded else self._tests(),
            "chosen": dict(Counter(fold.configuration for fold in folds).most_common()),
            "selected": {
                names[column]: number(count / len(folds))
                for column, count in selected.most_common(_MOST_SELECTED)
            },
        }

    def permutation_test(self) -> Figures:
        """The first repeat, against whole reruns of it with the participants' labels swapped."""
        seed, folds, count = (
            self.experiment.seed,
            self.experiment.folds,
            self.experiment.permutations,
        )
        if not count:
            return {}
        observed, *by_chance = np.nan_to_num(
            [
                self._predictions(
                    CHOSEN, [self.folds(0, n)], Trial(seed, folds, 0, 0, n).labels(self.problem)[0]
                ).test_statistic()
                for n in range(count + 1)
            ]
        )
        as_good = sum(value >= observed - 1e-12 for value in by_chance)
        return {"permutation_p": number((1 + as_good) / (1 + count)), "permutations": count}

    def _predictions(self, system: str, repeats: list[list[Outcome]], y: Indices) -> Predictions:
        calls = np.zeros((len(repeats), len(y)), int)
        probabilities = np.zeros((*calls.shape, LEVELS))
        for repeat, folds in enumerate(repeats):
            for fold in (fold for fold in folds if fold.held):
                calls[repeat, fold.held] = fold.systems[system].calls
                probabilities[repeat, fold.held] = fold.systems[system].probabilities
        inflation = fold_inflation(self.experiment.folds, len(repeats))
        return Predictions(y, self.people, calls, probabilities, self.problem.graded, inflation)

    def _of_rater(self, given: Floats) -> Figures:
        rated = np.isfinite(given)
        calls = given[None, rated].astype(int)
        truth, people = self.problem.y[rated], self.people[rated]
        return Predictions(truth, people, calls, None, self.problem.graded).figures()

    @property
    def _models(self) -> dict[str, Floats]:
        """Their calls in the first repeat, so that each participant is judged once."""
        return {n: own.calls[0] for n, own in self.systems.items() if n not in (MAJORITY, PERSONAL)}

    @property
    def _paired_raters(self) -> dict[str, Floats]:
        return {f"rater {n}": own for n, own in list(self.raters.items())[:_MAX_RATERS_IN_PAIRS]}

    def _tests(self) -> list[Figures]:
        """Table 3.2 of the thesis, on each participant's first visit."""
        first_visits = np.unique(self.people, return_index=True)[1]
        judges = {"truth": self.problem.y, **self._paired_raters, **self._models}
        found = []
        for one, other in combinations(judges, 2):
            calls = np.array([judges[one], judges[other], self.problem.y])[:, first_visits]
            if (both := calls[:, np.isfinite(calls).all(0)] == 1).size:
                found.append({"judges": [one, other]} | compare_calls(*both))
        return found

    def _agreements(self) -> list[Figures]:
        """The rows of the thesis's table 3.4 that do not involve the ground truth."""
        raters, kinds = self._paired_raters, self._models
        judges = raters | kinds
        groups = [list(raters)] * (len(raters) > 2) + list(map(list, combinations(raters, 2)))
        groups += [[rater, CHOSEN] for rater in raters]
        groups += [[kind for kind in kinds if kind != CHOSEN]] * (len(kinds) > 1)
        return [
            {"judges": group}
            | estimate(
                "alpha", *alpha_of_ratings(np.transpose([judges[n] for n in group]), self.people)
            )
            for group in groups
        ]
