"""A Kinect v2's calibration, fitted to its coordinate mapper, as the SDK has none for colour."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from facemetry.core.arrays import Floats
from facemetry.core.calibration import Calibration, Camera

COLOUR_SIZE, DEPTH_SIZE = (1920, 1080), (512, 424)
_MOST_MISFIT_PX = 2.5
Mapping = Callable[[Floats], Floats]
"""From the SDK's camera space, in metres with y up, to pixels."""


def fit_calibration(to_depth: Mapping, to_colour: Mapping) -> Calibration | None:
    """Of the mirror images, as the SDK gives them. None while the mapper is not ready."""
    spread = np.linspace(-0.4, 0.4, 9)
    x, y, z = (own.ravel() for own in np.meshgrid(spread, spread, (550, 700, 900, 1200)))
    points_mm = np.c_[x * z, y * z, z]
    in_sdk = np.ascontiguousarray(points_mm * (1, -1, 1) / 1000, np.float32)
    depth = _fit(points_mm, to_depth(in_sdk), DEPTH_SIZE, 365, mounted=False)
    colour = _fit(points_mm, to_colour(in_sdk), COLOUR_SIZE, 1060, mounted=True)
    if not (depth and colour):
        return None
    rotation = Rotation.from_rotvec(colour[1][:3]).as_matrix().tolist()
    mounting = {"rotation": rotation, "translation_mm": colour[1][3:].tolist()}
    return Calibration.model_validate(
        {"color": colour[0], "depth": depth[0], "depth_to_color": mounting}
    )


def _fit(
    points_mm: Floats, pixels: Floats, size: tuple[int, int], focal_px: float, mounted: bool
) -> tuple[Camera, Floats] | None:
    if not np.isfinite(pixels).all():
        return None

    def camera(values: Floats) -> Camera:
        fx, fy, cx, cy, k1, k2, k3 = values[:7].tolist()
        lens = (k1, k2, 0, 0, k3)
        return Camera(width=size[0], height=size[1], fx=fx, fy=fy, cx=cx, cy=cy, distortion=lens)

    def misfit(values: Floats) -> Floats:
        seen = (
            Rotation.from_rotvec(values[7:10]).apply(points_mm) + values[10:]
            if mounted
            else points_mm
        )
        return (camera(values).project(seen) - pixels).ravel()

    start = np.r_[focal_px, focal_px, np.divide(size, 2), np.zeros(9 if mounted else 3)]
    # Bounds on the focal lengths also refuse axes that point another way than is documented.
    slack = np.r_[0.2 * start[:2], np.full(len(start) - 2, np.inf)]
    fit = least_squares(
        misfit, start, bounds=(start - slack, start + slack), x_scale="jac", max_nfev=40
    )
    close = np.sqrt(np.mean(fit.fun**2)) < _MOST_MISFIT_PX
    return (camera(fit.x), fit.x[7:]) if close else None
