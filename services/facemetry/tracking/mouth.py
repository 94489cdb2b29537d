"""A mouth's landmarks from three witnesses, and whether a mouth is there to be seen at all."""

from dataclasses import dataclass, replace

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import TrackedFace
from facemetry.core.frontal import FrontalFace
from facemetry.core.geometry import smooth_field
from facemetry.core.landmarks import HALF, MOUTH_OPENING
from facemetry.core.sides import Side
from facemetry.tracking.lips import OUTLINE, find_lips
from facemetry.tracking.seam import seam_end
from facemetry.tracking.symmetry import eye_step, with_full_asymmetry

_CORNERS = [list(OUTLINE).index(half.corner[0]) for half in HALF.values()]
# Of the lips' network, the seam and the mesh.
_CORNER_WEIGHTS = np.array([0.72, 0.13, 0.15])
_SURE_SPREAD_MM = 1.7
_LEAST_ERROR_MM = 0.4
_OUTLINE_WEIGHTS = (0.7, 0.3)
_REACH_MM = 14
_LEAST_PRESENCE = -1.0


@dataclass(frozen=True)
class Mouth:
    face: TrackedFace
    """With its lips and brows where they are, however lopsided."""
    corner_error_mm: dict[Side, float]
    visible: bool


def find_mouth(face: TrackedFace) -> Mouth:
    lips, px_per_mm = find_lips(face), float(np.linalg.norm(eye_step(face.mesh_px)))
    if lips.presence < _LEAST_PRESENCE:
        return Mouth(face, dict.fromkeys(Side, float(lips.spread_mm.max())), visible=False)
    # As it was first seen: the second look is led by the network, and no witness of its own.
    by_mesh = face.mesh_px[OUTLINE, :2]
    face = with_full_asymmetry(_with_outline(face, lips.outline_px, px_per_mm))
    outline = np.average([lips.outline_px, face.mesh_px[OUTLINE, :2]], 0, _OUTLINE_WEIGHTS)
    errors = {}
    for side, corner, other in zip(Side, _CORNERS, _CORNERS[::-1], strict=True):
        by_network = lips.outline_px[corner]
        outward = by_network - lips.outline_px[other]
        outward *= px_per_mm / max(float(np.linalg.norm(outward)), 1e-6)
        places = np.array(
            [by_network, seam_end(face.picture, by_network, outward), by_mesh[corner]]
        )
        doubt = max(1, lips.spread_mm[corner] / _SURE_SPREAD_MM)
        weights = _CORNER_WEIGHTS / (doubt**2, 1, 1)
        outline[corner] = np.average(places, 0, weights)
        apart_mm = np.linalg.norm(places - outline[corner], axis=1) / px_per_mm
        scatter_mm = np.sqrt(np.average(apart_mm**2, weights=weights) / 2)
        errors[side] = float(np.hypot(_LEAST_ERROR_MM * doubt, scatter_mm))
    return Mouth(_with_outline(face, outline, px_per_mm), errors, visible=True)


def shows_mouth(face: FrontalFace) -> bool:
    """A hand that lies there throughout matches itself perfectly, and would read as paralysis."""
    return find_lips(TrackedFace.of(face)).presence >= _LEAST_PRESENCE


def _with_outline(face: TrackedFace, outline_px: Floats, px_per_mm: float) -> TrackedFace:
    """The points between and around the lips go along."""
    origin = face.mesh_px[OUTLINE, :2].mean(0)
    places_mm = (face.mesh_px[:, :2] - origin) / px_per_mm
    steps = smooth_field(places_mm[OUTLINE], outline_px - face.mesh_px[OUTLINE, :2], places_mm, 6)
    apart_mm = np.linalg.norm(places_mm[:, None] - places_mm[[*OUTLINE, *MOUTH_OPENING]], axis=-1)
    mesh_px = face.mesh_px.copy()
    mesh_px[:, :2] += steps * np.exp(-((apart_mm.min(1, keepdims=True) / _REACH_MM) ** 2))
    mesh_px[OUTLINE, :2] = outline_px
    return replace(face, mesh_px=mesh_px)
