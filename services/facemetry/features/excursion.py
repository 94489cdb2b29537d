"""What moves between rest and peak: the main measure, its asymmetry, and synkinesis."""

from collections.abc import Iterable, Iterator

import numpy as np

from facemetry.core.landmarks import eye_gap, lip_thickness
from facemetry.core.movement import (
    main_measure,
    own_inward,
    own_lift,
    shows_open_eye,
    side_movement,
)
from facemetry.core.result import Measure
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.coverings import EYE_COVERED
from facemetry.features.stillness import why_unproven
from facemetry.features.uncertainty import Errors
from facemetry.features.visibility import why_beyond_one_camera, why_hidden

_SEAM_MM = 2.0
"""The dark line of a closed eye that shows no lashes."""
_LASH_ERROR_MM = 0.5
_CLOSED_MM = 2.0
_LIP_ERROR_MM = 0.8


def excursion_measures(
    task: Task, errors: Errors, sensed: Iterable[Measure] = ()
) -> Iterator[Measure]:
    """A main measure among `sensed` takes the place of the colour camera's."""
    main = {side: _movement(task.main_measure, task, side, errors) for side in Side}
    main |= {own.side: own for own in sensed if own.name == task.main_measure}
    yield from main.values()
    for side in Side:
        yield from asymmetry(main[side], main[side.other])
        yield from _parts(task, main[side], errors)
        if task.moves_mouth:
            yield _eye_narrowing(side, errors)
        else:
            yield _movement("synkinesis_corner_excursion", Task.SHOW_TEETH, side, errors)
        if task.closes_eyes:
            yield _lash_rim(main[side], errors.expression.eyes[side].lash_band_mm)


def _movement(name: str, task: Task, side: Side, errors: Errors) -> Measure:
    expression = errors.expression
    checks = (why_hidden, why_beyond_one_camera, why_unproven)
    if reason := next(filter(None, (why(expression, task, side) for why in checks)), None):
        return Measure(side=side, name=name, unit="mm", reason=reason)
    value = float(main_measure(task, side, expression.rest.points_mm, expression.peak.points_mm))
    return Measure.of(side, name, "mm", value, errors.movement(task, side, value))


def _parts(task: Task, main: Measure, errors: Errors) -> Iterator[Measure]:
    """What a side's own movement consists of, and what the other side adds to it."""
    if task not in (Task.FROWN, Task.PURSE_LIPS, Task.SHOW_TEETH):
        return
    side, rest, peak = main.side, errors.expression.rest.points_mm, errors.expression.peak.points_mm
    outward, up, shift = side_movement(task, side, rest, peak)
    # In a smile all inward movement is the other side's; otherwise what the midline shares of it.
    parts_mm = {"drag": -outward - (0 if task is Task.SHOW_TEETH else own_inward(outward, shift))}
    parts_mm["drag"] = np.clip(parts_mm["drag"], 0, np.maximum(-outward, 0))
    if task.moves_mouth:
        parts_mm["philtrum_shift"] = shift
    if task is Task.SHOW_TEETH:
        parts_mm["corner_outward"] = np.maximum(outward, 0)
        parts_mm["corner_lift"] = own_lift(outward, up, shift) + np.minimum(up, 0)
    if task is Task.PURSE_LIPS:
        parts_mm["lip_thickening"] = np.array(lip_thickness(peak, side) - lip_thickness(rest, side))
    for name, value_mm in parts_mm.items():
        if main.value is None:
            yield Measure(side=side, name=name, unit="mm", reason=main.reason)
            continue
        error = errors.movement(task, side, float(value_mm))
        if name in ("philtrum_shift", "lip_thickening"):
            error = max(error, _LIP_ERROR_MM)
        yield Measure.of(side, name, "mm", float(value_mm), error)


def _eye_narrowing(side: Side, errors: Errors) -> Measure:
    name, rest, peak = "synkinesis_eye_narrowing", errors.expression.rest, errors.expression.peak
    if not errors.expression.shows_eye(side):
        return Measure(side=side, name=name, unit="mm", reason=EYE_COVERED)
    narrowing = float(eye_gap(rest.points_mm, side) - eye_gap(peak.points_mm, side))
    return Measure.of(side, name, "mm", narrowing, errors.lids(side, narrowing))


def asymmetry(own: Measure, other: Measure) -> Iterator[Measure]:
    """This side less the other."""
    side = own.side
    if own.value is None or other.value is None:
        yield Measure(side=side, name="asymmetry", unit="mm", reason="one side was not measured")
        return
    error = float(np.hypot(own.uncertainty or 0, other.uncertainty or 0)) / 1.96
    yield Measure.of(side, "asymmetry", "mm", own.value - other.value, error)
    larger = max(abs(own.value), abs(other.value))
    if larger > 2 * error:
        share = 100 / larger
        yield Measure.of(
            side, "relative_asymmetry", "%", share * (own.value - other.value), share * error
        )
    else:
        yield Measure(
            side=side, name="relative_asymmetry", unit="%", reason="both sides are near zero"
        )


def _lash_rim(gap: Measure, band_mm: float | None) -> Measure:
    if gap.value is None or gap.value >= _CLOSED_MM or shows_open_eye(gap):
        return Measure(
            side=gap.side, name="lash_rim", unit="mm", reason="the eye was not seen closed"
        )
    if band_mm is None:
        reason = "the lashes are too small or too faint in this picture"
        return Measure(side=gap.side, name="lash_rim", unit="mm", reason=reason)
    return Measure.of(
        gap.side, "lash_rim", "mm", max(0, band_mm - gap.value - _SEAM_MM), _LASH_ERROR_MM
    )
