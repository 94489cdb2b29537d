"""What to learn from which tables, and how."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

from facemetry.core.errors import InputError

Place = str | os.PathLike[str]
_RANGES = {"folds": (2, 100), "repeats": (1, 100), "permutations": (0, 10_000), "seed": (0, 2**31)}


@dataclass(frozen=True)
class Experiment:
    """The options of `facemetry evaluate` and `facemetry train`. docs/models.md explains each."""

    features: Place | Sequence[Place]
    _: KW_ONLY
    labels: Place | None = None
    ratings: Place | None = None
    target: str = "all"
    collapse: bool = False
    drop_unmatched: bool = False
    synthetic: bool = False
    grid: Literal["default", "thesis"] = "default"
    only: Sequence[str] = ()
    folds: int = 5
    repeats: int = 5
    permutations: int = 0
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"{name} must be from {least} to {most:,}.")
        if not (self.labels or self.ratings):
            raise InputError("There is nothing to learn. Give --labels, --ratings or both.")
        if self.grid not in ("default", "thesis") or (self.only and self.grid != "thesis"):
            raise InputError("The grid is default or thesis, and --only needs --grid thesis.")

    @property
    def feature_paths(self) -> list[Path]:
        """A study's folder stands for its clinical measures, and for the thesis's design all."""
        given = [self.features] if isinstance(self.features, str | os.PathLike) else self.features
        names = ["features.csv"] * (self.grid == "thesis") + ["clinical.csv"]
        return [
            file
            for path in map(Path, given)
            for file in ([path / name for name in names] if path.is_dir() else [path])
        ]

    @property
    def label_paths(self) -> tuple[Path | None, Path | None]:
        labels, ratings = (Path(file) if file else None for file in (self.labels, self.ratings))
        return labels, ratings

    @property
    def levels(self) -> list[str]:
        lists = [self.only] if isinstance(self.only, str) else self.only
        return [name.strip() for text in lists for name in text.split(",") if name.strip()]
