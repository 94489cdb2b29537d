"""The two sides of a face."""

from enum import StrEnum

from facemetry.core.errors import InputError


class Side(StrEnum):
    """Always the patient's own: in an unmirrored picture, RIGHT is on the viewer's left."""

    RIGHT = "right"
    LEFT = "left"

    @classmethod
    def parse(cls, text: str) -> "Side":
        for side in cls:
            if text.strip().lower() in (side.value, side.value[0]):
                return side
        raise InputError(f"{text[:40]!r} is not a side. Use the patient's own: right or left.")

    @property
    def outward(self) -> int:
        """The sign of x, in the head frame and the unmirrored image, away from the midline."""
        return -1 if self is Side.RIGHT else 1

    @property
    def other(self) -> "Side":
        return Side.LEFT if self is Side.RIGHT else Side.RIGHT
