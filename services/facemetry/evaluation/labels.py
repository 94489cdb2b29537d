"""What is to be predicted for each row of features, from the labels and the ratings."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.people import IS_FEMALE, PARTICIPANT, PERSONAL, VISIT, age_of, is_total
from facemetry.core.sides import Side
from facemetry.core.tables import Names, Row, open_table, plain_name, read_table
from facemetry.core.tasks import Task
from facemetry.evaluation.keys import Key, match
from facemetry.evaluation.ratings import (
    GRADE_COLUMNS,
    PLACES,
    diagnosis_in,
    grade_in,
    median_grades,
    read_ratings,
)

FSHD = "fshd"
GRADERS = {f"{task}_{side}": (task, side) for task, side in PLACES}


@dataclass
class Target:
    name: str
    graded: bool
    y: Floats
    """NaN where it is not known."""
    raters: dict[str, Floats] = field(default_factory=dict)

    @property
    def place(self) -> tuple[Task, Side] | tuple[None, None]:
        return GRADERS.get(self.name, (None, None))


@dataclass
class Labels:
    targets: dict[str, Target] = field(default_factory=dict)
    personal: Floats | None = None
    """Age and gender."""


def read_labels(
    keys: list[Key], labels: Path | None, ratings: Path | None, target: str, drop_unmatched: bool
) -> Labels:
    """All targets that the tables hold. `target` may name a further column of the labels."""
    found = Labels()
    if labels:
        asked: Names = {} if target in ("all", "grades") else {target: set()}
        optional: Names = VISIT | PERSONAL | {name: set() for name in (FSHD, *GRADERS)} | asked
        with open_table(labels, PARTICIPANT, optional | GRADE_COLUMNS) as table:
            columns = set(table.known)
        if columns >= set(GRADE_COLUMNS) and not ratings:
            ratings = labels
        else:
            wanted = [name for name in dict.fromkeys((FSHD, *GRADERS, *asked)) if name in columns]
            rows = read_table(labels, PARTICIPANT, optional)
            found = _from_labels(keys, rows, labels.name, wanted, drop_unmatched)
    if ratings:
        _add_ratings(found, keys, ratings, drop_unmatched)
    return found


def _from_labels(
    keys: list[Key], rows: list[Row], name: str, columns: list[str], drop_unmatched: bool
) -> Labels:
    by_key: dict[Key, Row] = {}
    for row in (row for row in rows if not is_total(row)):
        if by_key.setdefault(key := Key.of(row), row) is not row:
            raise key.listed_twice(row)
    partners = match(keys, by_key, name, drop_unmatched)

    def values(read: Callable[[Row], float | None]) -> Floats:
        return np.array([read(by_key[key]) if key else None for key in partners], float)

    def target(column: str) -> Target:
        texts = [row.cells[column] for row in by_key.values() if not row.is_unknown(column)]
        # A column of 1 and 2 could be grades or a code for yes and no, so grades need a 3 or a 4.
        graded = column in GRADERS or (column != FSHD and any(t[0] in "34" for t in texts))
        if graded:
            _check_visits(keys, partners, name)
        read = grade_in if graded else diagnosis_in
        return Target(column, graded, values(lambda row: read(row, column)))

    personal = np.c_[values(age_of), values(_gender)]
    return Labels(
        {c: target(c) for c in columns}, personal if np.isfinite(personal).any() else None
    )


def _gender(row: Row) -> float | None:
    """A baseline needs only to tell the values apart, so numeric codes will do."""
    word = plain_name(row.cells["gender"])
    return row.number("gender") if word[:1].isdigit() else IS_FEMALE.get(word)


def _add_ratings(labels: Labels, keys: list[Key], path: Path, drop_unmatched: bool) -> None:
    ratings = read_ratings(path, rater_required=False)
    partners = match(keys, ratings.grades, path.name, drop_unmatched)
    _check_visits(keys, partners, path.name)
    unrated = np.full((len(PLACES), len(ratings.raters)), np.nan)
    grades = np.array([ratings.grades[key] if key else unrated for key in partners])
    calls = np.array([ratings.calls[key] if key else unrated[0] for key in partners])

    def by_rater(values: Floats) -> dict[str, Floats]:
        own = zip(ratings.raters, values.T, strict=True)
        return {rater: given for rater, given in own if rater and np.isfinite(given).any()}

    for name, own in zip(GRADERS, grades.swapaxes(0, 1), strict=True):
        if np.isfinite(own).any():
            # Grades in the labels are a consensus, and take precedence over the median.
            labels.targets.setdefault(name, Target(name, True, median_grades(own)))
            labels.targets[name].raters = by_rater(own)
    if FSHD in labels.targets:
        labels.targets[FSHD].raters = by_rater(calls)


def _check_visits(keys: list[Key], partners: list[Key | None], name: str) -> None:
    uses = Counter(partners)
    for key, partner in zip(keys, partners, strict=True):
        if partner and uses[partner] > 1:
            raise InputError(
                f"{name} does not say which visit of {key.participant} was graded. Add a visit "
                "column."
            )
