"""Applying a clinician's corrections to an automatic result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from facemetry.core.arrays import Floats, known_rows, with_gaps
from facemetry.core.cues import Cue
from facemetry.core.errors import InputError
from facemetry.core.movement import Span
from facemetry.core.result import Landmarks, Pictures, Record, Repetition, Result
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.dynamics import with_fatigue
from facemetry.features.excursion import asymmetry
from facemetry.features.marks import main_measure_of
from facemetry.pipeline.attempts import Attempt, cued_attempts
from facemetry.pipeline.records import rejected

REVIEW = "review.json"
_LONGEST_S = 10
_STALE = {
    "value": None,
    "uncertainty": None,
    "reason": "not measured anew after landmarks were moved",
}
Key = tuple[Task, int]


class Timing(Record):
    """What makes it necessary to look at the video again."""

    task: Task
    cue_s: float | None = None
    chosen_s: Span | None = None


@dataclass(frozen=True)
class Edit:
    timing: Timing
    discard: bool = False
    moves_mm: Floats | None = None
    """(rest and peak, 68, 2)"""


class Entry(Record):
    """A repetition as it was measured, before any landmark was moved."""

    key: Key
    """In the automatic result."""
    timing: Timing
    repetition: Repetition
    pictures: Pictures | None

    @classmethod
    def of(cls, key: Key, timing: Timing, found: Repetition) -> Self:
        heavy: dict[str, object] = {"stabilised": {}, "meshes": {}}
        pictures = found.pictures.model_copy(update=heavy) if found.pictures else None
        return cls(key=key, timing=timing, repetition=found, pictures=pictures)


class Review(Record):
    """What a revision keeps beside its result, so that the next need not measure all again."""

    format_version: Literal[1] = 1
    entries: list[Entry]

    @classmethod
    def of(cls, result: Result) -> Self:
        found = result.repetitions
        return cls(
            entries=[Entry.of((r.task, r.repetition), Timing(task=r.task), r) for r in found]
        )


def corrected(
    automatic: Review,
    latest: Review,
    edits: Mapping[Key, Edit],
    measure: Callable[[Attempt], Repetition],
) -> tuple[Review, list[Repetition]]:
    """Only a repetition whose timing is new is measured again."""
    if edits.keys() - {own.key for own in automatic.entries}:
        raise InputError("A correction names a repetition that the automatic result lacks.")
    known = {(own.key, own.timing): own for own in (*latest.entries, *automatic.entries)}
    last_number = dict(sorted(own.key for own in automatic.entries))
    entries, repetitions = [], []
    for first in automatic.entries:
        edit, number = edits.get(first.key) or Edit(first.timing), first.key[1]
        task = edit.timing.task
        if task is not first.key[0]:
            last_number[task] = number = last_number.get(task, 0) + 1
        entry = known.get((first.key, edit.timing)) or Entry.of(
            first.key, edit.timing, measure(_attempt(first, edit.timing, automatic))
        )
        measures = [own for own in entry.repetition.measures if own.name != "fatigue"]
        found = entry.repetition.model_copy(
            update={"repetition": number, "measures": measures, "pictures": entry.pictures}
        )
        if edit.discard:
            found = rejected(task, number, "discarded by a clinician").model_copy(
                update={"cue_s": found.cue_s}
            )
        elif edit.moves_mm is not None:
            found = _moved(found, edit.moves_mm)
        # Under the number by which a grade names its best repetition.
        numbered = entry.repetition.model_copy(update={"repetition": number})
        entries.append(entry.model_copy(update={"repetition": numbered}))
        repetitions.append(found)
    return Review(entries=entries), with_fatigue(
        sorted(repetitions, key=lambda r: (r.task.id, r.repetition))
    )


def start_of(repetition: Repetition) -> float | None:
    """Its cue, or about where that would have been. None for a photo."""
    if repetition.cue_s is None and repetition.peak_s is not None:
        return round(repetition.peak_s - 1.5, 3)
    return repetition.cue_s


def _attempt(first: Entry, timing: Timing, automatic: Review) -> Attempt:
    cue_s = start_of(first.repetition) if timing.cue_s is None else timing.cue_s
    if cue_s is None:
        raise InputError("This repetition has no time in a video, so it cannot be measured anew.")
    others_s = (own.repetition.cue_s for own in automatic.entries if own.key != first.key)
    times_s = sorted(
        [cue_s, *(own for own in others_s if own is not None and abs(own - cue_s) > 1.5)]
    )
    attempt = cued_attempts([Cue(timing.task, own) for own in times_s], np.inf)[
        times_s.index(cue_s)
    ]
    if not timing.chosen_s:
        return attempt
    early_s, late_s = sorted(timing.chosen_s)
    if not 0.1 < late_s - early_s < _LONGEST_S:
        raise InputError(f"Rest and peak must be different frames, within {_LONGEST_S} s.")
    return replace(attempt, chosen_s=timing.chosen_s, window_s=(early_s - 0.5, late_s + 1.5))


def _moved(found: Repetition, moves_mm: Floats) -> Repetition:
    """The main measure changes by as much as its landmarks say. It needs no pixels."""
    task, marks = found.task, (found.rest_landmarks, found.peak_landmarks)
    if not (marks[0] and marks[1]):
        raise InputError("This repetition has no landmarks to move.")
    pair_mm = np.array([with_gaps(own.head_mm) for own in marks if own])[..., :2]
    changes_mm = main_measure_of(task, pair_mm + moves_mm) - main_measure_of(task, pair_mm)
    main = {own.side: own for own in found.measures if own.name == task.main_measure}
    is_signed = task in (Task.RAISE_EYEBROWS, Task.PURSE_LIPS, Task.PUFF_CHEEKS)
    for side, change_mm in zip(Side, changes_mm, strict=True):
        if (before := main[side].value) is not None:
            value = max(before + float(change_mm), -np.inf if is_signed else 0)
            main[side] = main[side].model_copy(update={"value": round(value, 3)})
    fresh = [*main.values(), *(own for s in Side for own in asymmetry(main[s], main[s.other]))]
    # The lashes are read from the pixels, and an eye's grade needs them.
    names = {own.name for own in fresh}
    others = [
        own if own.name == "lash_rim" else own.model_copy(update=_STALE)
        for own in found.measures
        if own.name not in names
    ]
    return found.model_copy(
        update={
            "measures": fresh + others,
            # An eye's findings are read from the pixels, and the others from withheld measures.
            "findings": found.findings if task.closes_eyes else {},
            "rest_landmarks": _shifted(marks[0], moves_mm[0]),
            "peak_landmarks": _shifted(marks[1], moves_mm[1]),
        }
    )


def _shifted(marks: Landmarks, moves_mm: Floats) -> Landmarks:
    head_mm, image_px = with_gaps(marks.head_mm), np.array(marks.image_px, float)
    seen = np.isfinite(head_mm[:, 0])
    to_image = np.linalg.lstsq(np.c_[head_mm, np.ones(68)][seen], image_px[seen])[0][:2]
    head_mm[:, :2] += moves_mm
    stayed = [not own.any() for own in moves_mm]
    sensed = marks.sensor_mm and [
        p if same else None for p, same in zip(marks.sensor_mm, stayed, strict=True)
    ]
    places = (known_rows(head_mm), (image_px + moves_mm @ to_image).round(2).tolist())
    return Landmarks(head_mm=places[0], image_px=places[1], sensor_mm=sensed)
