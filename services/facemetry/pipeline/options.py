"""What the user tells about a recording."""

from dataclasses import dataclass
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.tasks import Task

_PUPIL_DISTANCES_MM = (35, 85)


@dataclass(frozen=True)
class Options:
    cues: Path | None
    mirrored: bool | None
    tasks: tuple[Task, ...]
    pupil_distance_mm: float | None
    depth: Path | None
    calibration: Path | None
    landmarks: Path | None

    def __post_init__(self) -> None:
        low, high = _PUPIL_DISTANCES_MM
        if self.pupil_distance_mm is not None and not low <= self.pupil_distance_mm <= high:
            raise InputError(
                f"A pupil distance of {self.pupil_distance_mm:g} mm is not possible. "
                f"Give the distance between both pupils in millimetres, from {low} to {high}."
            )
