"""How far each task has got, from landmarks on the head."""

from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.landmarks import GLABELLA, HALF, PHILTRUM, eye_gap, middle
from facemetry.core.result import Measure
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

Span = tuple[float, float]
"""A start and an end, in seconds."""

# One camera sees only the sideways part of a bulge, whose apex faces about 30° to the side.
_CHEEK_SIDEWAYS_SHARE = 0.5
_LIFT_PER_MM_DRAGGED = 0.8
"""The most that a slack corner rises as it is dragged in. A paralysed one reached 0.66."""
_LIFT_PER_MM_SHIFTED = 0.25
"""The usual rise of a corner that holds its place while the philtrum is drawn away."""
_LEAST_GAP_MM = 1.3
_MIDLINE_NOISE_MM = 0.5
"""A shift of the midline counts from here, and in full from twice this."""


def main_measure(task: Task, side: Side, rest_mm: Floats, points_mm: Floats) -> Floats:
    """A task's main measure in mm, for (..., 478, 3) meshes."""
    if task.closes_eyes:
        return eye_gap(points_mm, side)
    if task is Task.PUFF_CHEEKS:
        sideways = side.outward * (points_mm - rest_mm)[..., HALF[side].cheek_front, 0]
        return sideways.max(-1) / _CHEEK_SIDEWAYS_SHARE
    return own_movement(task, *side_movement(task, side, rest_mm, points_mm))


def side_movement(
    task: Task, side: Side, rest_mm: Floats, points_mm: Floats
) -> tuple[Floats, Floats, Floats]:
    """How far a task's points go outward and up, and the midline beside them to the other side."""
    moved, midline = (
        middle(points_mm, indices) - middle(rest_mm, indices)
        for indices in (measured_points(task, side), PHILTRUM if task.moves_mouth else GLABELLA)
    )
    return side.outward * moved[..., 0], moved[..., 1], -side.outward * midline[..., 0]


def own_movement(task: Task, outward: Floats, up: Floats, midline_shift: Floats) -> Floats:
    """What a side does itself in a brow or lip task, without what the other side drags along."""
    if task is Task.RAISE_EYEBROWS:
        return up
    if task is Task.SHOW_TEETH:
        return np.hypot(np.maximum(outward, 0), own_lift(outward, up, midline_shift))
    inward = own_inward(outward, midline_shift)
    return np.hypot(np.maximum(inward, 0), np.minimum(up, 0)) if task is Task.FROWN else inward


def own_inward(outward: Floats, midline_shift: Floats) -> Floats:
    """How much nearer a brow's head or a mouth corner comes to a midline that may move itself.

    A midline that goes to the other side takes this one along. One that comes to this side holds
    it back, which is credited only to a side that comes in all the same.
    """
    shift = midline_shift * np.clip(np.abs(midline_shift) / _MIDLINE_NOISE_MM - 1, 0, 1)
    return -outward - np.maximum(shift, np.minimum(outward, 0))


def own_lift(outward: Floats, up: Floats, philtrum_shift: Floats) -> Floats:
    """The rise of a smiling mouth corner, less what it gets from being dragged."""
    dragged = np.maximum(-_LIFT_PER_MM_DRAGGED * outward, _LIFT_PER_MM_SHIFTED * philtrum_shift)
    return np.maximum(up - np.maximum(dragged, 0), 0)


def shows_open_eye(gap: Measure) -> bool:
    """Whether an eye's gap is beyond its own interval, and more than a closed eye reads."""
    return (gap.value or 0) >= max(gap.uncertainty or 0, _LEAST_GAP_MM)


def progress(task: Task, side: Side, rest_mm: Floats, points_mm: Floats) -> Floats:
    """Movement in a task's own direction, in mm. It is negative for the opposite movement."""
    if task.closes_eyes:
        return eye_gap(rest_mm, side) - eye_gap(points_mm, side)
    outward, up = _DIRECTIONS[task]
    indices = measured_points(task, side)
    moved = middle(points_mm, indices) - middle(rest_mm, indices)
    return moved[..., 0] * side.outward * outward + moved[..., 1] * up


def measured_points(task: Task, side: Side) -> list[int]:
    half = HALF[side]
    if task.closes_eyes:
        return half.upper_lid_middle + half.lower_lid_middle
    return {
        Task.RAISE_EYEBROWS: half.mid_brow,
        Task.FROWN: half.inner_brow,
        Task.PUFF_CHEEKS: half.cheek,
    }.get(task, half.corner)


_DIRECTIONS = {
    Task.RAISE_EYEBROWS: (0.0, 1.0),
    Task.FROWN: (-0.6, -0.8),
    Task.PURSE_LIPS: (-1.0, 0.0),
    Task.SHOW_TEETH: (0.8, 0.6),
    Task.PUFF_CHEEKS: (1 / _CHEEK_SIDEWAYS_SHARE, 0.0),
}


@dataclass(frozen=True)
class Motion:
    """A face over time. Frames in which it was not seen are NaN."""

    time_s: Floats
    points_mm: Floats
    """(frames, 478, 3) in the head frame."""
    yaw_pitch_deg: Floats
    """(frames, 2), away from the camera."""


@dataclass(frozen=True)
class Timing:
    """One repetition's frames, as positions in its `Motion`."""

    rest: int | None
    """None where the face was never at rest near the movement."""
    peak: int
    moved: bool


@dataclass(frozen=True)
class Movement:
    """A task that was recognised without a cue."""

    task: Task
    start_s: float
    end_s: float
    strength: float
    """As a share of a full effort on both sides."""
    deliberate: bool
    """False for a movement in passing, which can show strength but not weakness."""

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    def overlaps(self, other: "Movement") -> bool:
        shared_s = min(self.end_s, other.end_s) - max(self.start_s, other.start_s)
        return shared_s > 0.3 * min(self.duration_s, other.duration_s)


class Rejection(Exception):
    """A repetition cannot be used. The message is the reason."""
