"""Reading an examination's cue log."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from facemetry.core.cues import TURN, Cue, LoggedCue
from facemetry.core.errors import InputError
from facemetry.core.table_files import read_text
from facemetry.core.tables import YES_NO, Row, names_by_alias, plain_name, read_table
from facemetry.core.tasks import Task

MAX_CUES = 1000
_REQUIRED = {
    "task": {"task_id", "task_name"},
    "time_s": {"cue_s", "time", "onset", "onset_s", "seconds", "time_seconds", "timestamp"},
}
_OPTIONAL = {"relevance": {"relevant", "relevance_factor"}, "offset_s": {"offset", "time_offset"}}
_THESIS_COLUMNS = ("time_s", "task", "duration", "relevance", "offset_s")
_ARMS_TASK = "7"
"""The thesis's first sessions also cued a task of the arms."""


def read_cue_log(path: Path) -> list[LoggedCue]:
    log = []
    for row in _rows(path):
        if plain_name(row.cells["task"]) in (_ARMS_TASK, TURN):
            continue
        task, word = row.parsed("task", Task.parse), row.cells["relevance"].lower()
        relevance = YES_NO[word] if word in YES_NO else row.number("relevance", 1)
        cue = Cue(task, row.seconds("time_s"), relevance >= 0.5)
        log.append(LoggedCue(cue, row.seconds("offset_s", 0)))
    if not 0 < len(log) <= MAX_CUES:
        raise InputError(f"{path.name} holds {len(log)} cues; it must hold 1 to {MAX_CUES}.")
    return sorted(log, key=lambda entry: entry.cue.time_s)


def read_turn_s(path: Path) -> float | None:
    """When the head was last asked to turn."""
    turns = (row for row in _rows(path) if plain_name(row.cells["task"]) == TURN)
    return max((row.seconds("time_s") + row.seconds("offset_s", 0) for row in turns), default=None)


def _rows(path: Path) -> Iterable[Row]:
    is_json = path.suffix.lower() == ".json"
    return _json_rows(path) if is_json else read_table(path, _REQUIRED, _OPTIONAL)


def _json_rows(path: Path) -> list[Row]:
    """The thesis's form: each cue is a list in the order of its table 2.2, or an object."""
    names = names_by_alias(_REQUIRED | _OPTIONAL)
    try:
        entries = TypeAdapter(list[list[float] | dict[str, float | str]]).validate_json(
            read_text(path)
        )
    except ValidationError:
        raise InputError(f"{path.name} is not a JSON list of cues.") from None
    rows = []
    for number, entry in enumerate(entries, 1):
        pairs = (
            entry.items() if isinstance(entry, dict) else zip(_THESIS_COLUMNS, entry, strict=False)
        )
        cells = {
            names.get(plain_name(key), ""): str(value).removesuffix(".0") for key, value in pairs
        }
        rows.append(Row(dict.fromkeys(_THESIS_COLUMNS, "") | cells, f"{path.name}, cue {number}"))
    return rows
