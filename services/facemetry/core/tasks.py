"""The seven facial tasks and their cue tones (van de Leemput 2015, table 2.1)."""

import re
from collections.abc import Iterable
from enum import StrEnum

from facemetry.core.errors import InputError
from facemetry.core.tables import plain_name

TONE_DURATION_S = 0.5


class Task(StrEnum):
    """In the order of the thesis's task ids, 0 to 6."""

    CLOSE_EYES_GENTLY = "close_eyes_gently"
    CLOSE_EYES_FIRMLY = "close_eyes_firmly"
    RAISE_EYEBROWS = "raise_eyebrows"
    FROWN = "frown"
    PURSE_LIPS = "purse_lips"
    SHOW_TEETH = "show_teeth"
    PUFF_CHEEKS = "puff_cheeks"

    @classmethod
    def parse(cls, text: str) -> "Task":
        """A task from its id or its name, in any letter case and with any word separator."""
        for task in cls:
            if plain_name(text) == task.value or re.fullmatch(
                rf"0?{task.id}([.,]0+)?", text.strip()
            ):
                return task
        raise InputError(f"{text[:40]!r} is not a task. Use 0 to 6, or one of: {', '.join(cls)}.")

    @classmethod
    def parse_all(cls, tasks: "str | Iterable[str | int]") -> "tuple[Task, ...]":
        """From "all", or from names and ids with commas, semicolons or bars between them."""
        lists = [tasks] if isinstance(tasks, str) else tasks
        names = [name for text in lists for name in re.split("[,;|]", str(text)) if name.strip()]
        return (
            tuple(cls) if list(map(plain_name, names)) == ["all"] else tuple(map(cls.parse, names))
        )

    @property
    def id(self) -> int:
        return list(Task).index(self)

    @property
    def tone_hz(self) -> int:
        return 140 + 50 * self.id

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def closes_eyes(self) -> bool:
        return self in (Task.CLOSE_EYES_GENTLY, Task.CLOSE_EYES_FIRMLY)

    @property
    def moves_mouth(self) -> bool:
        return self in (Task.PURSE_LIPS, Task.SHOW_TEETH, Task.PUFF_CHEEKS)

    @property
    def main_measure(self) -> str:
        return _MAIN_MEASURES[self]


_MAIN_MEASURES = {
    Task.CLOSE_EYES_GENTLY: "eye_gap",
    Task.CLOSE_EYES_FIRMLY: "eye_gap",
    Task.RAISE_EYEBROWS: "brow_lift",
    Task.FROWN: "brow_pull",
    Task.PURSE_LIPS: "corner_inward",
    Task.SHOW_TEETH: "corner_excursion",
    Task.PUFF_CHEEKS: "cheek_bulge",
}
