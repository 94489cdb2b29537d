import numpy as np
import pytest

from facemetry import Task
from facemetry.core.cues import SOUND_RATE_HZ, Sound
from facemetry.sync.tones import find_tones

TIME_S = np.arange(24 * SOUND_RATE_HZ) / SOUND_RATE_HZ
CUES_S = dict(zip(Task, [0.02, 3.137, 6.5, 9.81, 13.0, 16.444, 20.2], strict=True))


def tones(harmonics, detune=1.0):
    sound = np.zeros_like(TIME_S)
    for task, cue_s in CUES_S.items():
        on = (cue_s <= TIME_S) & (cue_s + 0.5 > TIME_S)
        for n in harmonics:
            sound += on * 0.2 / n * np.sin(2 * np.pi * n * task.tone_hz * detune * (TIME_S - cue_s))
    return sound


def voice(seed):
    """Syllables whose pitch wanders through that of the cues."""
    knots = np.arange(0, 25, 0.3)
    pitch = np.interp(TIME_S, knots, np.random.default_rng(seed).uniform(110, 260, len(knots)))
    phase = 2 * np.pi * pitch.cumsum() / SOUND_RATE_HZ
    return sum(0.15 / n * np.sin(n * phase) for n in range(1, 12)) * np.abs(np.sin(5 * TIME_S))


def in_a_room(dry):
    random = np.random.default_rng(0)
    room = 0.035 * random.normal(size=4000) * np.exp(-TIME_S[:4000] * 12)
    room[0] = 1
    wet = np.fft.irfft(np.fft.rfft(dry) * np.fft.rfft(room, len(dry)))
    return Sound((wet + random.normal(0, 0.003, len(dry))).astype(np.float32))


@pytest.mark.parametrize(
    "dry",
    [
        pytest.param(lambda: tones([1]), id="pure"),
        pytest.param(lambda: tones([3, 5, 7]), id="no fundamental"),
        pytest.param(lambda: tones([1, 2, 3, 4], detune=1.002), id="out of tune"),
        pytest.param(lambda: tones([1, 3, 5, 7]) + voice(1) / 2, id="under speech"),
        pytest.param(lambda: tones([1, 3, 5]) + 0.05 * np.sin(2 * np.pi * 240 * TIME_S), id="hum"),
    ],
)
def test_every_cue_is_found_within_20_ms(dry):
    cues = find_tones(in_a_room(dry())).cues
    assert [cue.task for cue in cues] == list(CUES_S)
    assert [cue.time_s for cue in cues] == pytest.approx(list(CUES_S.values()), abs=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_speech_and_mains_hum_are_no_cues(seed):
    hum = sum(0.02 * np.sin(2 * np.pi * 60 * n * TIME_S) for n in range(1, 9))
    assert find_tones(in_a_room(voice(seed) + hum)).cues == []


def test_a_sound_shorter_than_a_tone_has_no_cues():
    assert find_tones(Sound(np.ones(100, np.float32))).cues == []
