"""Reading an examination's cue log, and setting it on the recording's clock."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from facemetry.core.cues import Cue
from facemetry.core.errors import InputError
from facemetry.core.tables import read_table
from facemetry.core.tasks import Task
from facemetry.sync.tones import HOP_S, MIN_EVIDENCE, Tones

MAX_CUES = 1000
_REQUIRED = {
    "task": {"task_id", "task_name"},
    "time_s": {"cue_s", "time", "onset", "onset_s", "seconds", "time_seconds", "timestamp"},
}
_OPTIONAL = {"relevance": {"relevant", "relevance_factor"}, "offset_s": {"offset", "time_offset"}}
_YES_NO = {"yes": 1, "true": 1, "no": 0, "false": 0}
_MATCH_S = 0.25


@dataclass(frozen=True)
class LoggedCue:
    cue: Cue
    """On the log's own clock."""
    offset_s: float
    """A correction of this cue alone, which applies after the alignment."""


def read_cue_log(path: Path) -> list[LoggedCue]:
    log = []
    for row in read_table(path, _REQUIRED, _OPTIONAL):
        try:
            task = Task.parse(row.cells["task"])
        except InputError as error:
            raise row.error(str(error)) from None
        word = row.cells["relevance"].lower()
        relevance = _YES_NO[word] if word in _YES_NO else row.number("relevance", 1)
        cue = Cue(task, row.seconds("time_s"), relevance >= 0.5)
        log.append(LoggedCue(cue, row.seconds("offset_s", 0)))
    if not 0 < len(log) <= MAX_CUES:
        raise InputError(f"{path.name} holds {len(log)} cues; it must hold 1 to {MAX_CUES}.")
    return sorted(log, key=lambda entry: entry.cue.time_s)


def align_log(log: list[LoggedCue], tones: Tones | None) -> tuple[list[Cue], bool]:
    """The cues on the recording's clock, and whether the sound confirmed that clock."""
    cues = [entry.cue for entry in log]
    shift_s = None
    if tones:
        shift_s = _shift_to_cues(cues, tones.cues)
        if shift_s is None and len(tones.cues) >= 3:
            raise InputError(
                "The cue log does not match the cue tones in the recording. "
                "Is it the log of another examination?"
            )
        shift_s = _shift_to_spectrum(cues, tones) if shift_s is None else shift_s
    aligned = []
    for entry in log:
        time_s = entry.cue.time_s + (shift_s or 0)
        heard = [t.time_s for t in tones.cues if t.task is entry.cue.task] if tones else []
        time_s = min((t for t in heard if abs(t - time_s) < _MATCH_S), default=time_s)
        aligned.append(replace(entry.cue, time_s=time_s + entry.offset_s))
    return sorted(aligned, key=lambda cue: cue.time_s), shift_s is not None


def _shift_to_cues(logged: list[Cue], heard: list[Cue]) -> float | None:
    """The shift that most pairs of a logged and a heard cue of one task agree on."""
    shifts = np.sort([h.time_s - c.time_s for c in logged for h in heard if h.task is c.task])
    votes = np.searchsorted(shifts, shifts + _MATCH_S) - np.arange(len(shifts))
    if not len(shifts) or votes.max() <= min(len(logged), len(heard)) / 2:
        return None
    # Evenly spaced repetitions can fit in several ways; the smallest shift is the likeliest.
    first = min(np.flatnonzero(votes == votes.max()), key=lambda n: abs(shifts[n]))
    return float(np.median(shifts[first : first + votes[first]]))


def _shift_to_spectrum(logged: list[Cue], tones: Tones) -> float | None:
    """For tones that are too faint to be found one by one."""
    hops = np.rint([(cue.time_s - logged[0].time_s) / HOP_S for cue in logged])
    count = len(tones.evidence)
    if hops[-1] > 2 * count:
        return None
    total, votes = np.zeros((2, count + int(hops[-1])))
    for cue, hop in zip(logged, hops.astype(int), strict=True):
        span = slice(len(total) - count - hop, len(total) - hop)
        total[span] += tones.evidence[:, cue.task.id]
        votes[span] += tones.evidence[:, cue.task.id] > 0
    best = int(total.argmax())
    if total[best] < 2 * MIN_EVIDENCE or votes[best] < max(3, len(logged) / 3):
        return None
    return float((best - hops[-1]) * HOP_S - logged[0].time_s)
