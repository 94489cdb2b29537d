"""Whether a task's part of the face can be seen. The mesh goes on drawing one that cannot."""

import numpy as np

from facemetry.core.faces import Expression, SkinMatch
from facemetry.core.frontal import FrontalFace, Grid
from facemetry.core.landmarks import both_sides
from facemetry.core.movement import measured_points
from facemetry.core.pictures import log_light
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.coverings import (
    BROW_COVERED,
    EYE_COVERED,
    brow_is_covered,
)

_COVERED = "this part of the face is covered or blurred"
_SURROUNDINGS_MM = 22
_LEAST_MATCH = 0.58
_LEAST_CONTRAST = 0.3
"""Of that at rest."""
_MAX_OBLIQUE_DEG = {Task.PURSE_LIPS: 10, Task.PUFF_CHEEKS: 10}
_LEAST_OF_CHEEK_FOLLOWED = 0.6
_CLEAR_MATCH, _LEAST_MATCH_OF_BARE_SKIN = 0.955, 0.75
_BARE_RIGHT = [151, 108, 69, 104, 9, 10, 109, 67, 117, 118, 101, 111, 116]
_BARE_SKIN = both_sides(_BARE_RIGHT)
"""On the forehead and the cheekbones, which stay still while the cheeks are puffed."""


def why_hidden(expression: Expression, task: Task, side: Side) -> str | None:
    rest, peak, indices = expression.rest, expression.peak, measured_points(task, side)
    for face in (rest, peak):
        image_xy = face.pose.to_image(face.points_mm[indices])
        if (image_xy < 0).any() or (image_xy >= face.picture.size).any():
            return "this part of the face is outside the picture"
    if task.closes_eyes:
        return None if expression.shows_eye(side) else EYE_COVERED
    if not expression.shows_mouth:
        # The brows' movement is told from the head's by the lower face.
        return _COVERED if task.moves_mouth else "the lower face is covered"
    if task is Task.PUFF_CHEEKS:
        # A cheek has no line of its own to lose.
        return None if _surroundings_match(expression, indices) else _COVERED
    if not task.moves_mouth:
        # Furrows can pass for a fringe, so at the peak only a brow that is lost is suspect.
        faces = [rest] if _surroundings_match(expression, indices) else [rest, peak]
        if any(brow_is_covered(face, side) for face in faces):
            return BROW_COVERED
    faded = _contrast(peak, indices) < _LEAST_CONTRAST * _contrast(rest, indices)
    return _COVERED if faded else None


def why_beyond_one_camera(expression: Expression, task: Task, side: Side) -> str | None:
    """Lips and cheeks also come forward, which an oblique camera takes for a sideways movement."""
    averted_deg = expression.averted_deg(side)
    if task is Task.PUFF_CHEEKS:
        averted_deg = max(averted_deg, expression.averted_deg(side.other))
        if not _follows_cheek(expression.skin, measured_points(task, side)):
            return "the cheek's skin shows too little detail to follow"
    if averted_deg > _MAX_OBLIQUE_DEG.get(task, np.inf):
        return "the face is turned too far from the camera for this task"
    return None


def _surroundings_match(expression: Expression, indices: list[int]) -> bool:
    places_mm = expression.rest.places_mm
    around = np.linalg.norm(places_mm - places_mm[indices].mean(0), axis=1) < _SURROUNDINGS_MM
    return bool(np.quantile(expression.skin.match[around], 0.75) >= _LEAST_MATCH)


def _follows_cheek(skin: SkinMatch, cheek: list[int]) -> bool:
    """In grain, flow finds a match near its start, and a full cheek would read as a flat one."""
    lost_in_grain = skin.overall < _CLEAR_MATCH and (
        np.median(skin.match[_BARE_SKIN]) < _LEAST_MATCH_OF_BARE_SKIN
        or skin.match[cheek].mean() < _LEAST_MATCH
    )
    return bool(skin.from_pixels[cheek].mean() >= _LEAST_OF_CHEEK_FOLLOWED and not lost_in_grain)


def _contrast(face: FrontalFace, indices: list[int]) -> float:
    """A little toward the midline, where a mouth corner has its lips. Bare skin is the floor."""
    centre = face.in_view(face.points_mm[indices]).mean(0)
    centre[0] -= 4 * np.sign(centre[0])
    return max(float(log_light(face.view(Grid.around(centre, 16, 12, 1))).std()), 0.04)
