"""The cue tones, and the signals between them."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.cues import TURN
from facemetry.core.tasks import TONE_DURATION_S, Task

RATE_HZ = 16_000
RELAX, DONE = "relax", "done"
# Each note glides from one pitch to another, so that it is never taken for a cue.
_GLIDES_HZ = {TURN: [(500, 900)], RELAX: [(800, 450)], DONE: [(600, 700), (750, 880), (900, 1100)]}
NAMES = (*Task, *_GLIDES_HZ)
_TOP_HZ, _EDGE_S = 2500, 0.003


def sound_of(name: str) -> Floats:
    """Of a task, or of TURN, RELAX or DONE."""
    if name in _GLIDES_HZ:
        length = round(0.4 * RATE_HZ / len(_GLIDES_HZ[name]))
        pitches = (np.linspace(*ends, length) for ends in _GLIDES_HZ[name])
        notes = [np.sin(2 * np.pi * hz.cumsum() / RATE_HZ) * np.hanning(length) for hz in pitches]
        return (0.4 * np.concatenate(notes)).astype(np.float32)
    time_s = np.arange(round(TONE_DURATION_S * RATE_HZ)) / RATE_HZ
    # Rich in harmonics, as a small speaker loses the fundamental.
    odd = np.arange(1, _TOP_HZ / Task(name).tone_hz, 2)
    wave = np.sin(2 * np.pi * Task(name).tone_hz * time_s[:, None] * odd) @ (1 / odd)
    return (0.4 * wave * (np.minimum(time_s, time_s[::-1]) / _EDGE_S).clip(0, 1)).astype(np.float32)
