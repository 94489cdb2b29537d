"""The main measures that 68 landmarks can give, without pixels."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.core.movement import own_movement
from facemetry.core.tasks import Task

# The points that are measured on the right, and those of the midline beside them.
_POINTS = {
    Task.RAISE_EYEBROWS: (slice(18, 21), slice(27, 28)),
    Task.FROWN: (slice(20, 22), slice(27, 28)),
    Task.PURSE_LIPS: (slice(48, 49), slice(51, 52)),
    Task.SHOW_TEETH: (slice(48, 49), slice(51, 52)),
}
FROM_LANDMARKS = tuple(_POINTS)


def main_measures(pairs_mm: Floats) -> Floats:
    """From (repetitions, rest and peak, 68, 2) to (repetitions, FROM_LANDMARKS, Side)."""
    moved = pairs_mm[:, 1] - pairs_mm[:, 0]
    # On both halves, x points outward.
    halves = np.stack([moved * (-1, 1), moved[:, THESIS_MIRROR]], 1)
    measures = []
    for task, (points, midline) in _POINTS.items():
        outward, up = halves[:, :, points].mean(2).transpose(2, 0, 1)
        measures.append(own_movement(task, outward, up, -halves[:, :, midline, 0].mean(2)))
    return np.stack(measures, 1)


def main_measure_of(task: Task, pair_mm: Floats) -> Floats:
    """From (rest and peak, 68, 2), for each side. The cheeks have no landmarks, and give 0."""
    if task.closes_eyes:
        heights = np.stack([pair_mm[1], pair_mm[1, THESIS_MIRROR]])[..., 1]
        return heights[:, [37, 38]].mean(1) - heights[:, [40, 41]].mean(1)
    if task not in FROM_LANDMARKS:
        return np.zeros(2)
    return main_measures(pair_mm[None])[0, FROM_LANDMARKS.index(task)]
