"""The outline of the lips, by a network that was trained on lopsided and pursed mouths."""

from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import TrackedFace
from facemetry.core.frontal import Grid
from facemetry.core.geometry import apply_affine
from facemetry.core.landmarks import THESIS_68, THESIS_MIRROR
from facemetry.tracking.symmetry import eye_step
from facemetry.tracking.unet import run_unet

MOUTH_PATCH = Grid.around(np.zeros(2), 95.2, 68, 0.85)
LIP_POINTS = 12
OUTLINE = THESIS_68[48 : 48 + LIP_POINTS]
"""The mesh's points that the network finds."""
_TWINS = THESIS_MIRROR[48 : 48 + LIP_POINTS] - 48
_NEAR_PEAK_MM = 4


@dataclass(frozen=True)
class Lips:
    outline_px: Floats
    spread_mm: Floats
    """For each point, how widely the network's belief is spread. A sure one has about 1.2."""
    presence: float
    """The log odds that a whole mouth is in view. The mesh draws one on a hand or a mask too."""


def find_lips(face: TrackedFace) -> Lips:
    """From the patch and its mirror image, so that no side is favoured."""
    x, y = eye_step(face.mesh_px) * MOUTH_PATCH.step_mm
    to_image = np.array([[x, -y, 0], [y, x, 0], [0, 0, 1]])
    centre = MOUTH_PATCH.to_pixels(np.zeros(2))
    to_image[:2, 2] = face.mesh_px[OUTLINE, :2].mean(0) - to_image[:2, :2] @ centre
    patch = face.picture.view(to_image, MOUTH_PATCH.width, MOUTH_PATCH.height)
    (straight, presence), (flipped, other) = (run_unet("lips", v) for v in (patch, patch[:, ::-1]))
    logits = (straight + flipped[:, ::-1, _TWINS]).reshape(-1, LIP_POINTS).T / 2
    chances = np.exp(logits - logits.max(1, keepdims=True))
    nodes = MOUTH_PATCH.nodes_mm(2).reshape(-1, 2)
    squared_mm = ((nodes - nodes[logits.argmax(1), None]) ** 2).sum(-1)
    # Between two candidates lies neither, so only the likelier one sets the place.
    near = chances * np.exp(-((squared_mm / _NEAR_PEAK_MM**2) ** 3))
    places = near @ nodes / near.sum(1, keepdims=True)
    variance = (chances * ((nodes - places[:, None]) ** 2).sum(-1)).sum(1) / chances.sum(1)
    outline_px = apply_affine(to_image, MOUTH_PATCH.to_pixels(places))
    return Lips(outline_px, np.sqrt(variance), (presence + other) / 2)
