"""What the user tells about a recording."""

from dataclasses import dataclass
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

PUPIL_DISTANCES_MM = (35, 85)


@dataclass(frozen=True)
class Options:
    cues: Path | None
    mirrored: bool | None
    tasks: tuple[Task, ...]
    pupil_distance_mm: float | None
    depth: Path | None
    calibration: Path | None
    landmarks: Path | None
    turned: Side | None = None

    def __post_init__(self) -> None:
        check_pupil_distance(self.pupil_distance_mm)


def check_pupil_distance(distance_mm: float | None) -> None:
    low, high = PUPIL_DISTANCES_MM
    if distance_mm is not None and not low <= distance_mm <= high:
        raise InputError(
            f"A pupil distance of {distance_mm:g} mm is not possible. "
            f"Give the distance between both pupils in millimetres, from {low} to {high}."
        )
