"""The columns that say who a row of a table is about."""

import re

from facemetry.core.tables import Names, Row, plain_name

PARTICIPANT: Names = {
    "participant": {"participant_id", "id", "subject", "subject_id", "record_id", "tag"}
}
VISIT: Names = {"visit": {"visit_id", "session", "timepoint"}}
PERSONAL: Names = {"age": {"age_years"}, "gender": {"sex"}}
SYNTHETIC_PREFIX = "SYNTHETIC-"
"""A participant's code that begins so marks every table that it stands in."""
IS_FEMALE = {"female": True, "f": True, "woman": True, "male": False, "m": False, "man": False}
_IS_FEMALE_OR_UNKNOWN = IS_FEMALE | dict.fromkeys(("", "x", "other", "unknown", "na", "nan"))
_MAX_NAME_CHARACTERS = 60
MAX_AGE = 125


def is_total(row: Row) -> bool:
    return plain_name(row.cells["participant"]) == "total"


def codes_of(row: Row) -> tuple[str, str]:
    """The participant and the visit, which may be empty."""
    if not row.cells["participant"]:
        raise row.error("the participant is empty.")
    return name_in(row, "participant"), name_in(row, "visit")


def name_in(row: Row, column: str) -> str:
    """Without a spreadsheet's ".0", or the apostrophe that keeps it from being a formula."""
    text = row.cells.get(column, "")
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise row.error(f'{column} is not UTF-8 text. Save the table as "CSV UTF-8".')
    if len(text) > _MAX_NAME_CHARACTERS:
        raise row.error(f"{column} is longer than {_MAX_NAME_CHARACTERS} characters.")
    return re.sub(r"^'(?=[=+@-])", "", re.sub(r"^(\d+)[.,]0+$", r"\1", text))


def folded(code: str) -> str:
    """Equal for two spellings of one code. Spreadsheets drop a number's leading zeros."""
    return code.lstrip("0") or "0" if code.isdecimal() else " ".join(code.casefold().split())


def age_of(row: Row) -> float | None:
    age = None if row.is_unknown("age") else row.number("age")
    if age is not None and not 0 <= age <= MAX_AGE:
        raise row.error(f"an age of {age:g} years is not possible.")
    return age


def is_female(row: Row) -> bool | None:
    return _IS_FEMALE_OR_UNKNOWN[row.choice("gender", _IS_FEMALE_OR_UNKNOWN)]
