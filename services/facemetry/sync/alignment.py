"""Setting cues from one clock on another, by the two methods of van de Leemput 2015, 2.1.2."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from facemetry.core.cues import Cue, LoggedCue
from facemetry.core.errors import InputError
from facemetry.sync.tones import HOP_S, MIN_EVIDENCE, Tones

Method = Literal["cues", "spectrum"]
_MATCH_S = 0.25
_AGREE_S = 0.03
_MAX_DRIFT = 0.003
_DRIFT_SPAN_S = 10


@dataclass(frozen=True)
class Alignment:
    """A recording's time is `offset_s + (1 + drift) *` the reference's time."""

    method: Method
    offset_s: float
    drift: float
    heard_s: list[float | None]
    """For each reference cue, when its tone was heard in the recording."""
    scatter_s: float
    """The largest distance of a tone that was used from where the alignment puts it."""

    def time_s(self, reference_s: float) -> float:
        return self.offset_s + (1 + self.drift) * reference_s


def align(reference: list[Cue], tones: Tones, method: Method | None = None) -> Alignment | None:
    """None where they do not match. With no method, cues are tried first and then the spectrum."""
    if method != "spectrum" and (shift_s := _shift_to_cues(reference, tones.cues)) is not None:
        return _fit("cues", reference, tones, shift_s)
    # Clear tones that do not fit are those of another examination, however they may overlap.
    if method == "cues" or (method is None and len(tones.cues) >= max(3, len(reference) / 2)):
        return None
    shift_s = _shift_to_spectrum(reference, tones)
    return None if shift_s is None else _fit("spectrum", reference, tones, shift_s)


def align_log(log: list[LoggedCue], tones: Tones | None) -> tuple[list[Cue], bool]:
    """The cues on the recording's clock, and whether the sound confirmed that clock."""
    alignment = align([entry.cue for entry in log], tones) if tones else None
    if alignment is None and tones and len(tones.cues) >= 3:
        raise InputError(
            "The cue log does not match the cue tones in the recording. "
            "Is it the log of another examination?"
        )
    aligned = []
    for position, entry in enumerate(log):
        time_s = entry.cue.time_s
        if alignment:
            heard_s = alignment.heard_s[position]
            time_s = alignment.time_s(time_s) if heard_s is None else heard_s
        aligned.append(replace(entry.cue, time_s=time_s + entry.offset_s))
    return sorted(aligned, key=lambda cue: cue.time_s), alignment is not None


def _fit(method: Method, reference: list[Cue], tones: Tones, shift_s: float) -> Alignment:
    """Each round's line finds tones further out, where drift had carried them beyond reach."""
    times_s, drift, scatter_s = np.array([cue.time_s for cue in reference]), 0.0, 0.0
    for _ in range(4):
        expected_s = shift_s + (1 + drift) * times_s
        heard_s = [
            _heard_s(method, tones, replace(c, time_s=t))
            for c, t in zip(reference, expected_s, strict=True)
        ]
        lags_s = np.array(heard_s, float) - times_s
        used = np.isfinite(lags_s)
        if not used.any():
            break
        drift = _drift(times_s[used], lags_s[used])
        misses_s = lags_s - drift * times_s
        used &= np.abs(misses_s - np.nanquantile(misses_s, 0.5, method="nearest")) < _AGREE_S
        shift_s = float(np.median(misses_s[used]))
        scatter_s = float(np.abs(misses_s[used] - shift_s).max())
    return Alignment(method, shift_s, drift, heard_s, scatter_s)


def _drift(times_s: np.ndarray, lags_s: np.ndarray) -> float:
    """The median slope between cues that lie far enough apart to show one."""
    apart_s = times_s[:, None] - times_s
    far = apart_s >= max(_DRIFT_SPAN_S, np.ptp(times_s) / 3)
    if far.sum() < 3:
        return 0.0
    slopes = (lags_s[:, None] - lags_s)[far] / apart_s[far]
    return float(np.clip(np.median(slopes), -_MAX_DRIFT, _MAX_DRIFT))


def _heard_s(method: Method, tones: Tones, expected: Cue) -> float | None:
    if method == "spectrum":
        found = tones.faint_near(expected.task, expected.time_s, _MATCH_S)
        return found.time_s if found else None
    same = (tone.time_s for tone in tones.cues if tone.task is expected.task)
    return next((time_s for time_s in same if abs(time_s - expected.time_s) < _MATCH_S), None)


def _shift_to_cues(reference: list[Cue], heard: list[Cue]) -> float | None:
    """The shift that most pairs of a reference cue and a heard one of its task agree on."""
    shifts = np.sort([h.time_s - c.time_s for c in reference for h in heard if h.task is c.task])
    if not len(shifts):
        return None
    # Wide enough for the drift of a long recording.
    width_s = _MATCH_S + 0.001 * min(heard[-1].time_s - heard[0].time_s, 1000)
    votes = np.searchsorted(shifts, shifts + width_s) - np.arange(len(shifts))
    if votes.max() <= min(len(reference), len(heard)) / 2:
        return None
    # Evenly spaced repetitions can fit in several ways; the smallest shift is the likeliest.
    first = min(np.flatnonzero(votes == votes.max()), key=lambda n: abs(shifts[n]))
    return float(np.median(shifts[first : first + votes[first]]))


def _shift_to_spectrum(reference: list[Cue], tones: Tones) -> float | None:
    """The shift that gathers most evidence, also from tones too faint to be found one by one."""
    hops = np.rint([(cue.time_s - reference[0].time_s) / HOP_S for cue in reference])
    count = len(tones.evidence)
    if hops[-1] > 2 * count:
        return None
    total, votes = np.zeros((2, count + int(hops[-1])))
    for cue, hop in zip(reference, hops.astype(int), strict=True):
        span = slice(len(total) - count - hop, len(total) - hop)
        total[span] += tones.evidence[:, cue.task.id]
        votes[span] += tones.evidence[:, cue.task.id] > 0
    best = int(total.argmax())
    if total[best] < 2 * MIN_EVIDENCE or votes[best] < max(3, len(reference) / 3):
        return None
    return float((best - hops[-1]) * HOP_S - reference[0].time_s)
