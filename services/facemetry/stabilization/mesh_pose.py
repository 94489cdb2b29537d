"""Head pose from the mesh's own points: quick, and good to about half a millimetre."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.geometry import fit_similarity
from facemetry.core.head import HeadPose
from facemetry.core.landmarks import (
    CHIN,
    EYE_CORNERS,
    FOREHEAD,
    LEFT_HALF,
    RIGHT_HALF,
    both_sides,
    eye_middles,
)

# The nose's ridge, the eye corners and the temples: skin that no task moves far.
_STILL_RIGHT = [6, 197, 195, 5, 4, 133, 33, 243, 244, 188, 174, 127, 234, 162, 21, 143]
_STILL = both_sides(_STILL_RIGHT)
# Files do not state the focal length. A phone's is near 0.8 of the longer side, and the limits
# keep a cropped picture from implying a camera that is closer than anyone films from.
_FOCAL_PER_SIDE = 0.8
_DISTANCE_LIMITS_MM = (450, 1500)


def likely_distance_mm(px_per_mm: float, image_size: tuple[int, int]) -> float:
    return float(np.clip(_FOCAL_PER_SIDE * max(image_size) / px_per_mm, *_DISTANCE_LIMITS_MM))


def own_pose(mesh_px: Floats, px_per_mm: float, distance_mm: float) -> HeadPose:
    """The pose that defines the head frame from a face at rest."""
    origin = mesh_px[EYE_CORNERS].mean(0)
    seen = HeadPose(np.eye(3), origin, px_per_mm, distance_mm).to_head(mesh_px)
    # Pairs above the mouth only: one-sided weakness tilts the lower face.
    upper = seen[RIGHT_HALF] @ _unit(seen[FOREHEAD] - seen[CHIN]) > -25
    across = _unit((seen[LEFT_HALF] - seen[RIGHT_HALF])[upper].sum(0))
    out = _unit(np.cross(across, seen[FOREHEAD] - seen[CHIN]))
    # The roll is that of the eye corners alone, as a drooping brow and cheek would turn it.
    right, left = eye_middles(seen)
    across = _unit(left - right - (left - right) @ out * out)
    rotation = np.c_[across, np.cross(out, across), out]
    return HeadPose(rotation, origin, px_per_mm, distance_mm)


def pose_against(reference_mm: Floats, mesh_px: Floats, distance_mm: float) -> HeadPose:
    """The pose that lays the still parts of a head on a tracked mesh."""
    still = mesh_px[_STILL]
    px_per_mm = float(still.std(0) @ still.std(0) / (reference_mm[_STILL].var(0).sum())) ** 0.5
    origin = mesh_px[EYE_CORNERS].mean(0)
    for _ in range(2):
        seen = HeadPose(np.eye(3), origin, px_per_mm, distance_mm).to_head(still)
        rotation, scale, shift = fit_similarity(reference_mm[_STILL], seen)
        origin = origin + shift * (1, -1, -1) * px_per_mm
        px_per_mm *= scale
    return HeadPose(rotation, origin, px_per_mm, distance_mm)


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)
