"""The evidence that a small value needs, as a tracker that is lost reads little too."""

from collections.abc import Iterator

import numpy as np

from facemetry.core.arrays import Indices
from facemetry.core.faces import Expression
from facemetry.core.landmarks import HALF, lip_thickness
from facemetry.core.movement import main_measure, measured_points, side_movement
from facemetry.core.result import Measure
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_LOST = "this part of the face changed, but its movement could not be followed"
_CLEAR_MM = {
    Task.RAISE_EYEBROWS: 4.5,
    Task.FROWN: 2.2,
    Task.PURSE_LIPS: 2.5,
    Task.SHOW_TEETH: 4.5,
}
"""A movement of this size explains why the skin looks different."""
_LEAST_MATCH = 0.6
_CLEAN_MATCH, _LEAST_MATCH_WHEN_CLEAN = 0.93, 0.75
_SURE_CORNER_MM, _CLEAR_DRAG_MM = 1.5, 2.0
_PURSED_THICKENING_MM = 3.0
_UNSETTLED_TO_SAME_MATCH = (0.83, 0.93)
_REST_VARIATION_MM = dict.fromkeys(_CLEAR_MM, 2.5) | {Task.SHOW_TEETH: 3.0}
"""A corner also rises as the jaw closes."""
_PER_DEG_MM, _HARMLESS_DEG = 0.2, 5
_FLOOR_ERROR_MM = 0.4


def why_unproven(expression: Expression, task: Task, side: Side) -> str | None:
    """Why a brow's or a lip's small value may hide an effort."""
    if task not in _CLEAR_MM or _clearness(expression, task, side) >= 1:
        return None
    is_followed = _corner_is_followed if task.moves_mouth else _brow_is_followed
    return None if is_followed(expression, task, side) else _LOST


def noise_floor(
    task: Task, expression: Expression, still: Indices, in_photos: bool
) -> Iterator[Measure]:
    """The most that a brow or a lip that does nothing may read in this pair of pictures.

    The mesh only guesses the face's relief, so a nod or a turn shifts its parts. And nobody
    relaxes twice in the same way: photos whose light and skin differ are not of one moment.
    """
    if task not in _REST_VARIATION_MM:
        return
    floor_mm = _PER_DEG_MM * max(expression.head_turn_deg - _HARMLESS_DEG, 0)
    if in_photos:
        match = np.median(expression.skin.match[still])
        varying_mm = np.interp(match, _UNSETTLED_TO_SAME_MATCH, (_REST_VARIATION_MM[task], 0))
        floor_mm = max(floor_mm, float(varying_mm))
    for side in Side:
        yield Measure.of(side, "noise_floor", "mm", floor_mm, _FLOOR_ERROR_MM)


def _clearness(expression: Expression, task: Task, side: Side) -> float:
    value_mm = main_measure(task, side, expression.rest.points_mm, expression.peak.points_mm)
    return float(value_mm) / _CLEAR_MM[task]


def _brow_is_followed(expression: Expression, task: Task, side: Side) -> bool:
    """Furrows may hide part of a brow, which then goes with the rest. A still brow has none."""
    match, half = expression.skin.match, HALF[side]
    if _clearness(expression, task, side) < 1 / 2 and np.median(match) > _CLEAN_MATCH:
        return bool(match[measured_points(task, side)].mean() >= _LEAST_MATCH_WHEN_CLEAN)
    return bool(match[half.inner_brow + half.mid_brow].mean() >= _LEAST_MATCH)


def _corner_is_followed(expression: Expression, task: Task, side: Side) -> bool:
    other_moves = _clearness(expression, task, side.other) >= 1
    error_mm = expression.corner_error_mm[side]
    is_sure = error_mm < _SURE_CORNER_MM
    if task is Task.PURSE_LIPS and not (other_moves and is_sure) and _looks_pursed(expression):
        return False
    if is_sure or expression.skin.match[HALF[side].corner[0]] >= _LEAST_MATCH:
        return True
    # A slack corner changes its look as it is dragged, and is then known by its place.
    outward_mm = side_movement(task, side, expression.rest.points_mm, expression.peak.points_mm)[0]
    return bool(other_moves and -outward_mm > max(_CLEAR_DRAG_MM, error_mm))


def _looks_pursed(expression: Expression) -> bool:
    """Pursed lips thicken and crease, also where a moustache or a shadow hides their corners."""
    rest_mm, peak_mm = expression.rest.points_mm, expression.peak.points_mm
    thickening_mm = np.mean([lip_thickness(peak_mm, s) - lip_thickness(rest_mm, s) for s in Side])
    outline = [index for half in HALF.values() for index in half.upper_lip + half.lower_lip]
    match = expression.skin.match[outline].mean()
    return bool(thickening_mm > _PURSED_THICKENING_MM or match < _LEAST_MATCH)
