"""The records that carry a face from one stage to the next."""

from dataclasses import dataclass

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.frontal import FrontalFace
from facemetry.core.pictures import Picture
from facemetry.core.sides import Side


@dataclass(frozen=True)
class TrackedFace:
    picture: Picture
    """The face and its surroundings, in RGB."""
    mesh_px: Floats
    """(478, 3): x and y in the image, and depth away from the camera in the same pixels."""

    @classmethod
    def of(cls, face: FrontalFace) -> "TrackedFace":
        return cls(face.picture, face.pose.to_mesh(face.points_mm))


@dataclass(frozen=True)
class SkinMatch:
    """Where each point of a resting face's mesh is in another picture."""

    image_xy: Floats
    match: Floats
    """The correlation between the skin around the point at rest and there."""
    from_pixels: Floats
    """How far the place rests on the pixels (1), not on the network (0)."""

    @property
    def overall(self) -> float:
        """The match of the face as a whole, which the part that moves hardly lowers."""
        return float(np.quantile(self.match, 0.6))


@dataclass(frozen=True)
class EyeState:
    visible: bool
    gap_error_mm: float
    """The standard error of the eye's opening."""
    lash_band_mm: float | None
    """The height of the dark band on a closed eye; None where the picture cannot tell."""
    rolled_up: bool
    """Open, and showing only white."""


@dataclass(frozen=True)
class Expression:
    """Rest and peak of one repetition, refined and free of head movement."""

    rest: FrontalFace
    peak: FrontalFace
    skin: SkinMatch
    eyes_at_rest: dict[Side, EyeState]
    eyes: dict[Side, EyeState]
    """At the peak."""
    corner_error_mm: dict[Side, float]
    """The standard error of each mouth corner's movement, where flow cannot follow it."""
    shows_mouth: bool
    """At rest and at the peak."""

    def averted_deg(self, side: Side) -> float:
        """How far this side is turned away from the camera. It is negative for the nearer side."""
        return max(
            side.outward * float(own.pose.yaw_pitch_deg[0]) for own in (self.rest, self.peak)
        )

    def shows_eye(self, side: Side) -> bool:
        return self.eyes_at_rest[side].visible and self.eyes[side].visible

    @property
    def head_turn_deg(self) -> float:
        return float(np.linalg.norm(self.peak.pose.yaw_pitch_deg - self.rest.pose.yaw_pitch_deg))


@dataclass(frozen=True)
class StabilisedPair:
    """RGB on FACE_GRID."""

    rest: Pixels
    peak: Pixels
    failure: str | None
    """Why the two may not coincide."""

    @property
    def difference(self) -> Pixels:
        rest, peak = (cv2.cvtColor(view, cv2.COLOR_RGB2GRAY) for view in (self.rest, self.peak))
        return cv2.absdiff(rest, peak)
