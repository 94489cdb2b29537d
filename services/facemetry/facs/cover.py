"""Whether something hides a part of the face. The mesh goes on drawing a part that is hidden."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import SkinMatch
from facemetry.core.frontal import FrontalFace
from facemetry.core.landmarks import MIRROR, MOUTH_OPENING, SKIN_POINTS, eye_gap, lip_gap
from facemetry.core.sides import Side

# The mouth, the eye and the brow, on the right and on the left.
_PLACES = np.array([91, 321, 159, 386, 105, 334])
_LEAST_LIKENESS = np.repeat([0.5, 0.25, 0.45], 2)
_LEAST_MATCH = 0.52
_NEIGHBOURS = 40
_INNER_LIPS = np.array([15, 16, 85, 86, 12, 38, 41, 42, 179, 89, 96])
_OPEN_MM = 4.0
_LID_MM = 5.0


class CoverCheck:
    """Bare skin fails the flow's match. Fingers can pass that for lips, but not the colours."""

    def __init__(self, reference: FrontalFace) -> None:
        places = reference.places_mm[:SKIN_POINTS]
        apart = np.linalg.norm(places[_PLACES, None] - places, axis=-1)
        apart[:, np.r_[MOUTH_OPENING, _INNER_LIPS, MIRROR[_INNER_LIPS]]] = np.inf  # Teeth may show.
        apart[4:, places[:, 1] < places[_PLACES[2:4], 1].max() + _LID_MM] = (
            np.inf
        )  # Lids may close.
        self._around = apart.argsort(1)[:, :_NEIGHBOURS]
        self._at_rest = self._pattern(reference, reference.to_image(places))

    def is_covered(self, face: FrontalFace, skin: SkinMatch) -> bool:
        found = skin.image_xy[_PLACES]
        unlike = (self._pattern(face, skin.image_xy) * self._at_rest).sum((1, 2)) < _LEAST_LIKENESS
        # An open mouth and a closed eye look like nothing at rest.
        unlike[:2] &= lip_gap(face.points_mm) < _OPEN_MM
        unlike |= np.sort(skin.match[self._around])[:, _NEIGHBOURS * 3 // 4] < _LEAST_MATCH
        unlike[2:4] &= [eye_gap(face.points_mm, side) > _OPEN_MM for side in Side]
        outside = (found < 0) | (found >= face.picture.size)
        return bool(unlike.any() or outside.any())

    def _pattern(self, face: FrontalFace, image_xy: Floats) -> Floats:
        """Brightness and redness around each place, as unit vectors."""
        light = np.log(face.picture.at(image_xy[self._around]).astype(np.float32) + 20)
        colours = np.dstack([light.mean(-1), 3 * (light[..., 0] - light[..., 1])])
        colours -= colours.mean(1, keepdims=True)
        return colours / (np.linalg.norm(colours, axis=(1, 2), keepdims=True) + 0.01)
