"""The labels of the thesis's features (van de Leemput 2015, table 2.5), and of clinical ones."""

import re
from dataclasses import dataclass
from typing import Literal

from facemetry.core.errors import InputError
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

Group = Literal["distance", "triangle", "subtraction", "motion", "sjogreen", "other"]
_GROUPS: dict[str, Group] = {
    "dist": "distance",
    "triangle": "triangle",
    "subtract": "subtraction",
    "subtractabs": "subtraction",
    "motion2d": "motion",
    "motion2dcl": "motion",
    "Sjogreen_MWRL": "sjogreen",
    "Sjogreen_MWA": "sjogreen",
    "age": "other",
    "gender": "other",
}
_LABEL = re.compile(
    rf"T([0-6_])_I(\d+|_)_n(\d+|_)_([RLAD_])([NM_])([23_])_((?:p\d\d)*)_({'|'.join(_GROUPS)})"
)
_CLINICAL_LABEL = re.compile(rf"({'|'.join(Task)})\.({'|'.join(Side)})\.(\w+)")


@dataclass(frozen=True)
class FeatureLabel:
    """None is a part that does not apply."""

    task: Task | None
    repetition: int | None
    item: int | None
    side: str | None
    """R or L; A for the left against the right; D for the peak less the rest."""
    state: str | None
    """N at rest, M at the peak."""
    dimension: int | None
    points: tuple[int, ...]
    tag: str

    @classmethod
    def parse(cls, text: str) -> "FeatureLabel":
        found = _LABEL.fullmatch(text)
        if found is None:
            raise InputError(f"{text[:60]!r} is not a feature label.")
        task, repetition, item, side, state, dimension = (
            None if p == "_" else p for p in found.groups()[:6]
        )
        return cls(
            None if task is None else list(Task)[int(task)],
            None if repetition is None else int(repetition),
            None if item is None else int(item),
            side,
            state,
            None if dimension is None else int(dimension),
            tuple(map(int, found[7].split("p")[1:])),
            found[8],
        )

    @property
    def group(self) -> Group:
        return _GROUPS[self.tag]

    def __str__(self) -> str:
        task = None if self.task is None else self.task.id
        parts = (task, self.repetition, self.item, self.side, self.state, self.dimension)
        head = "T{}_I{}_n{}_{}{}{}".format(*("_" if part is None else part for part in parts))
        return f"{head}_{''.join(f'p{point:02}' for point in self.points)}_{self.tag}"


@dataclass(frozen=True)
class ClinicalLabel:
    """Written as `show_teeth.left.corner_excursion`."""

    task: Task
    side: Side
    measure: str

    @classmethod
    def find(cls, text: str) -> "ClinicalLabel | None":
        found = _CLINICAL_LABEL.fullmatch(text.lower())
        return cls(Task(found[1]), Side(found[2]), found[3]) if found else None

    @property
    def is_best(self) -> bool:
        return self.measure.endswith("_best")

    def __str__(self) -> str:
        return f"{self.task}.{self.side}.{self.measure}"


def select_labels(
    labels: list[str],
    *,
    group: Group | None = None,
    dimension: int | None = None,
    task: Task | str | None = None,
    side: Literal["R", "L", "A", "D"] | None = None,
) -> list[str]:
    """The labels that have all of the given parts."""
    wanted = {
        "group": group,
        "dimension": dimension,
        "task": task and Task.parse(task),
        "side": side,
    }
    if group not in (None, *_GROUPS.values()) or side not in (None, "R", "L", "A", "D"):
        raise InputError(
            f"The groups are {', '.join(dict.fromkeys(_GROUPS.values()))}; the sides R, L, A, D."
        )
    parts = {part: value for part, value in wanted.items() if value is not None}
    parsed = zip(labels, map(FeatureLabel.parse, labels), strict=True)
    return [text for text, label in parsed if all(getattr(label, p) == v for p, v in parts.items())]
