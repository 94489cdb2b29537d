"""Whether a measure has really changed between two visits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from facemetry.core.errors import InputError
from facemetry.core.feature_labels import ClinicalLabel
from facemetry.core.measuring import common_version
from facemetry.core.result import Grade, Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.evaluation.retest import reliability
from facemetry.stats.reliability import retest_figures

_LEAST_RETESTS = 8
Bands = Mapping[tuple[Task, Side], tuple[float, int]]
"""The smallest detectable change, and the number of participants that it rests on."""


@dataclass(frozen=True)
class Reading:
    measuring_version: int
    scale_source: str
    grades: Sequence[Grade]

    def unlike(self, other: "Reading") -> str | None:
        if self.measuring_version != other.measuring_version:
            return (
                f"The visits are of measuring versions {self.measuring_version} and "
                f"{other.measuring_version}, whose values cannot be compared. Analyse the older "
                "result's recording again."
            )
        if self.scale_source != other.scale_source:
            return "The visits have different sources of scale. Analyse both alike."
        return None


@dataclass(frozen=True)
class Change:
    task: Task
    side: Side
    note: str
    change_mm: float | None = None
    band_mm: float | None = None
    verdict: str = ""


def changes(earlier: Reading, later: Reading, bands: Bands) -> list[Change]:
    return [change_at(place, earlier, later, bands) for place in range(len(later.grades))]


def bands_from(retests: Iterable[tuple[Reading, Reading]]) -> Bands:
    """From one test and retest for each participant."""
    values: dict[tuple[Task, Side], list[tuple[float, float]]] = {}
    for test, retest in (pair for pair in retests if not pair[0].unlike(pair[1])):
        for a, b in zip(test.grades, retest.grades, strict=True):
            if (
                a.value_mm is not None
                and b.value_mm is not None
                and a.value_source == b.value_source
            ):
                values.setdefault((a.task, a.side), []).append((a.value_mm, b.value_mm))
    return {
        place: (retest_figures(np.array(pairs))["smallest_detectable_change"], len(pairs))
        for place, pairs in values.items()
        if len(pairs) >= _LEAST_RETESTS
    }


def compare_folders(
    earlier: Path, later: Path, retest: Path | None, visits: str | None
) -> list[Change]:
    if retest and not visits:
        raise InputError("Name the test and the retest in that table with --visits, as in 1,2.")
    first, second = _read(earlier), _read(later)
    figures = reliability(retest, visits=visits) if retest else {}
    if (version := figures.get("measuring_version")) and not first.unlike(second):
        remedy = "Analyse the older ones again, or leave out --retest."
        common_version((version, first.measuring_version), "The retests and the visits", remedy)
    measures = figures.get("measures", {})
    bands = {
        (task, side): (own["smallest_detectable_change"], own["participants"])
        for task in Task
        for side in Side
        if (own := measures.get(str(ClinicalLabel(task, side, task.main_measure))))
        and own["participants"] >= _LEAST_RETESTS
    }
    return changes(first, second, bands)


def _read(folder: Path) -> Reading:
    try:
        result = Result.model_validate_json(
            (folder / "result.json" if folder.is_dir() else folder).read_bytes()
        )
    except (OSError, ValidationError):
        raise InputError(f"{folder} holds no result.json that can be read.") from None
    return Reading(result.measuring_version, result.scale.source, result.grades)


def change_at(place: int, earlier: Reading, later: Reading, bands: Bands) -> Change:
    """Of one task and side, by its position among the grades."""
    a, b, unlike = earlier.grades[place], later.grades[place], earlier.unlike(later)
    band = bands.get((a.task, a.side))
    if a.value_mm is None or b.value_mm is None:
        return Change(a.task, a.side, "It was not measured at both visits.")
    if unlike and earlier.measuring_version != later.measuring_version:
        return Change(a.task, a.side, unlike)
    change_mm = round(b.value_mm - a.value_mm, 3)
    if unlike or a.value_source != b.value_source:
        return Change(
            a.task, a.side, unlike or "Only one visit was measured with depth.", change_mm
        )
    if band:
        band_mm, note = band[0], f"The band is the smallest detectable change in {band[1]} retests."
    else:
        band_mm = math.hypot(a.uncertainty_mm or 0, b.uncertainty_mm or 0)
        note = (
            "The band is measurement error alone. It leaves out how effort varies from day to day."
        )
    # An eye's lower bound is about its lashes, and not about its gap.
    if (a.at_least or b.at_least) and not a.task.closes_eyes:
        note += " A smile for a photo may not be a full effort."
    weaker = (change_mm > 0) == a.task.closes_eyes
    verdict = "within error" if abs(change_mm) <= band_mm else "weaker" if weaker else "stronger"
    return Change(a.task, a.side, note, change_mm, round(band_mm, 3), verdict)
