"""For trials: test-retest reliability, the smallest detectable change, and the sample size."""

import math

import numpy as np
from scipy.stats import chi2, f, norm
from statsmodels.stats.power import TTestIndPower

from facemetry.core.arrays import Floats
from facemetry.stats.estimates import Figures, estimate

_TAILS = np.array([0.975, 0.025])


def retest_figures(values: Floats) -> Figures:
    """Of (participants, occasions), without gaps.

    The ICC is for the absolute agreement of single measurements, ICC(A,1), with the interval of
    McGraw and Wong 1996. The measurement error likewise includes a shift between occasions.
    """
    n, k = values.shape
    centred = values - values.mean()
    people, occasions = centred.mean(1, keepdims=True), centred.mean(0)
    between, shift = k * (people**2).sum() / (n - 1), n * (occasions**2).sum() / (k - 1)
    error = ((centred - people - occasions) ** 2).sum() / ((n - 1) * (k - 1))
    with np.errstate(all="ignore"):  # Undefined where nothing varies.
        icc = (between - error) / (between + (k - 1) * error + k * (shift - error) / n)
        a = k * icc / (n * (1 - icc))
        b = 1 + a * (n - 1)
        freedom = (a * shift + b * error) ** 2 / (
            (a * shift) ** 2 / (k - 1) + (b * error) ** 2 / ((n - 1) * (k - 1))
        )
        critical = f.ppf(_TAILS, n - 1, freedom)
        rest = k * shift + (k * n - k - n) * error
        low, high = n * (between - critical * error) / (critical * rest + n * between)
    within = n * (k - 1)
    sem = math.sqrt(((centred - people) ** 2).sum() / within)
    sems = sem * np.sqrt(within / chi2.ppf(_TAILS, within))
    change = norm.ppf(0.975) * math.sqrt(2)
    return (
        estimate("icc", icc, (low, high))
        | estimate("measurement_error", sem, (sems[0], sems[1]))
        | estimate("smallest_detectable_change", change * sem, (change * sems[0], change * sems[1]))
    )


def participants_per_arm(difference: float, change_sd: float, power: float) -> int:
    """To tell mean changes that are `difference` apart, by a two-sided t-test at 5%."""
    if not change_sd:
        return 2
    test, effect = TTestIndPower(), difference / change_sd
    # The normal approximation is never too large, and at most a few short.
    size = max(2, int(2 * ((norm.ppf(0.975) + norm.ppf(power)) / effect) ** 2 * 0.999))
    while test.power(effect, size, 0.025, alternative="larger") < power:
        size += max(1, size // 100_000)
    return size
