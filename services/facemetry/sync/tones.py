"""Finding the cue tones in a recording's sound.

A small speaker loses a tone's fundamental, and speech shares its range. What sets a cue apart is
that its harmonics hold their exact pitch and loudness for half a second, and then stop.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facemetry.core.arrays import Floats, Indices
from facemetry.core.cues import SOUND_RATE_HZ, Cue, Sound
from facemetry.core.tasks import TONE_DURATION_S, Task

HOP_S = 0.05
_HOP = round(HOP_S * SOUND_RATE_HZ)
_WINDOW = 4 * _HOP
_BIN_HZ = SOUND_RATE_HZ // _WINDOW
_INSIDE = 6
"""The windows that lie within a tone."""
_BEFORE, _AFTER = 5, 17
"""Hops to a window that is clear of the tone, and of most of its echo."""
_NEIGHBOURS = np.array([-5, -4, -3, 3, 4, 5])
_TOP_HZ = 3000
_CHUNK = 2000
_MIN_CONTRAST_DB, _MAX_CONTRAST_DB = 8, 40
_MIN_STEADINESS = 0.985
_PITCH_TOLERANCE = 0.004
MIN_EVIDENCE = 20.0
_LONE_EVIDENCE = 28.0
"""A monotonous voice can pass for a faint tone, so there must be a clear one, or five."""
_MIN_LOUDNESS = 0.01
"""Of the median cue's power: anything much fainter is not from the same speaker."""
_EDGE = round(0.03 * SOUND_RATE_HZ)

_HARMONICS_HZ = [np.arange(task.tone_hz, _TOP_HZ, task.tone_hz) for task in Task]
_ALL_HZ = np.concatenate(_HARMONICS_HZ)
_OF_TASK = np.repeat(np.arange(len(Task)), [len(hz) for hz in _HARMONICS_HZ])


@dataclass(frozen=True)
class Tones:
    cues: list[Cue]
    evidence: Floats
    """(hops, tasks): for a tone that starts there, its harmonics' summed contrast in dB."""
    sound: Sound
    contrast: Floats
    """(hops, harmonics)"""

    def faint_near(self, task: Task, time_s: float, reach_s: float) -> Cue | None:
        """The best sign of a task's tone near a time, however faint."""
        first, last = (max(0, round((time_s + way * reach_s) / HOP_S)) for way in (-1, 1))
        near = self.evidence[first : last + 2, task.id]
        return (
            _cue_at(self.sound, self.contrast, first + int(near.argmax()), task)
            if near.any()
            else None
        )


def clearest_tones(sounds: Iterable[Sound]) -> Tones | None:
    """Of a recording's tracks and channels, from the one that has the most cues."""
    heard = map(find_tones, sounds)
    return max(heard, key=lambda tones: (len(tones.cues), tones.evidence.max()), default=None)


def find_tones(sound: Sound) -> Tones:
    contrast, power = _harmonic_contrast(sound.samples)
    evidence = contrast @ (_OF_TASK[:, None] == np.arange(len(Task)))
    best = evidence.max(1)
    if best.max() < _LONE_EVIDENCE and np.count_nonzero(np.diff(best >= MIN_EVIDENCE)) < 10:
        return Tones([], evidence, sound, contrast)
    free, found = np.ones(len(best), bool), []
    apart = round(TONE_DURATION_S / HOP_S)
    for hop in np.argsort(-best)[: np.count_nonzero(best >= MIN_EVIDENCE)]:
        if free[hop]:
            free[max(0, hop - apart) : hop + apart] = False
            task = list(Task)[evidence[hop].argmax()]
            loudness = power[hop, _heard(contrast[hop], task)].sum()
            found.append((_cue_at(sound, contrast, hop, task), loudness))
    floor = _MIN_LOUDNESS * np.median([loudness for _, loudness in found]) if found else 0
    cues = [cue for cue, loudness in found if loudness >= floor]
    return Tones(sorted(cues, key=lambda cue: cue.time_s), evidence, sound, contrast)


def _heard(contrast: Floats, task: Task) -> Indices:
    return np.flatnonzero((task.id == _OF_TASK) & (contrast > 0))


def _cue_at(sound: Sound, contrast: Floats, hop: int, task: Task) -> Cue:
    heard = _heard(contrast[hop], task)
    return Cue(task, _onset_s(sound.samples, hop * _HOP, heard, contrast[hop, heard]))


def _harmonic_contrast(samples: Floats) -> tuple[Floats, Floats]:
    """For each hop and harmonic, how far a steady tone stands out there, and its power."""
    padded = np.pad(samples, (_BEFORE * _HOP, (_AFTER + 4) * _HOP))
    windows = sliding_window_view(padded, _WINDOW)[::_HOP]
    taper = np.hanning(_WINDOW).astype(np.float32)
    count, bins = len(windows) - _BEFORE - _AFTER, _ALL_HZ // _BIN_HZ
    contrasts, powers = [], []
    for first in range(0, count, _CHUNK):
        hops = min(_CHUNK, count - first)
        spectrum = np.fft.rfft(windows[first : first + hops + _BEFORE + _AFTER] * taper)
        energy = np.abs(spectrum) ** 2 + np.float32(1e-7)
        beside = np.sort(energy[:, bins[:, None] + _NEIGHBOURS], -1)[..., 3]
        own, tone = energy[:, bins], spectrum[:, bins]
        # The phase that a harmonic gains in a hop, beyond that of its exact pitch.
        gain = (
            tone[1:] * tone[:-1].conj() * np.exp(-2j * np.pi * _ALL_HZ * HOP_S).astype(np.complex64)
        )

        level, gains = _inside(own, _INSIDE, hops).min(-1), _inside(gain, _INSIDE - 1, hops).sum(-1)
        around = np.maximum(own[:hops], own[_BEFORE + _AFTER :])
        floor = np.maximum(around, _inside(beside, _INSIDE, hops).mean(-1))
        steady = np.abs(gains) > _MIN_STEADINESS * _inside(np.abs(gain), _INSIDE - 1, hops).sum(-1)
        steady &= level > 0.25 * _inside(own, _INSIDE, hops).max(-1)
        in_tune = np.abs(np.angle(gains)) / (2 * np.pi * HOP_S) < 0.5 + _PITCH_TOLERANCE * _ALL_HZ
        contrast = np.clip(10 * np.log10(level / floor), _MIN_CONTRAST_DB, _MAX_CONTRAST_DB)
        contrasts.append((contrast - _MIN_CONTRAST_DB) * steady * in_tune)
        powers.append(level)
    return np.concatenate(contrasts), np.concatenate(powers)


def _inside(values: np.ndarray, length: int, hops: int) -> np.ndarray:
    return sliding_window_view(values[_BEFORE:], length, axis=0)[:hops]


def _onset_s(samples: Floats, near: int, harmonics: Indices, weights: Floats) -> float:
    """Where the harmonics rise most steeply. Echo blurs a tone's end, but not its start."""
    reach = 3 * _HOP + _EDGE
    at = np.arange(near - reach, near + reach + 2 * _HOP)
    part = np.where(at >= 0, samples[at.clip(0, len(samples) - 1)], 0)
    strongest = np.argsort(-weights)[:6]
    turns = _ALL_HZ[harmonics[strongest], None] * at / SOUND_RATE_HZ
    summed = np.cumsum(part * np.exp(-2j * np.pi * turns), 1)
    level = np.abs(summed[:, _EDGE:] - summed[:, :-_EDGE])
    level = np.minimum(level / np.median(level[:, -2 * _HOP :], 1, keepdims=True), 1.2)
    rise = weights[strongest] @ (level[:, _EDGE:] - level[:, :-_EDGE])[:, : 6 * _HOP]
    return max(0.0, float(at[_EDGE + rise.argmax()] / SOUND_RATE_HZ))
