"""Splits that keep each participant's visits together."""

import numpy as np

from facemetry.core.arrays import Floats, Indices


def deal_folds(people: Indices, strata: Floats, folds: int, random: np.random.Generator) -> Indices:
    """Each row's fold. Participants are dealt out in the order of their mean stratum."""
    _, person = np.unique(people, return_inverse=True)
    means = np.bincount(person, strata) / np.bincount(person)
    order = np.lexsort((random.random(len(means)), means))
    # A class is dealt in strict turn, so that a rare one reaches every fold. Means that differ
    # throughout would then give the same folds each time, so each hand of those is shuffled.
    turns = np.arange(len(means)) % folds
    if len(np.unique(means)) > 2:
        for start in range(0, len(means), folds):
            random.shuffle(turns[start : start + folds])
    fold = np.empty(len(means), int)
    fold[order] = turns
    return fold[person]


def permuted_rows(people: Indices, y: Floats, random: np.random.Generator) -> Indices:
    """For each row, the row whose label it takes when participants swap their labels whole.

    Labels that change between visits can go only to a participant with as many visits.
    """
    visits = [np.flatnonzero(people == person) for person in np.unique(people)]
    constant = all(np.ptp(y[rows]) == 0 for rows in visits)
    kinds = np.array([0 if constant else len(rows) for rows in visits])
    source = np.empty(len(people), int)
    for kind in np.unique(kinds):
        alike = np.flatnonzero(kinds == kind)
        for taker, giver in zip(alike, random.permutation(alike), strict=True):
            source[visits[taker]] = np.resize(visits[giver], len(visits[taker]))
    return source
