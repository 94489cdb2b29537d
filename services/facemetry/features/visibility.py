"""Whether a part of the face can be seen. The mesh goes on drawing one that cannot."""

import cv2
import numpy as np

from facemetry.core.faces import Expression
from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.landmarks import HALF

_SURROUNDINGS_MM = 22
_LEAST_MATCH = 0.58
_LEAST_MATCH_AMONG_FURROWS = 0.45
_LEAST_CONTRAST = 0.3
"""Of that at rest."""
# A broad smile changes the skin's look a great deal, but it moves far and adds contrast.
_BROAD_MM, _BROAD_CONTRAST, _LEAST_MATCH_WHEN_BROAD = 8, 1.3, 0.35


def why_hidden(expression: Expression, indices: list[int]) -> str | None:
    rest, peak = expression.rest, expression.peak
    for face in (rest, peak):
        image_xy = face.pose.to_image(face.points_mm[indices])
        if (image_xy < 0).any() or (image_xy >= face.picture.size).any():
            return "this part of the face is outside the picture"
    around = np.linalg.norm(rest.places_mm - rest.places_mm[indices].mean(0), axis=1)
    match = np.quantile(expression.skin.match[around < _SURROUNDINGS_MM], 0.75)
    contrast = _contrast(peak, indices) / _contrast(rest, indices)
    if indices in [half.cheek for half in HALF.values()]:
        contrast = 1  # A cheek has no line of its own to lose.
    moved_mm = np.linalg.norm((peak.points_mm - rest.points_mm)[indices, :2], axis=1).max()
    broad = moved_mm > _BROAD_MM and contrast > _BROAD_CONTRAST
    least = _LEAST_MATCH_WHEN_BROAD if broad else _LEAST_MATCH
    if indices in [half.inner_brow for half in HALF.values()]:
        least = min(least, _LEAST_MATCH_AMONG_FURROWS)
    if contrast < _LEAST_CONTRAST or match < least:
        return "this part of the face is covered or blurred"
    return None


def _contrast(face: FrontalFace, indices: list[int]) -> float:
    """A little toward the midline, where a mouth corner has its lips. Bare skin is the floor."""
    centre = face.in_view(face.points_mm[indices]).mean(0)
    centre[0] -= 4 * np.sign(centre[0])
    grey = cv2.cvtColor(face.view(Grid.around(centre, 16, 12, 1)), cv2.COLOR_RGB2GRAY)
    return max(float(np.log(grey + 12.0).std()), 0.04)
