"""Results as REDCap's flat import file, with the data dictionary that it must match."""

import hashlib
import re
from collections.abc import Iterable

from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.reporting.tables import csv_text
from facemetry.serving.messages import SIGNED
from facemetry.serving.refusals import not_now
from facemetry_client import api

_FORM = "facemetry"
_HEADER = (
    "Variable / Field Name", "Form Name", "Section Header", "Field Type", "Field Label",
    "Choices, Calculations, OR Slider Labels", "Field Note",
    "Text Validation Type OR Show Slider Number", "Text Validation Min", "Text Validation Max",
    "Identifier?", "Branching Logic (Show field only if...)", "Required Field?", "Custom Alignment",
    "Question Number (surveys only)", "Matrix Group Name", "Matrix Ranking?", "Field Annotation",
)  # fmt: skip
_INCOMPLETE, _UNVERIFIED, _COMPLETE = 0, 1, 2


def _for_each_side(*fields: tuple[object, ...]) -> dict[str, tuple[object, ...]]:
    """Each is the end of a name, a label in which {} is the main measure, and a validation."""
    return {
        f"{task}_{side[0]}_{end}": (
            f"{task.label}, patient's {side}: {label}".format(task.main_measure.replace("_", " ")),
            *validation,
        )
        for task in Task
        for side in Side
        for end, label, *validation in fields
    }


# By name: the label, the validation and its bounds. Names stay within REDCap's 26 characters.
_FIELDS: dict[str, tuple[object, ...]] = {
    "record_id": ("Participant",),
    "fm_examination": ("Facemetry's examination",),
    "fm_revision": ("Revision of the result", "integer"),
    "fm_software": ("Version of Facemetry",),
    "fm_sides": ("Sides: assumed, declared, verified or withheld",),
    "fm_scale": ("Source of the scale",),
    "fm_fshd_probability": ("Probability of FSHD, by the site's model", "number", 0, 1),
}
_FIELDS |= _for_each_side(
    ("grade", "grade", "integer", 1, 4),
    ("mm", "{} in mm", "number"),
    ("ci", "half of its 95% interval in mm", "number"),
    ("agrade", "automatic grade, before any correction", "integer", 1, 4),
    ("amm", "automatic value in mm, before any correction", "number"),
)
_FIELDS["fm_measuring"] = ("Measuring version: values compare only within one", "integer")
_FIELDS |= _for_each_side(
    ("low", "lowest grade within the 95% interval", "integer", 1, 4),
    ("high", "highest grade within the 95% interval", "integer", 1, 4),
    ("least", "1 if the grade is only a lower bound, else 0", "integer", 0, 1),
    ("find", "findings"),
)


def dictionary() -> str:
    rows = [
        (name, _FORM, "", "text", label, "", "", *more) for name, (label, *more) in _FIELDS.items()
    ]
    return csv_text([_HEADER, *((*row, *[""] * (len(_HEADER) - len(row))) for row in rows)])


def records(
    results: Iterable[tuple[str, str, api.Result]],
    retracted: Iterable[tuple[str, str]],
    with_events: bool,
) -> str:
    """Each begins with a participant's code and a visit's name.

    An import removes no row, so a visit whose result was retracted gets an empty one.
    """

    def key_of(code: str, visit: str) -> tuple[str, ...]:
        if code.startswith(tuple("=+-@")):
            raise not_now(
                "CODE_LIKE_A_FORMULA",
                "A participant's code begins with =, +, - or @, which a spreadsheet would run. "
                "Rename it.",
            )
        return (code, event_name(visit)) if with_events else (code,)

    rows: dict[tuple[str, ...], list[object]] = {}
    empty: list[object] = [*[None] * (len(_FIELDS) - 1), _INCOMPLETE]
    for code, visit, result in results:
        key = key_of(code, visit)
        if key in rows:
            raise not_now(
                "EVENT_NAMES_CLASH",
                f"Two visits of one participant would both be {key[-1]}."
                if with_events
                else "A participant has two visits, which needs a project with events.",
            )
        if not result.grades:  # Its latest revision holds action units.
            rows[key] = empty
            continue
        chances = (own.probabilities.get(1) for own in result.predictions if own.target == "fshd")
        rows[key] = [
            *(result.examination_id, result.revision, result.software_version, result.sides),
            *(result.scale_source, next(chances, None)),
            *(
                getattr(own, name) if own.HasField(name) else None
                for grade, first in zip(
                    result.grades, result.automatic_grades or result.grades, strict=True
                )
                for own, names in (
                    (grade, ("grade", "value_mm", "uncertainty_mm")),
                    (first, ("grade", "value_mm")),
                )
                for name in names
            ),
            result.measuring_version,
            *(cell for grade in result.grades for cell in _doubt_and_findings(grade)),
            _COMPLETE if result.status in SIGNED else _UNVERIFIED,
        ]
    for code, visit in retracted:
        rows.setdefault(key_of(code, visit), empty)
    keys = ("record_id", "redcap_event_name")[: 1 + with_events]
    header = (*keys, *list(_FIELDS)[1:], f"{_FORM}_complete")
    return csv_text([header, *((*key, *values) for key, values in rows.items())])


def _doubt_and_findings(grade: api.Grade) -> tuple[object, ...]:
    at_least = int(grade.at_least) if grade.HasField("grade") else None
    return grade.grade_low or None, grade.grade_high or None, at_least, " ".join(grade.findings)


def event_name(visit: str) -> str:
    """REDCap makes an event's unique name from its label in this way."""
    if re.fullmatch(r"[a-z0-9_]+_arm_[0-9]+[a-z]?", visit):
        return visit
    kept = re.sub(r"[^0-9A-Za-z_ ]", "", visit).replace(" ", "_")[:18].lower().strip("_")
    return (kept or hashlib.md5(visit.encode(), usedforsecurity=False).hexdigest()[:10]) + "_arm_1"
