"""`agreement`: how far raters agree."""

from itertools import combinations
from pathlib import Path

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.errors import InputError
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.evaluation.experiment import Place
from facemetry.evaluation.ratings import PLACES, read_ratings
from facemetry.stats.agreement import (
    alpha_of_ratings,
    bootstrap_interval,
    by_person,
    confusions,
    weighted_kappa,
)
from facemetry.stats.estimates import Figures, estimate, number

_SAMPLES = 5000
_MAX_PAIRS_WITH_INTERVALS = 45


def agreement(ratings: Place) -> Figures:
    """Krippendorff's ordinal alpha: pooled, by task and side, and for each pair of raters."""
    read = read_ratings(Path(ratings))
    keys = sorted(read.grades)
    grades = np.array([read.grades[key] for key in keys])
    people = np.unique([key.person for key in keys], return_inverse=True)[1]
    if not (np.isfinite(grades).sum(-1) > 1).any():
        raise InputError(f"Nothing in {Path(ratings).name} was graded by two raters or more.")

    def of(places: list[int]) -> Figures:
        return _alpha(grades[:, places], people)

    def where(wanted: Task | Side) -> Figures:
        return of([n for n, place in enumerate(PLACES) if wanted in place])

    parts = {
        "by_task_and_side": [{"task": t, "side": s} | of([n]) for n, (t, s) in enumerate(PLACES)],
        "by_task": [{"task": task} | where(task) for task in Task],
        "by_side": [{"side": side} | where(side) for side in Side],
    }
    pairs = list(combinations(range(len(read.raters)), 2))
    in_full = len(pairs) <= _MAX_PAIRS_WITH_INTERVALS
    parts["by_pair"] = [
        {"raters": [read.raters[n] for n in pair]} | _pair(grades[..., pair], people, in_full)
        for pair in pairs
    ]
    found = _alpha(grades, people) | {"participants": len(set(people)), "raters": len(read.raters)}
    return found | {name: [own for own in part if own["units"]] for name, part in parts.items()}


def _units(grades: Floats, people: Indices) -> tuple[Floats, Indices]:
    """Of (rows, places, raters), those with two grades or more."""
    pairable = np.isfinite(grades).sum(-1) > 1
    return grades[pairable], people[np.nonzero(pairable)[0]]


def _alpha(grades: Floats, people: Indices, samples: int = _SAMPLES) -> Figures:
    units, owners = _units(grades, people)
    found = estimate("alpha", *alpha_of_ratings(units, owners, samples)) if len(units) else {}
    return found | {"units": len(units)}


def _pair(grades: Floats, people: Indices, with_intervals: bool) -> Figures:
    units, owners = _units(grades, people)
    if not len(units):
        return {"units": 0}
    sums, samples = by_person(confusions(*units.astype(int).T), owners), 1000 * with_intervals
    interval = bootstrap_interval(
        lambda s: np.array(list(map(weighted_kappa, s))), sums, 1, samples
    )
    return (
        _alpha(grades, people, _SAMPLES * with_intervals)
        | estimate("weighted_kappa", weighted_kappa(sums.sum(0)), interval)
        | {"linear_kappa": number(weighted_kappa(sums.sum(0), "linear"))}
    )
