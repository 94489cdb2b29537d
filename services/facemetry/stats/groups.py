"""Comparing groups of participants on one measure."""

import numpy as np
from scipy.stats import kruskal, mannwhitneyu
from statsmodels.stats.multitest import multipletests

from facemetry.core.arrays import Floats
from facemetry.stats.estimates import Figures, number


def compare_groups(groups: dict[str, Floats]) -> Figures:
    """By ranks, since shares of frames are far from normal: Mann-Whitney, or Kruskal-Wallis."""
    known = {name: own[np.isfinite(own)] for name, own in groups.items() if np.isfinite(own).any()}
    described = {
        name: {
            "participants": len(own),
            "mean": number(own.mean()),
            "median": number(np.median(own)),
        }
        for name, own in known.items()
    }
    test, p = "Mann-Whitney" if len(known) == 2 else "Kruskal-Wallis", None
    if len(known) > 1:
        varies = np.ptp(np.concatenate(list(known.values()))) > 0
        p = (mannwhitneyu if len(known) == 2 else kruskal)(*known.values()).pvalue if varies else 1
    return {"groups": described, "test": test if p else None, "p": number(p) if p else None}


def with_adjusted(comparisons: list[Figures]) -> list[Figures]:
    """Holm's adjustment, over all that have a p-value."""
    given = [own["p"] for own in comparisons if own["p"]]
    adjusted = iter(multipletests(given, method="holm")[1] if given else ())
    return [own | {"p_holm": number(next(adjusted)) if own["p"] else None} for own in comparisons]
