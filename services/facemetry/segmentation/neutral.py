"""Choosing the picture in which a face is at rest."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.landmarks import HALF, UPPER_LIP_EDGE, eye_gap, lip_gap, middle, pupil_distance
from facemetry.core.movement import progress
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

# Of resting faces in the London Set, in pupil distances: the mouth's width, and how far its
# corners lie above the middle of the lips.
_MOUTH_WIDTH, _MOUTH_WIDTH_SD = 0.79, 0.06
_CORNER_HEIGHT, _CORNER_HEIGHT_SD = -0.02, 0.03


def unlike_rest(points_mm: Floats, yaw_pitch_deg: Floats) -> Floats:
    """For (faces, 478, 3) meshes: how little each looks like anybody's face at rest."""
    unit = pupil_distance(np.median(points_mm, 0))
    right, left = (middle(points_mm, HALF[side].corner) for side in Side)
    width = (left - right)[:, 0] / unit
    height = ((left + right) / 2 - points_mm[:, UPPER_LIP_EDGE])[:, 1] / unit
    gaps = np.minimum(*(eye_gap(points_mm, side) for side in Side))
    terms = [
        np.abs(width - _MOUTH_WIDTH) / _MOUTH_WIDTH_SD / 2,
        np.maximum(height - _CORNER_HEIGHT, 0) / _CORNER_HEIGHT_SD / 2,
        lip_gap(points_mm) / 1.5,
        np.maximum(np.quantile(gaps, 0.7) - gaps - 0.5, 0),
        np.linalg.norm(yaw_pitch_deg, axis=1) / 10,
    ]
    return np.sum(terms, 0)


def most_neutral(points_mm: Floats, yaw_pitch_deg: Floats) -> int:
    """The face that looks at rest, that the person keeps, and that they return to."""
    oddness = unlike_rest(points_mm, yaw_pitch_deg)
    apart = np.sort([unrest_mm(face, points_mm) for face in points_mm], 1)
    # A face with no near twin was caught in passing.
    to_nearest, to_most = apart[:, : len(apart) // 6 + 1].mean(1), apart[:, len(apart) // 2]
    return int((oddness + 2 * to_nearest + 0.3 * np.minimum(to_most, 4)).argmin())


def unrest_mm(neutral_mm: Floats, points_mm: Floats) -> Floats:
    """The largest movement of lids, brows or lips away from the neutral face."""
    tasks = (Task.RAISE_EYEBROWS, Task.FROWN, Task.PURSE_LIPS, Task.SHOW_TEETH)
    moved = [np.abs(progress(task, side, neutral_mm, points_mm)) for task in tasks for side in Side]
    # Lids follow the gaze and lips part a little, even at rest.
    moved += [
        np.abs(progress(Task.CLOSE_EYES_GENTLY, s, neutral_mm, points_mm)) * 0.7 for s in Side
    ]
    moved.append(np.abs(lip_gap(points_mm) - lip_gap(neutral_mm)) * 0.7)
    return np.max(moved, 0)
