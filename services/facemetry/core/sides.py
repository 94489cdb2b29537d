"""The two sides of a face."""

from enum import StrEnum


class Side(StrEnum):
    """Always the patient's own: in an unmirrored picture, RIGHT is on the viewer's left."""

    RIGHT = "right"
    LEFT = "left"

    @property
    def outward(self) -> int:
        """The sign of x, in the head frame and the unmirrored image, away from the midline."""
        return -1 if self is Side.RIGHT else 1

    @property
    def other(self) -> "Side":
        return Side.LEFT if self is Side.RIGHT else Side.RIGHT
