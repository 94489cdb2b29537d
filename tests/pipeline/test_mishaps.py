"""Accidents of recording give the clean value, or none with the cause."""

import cv2
import numpy as np
import pytest
from support import (
    HEALTHY,
    STILL,
    WEAK_LEFT,
    assert_true_to,
    encode,
    smile_photos,
    write_photos,
    write_turning,
)

import facemetry
from facemetry import InputError, Side, Task
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.recording import frames, swayed
from facemetry.synthetic.script import Act, Script

SMILE = Script.examination([Task.SHOW_TEETH], WEAK_LEFT)
TWICE = Script.examination([Task.SHOW_TEETH], WEAK_LEFT, repetitions=2)
FROZEN = "the picture was frozen or missing"


@pytest.fixture(scope="module")
def smile():
    return list(frames(SMILE))


@pytest.fixture(scope="module")
def twice(smile):
    return smile[:90] + smile


@pytest.fixture(scope="module")
def stranger():
    """Fair, with other skin and a longer chin."""
    face = draw_face({})[:, ::-1]
    rows, columns = np.indices(face.shape[:2], np.float32)
    face = cv2.remap(
        face, columns + 9 * np.sin(columns / 48 - 6.25), rows + 12 * np.sin(rows / 60), 1
    )
    dark = cv2.GaussianBlur((face.max(2) < 90).astype(np.float32), (0, 0), 2)[..., None]
    dark[250:] = 0
    return (face * (0.8, 0.7, 0.6) * (1 - dark) + dark * (215, 180, 110)).astype(np.uint8)


def analyze(tmp_path, pictures, script=SMILE, missing=(), **options):
    """Of every third picture, to save time."""
    kept = {n * 100 // 3: rgb for n, rgb in enumerate(pictures) if n % 3 == 0 and n not in missing}
    quick = {"preset": "ultrafast", "g": "10"}
    path = encode(
        tmp_path / "a.mkv", kept.values(), script=script, times_ms=list(kept), options=quick
    )
    return facemetry.analyze(path, **options)


def assert_clean(result):
    assert_true_to(result, WEAK_LEFT, [Task.SHOW_TEETH])


def failed_checks(result):
    return {check.name for check in result.quality if check.advice}


@pytest.mark.parametrize("task", [Task.RAISE_EYEBROWS, Task.FROWN, Task.CLOSE_EYES_GENTLY])
def test_a_task_that_is_held_to_the_end_is_not_taken_for_rest(tmp_path, task):
    result = analyze(tmp_path, frames(Script([Act(task, 0.1, HEALTHY, hold_s=9)], 2)), None)
    assert {(grade.task, grade.grade) for grade in result.grades if grade.grade} == {(task, 4)}


def test_a_phone_that_is_turned_between_repetitions(tmp_path, twice):
    turning = write_turning(tmp_path / "a.ts", [*twice[:100], *map(np.rot90, twice[100:])], TWICE)
    result = facemetry.analyze(turning)
    for side, clean_mm in ((Side.RIGHT, 10), (Side.LEFT, 3)):
        values = [r.measure("corner_excursion", side).value for r in result.repetitions]
        assert values == pytest.approx([clean_mm] * 2, abs=1)


@pytest.mark.parametrize("first", [20, 43], ids=["over the cue", "halfway up"])
def test_a_frozen_picture_is_not_a_weak_face(tmp_path, smile, first):
    result = analyze(tmp_path, smile[:first] + smile[first : first + 1] * (95 - first) + smile[95:])
    assert (result.repetitions[0].reason, result.grade("show_teeth", "right").grade) == (
        FROZEN,
        None,
    )


def test_frames_that_are_missing_over_a_cue_are_not_a_weak_face(tmp_path, smile):
    result = analyze(tmp_path, smile, missing=range(36, 90))
    assert [repetition.reason for repetition in result.repetitions] == [FROZEN]


def test_a_still_face_at_a_low_frame_rate_is_not_frozen(tmp_path):
    script = Script.examination([Task.FROWN], STILL)
    result = analyze(tmp_path, np.repeat(list(frames(script))[::6], 6, 0), script)
    assert result.grade("frown", "left").grade == 1


def test_action_units_leave_out_a_stall_and_a_stranger(tmp_path, smile, stranger):
    visit = [swayed(stranger, n / 30) for n in range(24)]
    pictures = smile[:20] + visit + smile[20:60] + smile[60:61] * 30 + smile[90:]
    coding = facemetry.code_actions(encode(tmp_path / "a.mp4", pictures))
    seen = coding.profiles.seen
    assert not seen[20:44].any()
    assert not seen[86:114].any()
    assert seen[np.r_[:15, 50:84, 116 : len(seen)]].all()
    report = facemetry.save_actions(coding, tmp_path).read_text("utf-8")
    assert "another person" in report
    assert "frozen or missing for 1.0 s" in report


def test_a_larger_stranger_who_fills_the_picture_is_no_repetition(tmp_path, twice, stranger):
    large = cv2.resize(stranger[60:-60, 50:-50], stranger.shape[1::-1])
    visit = [swayed(large, n / 30) for n in range(85)]
    result = analyze(tmp_path, visit + twice[85:], TWICE)
    assert [r.reason for r in result.repetitions] == ["another person was in the picture", None]
    assert "Other faces" in failed_checks(result)
    assert_clean(result)


def beside_poster(rgb, poster):
    framed = cv2.copyMakeBorder(rgb, 180, 180, 0, 0, cv2.BORDER_REPLICATE)
    return np.hstack([cv2.resize(framed, (400, 720), interpolation=cv2.INTER_AREA), poster])


def test_a_larger_poster_is_not_the_patient_of_a_camera_in_the_hand(tmp_path, smile, stranger):
    scenes = (beside_poster(rgb, stranger) for rgb in smile)
    shaken = (np.roll(rgb, round(9 * np.sin(n / 7)), 1) for n, rgb in enumerate(scenes))
    result = analyze(tmp_path, shaken)
    assert_clean(result)
    assert "Other faces" in failed_checks(result)


def test_a_paralysed_patient_is_not_taken_for_a_poster(tmp_path, stranger):
    script = Script.examination([Task.SHOW_TEETH], STILL)
    result = analyze(tmp_path, (beside_poster(rgb, stranger) for rgb in frames(script)), script)
    assert result.grade("show_teeth", "left").grade == 1
    assert result.repetitions[0].rest_landmarks.image_px[30][0] < 400


@pytest.mark.parametrize("width", [0.75, 4 / 3])
def test_a_squeezed_or_stretched_picture_is_refused(tmp_path, smile, width):
    photos = {name: cv2.resize(rgb, None, fx=width, fy=1) for name, rgb in smile_photos().items()}
    with pytest.raises(InputError, match="squeezed or stretched"):
        facemetry.analyze(write_photos(tmp_path, photos))
    with pytest.raises(InputError, match="squeezed or stretched"):
        facemetry.code_actions(encode(tmp_path / "a.mp4", [photos["rest"]] * 2))


def test_a_photo_that_alone_is_squeezed_is_not_measured(tmp_path):
    photos = smile_photos()
    photos["show_teeth"] = cv2.resize(photos["show_teeth"], None, fx=0.75, fy=1)
    grade = facemetry.analyze(write_photos(tmp_path, photos)).grade("show_teeth", "right")
    assert (grade.grade, "squeezed" in grade.note) == (None, True)


def test_a_larger_poster_in_photos_is_not_the_patient(tmp_path, stranger):
    write_photos(tmp_path, {n: beside_poster(rgb, stranger) for n, rgb in smile_photos().items()})
    assert_clean(facemetry.analyze(tmp_path))
    coding = facemetry.code_actions(tmp_path / "show_teeth.jpg", neutral=tmp_path / "rest.jpg")
    assert coding.to_frame().AU12_right[0] > 0.5
    assert "more than one face" in coding.warnings[0]


def test_a_face_that_overflows_the_picture(tmp_path, smile):
    area = np.s_[225:565, 155:445]
    assert_clean(analyze(tmp_path, [rgb[area] for rgb in smile]))
    photos = {name: rgb[area] for name, rgb in smile_photos().items()}
    assert_clean(facemetry.analyze(write_photos(tmp_path / "photos", photos)))


def test_a_short_clip_does_not_show_that_all_tasks_failed(tmp_path, smile):
    result = analyze(tmp_path, smile[30:90], None, tasks="all")
    assert_clean(result)
    others = [grade for grade in result.grades if grade.task is not Task.SHOW_TEETH]
    assert {(grade.grade, "too short" in grade.note) for grade in others} == {(None, True)}
