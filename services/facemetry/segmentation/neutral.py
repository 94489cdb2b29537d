"""Choosing the picture in which a face is at rest."""

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.frontal import FrontalFace, read_field
from facemetry.core.landmarks import HALF, UPPER_LIP_EDGE, eye_gap, lip_gap, middle, pupil_distance
from facemetry.core.movement import progress
from facemetry.core.sides import Side
from facemetry.core.signals import runs
from facemetry.core.tasks import Task

# Of resting faces in the London Set, in pupil distances: the mouth's width, and how far its
# corners lie above the middle of the lips.
_MOUTH_WIDTH, _MOUTH_WIDTH_SD = 0.79, 0.06
_CORNER_HEIGHT, _CORNER_HEIGHT_SD = -0.02, 0.03
# Likewise the brows' height over the eye corners. A close camera raises it.
_BROW_HEIGHT, _BROW_HEIGHT_SD = 0.35, 0.05
_OPEN_EYE_MM = 7.0
_ALIKE_MM = 1.5
_LONGEST_HOLD_S = 10.0
_GLABELLA, _FOREHEAD = [8, 9], [69, 108, 151, 337, 299]


def unlike_rest(points_mm: Floats, yaw_pitch_deg: Floats) -> Floats:
    """For (faces, 478, 3) meshes: how little each looks like anybody's face at rest."""
    unit = pupil_distance(np.median(points_mm, 0))
    right, left = (middle(points_mm, HALF[side].corner) for side in Side)
    width = (left - right)[:, 0] / unit
    height = ((left + right) / 2 - points_mm[:, UPPER_LIP_EDGE])[:, 1] / unit
    gaps = np.minimum(*(eye_gap(points_mm, side) for side in Side))
    open_mm = max(np.quantile(gaps, 0.7), min(gaps.max(), _OPEN_EYE_MM))
    terms = [
        np.abs(width - _MOUTH_WIDTH) / _MOUTH_WIDTH_SD / 2,
        np.maximum(height - _CORNER_HEIGHT, 0) / _CORNER_HEIGHT_SD / 2,
        lip_gap(points_mm) / 1.5,
        np.maximum(open_mm - gaps - 0.5, 0),
        np.linalg.norm(yaw_pitch_deg, axis=1) / 10,
    ]
    return np.sum(terms, 0)


def furrows(face: FrontalFace) -> float:
    """The log contrast of the lines that a frown and a brow raise draw in the skin."""
    across, down = (
        cv2.blur(np.abs(slope).astype(np.float32), (9, 9))
        for slope in cv2.spatialGradient(face.texture)
    )
    at = face.grid.to_pixels(face.places_mm)
    lines = [read_field(across, at[_GLABELLA]).mean(), read_field(down, at[_FOREHEAD]).mean()]
    return float(np.log(np.add(lines, 40)).sum())


def most_neutral(time_s: Floats, points_mm: Floats, yaw_pitch_deg: Floats, furrowed: Floats) -> int:
    """The face that looks at rest, that the person starts from, and that they return to.

    How long it is seen says little, as a task may be held for most of a clip.
    """
    apart = np.array([unrest_mm(face, points_mm) for face in points_mm])
    brows = [
        middle(points_mm, h.mid_brow + h.inner_brow) - middle(points_mm, h.eye_corners)
        for h in HALF.values()
    ]
    brow_height = np.mean(brows, 0)[:, 1] / pupil_distance(np.median(points_mm, 0))
    # A face with no near twin was caught in passing, unless the recording begins with it.
    to_nearest = np.sort(apart, 1)[:, : len(apart) // 6 + 1].mean(1)
    to_nearest[0] = min(to_nearest[0], _ALIKE_MM / 3)
    visits = [runs(alike) for alike in apart < _ALIKE_MM]
    longest_s = np.array([max(np.ptp(time_s[visit]) for visit in stays) for stays in visits])
    cost = (
        unlike_rest(points_mm, yaw_pitch_deg)
        + ((brow_height - _BROW_HEIGHT) / _BROW_HEIGHT_SD) ** 2 / 2
        + 5 * furrowed
        + 2 * to_nearest
        - 3 * (apart[0] < _ALIKE_MM)
        - 1.5 * np.log(list(map(len, visits)))
        - 3 * (longest_s > _LONGEST_HOLD_S)
    )
    return int(cost.argmin())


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
