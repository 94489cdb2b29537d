"""Cue tones, a cue log, the movement alone and photos all give one result."""

import pytest
from support import WEAK_LEFT, assert_true_to, encode, write_photos

import facemetry
from facemetry import InputError, Side, Task
from facemetry.synthetic.recording import frames, photos
from facemetry.synthetic.script import RAMP_S


@pytest.fixture(scope="module")
def silent(script, tmp_path_factory):
    return encode(tmp_path_factory.mktemp("silent") / "silent.mp4", frames(script))


def write_log(folder, script, shift_s):
    rows = "".join(f"{act.task},{act.cue_s + shift_s}\n" for act in script.acts)
    (folder / "log.csv").write_text("task,time_s\n" + rows)
    return folder / "log.csv"


def grades(result):
    return {(grade.task, grade.side): grade.grade for grade in result.grades}


def test_cue_tones(result, script):
    assert result.task_source == "tones"
    assert_true_to(result, WEAK_LEFT)
    assert [result.grade(task, Side.RIGHT).grade for task in Task] == [4] * 7
    assert [result.grade(task, Side.LEFT).grade for task in Task] == [1, 1, 2, 2, 2, 2, 2]
    for act in script.acts:
        (found,) = (r for r in result.repetitions if r.task is act.task)
        assert found.cue_s == pytest.approx(act.cue_s, abs=0.02)
        assert found.rest_s <= act.start_s
        assert 0 <= found.peak_s - act.start_s - RAMP_S <= act.hold_s


def test_a_log_on_another_clock_is_aligned_to_the_sound(recording, result, script, tmp_path):
    logged = facemetry.analyze(recording, cues=write_log(tmp_path, script, 437.2))
    assert logged.task_source == "log_and_tones"
    assert logged.to_frame().equals(result.to_frame())


def test_a_log_without_sound(silent, result, script, tmp_path):
    logged = facemetry.analyze(silent, cues=write_log(tmp_path, script, 0))
    assert_true_to(logged, WEAK_LEFT)
    assert (logged.task_source, grades(logged)) == ("log", grades(result))


def test_a_shifted_log_without_sound_is_not_read_as_paralysis(silent, script, tmp_path):
    with pytest.raises(InputError, match="not where the cue log has it"):
        facemetry.analyze(silent, cues=write_log(tmp_path, script, -6))


def test_no_cues(silent, result):
    found = facemetry.analyze(silent)
    assert_true_to(found, WEAK_LEFT)
    assert (found.task_source, grades(found)) == ("movement", grades(result))
    assert len(found.repetitions) == 7


def test_photos(result, tmp_path):
    found = facemetry.analyze(write_photos(tmp_path, photos(WEAK_LEFT)))
    assert_true_to(found, WEAK_LEFT)
    assert (found.task_source, grades(found)) == ("photos", grades(result))
