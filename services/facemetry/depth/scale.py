"""Scale from the sensor, and the checks that the depth shows this face at all."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.depth import DepthFrames
from facemetry.core.errors import InputError
from facemetry.core.frontal import FrontalFace
from facemetry.core.geometry import Square
from facemetry.core.landmarks import THESIS_68
from facemetry.depth.lookup import RangeLookup
from facemetry.depth.registration import line_of_sight, register

_INNER_FACE = THESIS_68[17:60]
_FACE_MM = 200
_WRONG_UNIT = 3.5
_LIKELY_SIZE = (0.78, 1.28)
"""Against the size that the iris implies."""
_MAX_SHAPE_ERROR_MM = 7
NOT_THIS_FACE = (
    "The depth does not show the face where the colour does. "
    "Is it from another recording, in another unit, or is the calibration of another camera?"
)


def look_up(frames: DepthFrames, face: FrontalFace) -> RangeLookup:
    return RangeLookup(register(frames, _area(face)))


def sensed_size(frames: DepthFrames, face: FrontalFace) -> tuple[float, float] | None:
    """How many times larger the face is than its pose assumes, and its distance in mm.

    None where the depth is not that of this face.
    """
    _check_unit(frames, face)
    lookup, mesh_px = look_up(frames, face), face.pose.to_mesh(face.points_mm[_INNER_FACE])
    behind_origin_mm = (mesh_px[:, 2] - face.pose.origin[2]) / face.pose.px_per_mm
    distances = lookup(mesh_px[:, :2]) - behind_origin_mm
    seen = np.isfinite(distances)
    if seen.mean() < 0.6:
        return None
    # The mesh's own tilt is uncertain, so the shapes are compared without it.
    terms = np.c_[np.ones(seen.sum()), face.points_mm[_INNER_FACE[seen], :2]]
    plane = np.linalg.lstsq(terms, distances[seen])[0]
    if np.quantile(np.abs(distances[seen] - terms @ plane), 0.8) > _MAX_SHAPE_ERROR_MM:
        return None
    distance_mm = float(plane[0])
    return face.pose.px_per_mm * distance_mm / lookup.cloud.px_per_rad, distance_mm


def agreed_size(sizes: list[tuple[float, float] | None]) -> tuple[float, float]:
    """From several moments. Raises `InputError` where the depth cannot be this face's."""
    fitting = [size for size in sizes if size]
    if len(fitting) <= len(sizes) / 2:
        raise InputError(NOT_THIS_FACE)
    factor, distance_mm = np.median(fitting, 0)
    if not _LIKELY_SIZE[0] < factor < _LIKELY_SIZE[1]:
        raise InputError(
            f"By the depth, the face is {factor:.1f} times the size that its iris implies. "
            "Check the calibration's focal lengths and depth_unit_mm."
        )
    return float(factor), float(distance_mm)


def _check_unit(frames: DepthFrames, face: FrontalFace) -> None:
    """Looks where the face should be, as a wrong unit also moves the readings off it."""
    sight, px_per_rad = line_of_sight(frames, _area(face))
    calibration, depth_mm = frames.calibration, frames.depths_mm[0]
    mounting = calibration.depth_to_color
    expected: Floats = (
        sight * px_per_rad / face.pose.px_per_mm - mounting.translation_mm
    ) @ np.array(mounting.rotation)
    column, row = calibration.depth.project(expected[None])[0]
    reach = 50 * calibration.depth.fx / abs(expected[2])
    rows, columns = (
        slice(max(0, round(at - reach)), max(0, round(at + reach))) for at in (row, column)
    )
    readings = depth_mm[rows, columns][depth_mm[rows, columns] > 0]
    if readings.size and not 1 / _WRONG_UNIT < np.median(readings) / expected[2] < _WRONG_UNIT:
        raise InputError(
            f"The depth puts the face {np.median(readings):.0f} mm away, but it is about "
            f"{expected[2]:.0f} mm away. The depth is probably in another unit: set "
            "depth_unit_mm in the calibration."
        )


def _area(face: FrontalFace) -> Square:
    x, y = face.pose.to_image(np.array([0.0, -30, 0]))
    return Square(x, y, _FACE_MM * face.pose.px_per_mm)
