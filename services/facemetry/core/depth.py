"""The records that carry depth from one stage to the next."""

from dataclasses import dataclass

from facemetry.core.arrays import Flags, Floats
from facemetry.core.calibration import Calibration


@dataclass(frozen=True)
class DepthFrames:
    """Readings of one moment, such as a hold."""

    depths_mm: list[Floats]
    """As the sensor stores them, with 0 for no reading."""
    calibration: Calibration
    image_to_stored: Floats
    """From image coordinates to the colour camera's own pixels."""


@dataclass(frozen=True)
class Cloud:
    """The points that both cameras see, registered to the image."""

    image_xy: Floats
    range_mm: Floats
    """From the colour camera, along its line of sight to the middle of the face."""
    px_per_rad: float
    spacing_px: float
    """Between neighbouring points."""


@dataclass(frozen=True)
class Surface:
    """A measured face in the head frame. What the sensor did not see is NaN."""

    points_mm: Floats
    mesh_mm: Floats
    """The 478 landmarks."""
    thesis_mm: Floats
    """The 68 landmarks, with the outline corrected."""


@dataclass(frozen=True)
class Shell:
    """A face as distances from an upright axis inside the head, on a grid of angle and height."""

    radius_mm: Floats
    points_mm: Floats

    @property
    def seen(self) -> Flags:
        return self.radius_mm > 0


@dataclass(frozen=True)
class Swelling:
    """How far the surface has moved along its normal, at the places of the resting shell."""

    rest: Shell
    peak: Shell
    outward_mm: Floats
    volume_mm3: Floats


@dataclass(frozen=True)
class SensedExpression:
    rest: Surface
    peak: Surface
    swelling: Swelling
    mismatch_mm: float
    """How far the parts that did not move are from coinciding."""
