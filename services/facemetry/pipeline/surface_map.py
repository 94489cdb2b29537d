"""The meshes of a repetition, and its surface's movement as a colour map. They need Open3D."""

from functools import cache

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.depth import SensedExpression
from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.tasks import Task
from facemetry.stabilization.skin_pose import still_points

_FULL_COLOUR_MM = 8
_INWARD, _OUTWARD = (0, 130, 110), (150, 20, 140)


@cache
def has_open3d() -> bool:
    try:
        import facemetry.depth.meshes  # noqa: F401
    except (ImportError, OSError):  # Also where it lacks its system libraries.
        return False
    return True


def mesh_and_map(
    task: Task, rest: FrontalFace, sensed: SensedExpression, grid: Grid
) -> tuple[dict[str, bytes], Pixels | None]:
    if not has_open3d():
        return {}, None
    from facemetry.depth.meshes import mesh_surfaces

    meshes = mesh_surfaces(sensed.swelling, rest.points_mm[still_points(task)])
    if meshes is None:
        return {}, None
    seen = np.isfinite(meshes.outward_mm)
    outward_mm = _spread(sensed.swelling.rest.points_mm[seen], meshes.outward_mm[seen], grid)
    grey = cv2.cvtColor(rest.view(grid), cv2.COLOR_RGB2GRAY)[..., None] * 0.55 + 110
    strength = np.minimum(np.abs(outward_mm) / _FULL_COLOUR_MM, 1)
    colours = np.where(outward_mm > 0, _OUTWARD, _INWARD)
    coloured = (grey + strength * (colours - grey)).astype(np.uint8)
    return {"rest": meshes.rest_ply, "peak": meshes.peak_ply}, coloured


def _spread(points_mm: Floats, values: Floats, grid: Grid) -> Floats:
    columns, rows = (
        np.rint(grid.to_pixels(points_mm)).astype(int).clip(0, (grid.width - 1, grid.height - 1)).T
    )
    sums = np.zeros((grid.height, grid.width, 2), np.float32)
    np.add.at(sums, (rows, columns), np.c_[values, np.ones_like(values)])
    blurred = cv2.GaussianBlur(sums, (0, 0), 3)
    return blurred[..., :1] / np.maximum(blurred[..., 1:], 0.02)
