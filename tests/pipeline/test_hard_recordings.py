import json

import cv2
import numpy as np
import pytest
from support import HEALTHY, STILL, WEAK_LEFT, assert_true_to, encode, smile_photos, write_photos

import facemetry
from facemetry import InputError, Side, Task
from facemetry.core.action_units import UNITS
from facemetry.pipeline.corrections import _shifted
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.recording import frames, photos
from facemetry.synthetic.script import Act, Script
from facemetry.synthetic.skin import SKIN, WALL

RIGHT_EYE = (221, 322)
SMILE = Script.examination([Task.SHOW_TEETH], WEAK_LEFT)


@pytest.fixture(scope="module")
def smile():
    return list(frames(SMILE))


def analyze(tmp_path, pictures, script=None, **options):
    return facemetry.analyze(encode(tmp_path / "a.mp4", pictures, script=script), **options)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_a_face_on_its_side_with_no_tag(tmp_path, smile, quarter_turns):
    result = analyze(tmp_path, [np.rot90(frame, quarter_turns) for frame in smile], SMILE)
    assert_true_to(result, WEAK_LEFT, [Task.SHOW_TEETH])


def test_a_mirrored_video_gives_the_patients_own_sides(tmp_path, smile):
    result = analyze(tmp_path, [frame[:, ::-1] for frame in smile], SMILE, mirrored=True)
    assert_true_to(result, WEAK_LEFT, [Task.SHOW_TEETH])
    assert (result.mirrored, result.sides) == (True, "declared")


def test_mirrored_photos_give_the_same_values(tmp_path):
    straight = facemetry.analyze(write_photos(tmp_path / "a", smile_photos()))
    flipped = write_photos(
        tmp_path / "b", {name: rgb[:, ::-1] for name, rgb in smile_photos().items()}
    )
    for side in Side:
        found = facemetry.analyze(flipped, mirrored=True).grade("show_teeth", side).value_mm
        assert found == pytest.approx(straight.grade("show_teeth", side).value_mm, abs=0.3)


def with_visitor(patient, visitor):
    wall = np.full_like(patient, WALL)
    return np.hstack([wall, patient, wall if visitor is None else visitor])


def test_a_larger_face_that_enters_is_not_followed(tmp_path, smile):
    grin = draw_face({(Task.SHOW_TEETH, Side.LEFT): 1})
    visitor = cv2.resize(grin[60:-60, 50:-50], grin.shape[1::-1])
    pictures = [with_visitor(frame, visitor if n > 25 else None) for n, frame in enumerate(smile)]
    result = analyze(tmp_path, pictures, SMILE)
    assert_true_to(result, WEAK_LEFT, [Task.SHOW_TEETH])
    assert "Other faces" in [check.name for check in result.quality if check.advice]


def test_a_bystander_does_not_stand_in_for_a_patient_who_has_left(tmp_path, smile):
    script = Script.examination([Task.SHOW_TEETH], HEALTHY, repetitions=2)
    wall = np.full_like(smile[0], WALL)
    behind = np.array([[0.6, 0, 200], [0, 0.6, 60]])
    twins = (cv2.warpAffine(f, behind, wall.shape[1::-1], borderValue=WALL) for f in frames(script))
    pictures = map(with_visitor, smile + [wall] * 90, twins)
    result = analyze(tmp_path, pictures, script)
    assert [r.reason for r in result.repetitions] == [None, "the face was not seen"]
    assert_true_to(result, WEAK_LEFT, [Task.SHOW_TEETH])


def test_two_equal_faces_are_refused(tmp_path, smile):
    with pytest.raises(InputError, match="Two faces"):
        analyze(tmp_path, [np.hstack([smile[0], smile[0]])] * 3)


def test_a_cued_task_with_no_movement_is_grade_1(tmp_path):
    script = Script.examination(
        [Task.RAISE_EYEBROWS, Task.CLOSE_EYES_FIRMLY, Task.PUFF_CHEEKS], STILL
    )
    result = analyze(tmp_path, frames(script), script)
    assert {r.status for r in result.repetitions} == {"no_movement"}
    assert [grade.grade for grade in result.grades if grade.repetitions] == [1] * 6


def test_an_unseen_task_is_graded_only_when_declared(tmp_path):
    path = encode(tmp_path / "a.mp4", frames(Script(SMILE.acts, SMILE.duration_s + 2)))
    frown = facemetry.analyze(path).grade("frown", "left")
    assert (frown.grade, frown.note) == (None, "not attempted, or no movement")
    declared = facemetry.analyze(path, tasks="Frown, show teeth")
    assert [grade.grade for grade in declared.grades if grade.repetitions] == [1, 1, 4, 2]


def test_a_declared_task_that_may_have_been_missed_is_not_called_paralysed(tmp_path, smile):
    twice = Script.examination([Task.CLOSE_EYES_GENTLY], HEALTHY, repetitions=2)
    firmly = analyze(tmp_path, frames(twice), tasks=[0, 1]).grade("close_eyes_firmly", "left")
    assert (firmly.grade, "told apart" in firmly.note) == (None, True)
    absent = [np.full_like(smile[0], WALL)] * 60
    frown = analyze(tmp_path, smile + absent, tasks="frown").grade("frown", "left")
    assert (frown.grade, "out of view" in frown.note) == (None, True)


@pytest.mark.parametrize(("start_s", "hold_s"), [(1.3, 1.5), (0.8, 0.5)])
def test_a_patient_who_starts_before_the_cue(tmp_path, start_s, hold_s):
    script = Script([Act(Task.RAISE_EYEBROWS, start_s, WEAK_LEFT, hold_s, cue_s=2.3)], 5.5)
    assert_true_to(analyze(tmp_path, frames(script), script), WEAK_LEFT, [Task.RAISE_EYEBROWS])


def test_a_repetition_that_is_cued_again_at_once_is_left_out(tmp_path):
    acts = [Act(Task.FROWN, 0, STILL, cue_s=0.5), Act(Task.FROWN, 2, WEAK_LEFT, cue_s=1.65)]
    result = analyze(tmp_path, frames(Script(acts, 4.2)), Script(acts, 4.2))
    assert [r.reason for r in result.repetitions] == ["the next cue followed at once", None]
    assert_true_to(result, WEAK_LEFT, [Task.FROWN])


def test_a_covered_mouth_is_not_measured(tmp_path):
    pictures = smile_photos()
    pictures["show_teeth"][420:580, 150:450] = SKIN + np.random.default_rng(0).normal(
        0, 4, (160, 300, 1)
    )
    grade = facemetry.analyze(write_photos(tmp_path, pictures)).grade("show_teeth", "right")
    assert (grade.grade, grade.value_mm, grade.note) == (
        None,
        None,
        "this part of the face is covered or blurred",
    )


def fingers(rgb, left, right):
    for top in range(405, 600, 62):
        cv2.rectangle(rgb, (left, top), (right, top + 62), (0.5 * np.array(SKIN)).tolist(), -1)
        cv2.rectangle(rgb, (left, top + 4), (right, top + 58), np.array(SKIN).tolist(), -1)


def mask(rgb, left, right):
    cv2.rectangle(rgb, (left, 400), (right, 620), (150, 190, 220), -1)


@pytest.mark.parametrize("cover", [fingers, mask])
@pytest.mark.parametrize("span", [(100, 500), (100, 270)])
def test_a_mouth_that_is_covered_throughout_is_not_called_paralysed(tmp_path, cover, span):
    pictures = photos(HEALTHY)
    for rgb in pictures.values():
        cover(rgb, *span)
    result = facemetry.analyze(write_photos(tmp_path, pictures))
    assert [grade.grade for grade in result.grades if not grade.task.closes_eyes] == [None] * 10
    assert result.grade("close_eyes_gently", "left").grade == 4
    assert all(own.rest_landmarks is None for own in result.repetitions)
    with pytest.raises(InputError, match=r"mouth in rest\.jpg is covered"):
        facemetry.code_actions(tmp_path / "show_teeth.jpg", neutral=tmp_path / "rest.jpg")


@pytest.mark.parametrize("colour", [(25, 25, 30), SKIN.tolist()])
def test_an_eye_under_a_patch_is_not_called_open(tmp_path, colour):
    pictures = photos(HEALTHY)
    for rgb in pictures.values():
        cv2.ellipse(rgb, RIGHT_EYE, (66, 38), 0, 0, 360, colour, -1)
    result = facemetry.analyze(write_photos(tmp_path, pictures))
    right, left = (result.grade("close_eyes_gently", side) for side in Side)
    assert (right.grade, right.note, left.grade) == (None, "the eye is covered", 4)
    smile = next(own for own in result.repetitions if own.task is Task.SHOW_TEETH)
    assert smile.measure("corner_excursion", Side.RIGHT)
    assert not smile.measure("synkinesis_eye_narrowing", Side.RIGHT)
    assert not smile.measure("mrd1_rest", Side.RIGHT)


FRINGE = np.random.default_rng(0).uniform(0.5, 1.5, (1, 100, 1)).repeat(4, 1) * (70, 45, 30)


@pytest.mark.parametrize("cover", [FRINGE, (30, 30, 35), (235, 232, 228), (40, 60, 130)])
def test_brows_under_a_fringe_or_a_cap_are_not_called_paralysed(tmp_path, cover):
    pictures = photos(HEALTHY)
    for rgb in pictures.values():
        rgb[90 : RIGHT_EYE[1] - 30, 100:500] = cover
    result = facemetry.analyze(write_photos(tmp_path, pictures))
    withheld = {(own.task, own.note) for own in result.grades if own.grade is None}
    reason = "hair or cloth covers the brow"
    assert withheld == {(task, reason) for task in (Task.RAISE_EYEBROWS, Task.FROWN)}
    assert not any(own.measure("brow_height_rest", Side.LEFT) for own in result.repetitions)
    smile = next(own for own in result.repetitions if own.task is Task.SHOW_TEETH)
    for marks in (smile.peak_landmarks, _shifted(smile.peak_landmarks, np.ones((68, 2)))):
        assert [n for n, own in enumerate(marks.head_mm) if not own] == list(range(17, 27))
    assert facemetry.save(result, tmp_path / "out", features=True).is_file()


def test_a_smile_that_is_held_throughout_is_not_called_flat(tmp_path):
    with pytest.raises(InputError, match="smiles throughout"):
        facemetry.code_actions(encode(tmp_path / "a.mp4", [photos(HEALTHY)["show_teeth"]] * 20))


def test_brows_below_a_headscarf_are_measured(tmp_path):
    pictures = photos(WEAK_LEFT)
    for rgb in pictures.values():
        rgb[60 : RIGHT_EYE[1] - 135, 100:500] = (30, 30, 35)
    result = facemetry.analyze(write_photos(tmp_path, pictures))
    assert_true_to(result, WEAK_LEFT, [Task.RAISE_EYEBROWS, Task.FROWN])


@pytest.mark.parametrize(
    ("rows", "unknown"),
    [
        (slice(90, RIGHT_EYE[1] - 30), ["AU1", "AU2", "AU4"]),
        (slice(RIGHT_EYE[1] - 38, RIGHT_EYE[1] + 38), ["AU5", "AU6", "AU7"]),
    ],
)
def test_units_that_are_covered_throughout_are_not_called_absent(tmp_path, smile, rows, unknown):
    pictures = np.array(smile)
    pictures[:, rows, 140:460] = (30, 30, 35)
    coding = facemetry.code_actions(encode(tmp_path / "a.mp4", pictures))
    table = coding.to_frame()
    assert [unit for unit in UNITS if table[unit].isna().all()] == unknown
    assert table.eye_closure_left.isna().all() == ("AU5" in unknown)
    assert table.AU12_right.max() > 0.5
    report = facemetry.save_actions(coding, tmp_path)
    assert f"{', '.join(unknown)} and flatness are not known" in report.read_text("utf-8")
    assert json.loads((tmp_path / "facs.json").read_text())["flatness"] is None
    with pytest.raises(InputError, match=f"lacks {unknown[0]}"):
        facemetry.affect(tmp_path / "aus.csv")
    assert facemetry.affect(tmp_path / "aus.csv", allow_missing=True)["missing_units"] == unknown


def test_a_companion_who_stays_longer_is_not_taken_for_the_patient(tmp_path, smile):
    wall = np.full_like(smile[0], WALL)
    pictures = [with_visitor(own, smile[0]) for own in smile[:40] + [wall] * 60]
    with pytest.raises(InputError, match="Two faces"):
        analyze(tmp_path, pictures)


def test_bad_photos_do_not_spoil_the_others(tmp_path):
    write_photos(tmp_path, smile_photos() | {"frown": np.zeros((99, 99, 3), np.uint8)})
    (tmp_path / "purse_lips.jpg").write_bytes((tmp_path / "rest.jpg").read_bytes()[:9000])
    result = facemetry.analyze(tmp_path)
    assert_true_to(result, WEAK_LEFT, [Task.SHOW_TEETH])
    assert result.grade("frown", "left").note == "no face in the photo"
    assert "damaged" in result.grade("purse_lips", "left").note
    assert result.grade("puff_cheeks", "left").note == "no photo of this task"
