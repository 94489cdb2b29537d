"""Whether a picture is squeezed or stretched, as where the flag for non-square pixels was lost."""

import numpy as np

from facemetry.core.faces import TrackedFace

# Lengths between points of the mesh, and the weight of each one's logarithm. A close camera
# narrows the temples but widens the nose, and a long face still has round irises.
_LENGTHS = {
    "temples": (234, 454, 0.35),
    "eyes": (33, 263, 0.35),
    "nostrils": (129, 358, 0.3),
    "forehead": (10, 168, -0.45),
    "nose to chin": (168, 152, -0.55),
    "right iris across": (469, 471, 0.2),
    "left iris across": (474, 476, 0.2),
    "right iris upright": (470, 472, -0.2),
    "left iris upright": (475, 477, -0.2),
}
_USUAL = 0.065
"""Of resting faces in the London Set."""
_TOP_AND_CHIN, _PER_END_CROPPED = [10, 152], 0.055
"""The mesh draws a forehead or a chin too short where it lies outside the picture."""
DOUBTFUL, IMPOSSIBLE = (0.91, 1.15), (0.87, 1.21)
"""True pictures of 117 people lay from 0.93 to 1.12."""
_BEYOND_EXPRESSION = (0.83, 1.25)
RESHAPED = "the picture is squeezed or stretched against the one at rest"
UNSQUEEZE = "Use the file as the camera wrote it, or scale the picture to its true shape."


def width_against_height(face: TrackedFace) -> float:
    """1 for the usual face at rest."""
    mesh_px = face.mesh_px
    logs = (
        weight * np.log(np.linalg.norm(mesh_px[start] - mesh_px[end]) + 1e-6)
        for start, end, weight in _LENGTHS.values()
    )
    ends = mesh_px[_TOP_AND_CHIN, :2]
    cropped = ((ends < 0) | (ends >= face.picture.size)).any(1).sum()
    return float(np.exp(sum(logs) - _USUAL - cropped * _PER_END_CROPPED))


def is_reshaped(rest: TrackedFace, other: TrackedFace) -> bool:
    """Whether one of two pictures of a face is squeezed against the other."""
    change = width_against_height(other) / width_against_height(rest)
    return distortion(change, _BEYOND_EXPRESSION) is not None


def distortion(ratio: float, limits: tuple[float, float]) -> str | None:
    """In words, where it is beyond these limits."""
    if limits[0] < ratio < limits[1]:
        return None
    return f"about {abs(ratio - 1):.0%} too {'narrow' if ratio < 1 else 'wide'} for its height"
