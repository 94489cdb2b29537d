"""How a movement unfolds, and how it changes over repetitions."""

from collections.abc import Iterator

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import Expression
from facemetry.core.movement import Motion, main_measure, progress
from facemetry.core.result import Curves, Measure, Repetition, Unit
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_UNITS: dict[str, Unit] = {
    "latency": "s",
    "time_to_peak": "s",
    "peak_speed": "mm/s",
    "hold": "s",
    "tremor": "mm",
}
_LEAST_MOVEMENT_MM = 1.0
_ONSET, _REACHED, _HELD = 0.1, 0.9, 0.8
_FRAME_NOISE_MM = 0.12
_MAX_FRAME_GAP_S = 0.21
_MIN_TREMOR_FRAMES = 7


def anchored(
    task: Task, motion: Motion, peak_s: float, rest_mm: Floats, expression: Expression
) -> Motion:
    """The frame-by-frame landmarks, bent to pass through the refined rest and peak.

    `rest_mm` is the rest frame as it was followed, before refinement.
    """
    peak_mm = motion.points_mm[np.searchsorted(motion.time_s, peak_s)]
    effort = sum(_own_progress(task, side, rest_mm, motion.points_mm) for side in Side)
    full = sum(_own_progress(task, side, rest_mm, peak_mm) for side in Side)
    share = np.clip(effort / max(float(full), _LEAST_MOVEMENT_MM), 0, 1)[:, None, None]
    at_rest, at_peak = expression.rest.points_mm - rest_mm, expression.peak.points_mm - peak_mm
    points = motion.points_mm + at_rest + share * (at_peak - at_rest)
    return Motion(motion.time_s, points, motion.yaw_pitch_deg)


def curves(task: Task, motion: Motion, rest_mm: Floats) -> Curves:
    values = {side: main_measure(task, side, rest_mm, motion.points_mm).round(2) for side in Side}
    return Curves(
        time_s=motion.time_s.round(3).tolist(),
        values_mm={s: [None if np.isnan(v) else v for v in values[s].tolist()] for s in Side},
    )


def dynamic_measures(
    task: Task, motion: Motion, rest_mm: Floats, peak_s: float, cue_s: float | None
) -> Iterator[Measure]:
    for side in Side:
        moved = _own_progress(task, side, rest_mm, motion.points_mm)
        seen = np.isfinite(moved)
        found = _dynamics(motion.time_s[seen], moved[seen], peak_s, cue_s)
        for name, unit in _UNITS.items():
            outcome = found[name]
            if isinstance(outcome, str):
                yield Measure(side=side, name=name, unit=unit, reason=outcome)
            else:
                yield Measure.of(side, name, unit, *outcome)


def _own_progress(task: Task, side: Side, rest_mm: Floats, points_mm: Floats) -> Floats:
    """It grows with the effort, and a side that is only dragged along has none."""
    by_direction = task.closes_eyes or task is Task.PUFF_CHEEKS
    return (progress if by_direction else main_measure)(task, side, rest_mm, points_mm)


def _dynamics(
    time_s: Floats, moved_mm: Floats, peak_s: float, cue_s: float | None
) -> dict[str, tuple[float, float] | str]:
    """For each measure, its value and standard error, or why it has none."""
    peak = int(np.searchsorted(time_s, peak_s))
    size_mm = float(moved_mm[peak])
    if size_mm < _LEAST_MOVEMENT_MM:
        return dict.fromkeys(_UNITS, "too little movement")
    level = moved_mm / size_mm
    before = np.flatnonzero(level[:peak] < _ONSET)
    after = peak + np.flatnonzero(level[peak:] < _HELD)
    first, last = before.max(initial=0), after.min(initial=len(level) - 1)
    step_s = float(np.diff(time_s[first : last + 1]).max(initial=0))
    if not 0 < step_s <= _MAX_FRAME_GAP_S:
        return dict.fromkeys(_UNITS, "too few frames")
    found: dict[str, tuple[float, float] | str] = dict.fromkeys(_UNITS, "its start was not seen")

    def crossing(frame: int, threshold: float) -> float:
        """Between this frame and the next."""
        share = (threshold - level[frame]) / (level[frame + 1] - level[frame])
        return float(time_s[frame] + share * (time_s[frame + 1] - time_s[frame]))

    def first_reaching(threshold: float) -> int:
        return int(first + np.argmax(level[first:] >= threshold))

    reached = first_reaching(_REACHED)
    if len(before):
        onset_s, reached_s = crossing(first, _ONSET), crossing(reached - 1, _REACHED)
        speed = float((np.diff(moved_mm) / np.diff(time_s))[first:reached].max())
        error_s = float(np.hypot(step_s / 4, 2 * _FRAME_NOISE_MM / speed))
        found["latency"] = "there was no cue" if cue_s is None else (onset_s - cue_s, error_s)
        found["time_to_peak"] = (reached_s - onset_s, 1.4 * error_s)
        found["peak_speed"] = (speed, float(np.hypot(0.12 * speed, 1.4 * _FRAME_NOISE_MM / step_s)))
        found["hold"] = "its end was not seen"
        if len(after):
            hold_s = crossing(last - 1, _HELD) - crossing(first_reaching(_HELD) - 1, _HELD)
            found["hold"] = (hold_s, 1.4 * error_s)
    found["tremor"] = _tremor(time_s[reached + 1 : last - 1], moved_mm[reached + 1 : last - 1])
    return found


def _tremor(time_s: Floats, held_mm: Floats) -> tuple[float, float] | str:
    """The spread about the hold's slow course, the tracker's own jitter included."""
    if len(time_s) < _MIN_TREMOR_FRAMES:
        return "the hold was too short"
    course = np.polynomial.Polynomial.fit(time_s, held_mm, 2)
    spread = float((held_mm - course(time_s)).std(ddof=3))
    return spread, float(np.hypot(_FRAME_NOISE_MM / 2, spread / np.sqrt(2 * (len(time_s) - 3))))


def with_fatigue(repetitions: list[Repetition]) -> list[Repetition]:
    """Give each later repetition the ground that it lost against its task's first."""
    firsts: dict[tuple[Task, Side, str], Measure] = {}
    extended = []
    for repetition in repetitions:
        task, losses = repetition.task, []
        for side in Side:
            if now := repetition.measure(task.main_measure, side):
                first = firsts.setdefault((task, side, now.source), now)
                if first is not now:
                    drop = (first.value or 0) - (now.value or 0)
                    error = float(np.hypot(first.uncertainty or 0, now.uncertainty or 0)) / 1.96
                    losses.append(
                        Measure.of(
                            side, "fatigue", "mm", -drop if task.closes_eyes else drop, error
                        )
                    )
        extended.append(repetition.model_copy(update={"measures": repetition.measures + losses}))
    return extended
