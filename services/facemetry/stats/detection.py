"""How well something rare is detected in frames."""

import numpy as np

from facemetry.core.arrays import Flags, Floats, Indices
from facemetry.stats.agreement import bootstrap_interval, by_person, weighted_kappa
from facemetry.stats.estimates import Figures, estimate, number


def detection_figures(truth: Flags, calls: Flags, people: Indices) -> Figures:
    """Raw agreement is given beside that of never calling it, which comes close for a rare unit."""
    sums = by_person(np.eye(4)[2 * truth + calls], people)
    total = sums.sum(0)
    return estimate("f1", float(_f1(total)), bootstrap_interval(_f1, sums)) | {
        "kappa": number(weighted_kappa(total.reshape(2, 2))),
        "agreement": number(np.mean(truth == calls)),
        "always_absent": number(1 - truth.mean()),
        "present_frames": int(truth.sum()),
    }


def _f1(counts: Floats) -> Floats:
    _, false, missed, found = np.moveaxis(counts, -1, 0)
    either = 2 * found + false + missed
    return 2 * found / np.where(either > 0, either, np.nan)
