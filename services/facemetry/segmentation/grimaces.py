"""Movements of the mouth that are no task: disgust, contempt, and a mouth pushed sideways."""

import numpy as np

from facemetry.core.movement import Movement
from facemetry.core.tasks import Task
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.movements import Stretch

_BARED_MM = 3.0
# Shares of the stronger corner's movement.
_SNEER, _SCOWL, _ONE_SIDED = 0.55, 0.3, 0.25
_NOTICEABLE_MM = 1.2
_ASIDE_MM = 2.5


def grimaces_among(movements: list[Movement], seen: Activity) -> list[Movement]:
    smiles = [movement for movement in movements if movement.task is Task.SHOW_TEETH]
    # Weakness keeps to its side, where a smirk may change over.
    changes_side = len({_only_side(smile, seen) for smile in smiles} - {None}) > 1
    return [
        movement
        for movement in movements
        if movement.task.moves_mouth
        and (
            _is_sneer(movement, seen, changes_side)
            if movement in smiles
            else _is_aside(movement, seen)
        )
    ]


def _only_side(smile: Movement, seen: Activity) -> int | None:
    sides = Stretch.of(smile, seen).level(seen.progress_mm[:, smile.task.id])
    return int(sides.argmax()) if sides.min() < _ONE_SIDED * sides.max() else None


def _is_sneer(smile: Movement, seen: Activity, changes_side: bool) -> bool:
    """The corners rise in disgust and contempt too, but the brows come down or the nose goes up."""
    stretch = Stretch.of(smile, seen)
    progress = stretch.level(seen.progress_mm)
    corner_mm = progress[smile.task.id].max()
    scowls = -progress[Task.RAISE_EYEBROWS.id].mean() > max(_SCOWL * corner_mm, _NOTICEABLE_MM)
    wrinkles = stretch.level(seen.nostril_rise_mm) > max(_SNEER * corner_mm, _NOTICEABLE_MM)
    if stretch.level(seen.lip_parting_mm) > _BARED_MM:
        return bool(scowls and wrinkles)
    return bool(scowls or wrinkles or (changes_side and _only_side(smile, seen) is not None))


def _is_aside(movement: Movement, seen: Activity) -> bool:
    """One side that purses or puffs alone leaves the middle of the lips nearly where it was."""
    stretch = Stretch.of(movement, seen)
    sides = stretch.level(seen.progress_mm[:, movement.task.id])
    shift_mm = stretch.level(np.abs(seen.lip_shift_mm))
    return bool(shift_mm > max(_ASIDE_MM, sides.max() / 2) and sides.min() < shift_mm / 2)
