"""The participants table: one row for each visit."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.tables import Row, plain_name, read_table
from facemetry.core.tasks import Task
from facemetry.study.dates import day_comes_first, parse_date

_REQUIRED = {"participant": {"participant_id", "id", "subject", "subject_id", "record_id", "tag"}}
_OPTIONAL = {
    "visit": {"visit_id", "session", "timepoint"},
    "site": {"centre", "center"},
    "group": {"arm", "cohort"},
    "age": {"age_years"},
    "gender": {"sex"},
    "date": {"visit_date", "datetime"},
    "recording": {"file", "video"},
    "cues": {"cue_log"},
    "task_order": {"cue_order"},
    "tasks": set(),
    "mirrored": set(),
    "pupil_distance_mm": {"pupil_distance"},
}
_IS_FEMALE = {"female": True, "f": True, "woman": True, "male": False, "m": False, "man": False}
_IS_FEMALE_OR_UNKNOWN = _IS_FEMALE | dict.fromkeys(("", "x", "other", "unknown", "na"))
_MAX_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Visit:
    participant: str
    visit: str = "1"
    site: str = ""
    group: str = ""
    age: float | None = None
    female: bool | None = None
    date: datetime | None = None
    recording: Path | None = None
    cues: Path | None = None
    task_order: tuple[Task, ...] = ()
    tasks: tuple[Task, ...] = ()
    """Those that were attempted without a cue."""
    mirrored: bool | None = None
    pupil_distance_mm: float | None = None


def read_participants(path: Path, folder: Path) -> list[Visit]:
    """Files that the table names are relative to `folder`."""
    rows = read_table(path, _REQUIRED, _OPTIONAL)
    if not rows:
        raise InputError(f"{path.name} lists no participants.")
    day_first = day_comes_first([row.cells["date"] for row in rows])
    visits: dict[tuple[str, str], Visit] = {}
    spellings: dict[tuple[str, str], str] = {}
    for row in rows:
        cells = row.cells
        if plain_name(cells["participant"]) == "total":
            continue
        for column in ("participant", "visit"):
            cells[column] = re.sub(r"^(\d+)[.,]0+$", r"\1", cells[column])  # A spreadsheet's "1.0".
        for column in ("participant", "site", "group"):
            # "FSHD" and "fshd" are one group, under its first spelling.
            cells[column] = spellings.setdefault((column, cells[column].casefold()), cells[column])
        visit = _visit(row, folder, day_first)
        if visits.setdefault((visit.participant, visit.visit.casefold()), visit) is not visit:
            raise row.error("this participant and visit are listed twice. Give each visit a name.")
    return list(visits.values())


def _visit(row: Row, folder: Path, day_first: bool | None) -> Visit:
    cells = row.cells
    cells["pupil_distance_mm"] = cells["pupil_distance_mm"].removesuffix("mm")
    if not cells["participant"]:
        raise row.error("the participant is empty.")
    for column in ("participant", "visit", "site", "group"):
        if "\N{REPLACEMENT CHARACTER}" in cells[column]:
            raise row.error(f'{column} is not UTF-8 text. Save the table as "CSV UTF-8".')
        if len(cells[column]) > _MAX_NAME_CHARACTERS:
            raise row.error(f"{column} is longer than {_MAX_NAME_CHARACTERS} characters.")
    age = row.number("age") if cells["age"].lower() not in ("", "na", "n/a", "nan") else None
    if age is not None and not 0 <= age <= 125:
        raise row.error(f"an age of {age:g} years is not possible.")
    recording, cues = (
        folder / cells[c].replace("\\", "/") if cells[c] else None for c in ("recording", "cues")
    )
    return Visit(
        participant=cells["participant"],
        visit=cells["visit"] or "1",
        site=cells["site"],
        group=cells["group"],
        age=age,
        female=_IS_FEMALE_OR_UNKNOWN[row.choice("gender", _IS_FEMALE_OR_UNKNOWN)],
        date=row.parsed("date", lambda text: parse_date(text, day_first)),
        recording=recording,
        cues=cues,
        task_order=row.parsed("task_order", parse_task_list),
        tasks=row.parsed("tasks", parse_task_list),
        mirrored=row.yes_or_no("mirrored"),
        pupil_distance_mm=row.number("pupil_distance_mm") if cells["pupil_distance_mm"] else None,
    )


def parse_task_list(text: str) -> tuple[Task, ...]:
    """Ids may also be written together, as in 3605142, or with spaces between."""
    return Task.parse_all(re.findall(r"\d", text) if re.fullmatch(r"[\d\W]*", text) else text)
