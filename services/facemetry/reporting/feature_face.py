"""Where features lie on a drawn face, for a template to draw as SVG."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from facemetry.core.errors import InputError
from facemetry.core.feature_labels import ClinicalLabel, FeatureLabel
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

# The patient's right half, on the viewer's left: x and y, with y downward.
# fmt: off
_RIGHT_HALF = {
    0: (-70, -2), 1: (-69, 16), 2: (-66, 35), 3: (-62, 53), 4: (-54, 70), 5: (-44, 84),
    6: (-31, 95), 7: (-17, 103), 8: (0, 106), 17: (-55, -17), 18: (-47, -23), 19: (-36, -26),
    20: (-25, -24), 21: (-13, -21), 27: (0, -4), 28: (0, 8), 29: (0, 19), 30: (0, 31),
    31: (-15, 39), 32: (-8, 41), 33: (0, 43), 36: (-46, 0), 37: (-37, -6), 38: (-27, -6),
    39: (-18, 1), 40: (-27, 5), 41: (-37, 5), 48: (-27, 66), 49: (-18, 60), 50: (-7, 56),
    51: (0, 57), 57: (0, 78), 58: (-8, 77), 59: (-18, 74), 60: (-11, 64), 61: (0, 64),
    64: (0, 69), 65: (-11, 68), 66: (-32, 66),
}
# fmt: on
_POINTS = np.zeros((68, 2), int)
for _point, (_x, _y) in _RIGHT_HALF.items():
    _POINTS[_point], _POINTS[THESIS_MIRROR[_point]] = (_x, _y), (-_x, _y)
_STROKES = [
    range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36), [*range(36, 42), 36],
    [*range(42, 48), 42], [*range(48, 60), 48], [48, 60, 61, 62, 54, 63, 64, 65, 48],
]  # fmt: skip
_SUBTRACTION_REGIONS = (19, 37, 31, 49, 7)
_TASK_POINTS = dict(zip(Task, (37, 37, 19, 21, 48, 48, 3), strict=True))


@dataclass(frozen=True)
class Mark:
    name: str
    share: float
    points: str
    """One point, a line or a triangle."""
    side: Side | None
    """None for the midline, or for left against right."""


def outline() -> list[str]:
    return [_as_text(list(stroke)) for stroke in _STROKES]


def marks_by_task(shares: dict[str, float]) -> dict[Task, list[Mark]]:
    """Features with names of no known form have no place."""
    found: dict[Task, list[Mark]] = {task: [] for task in Task}
    for name, share in shares.items():
        task, side, shapes = _place(name)
        if task:
            found[task] += [Mark(name, share, _as_text(shape), side) for shape in shapes]
    return {task: marks for task, marks in found.items() if marks}


def _place(name: str) -> tuple[Task | None, Side | None, list[list[int]]]:
    if clinical := ClinicalLabel.find(name):
        return clinical.task, clinical.side, _on(clinical.side, _TASK_POINTS[clinical.task])
    with suppress(InputError):
        label = FeatureLabel.parse(name)
        side, points = {"R": Side.RIGHT, "L": Side.LEFT}.get(label.side or ""), list(label.points)
        if label.group == "subtraction":
            return label.task, side, _on(side, _SUBTRACTION_REGIONS[(label.item or 0) % 5])
        if points and max(points) < len(_POINTS):
            half = len(points) // 2
            return (
                label.task,
                side,
                [points[:half], points[half:]] if label.side == "A" else [points],
            )
    return None, None, []


def _on(side: Side | None, right_point: int) -> list[list[int]]:
    both = {Side.RIGHT: right_point, Side.LEFT: THESIS_MIRROR[right_point]}
    return [[point] for own, point in both.items() if side in (own, None)]


def _as_text(points: list[int]) -> str:
    return " ".join(f"{x},{y}" for x, y in _POINTS[points])
