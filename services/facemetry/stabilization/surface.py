"""Bringing a depth camera's points into the head frame."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.frontal import FrontalFace
from facemetry.core.head import HeadPose

_LEAST_SEEN = 0.5


@dataclass(frozen=True)
class SensorFrame:
    """Colour has fixed the head's turn and its place in the image. Depth adds the distance."""

    pose: HeadPose
    range_at: Callable[[Floats], Floats]
    origin_range_mm: float
    still_mm: Floats
    """Where the still points are, on the relief."""

    @classmethod
    def of(
        cls, face: FrontalFace, range_at: Callable[[Floats], Floats], still_mm: Floats
    ) -> "SensorFrame | None":
        """None where the sensor saw too little of the still points."""
        mesh_px = face.pose.to_mesh(still_mm)
        origins = (
            range_at(mesh_px[:, :2]) - (mesh_px[:, 2] - face.pose.origin[2]) / face.pose.px_per_mm
        )
        if np.isfinite(origins).mean() < _LEAST_SEEN:
            return None
        return cls(face.pose, range_at, float(np.nanmedian(origins)), still_mm)

    def to_head(self, image_xy: Floats, range_mm: Floats | None = None) -> Floats:
        range_mm = self.range_at(image_xy) if range_mm is None else range_mm
        depth_px = self.pose.origin[2] + (range_mm - self.origin_range_mm) * self.pose.px_per_mm
        return self.pose.to_head(np.c_[image_xy, depth_px])

    def levelled_with(self, other: "SensorFrame") -> tuple["SensorFrame", float]:
        """This frame at the distance at which the still points meet, and how well they do."""
        own, theirs = (f.to_head(f.pose.to_image(other.still_mm))[:, 2] for f in (self, other))
        apart = (own - theirs)[np.isfinite(own - theirs)]
        if not len(apart):
            return self, np.inf
        shift_mm = float(np.median(apart))
        mismatch_mm = float(np.quantile(np.abs(apart - shift_mm), 0.8))
        return replace(self, origin_range_mm=self.origin_range_mm - shift_mm), mismatch_mm


def on_relief(rest: FrontalFace, indices: Indices) -> Floats:
    return rest.relief.lift(rest.places_mm[indices])
