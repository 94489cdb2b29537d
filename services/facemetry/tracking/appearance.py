"""What a face looks like, enough to tell it from a stranger's within one recording."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import TrackedFace
from facemetry.core.geometry import Square, apply_affine
from facemetry.core.landmarks import both_sides, eye_middles
from facemetry.core.pictures import light_and_tints, log_light
from facemetry.tracking.mesh_network import VIEW_PX, Mesh

# Spread over the right half of the face, above the lips.
_RIGHT = [
    1, 5, 8, 22, 25, 28, 35, 45, 48, 51, 54, 64, 67, 70, 101, 104, 108, 111, 114, 117, 120, 123,
    126, 129, 133, 139, 143, 151, 158, 161, 174, 190, 196, 203, 217, 223, 226, 229, 232, 244,
]  # fmt: skip
_PATCH_CENTRES = both_sides(_RIGHT)
_PATCH_PX = 1.5 * np.mgrid[-4:5, -4:5].reshape(2, -1).T
# Under 1% of pairs of strangers in one studio pass either limit.
_SAME_TEXTURE, _SAME_COLOURS = 0.69, 0.095
_TINT_WEIGHTS = (1, 3, 3)


@dataclass(frozen=True)
class Appearance:
    """Texture outlasts a change of light, and colours outlast a grimace."""

    contrast: Floats
    patches: Floats
    """(patches, pixels): the skin's fine detail, as unit vectors."""
    colours: Floats
    """A small picture of the head, with its hair."""

    @classmethod
    def of(cls, mesh: Mesh) -> Self:
        return cls(coarse_contrast(mesh), _patches(mesh), _colours(mesh))

    @classmethod
    def of_face(cls, face: TrackedFace) -> Self:
        mesh = Mesh(face.mesh_px, 0, face.picture)
        return cls.of(replace(mesh, seen=face.picture.in_rgb(mesh.square, VIEW_PX)))

    def resembles(self, other: Self) -> bool:
        detail = np.median((self.patches * other.patches).sum(1))
        if (self.contrast @ other.contrast + detail) / 2 > _SAME_TEXTURE:
            return True
        apart = self.colours - other.colours
        apart[..., 0] -= np.median(apart[..., 0])  # The exposure may differ.
        return bool(np.median(np.linalg.norm(apart * _TINT_WEIGHTS, axis=-1)) < _SAME_COLOURS)


def coarse_contrast(mesh: Mesh) -> Floats:
    """From the hair to the nose, as a unit vector."""
    light = log_light(mesh.seen.in_rgb(mesh.square.grown(0.8), 40).planes[0])
    detail = (light - cv2.blur(light, (5, 5)))[:26, 4:-4].ravel()
    return detail / (np.linalg.norm(detail) + 1e-6)


def _patches(mesh: Mesh) -> Floats:
    light = log_light(mesh.seen.planes[0])
    detail = cv2.GaussianBlur(light, (0, 0), 0.7) - cv2.GaussianBlur(light, (0, 0), 2)
    centres = apply_affine(mesh.seen.image_to_stored, mesh.points[_PATCH_CENTRES, :2])
    at = (centres[:, None] + _PATCH_PX).astype(np.float32)
    patches = cv2.remap(detail, at, None, cv2.INTER_LINEAR)
    patches = patches - patches.mean(1, keepdims=True)
    return patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1e-3)


def _colours(mesh: Mesh) -> Floats:
    right, left = eye_middles(mesh.points)
    across = left - right
    x, y = (right + left)[:2] / 2 + 0.1 * np.array([-across[1], across[0]])
    head = Square(x, y, 2.6 * float(np.linalg.norm(across)), np.arctan2(across[1], across[0]))
    return light_and_tints(mesh.seen.in_rgb(head, 12).planes[0])
