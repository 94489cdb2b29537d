"""An experiment's tables, matched and checked, as problems that can be cross-validated."""

from dataclasses import dataclass, field

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.errors import InputError
from facemetry.core.people import SYNTHETIC_PREFIX
from facemetry.core.tables import plain_name
from facemetry.evaluation.experiment import Experiment
from facemetry.evaluation.feature_table import FeatureTable, label_among_features, read_features
from facemetry.evaluation.labels import FSHD, GRADERS, Labels, Target, read_labels
from facemetry.evaluation.trials import Problem
from facemetry.learning.blocks import Columns
from facemetry.learning.design import Columnwise, default_design, thesis_design

_PERSONAL_NAMES = ("age", "age_years", "gender", "sex")
_ENOUGH_TO_BE_A_COPY = 20


class _UnlearnableError(InputError):
    """Of one target. The others can go on."""


@dataclass
class Cohort:
    features: FeatureTable
    people: Indices
    labels: Labels
    synthetic: bool
    problems: list[Problem] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """Targets that cannot be learnt, with the reason."""


def assemble(experiment: Experiment) -> Cohort:
    features = read_features(experiment.feature_paths, experiment.drop_unmatched)
    _check_for_copies(features)
    wanted = plain_name(experiment.target)
    labels = read_labels(features.keys, *experiment.label_paths, wanted, experiment.drop_unmatched)
    people = np.unique([key.person for key in features.keys], return_inverse=True)[1]
    marked = any(key.person.upper().startswith(SYNTHETIC_PREFIX) for key in features.keys)
    cohort = Cohort(features, people, labels, experiment.synthetic or marked)
    for target in labels.targets.values():
        if target.graded and experiment.collapse:
            target.y = np.maximum(target.y, 2)
            target.raters = {name: np.maximum(given, 2) for name, given in target.raters.items()}
    columns = Columns(features.names)
    if labels.personal is None:
        named = columns.personal | np.isin(np.char.lower(features.names), _PERSONAL_NAMES)
        personal = features.values[:, named]
        labels.personal = personal if np.isfinite(personal).any() else None
    targets = _chosen(labels, wanted)
    _check_for_labels(cohort, targets)
    for target in targets:
        try:
            cohort.problems.append(_problem(cohort, target, columns, experiment))
        except _UnlearnableError as error:
            cohort.skipped[target.name] = str(error)
    if not cohort.problems:
        raise InputError(next(iter(cohort.skipped.values())))
    return cohort


def _chosen(labels: Labels, wanted: str) -> list[Target]:
    names = {"all": [FSHD, *GRADERS], "grades": list(GRADERS)}.get(wanted, [wanted])
    if targets := [labels.targets[name] for name in names if name in labels.targets]:
        return targets
    raise InputError(
        f"There are no labels for the target {wanted!r}. A target is a column of --labels, such as "
        "fshd; or, from --ratings, grades or one task and side, such as show_teeth_left."
    )


def _problem(cohort: Cohort, target: Target, columns: Columns, experiment: Experiment) -> Problem:
    known = np.isfinite(cohort.features.values)
    table = Columnwise(columns, np.asarray(known.any(0)), *target.place)
    blocks = (
        thesis_design(table, target.graded, experiment.levels)
        if experiment.grid == "thesis"
        else default_design(table, target.graded, len(known))
    )
    if not blocks:
        raise _UnlearnableError(f"No feature that {target.name} may use has a value.")
    used = np.zeros(known.shape[1], bool)
    for block in blocks:
        used[block.columns] = True
    # A row whose task was not measured would be declined in the clinic, so it is not scored here.
    rows = np.flatnonzero(np.isfinite(target.y) & (known & used & ~columns.personal).any(1))
    y = target.y[rows].astype(int)
    _check_cases(target, y, cohort.people[rows], experiment.folds)
    return Problem(
        *(target.name, target.graded, rows, y, cohort.people),
        *(_strata(cohort.labels, target), cohort.labels.personal, blocks),
    )


def _strata(labels: Labels, target: Target) -> Floats:
    """All graders share their folds, so that tasks and sides can be compared within a fold."""
    shared = [own.y for name, own in labels.targets.items() if name in GRADERS]
    values = np.array(shared if target.name in GRADERS else [target.y])
    given = np.isfinite(values).sum(0)
    return np.where(given, np.nansum(values, 0) / np.maximum(given, 1), np.nan)


def _check_cases(target: Target, y: Indices, people: Indices, folds: int) -> None:
    values, counts = np.unique(y, return_counts=True)
    if len(values) < 2:
        raise _UnlearnableError(
            f"{target.name} has only one class among the {len(y)} rows with a label and features, "
            "so there is nothing to tell apart."
        )
    usual = y == values[counts.argmax()]
    fewest = min(len(np.unique(people[rows])) for rows in (usual, ~usual))
    if fewest < max(folds, 3):
        kind = "inside and outside its commonest grade" if target.graded else "in each class"
        advice = f" Use --folds {fewest}, or add cases." if fewest >= 3 else ""
        raise _UnlearnableError(
            f"{target.name} has too few cases for {folds} folds: it needs {max(folds, 3)} "
            f"participants {kind}, and has {fewest}.{advice}"
        )


def _check_for_labels(cohort: Cohort, targets: list[Target]) -> None:
    features = cohort.features
    names = {*cohort.labels.targets, *(target.name for target in targets)}
    for name in features.names:
        if len(name) < 40 and name[:1].isalpha() and plain_name(name) in names:
            raise label_among_features(name, "is named like one")
    for target in targets:
        classes = np.unique(target.y[np.isfinite(target.y)])
        if len(classes) < 2:
            continue
        parts = [features.values[target.y == value] for value in classes]
        least, most = (np.array([end.reduce(part) for part in parts]) for end in (np.fmin, np.fmax))
        given = sum(np.isfinite(part).sum(0) for part in parts)
        # Also a recoding, such as 1 and 2 for no and yes.
        copies = (least == most).all(0) & (np.diff(np.sort(least, 0), axis=0) > 0).all(0)
        copies &= (2 * given >= sum(map(len, parts))) & (given > 2 * len(classes))
        if copies.any():
            raise label_among_features(features.names[copies.argmax()], f"repeats {target.name}")
    if diagnosis := cohort.labels.targets.get(FSHD):
        cases, controls = (cohort.people[diagnosis.y == value] for value in (1, 0))
        if (torn := np.isin(cohort.people, np.intersect1d(cases, controls))).any():
            participant = features.keys[torn.argmax()].participant
            raise InputError(f"{participant} has FSHD at one visit and not at another.")


def _check_for_copies(features: FeatureTable) -> None:
    """One recording under two codes would be tested on itself."""
    first_with: dict[int, int] = {}
    for row, values in enumerate(features.values):
        first = first_with.setdefault(hash(values.tobytes()), row)
        one, other = features.keys[first], features.keys[row]
        if one.person != other.person and len(set(values[np.isfinite(values)].tolist())) >= (
            _ENOUGH_TO_BE_A_COPY
        ):
            raise InputError(
                f"The features of {other} are a duplicate of those of {one}. Keep one."
            )
