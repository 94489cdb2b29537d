"""`reliability`: what a trial can detect, from people who were measured twice."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from facemetry.core.errors import InputError
from facemetry.core.people import folded
from facemetry.evaluation.experiment import Place
from facemetry.evaluation.feature_table import FeatureTable, read_features
from facemetry.stats.estimates import Figures
from facemetry.stats.reliability import participants_per_arm, retest_figures

MAX_MEASURES = 1000
_LEAST_PARTICIPANTS = 3


def reliability(
    table: Place,
    *,
    visits: str | None = None,
    difference: float = 1.0,
    progression_sd: float | None = None,
    power: float = 0.8,
) -> Figures:
    """The ICC, the smallest detectable change and the sample size, for each column of a table.

    A study's folder stands for its `clinical.csv`. docs/statistics.md explains the options.
    """
    if not (1e-3 <= difference < 1e6 and 0 <= (progression_sd or 0) < 1e6 and 0.5 <= power < 1):
        raise InputError(
            "The difference must be at least 0.001, the SD not negative, and the power from 0.5 "
            "to below 1."
        )
    path = Path(table)
    features = read_features([path / "clinical.csv" if path.is_dir() else path])
    if len(features.names) > MAX_MEASURES:
        raise InputError(f"The table is over the limit of {MAX_MEASURES:,} measures.")
    occasions, rows = _retests(features, visits)
    measures = {}
    for name, values in zip(features.names, features.values[rows].transpose(2, 0, 1), strict=True):
        whole = values[np.isfinite(values).all(1)].astype(float)
        if len(whole) >= _LEAST_PARTICIPANTS:
            figures = retest_figures(whole)
            error_sd = math.sqrt(2) * figures["measurement_error"]
            size = least = participants_per_arm(difference, error_sd, power)
            if progression_sd:
                size = participants_per_arm(difference, math.hypot(error_sd, progression_sd), power)
            measures[name] = figures | {
                "participants": len(whole),
                "least_participants_per_arm": least,
                "participants_per_arm": None if progression_sd is None else size,
            }
    if not measures:
        raise InputError(f"No measure has a value at each visit for {_LEAST_PARTICIPANTS} people.")
    settings = {"difference": difference, "progression_sd": progression_sd, "power": power}
    about = {"visits": occasions, "measuring_version": features.measuring_version}
    return {**about, **settings, "measures": measures}


def _retests(features: FeatureTable, visits: str | None) -> tuple[list[str], list[list[int]]]:
    """The visits to compare, and for each participant who has them all, their rows."""
    rows: dict[str, dict[str, int]] = defaultdict(dict)
    for row, key in enumerate(features.keys):
        rows[key.person][key.occasion] = row
    present = sorted({key.occasion for key in features.keys})
    wanted = [folded(name.strip()) for name in visits.split(",")] if visits else present
    # Of more than two, some are likely a follow-up, whose true change would count as error.
    wanted = wanted if visits or len(present) == 2 else []
    complete = [[own[v] for v in wanted] for own in rows.values() if own.keys() >= set(wanted)]
    if len(set(wanted)) < max(len(wanted), 2) or len(complete) < _LEAST_PARTICIPANTS:
        raise InputError(
            f"A retest needs {_LEAST_PARTICIPANTS} participants with the same two visits or more. "
            f"The table's visits are: {', '.join(present[:20]) or 'none'}. "
            "Name the test and the retest with --visits."
        )
    return wanted, complete
