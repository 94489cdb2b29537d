"""Where in a video to look for each repetition."""

from collections import Counter
from dataclasses import dataclass

from facemetry.core.cues import Cue
from facemetry.core.movement import Movement, Span
from facemetry.core.tasks import Task

_LEAD_S, _EARLY_LEAD_S, _LONGEST_S = 0.3, 2.0, 5.0
_REDO_S = 1.2
_AROUND_MOVEMENT_S = 1.0
_LONGEST_MOVEMENT_S = 10.0


@dataclass(frozen=True)
class Attempt:
    task: Task
    number: int
    window_s: Span = (0, 0)
    cue_s: float | None = None
    earliest_s: float = 0.0
    """How far back to look for a patient who did the task before its cue."""
    movement_s: Span | None = None
    deliberate: bool = True
    left_out: str | None = None
    marked: bool = False
    """Rest and peak are the frames on which landmarks were placed by hand."""
    chosen_s: Span | None = None
    """The times of rest and peak, where somebody has chosen them."""


def cued_attempts(cues: list[Cue], duration_s: float) -> list[Attempt]:
    counts, attempts = Counter[Task](), []
    times_s = [-float("inf"), *(cue.time_s for cue in cues), float("inf")]
    for before_s, cue, after_s in zip(times_s, cues, times_s[2:], strict=False):
        counts[cue.task] += 1
        left_out = None
        if not cue.relevant:
            left_out = "left out by the cue log"
        elif not -1 < cue.time_s < duration_s:
            left_out = "the cue lies outside the recording"
        elif after_s - cue.time_s < _REDO_S:
            left_out = "the next cue followed at once"
        window_s = (cue.time_s - _LEAD_S, min(cue.time_s + _LONGEST_S, after_s + _LEAD_S / 3))
        earliest_s = max(cue.time_s - _EARLY_LEAD_S, (before_s + 2 * cue.time_s) / 3)
        attempts.append(
            Attempt(cue.task, counts[cue.task], window_s, cue.time_s, earliest_s, left_out=left_out)
        )
    return attempts


def recognised_attempts(movements: list[Movement]) -> list[Attempt]:
    counts, attempts = Counter[Task](), []
    for movement in movements:
        counts[movement.task] += 1
        span_s = (movement.start_s, min(movement.end_s, movement.start_s + _LONGEST_MOVEMENT_S))
        window_s = (span_s[0] - _AROUND_MOVEMENT_S, span_s[1] + _AROUND_MOVEMENT_S)
        attempts.append(
            Attempt(
                movement.task,
                counts[movement.task],
                window_s,
                movement_s=span_s,
                deliberate=movement.deliberate,
            )
        )
    return attempts
