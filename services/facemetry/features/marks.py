"""The main measures that 68 landmarks can give, without pixels."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.core.tasks import Task

FROM_LANDMARKS = (Task.RAISE_EYEBROWS, Task.FROWN, Task.PURSE_LIPS, Task.SHOW_TEETH)


def main_measures(pairs_mm: Floats) -> Floats:
    """From (repetitions, rest and peak, 68, 2) to (repetitions, FROM_LANDMARKS, Side)."""
    moved = pairs_mm[:, 1] - pairs_mm[:, 0]
    # On both halves, x points to the midline.
    halves = np.stack([moved, moved[:, THESIS_MIRROR] * (-1, 1)], 1)
    brow, inner, corner = halves[:, :, 18:21].mean(2), halves[:, :, 20:22].mean(2), halves[:, :, 48]
    lengths = np.linalg.norm([inner, corner], axis=-1)
    return np.stack([brow[..., 1], lengths[0], corner[..., 0], lengths[1]], 1)


def main_measure_of(task: Task, pair_mm: Floats) -> Floats:
    """From (rest and peak, 68, 2), for each side. The cheeks have no landmarks, and give 0."""
    if task.closes_eyes:
        heights = np.stack([pair_mm[1], pair_mm[1, THESIS_MIRROR]])[..., 1]
        return heights[:, [37, 38]].mean(1) - heights[:, [40, 41]].mean(1)
    if task not in FROM_LANDMARKS:
        return np.zeros(2)
    return main_measures(pair_mm[None])[0, FROM_LANDMARKS.index(task)]
