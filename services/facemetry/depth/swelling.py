"""How far a face's surface has moved between rest and peak."""

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.depth import Shell, Swelling

# Seen from this axis, the cheeks' steep sides are sampled as evenly as the front.
_AXIS_Z_MM = -50.0
_STEP_RAD, _STEP_MM = np.radians(1.5), 2.0
_ANGLES_RAD, _HEIGHTS_MM = np.meshgrid(
    np.arange(-52, 53) * _STEP_RAD, np.arange(60, -122, -_STEP_MM)
)
_RADII_MM = (30, 125)
_SMOOTHING_CELLS = 1.2
_LEAST_DENSITY = 0.2


def swelling_between(rest_mm: Floats, peak_mm: Floats) -> Swelling:
    """From two point clouds in the head frame."""
    rest, peak = _shell(rest_mm), _shell(peak_mm)
    change = peak.radius_mm - rest.radius_mm
    # The shortest way between two surfaces is shorter than the way along the radius.
    between = (peak.radius_mm + rest.radius_mm) / 2
    up, around = np.gradient(between, _STEP_MM, _STEP_RAD)
    outward = change / np.sqrt(1 + up**2 + (around / between) ** 2)
    return Swelling(rest, peak, outward, change * between * _STEP_RAD * _STEP_MM)


def _shell(points_mm: Floats) -> Shell:
    x, y, z = (points_mm - (0, 0, _AXIS_Z_MM)).T
    radius = np.hypot(x, z)
    columns = np.rint((np.arctan2(x, z) - _ANGLES_RAD[0, 0]) / _STEP_RAD).astype(int)
    rows = np.rint((_HEIGHTS_MM[0, 0] - y) / _STEP_MM).astype(int)
    height, width = _ANGLES_RAD.shape
    on = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
    on &= (radius > _RADII_MM[0]) & (radius < _RADII_MM[1])
    cells = rows[on] * width + columns[on]
    total, density = (
        cv2.GaussianBlur(
            np.bincount(cells, weights, height * width).reshape(height, width).astype(float),
            (0, 0),
            _SMOOTHING_CELLS,
        )
        for weights in (radius[on], None)
    )
    enough = density > _LEAST_DENSITY * np.median(density[density > 0]) if on.any() else False
    radii = np.where(enough, total / np.maximum(density, 1e-9), np.nan)
    across, out = radii * np.sin(_ANGLES_RAD), radii * np.cos(_ANGLES_RAD) + _AXIS_Z_MM
    return Shell(radii, np.dstack([across, _HEIGHTS_MM, out]))
