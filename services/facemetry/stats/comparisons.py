"""The thesis's comparisons of diagnoses (2.9, 2.9.2)."""

from functools import cache

import numpy as np
from scipy.stats import barnard_exact, pearsonr
from statsmodels.stats.contingency_tables import mcnemar

from facemetry.core.arrays import Flags, Floats
from facemetry.stats.estimates import Figures, estimate, number

_MAX_FOR_BARNARD = 300
"""Its time and memory grow with the square of this."""


def compare_calls(first: Flags, second: Flags, truth: Flags) -> Figures:
    """Two-sided p-values, for two judges of the same people.

    Barnard's test, as the thesis used it, compares the rates of positive calls as if they came
    from different people. McNemar's pairs them: on the calls, and on who was right.
    """
    count = len(first)
    rates = sorted((int(first.sum()), int(second.sum())))
    return {
        "participants": count,
        "barnard_p": number(barnard_p(*rates, count)) if count <= _MAX_FOR_BARNARD else None,
        "mcnemar_p": number(mcnemar_p(first, second)),
        "mcnemar_accuracy_p": number(mcnemar_p(first == truth, second == truth)),
    }


@cache
def barnard_p(first: int, second: int, count: int) -> float:
    if first == second:
        return 1.0
    return min(float(barnard_exact([[first, second], [count - first, count - second]]).pvalue), 1)


def mcnemar_p(first: Flags, second: Flags) -> float:
    table = np.bincount(2 * first + second, minlength=4).reshape(2, 2)
    return float(mcnemar(table, exact=True).pvalue)


def correlation(first: Floats, second: Floats) -> Figures | None:
    if len(first) < 4 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    found = pearsonr(first, second)
    interval = tuple(found.confidence_interval())
    return estimate("r", found.statistic, interval) | {
        "p": number(found.pvalue),
        "participants": len(first),
    }
