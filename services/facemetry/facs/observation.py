"""What is kept of each frame for reading action units: landmarks and texture, never pixels."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.faces import SkinMatch
from facemetry.core.frontal import FrontalFace, read_field
from facemetry.core.head import MAX_TURN_DEG
from facemetry.core.landmarks import MIRROR
from facemetry.core.signals import runs
from facemetry.facs.borders import BorderFinder
from facemetry.facs.cover import CoverCheck
from facemetry.facs.gabor import GaborBank
from facemetry.facs.points import POINTS
from facemetry.facs.smoothing import interpolate, kalman_smooth

FURROWS = {
    "glabella": (8, 0),
    "forehead": (69, 1),
    "nose": (122, 1),
    "crows_feet": (124, 1),
    "chin": (201, 1),
}
"""Where each lies on the right, and the axis across which its lines make the contrast."""
_FURROW_POINTS = np.array([(point, MIRROR[point]) for point, _ in FURROWS.values()])
_FURROW_AXES = [axis for _, axis in FURROWS.values()]
_MARGIN_S = 0.1
"""Beside a frame that cannot be read, a hand or a turn is already on its way."""


@dataclass(frozen=True)
class Reading:
    """One frame, free of head movement."""

    points_mm: Floats
    furrows: Floats
    """(FURROWS, Side): the logarithm of the skin's contrast."""
    yaw_pitch_deg: Floats
    gabor: Floats | None


class Reader:
    def __init__(self, reference: FrontalFace, with_gabor: bool) -> None:
        self._cover = CoverCheck(reference)
        self._borders = BorderFinder(reference)
        self._bank = GaborBank(reference) if with_gabor else None

    def read(self, rough: FrontalFace, face: FrontalFace, skin: SkinMatch) -> Reading | None:
        """None for a face that is turned away, or partly covered or out of the picture."""
        angles = face.pose.yaw_pitch_deg
        if np.hypot(*angles) > MAX_TURN_DEG or self._cover.is_covered(face, skin):
            return None
        gabor = self._bank.pooled(face) if self._bank else None
        points = self._borders.corrected(face)[POINTS, :2].astype(np.float32)
        return Reading(points, _furrows(rough, face), angles, gabor)


def _furrows(rough: FrontalFace, face: FrontalFace) -> Floats:
    at = rough.grid.to_pixels(face.points_mm[_FURROW_POINTS])
    slopes = cv2.merge(cv2.spatialGradient(rough.texture))
    contrast = read_field(cv2.blur(np.abs(slopes).astype(np.float32), (9, 9)), at)
    return np.log(contrast[np.arange(len(FURROWS)), :, _FURROW_AXES] + 40)


@dataclass(frozen=True)
class Observation:
    """The frames of one span. Where the face could not be read, all is NaN."""

    time_s: Floats
    points_mm: Floats
    furrows: Floats
    yaw_pitch_deg: Floats
    gabor: Floats | None
    faces: dict[float, bytes] = field(default_factory=dict, repr=False)
    covered_units: tuple[str, ...] = ()
    """Those whose part of the face is covered throughout, on either side."""

    @classmethod
    def of(
        cls,
        time_s: Floats,
        readings: dict[int, Reading],
        readable: Flags,
        faces: dict[float, bytes],
    ) -> "Observation":
        """A frame that is readable but has no reading lay between two that explained it."""
        frames, trusted = np.array(sorted(readings), int), readable.copy()
        for gap in runs(~readable):
            reach_s = (time_s[gap][0] - _MARGIN_S, time_s[gap][-1] + _MARGIN_S)
            trusted[slice(*np.searchsorted(time_s, reach_s))] = False

        def stacked(name: str, shape: tuple[int, ...]) -> Floats:
            return np.array([getattr(readings[n], name) for n in frames]).reshape(-1, *shape)

        def filled(name: str, shape: tuple[int, ...]) -> Floats:
            return interpolate(time_s, frames, stacked(name, shape), trusted)

        points_mm = kalman_smooth(time_s, frames, stacked("points_mm", (len(POINTS), 2)), readable)
        points_mm[~trusted] = np.nan
        first = readings[frames[0]].gabor if readings else None
        return cls(
            time_s,
            points_mm,
            filled("furrows", _FURROW_POINTS.shape),
            filled("yaw_pitch_deg", (2,)),
            None if first is None else filled("gabor", first.shape),
            faces,
        )

    @property
    def seen(self) -> Flags:
        return np.isfinite(self.yaw_pitch_deg[:, 0])
