"""The height of the lids and the lips' borders, from a closer look than the flow and the mesh take.

Units 5, 7 and 23 move a strip of skin a few millimetres high by one or two. The flow's patches are
a centimetre wide and average that away, and the mesh reads as little as a quarter of it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.frontal import FrontalFace
from facemetry.core.landmarks import MIRROR
from facemetry.core.pictures import log_light


@dataclass(frozen=True)
class _Strip:
    """In mesh numbers of the right side."""

    points: tuple[int, ...]
    """Those that take its height."""
    guide: tuple[int, ...]
    above_guide_mm: float


_STRIPS = (
    _Strip((29, 27, 28), (160, 159, 158), 4.3),  # The upper lid, clear of its lashes
    _Strip((229, 230, 231), (229, 230, 231), 5.0),  # The lower lid
    _Strip((39, 37), (39, 37), 0.5),  # The upper lip
    _Strip((181, 84), (181, 84), -0.5),  # The lower lip
)
_STEP_MM = 0.5
_ROWS, _COLUMNS = 8, 28
_REACH_ROWS, _REACH_COLUMNS = 6, 2
_TRUSTED = (0.6, 0.75)
"""The correlations between which trust passes to the strip."""


class BorderFinder:
    """Finds strips of one person's resting face again, near where their guides have gone."""

    def __init__(self, reference: FrontalFace) -> None:
        self._points = [at for s in _STRIPS for at in (list(s.points), MIRROR[list(s.points)])]
        guides = [at for s in _STRIPS for at in (list(s.guide), MIRROR[list(s.guide)])]
        self._means = np.zeros((len(guides), len(reference.points_mm)))
        for row, guide in zip(self._means, guides, strict=True):
            row[guide] = 1 / len(guide)
        self._offsets_mm = np.repeat([(0, strip.above_guide_mm) for strip in _STRIPS], 2, 0)
        self._rest_mm = reference.points_mm
        self._templates = self._views(reference)[
            :, _REACH_ROWS:-_REACH_ROWS, _REACH_COLUMNS:-_REACH_COLUMNS
        ]

    def corrected(self, face: FrontalFace) -> Floats:
        """The face's points. Those of a strip that no longer looks the same stay as they are."""
        points = face.points_mm.copy()
        guided_mm = self._means @ (points - self._rest_mm)[:, 1]
        for at, view, template, start_mm in zip(
            self._points, self._views(face), self._templates, guided_mm, strict=True
        ):
            rise_mm, match = _best_rise(view, template)
            miss_mm = start_mm + rise_mm - (points[at, 1] - self._rest_mm[at, 1]).mean()
            points[at, 1] += np.interp(match, _TRUSTED, (0, 1)) * miss_mm
        return points

    def _views(self, face: FrontalFace) -> Floats:
        """Each strip with its reach around it. So small a piece of the face is taken as flat."""
        centres = face.in_view(self._means @ face.points_mm) + self._offsets_mm
        shape = np.array([_COLUMNS + 2 * _REACH_COLUMNS, _ROWS + 2 * _REACH_ROWS])
        middle, right, below = face.to_image(
            centres + (_STEP_MM * shape / 2 * [(0, 0), (1, 0), (0, -1)])[:, None]
        )[:, :, None, None]
        x, y = ((2 * np.arange(size) + 1 - size) / size for size in shape)
        at = middle + (right - middle) * x[:, None] + (below - middle) * y[:, None, None]
        return log_light(face.picture.at(np.concatenate(at))).reshape(at.shape[:3])


def _best_rise(view: Floats, template: Floats) -> tuple[float, float]:
    """In mm, with its correlation. A best match at the end of the reach is none."""
    matches = cv2.matchTemplate(view, template, cv2.TM_CCOEFF_NORMED).max(1)
    row = int(matches.argmax())
    if row in (0, len(matches) - 1):
        return 0, 0
    above, best, below = matches[row - 1 : row + 2].tolist()
    return (_REACH_ROWS - row - (above - below) / (above - 2 * best + below) / 2) * _STEP_MM, best
