"""Whether a picture is squeezed or stretched, as where the flag for non-square pixels was lost."""

import numpy as np

from facemetry.core.arrays import Floats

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
DOUBTFUL, IMPOSSIBLE = (0.91, 1.15), (0.87, 1.21)
"""True pictures of 117 people lay from 0.93 to 1.12."""
UNSQUEEZE = "Use the file as the camera wrote it, or scale the picture to its true shape."


def width_against_height(meshes_px: Floats) -> float:
    """Of (faces, 478, 3) meshes of one person: 1 for the usual face."""
    logs = sum(
        weight * np.log(np.linalg.norm(meshes_px[:, start] - meshes_px[:, end], axis=1) + 1e-6)
        for start, end, weight in _LENGTHS.values()
    )
    return float(np.exp(np.median(logs) - _USUAL))


def distortion(ratio: float, limits: tuple[float, float]) -> str | None:
    """In words, where it is beyond these limits."""
    if limits[0] < ratio < limits[1]:
        return None
    return f"about {abs(ratio - 1):.0%} too {'narrow' if ratio < 1 else 'wide'} for its height"
