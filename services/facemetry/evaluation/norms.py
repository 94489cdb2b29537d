"""`norms`: the limits of the grading rules, from a site's own healthy controls."""

from collections import defaultdict
from datetime import date
from importlib.metadata import version
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from facemetry.core.errors import InputError
from facemetry.core.landmarks import USUAL_PUPIL_DISTANCE_MM
from facemetry.core.measuring import require_current
from facemetry.core.people import PARTICIPANT, VISIT, folded
from facemetry.core.result import Result, Source
from facemetry.core.sides import Side
from facemetry.core.tables import Row, read_table
from facemetry.core.tasks import Task
from facemetry.evaluation.experiment import Place
from facemetry.evaluation.keys import Key
from facemetry.evaluation.labels import FSHD, read_labels
from facemetry.evaluation.training import BUNDLE_FILES, write_bundle
from facemetry.grading.rules import LIMITS_MM, usual_limits
from facemetry.learning.bundle import Bundle, Limits

LEAST_CONTROLS = 20
_HEALTHY_PERCENTILE = 5


def fit_norms(
    study: Place, out: Place, *, group: str = "control", labels: Place | None = None
) -> Bundle:
    """From the output of `study`. The controls are a group, or have no FSHD in `labels`."""
    BUNDLE_FILES.check(Path(out), [Path(study, "quality.csv"), Path(labels) if labels else None])
    movements: dict[tuple[Task, Source], dict[str, list[float]]] = defaultdict(dict)
    synthetic = False
    casual: dict[tuple[Task, Source], set[str]] = defaultdict(set)
    for row in _controls(Path(study), group, Path(labels) if labels else None):
        result = _result(Path(study), row)
        synthetic |= result.synthetic
        size = result.scale.pupil_distance_mm / USUAL_PUPIL_DISTANCE_MM
        for task in LIMITS_MM:
            sides = [result.grade(task, side) for side in Side]
            if all(own.grade for own in sides) and sides[0].value_source == sides[1].value_source:
                kind, person = (task, sides[0].value_source), Key.of(row).person
                full_efforts = movements[kind]
                if any(grade.at_least for grade in sides):
                    casual[kind].add(person)
                else:
                    # The first visit alone, so that everybody counts once.
                    full_efforts.setdefault(person, [(g.best_mm or 0) / size for g in sides])
    norms, withheld = [], {}
    for task in LIMITS_MM:
        fitted = [
            _limits(*kind, list(by_person.values()), len(casual[kind] - by_person.keys()))
            for kind, by_person in movements.items()
            if kind[0] is task
        ]
        norms += (usable := [limits for limits in fitted if isinstance(limits, Limits)])
        if not usable:
            withheld[task.value] = f"{task.label} {fitted[0] if fitted else 'was not measured.'}"
    if not norms:
        raise InputError(f"No limits could be fitted. {next(iter(withheld.values()))}")
    card = {"made_on": date.today().isoformat(), "withheld": withheld}
    bundle = Bundle(
        software_version=version("facemetry"), synthetic=synthetic, norms=norms, card=card
    )
    write_bundle(bundle, Path(out))
    return bundle


def _limits(task: Task, source: Source, movements: list[list[float]], casual: int) -> Limits | str:
    """Grade 2 keeps its limit, which is the tracker's noise. Grade 3 keeps its place between.

    `casual` counts the controls who gave only a lower bound. With them the limit would be too low,
    and without many of them too high, as they are the ones who moved least.
    """
    if 100 * casual > _HEALTHY_PERCENTILE * (controls := len(movements) + casual):
        return f"may be no full effort in {casual} of {controls} controls. Film it with cues."
    if len(movements) < LEAST_CONTROLS:
        return f"was measured in too few controls: {len(movements)} of the {LEAST_CONTROLS} needed."
    noise, middle, usual = usual_limits(task, source)
    healthy = float(np.percentile(movements, _HEALTHY_PERCENTILE))
    if healthy < 2 * noise:
        return f"hardly moved in some controls ({healthy:.1f} mm). Check their reports."
    between = float(np.interp(middle, (noise, usual), (noise, healthy)))
    limits = (noise, round(between, 2), round(healthy, 2))
    return Limits(task=task, source=source, limits_mm=limits, controls=len(movements))


def _controls(study: Path, group: str, labels: Path | None) -> list[Row]:
    if not (study / "quality.csv").is_file():
        raise InputError(f"{study} is not a folder that facemetry study wrote.")
    rows = read_table(
        study / "quality.csv", PARTICIPANT | VISIT | {"group": set(), "report": set()}, {}
    )
    if labels:
        targets = read_labels(list(map(Key.of, rows)), labels, None, FSHD, True).targets
        if FSHD not in targets:
            raise InputError(f"{labels.name} has no column fshd.")
        return [row for row, fshd in zip(rows, targets[FSHD].y, strict=True) if fshd == 0]
    if controls := [row for row in rows if folded(row.cells["group"]) == folded(group)]:
        return controls
    groups = ", ".join(sorted({row.cells["group"] for row in rows} - {""})) or "none"
    raise InputError(
        f"The study has no group {group!r}; it has {groups}. Give --group or --labels."
    )


def _result(study: Path, row: Row) -> Result:
    path = (study / row.cells["report"]).with_name("result.json")
    try:
        result = Result.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise row.error("its result.json is missing or damaged. Run the study again.") from error
    require_current(result.measuring_version, "A control's result", "Run the study again.")
    return result
