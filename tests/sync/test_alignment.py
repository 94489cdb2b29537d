import numpy as np
import pytest
from support import cue_sound

from facemetry import InputError, Task
from facemetry.core.cues import Cue, LoggedCue, Sound
from facemetry.sync.alignment import align, align_log
from facemetry.sync.tones import find_tones

TIMES_S = 5 + np.random.default_rng(0).uniform(4, 9, 21).cumsum()
CUES = [
    Cue(task, time_s)
    for task, time_s in zip([t for t in Task for _ in range(3)], TIMES_S, strict=True)
]


def heard(cues, offset_s=0.0, drift=0.0, noise=0.0):
    sound = cue_sound([Cue(c.task, offset_s + (1 + drift) * c.time_s) for c in cues], 190)
    return find_tones(
        Sound((sound + np.random.default_rng(1).normal(0, noise, len(sound))).astype(np.float32))
    )


@pytest.mark.parametrize("method", ["cues", "spectrum"])
@pytest.mark.parametrize(("offset_s", "drift"), [(12.3456, 0), (-14.2, 200e-6), (3.1, -1e-3)])
def test_offset_and_drift_are_found_despite_missed_and_repeated_cues(method, offset_s, drift):
    again = [Cue(cue.task, cue.time_s + 2) for cue in CUES[4::7]]
    found = align(
        CUES, heard([c for n, c in enumerate(CUES) if n % 5] + again, offset_s, drift), method
    )
    assert found.time_s(TIMES_S) == pytest.approx(offset_s + (1 + drift) * TIMES_S, abs=0.005)
    assert found.heard_s[5] is None


def test_tones_too_faint_to_find_alone_are_aligned_by_the_spectrum():
    tones = heard(CUES, 7.5, noise=0.45)
    found = align(CUES, tones)
    assert (tones.cues, found.method) == ([], "spectrum")
    assert found.time_s(TIMES_S) == pytest.approx(TIMES_S + 7.5, abs=0.03)


def test_a_log_supplies_the_cues_that_were_missed():
    log = [LoggedCue(Cue(cue.task, cue.time_s + 100)) for cue in CUES]
    cues, confirmed = align_log(log, heard(CUES[::2]))
    assert confirmed
    assert [cue.time_s for cue in cues] == pytest.approx(TIMES_S, abs=0.005)


def test_without_tones_the_logs_own_times_hold():
    assert align_log([LoggedCue(cue) for cue in CUES], heard([])) == (CUES, False)


def test_the_log_of_another_examination_is_refused():
    other = [Cue(cue.task, 3 + 8 * n) for n, cue in enumerate(reversed(CUES))]
    with pytest.raises(InputError, match="another examination"):
        align_log([LoggedCue(cue) for cue in CUES], heard(other))
