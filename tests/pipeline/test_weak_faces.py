"""The synthetic patient with a slack side, which droops, is dragged, and rolls its eye up."""

import cv2
import numpy as np
import pytest
from support import HEALTHY, STILL, encode, write_photos

import facemetry
from facemetry import Side, Task
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.pipeline.given import Given
from facemetry.synthetic.face import draw_face, drawn_outlines
from facemetry.synthetic.recording import frames, photos
from facemetry.synthetic.script import EYE_OPENING_MM, Palsy, Script, true_value_mm
from facemetry.synthetic.skin import CANVAS, MOUTH_Y_MM, X, Y


@pytest.fixture(scope="module", params=Side)
def palsy(request):
    return Palsy(request.param)


def strength_of(palsy):
    return {palsy.side: 0.0, palsy.side.other: 1.0}


@pytest.fixture(scope="module")
def paralysed(palsy, tmp_path_factory):
    strength = strength_of(palsy).items()
    pictures = {task: draw_face({(task, s): e for s, e in strength}, palsy) for task in Task}
    pictures["rest"] = draw_face({}, palsy)
    folder = write_photos(tmp_path_factory.mktemp("palsy"), pictures)
    return facemetry.analyze(folder, pupil_distance_mm=63)


def repetition_of(result, task):
    return next(repetition for repetition in result.repetitions if repetition.task is task)


def analyze(folder, **pictures):
    return facemetry.analyze(write_photos(folder, {"rest": draw_face({})} | pictures))


def moved(rgb, x_mm, y_mm):
    """The skin at each place comes from that far away."""
    source = CANVAS.to_pixels(np.dstack([X + x_mm, Y + y_mm])).astype(np.float32)
    return cv2.remap(rgb, source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def test_a_paralysed_side_is_grade_1_in_every_task(palsy, paralysed):
    assert [paralysed.grade(task, palsy.side).grade for task in Task] == [1] * 7
    assert min(paralysed.grade(task, palsy.side.other).grade for task in Task) >= 3
    assert not any(grade.at_least for grade in paralysed.grades if grade.task is Task.SHOW_TEETH)


def test_drag_and_the_philtrums_shift_are_measures_of_their_own(palsy, paralysed):
    smile = repetition_of(paralysed, Task.SHOW_TEETH)
    names = ("corner_excursion", "corner_outward", "corner_lift", "drag", "philtrum_shift")
    weak, strong = (
        [smile.measure(n, s).value for n in names] for s in (palsy.side, palsy.side.other)
    )
    assert weak == pytest.approx([0, 0, 0, 8.5, 8.5], abs=1)
    # The drawing is flat, while the measure allows for a corner that goes back as it goes out.
    assert strong == pytest.approx([10.3, 8.5, 6, 0, -8.5], abs=2)
    pucker = repetition_of(paralysed, Task.PURSE_LIPS)
    assert pucker.measure("drag", palsy.side).value == pytest.approx(2.5, abs=0.8)


def test_landmarks_show_the_whole_droop(palsy, paralysed):
    smile = repetition_of(paralysed, Task.SHOW_TEETH)
    efforts = {(Task.SHOW_TEETH, palsy.side.other): 1}
    for marks, shown in ((smile.rest_landmarks, {}), (smile.peak_landmarks, efforts)):
        found = CANVAS.to_mm(np.array(marks.image_px)[48:60:3])
        assert found == pytest.approx(drawn_outlines(shown, palsy)[1][:12:3], abs=1.2)
    lower_mm = smile.measure("corner_height_difference_rest", palsy.side.other).value
    assert lower_mm == pytest.approx(palsy.droop_mm, abs=0.8)
    weak, strong = (
        smile.measure("brow_height_rest", s).value for s in (palsy.side, palsy.side.other)
    )
    assert strong - weak == pytest.approx(0.4 * palsy.droop_mm, abs=0.7)


@pytest.mark.parametrize("task", [Task.CLOSE_EYES_GENTLY, Task.CLOSE_EYES_FIRMLY])
def test_an_eye_that_rolls_up_is_open_and_named(palsy, paralysed, task):
    weak, strong = (paralysed.grade(task, side) for side in (palsy.side, palsy.side.other))
    assert (weak.findings, strong.findings) == (["rolled_up_eye"], [])
    assert (weak.value_mm, strong.value_mm) == pytest.approx((EYE_OPENING_MM, 0), abs=0.7)


def test_an_open_eye_that_shows_its_iris_is_not_called_rolled_up(result):
    assert not any(grade.findings for grade in result.grades)


def test_landmarks_that_a_caller_gives_count_no_drag(palsy, paralysed):
    smile = repetition_of(paralysed, Task.SHOW_TEETH)
    pair = np.array([smile.rest_landmarks.head_mm, smile.peak_landmarks.head_mm])
    pair[1, 30:36, 0] -= 4 * palsy.side.outward  # The nose goes along.
    for mirrored, points in ((False, pair), (True, pair[:, THESIS_MIRROR] * (-1, 1, 1))):
        grades, _ = Given([], 63, None, None).landmarks(
            [smile.task], points[None], False, mirrored, 0.9
        )
        found = {grade.side: grade.grade for grade in grades if grade.grade}
        assert found == {palsy.side: 1, palsy.side.other: 4}


def test_in_a_video_a_dragged_corner_has_no_movement_to_time(tmp_path):
    palsy = Palsy(Side.LEFT)
    cued = Script.examination([Task.SHOW_TEETH, Task.CLOSE_EYES_GENTLY], strength_of(palsy))
    script = Script(cued.acts, cued.duration_s, palsy)
    result = facemetry.analyze(encode(tmp_path / "a.mp4", frames(script), script=script))
    assert [grade.grade for grade in result.grades if grade.repetitions] == [4, 1, 4, 1]
    smile = repetition_of(result, Task.SHOW_TEETH)
    assert smile.measure("latency", Side.RIGHT).value == pytest.approx(0.56, abs=0.08)
    assert smile.measure("latency", Side.LEFT) is None
    assert max(smile.curves.values_mm[Side.LEFT]) < 1.5


def test_a_corner_that_is_dragged_in_an_eye_task_is_no_synkinesis(tmp_path):
    palsy = Palsy(Side.LEFT, droop_mm=0)
    efforts = {(task, Side.RIGHT): 1 for task in (Task.CLOSE_EYES_FIRMLY, Task.SHOW_TEETH)}
    (closure,) = analyze(tmp_path, close_eyes_firmly=draw_face(efforts, palsy)).repetitions
    found = [closure.measure("synkinesis_corner_excursion", side).value for side in Side]
    assert found == pytest.approx([10.3, 0], abs=1)


def test_a_smile_that_does_not_rise_is_named_transverse(tmp_path):
    near_mouth = np.exp(-(((Y - MOUTH_Y_MM) / 25) ** 2) - (X / 55) ** 4)
    result = analyze(tmp_path, show_teeth=moved(draw_face({}), -0.2 * X * near_mouth, 0))
    (smile,) = result.repetitions
    for side in Side:
        assert result.grade(Task.SHOW_TEETH, side).findings == ["transverse_smile"]
        parts = [smile.measure(name, side).value for name in ("corner_outward", "corner_lift")]
        assert parts == pytest.approx([6, 0], abs=1.5)


def test_a_slight_even_smile_in_a_photo_is_a_lower_bound(tmp_path):
    slight = draw_face({(Task.SHOW_TEETH, side): 0.3 for side in Side})
    grade = analyze(tmp_path, show_teeth=slight).grade(Task.SHOW_TEETH, Side.LEFT)
    assert (grade.grade, grade.at_least, grade.grade_high) == (2, True, 4)


def test_a_mouth_that_is_pushed_sideways_is_not_pursed(tmp_path):
    near_mouth = np.exp(-(((Y - MOUTH_Y_MM) / 25) ** 4) - (X / 50) ** 4)
    result = analyze(tmp_path, purse_lips=moved(draw_face({}), 6 * near_mouth, 0))
    assert [result.grade(Task.PURSE_LIPS, side).grade for side in Side] == [1, 1]


def test_lips_that_thicken_between_still_corners_are_not_called_paralysed(tmp_path):
    near_lips = np.exp(-(((Y - MOUTH_Y_MM) / 20) ** 4) - (X / 20) ** 4)
    result = analyze(
        tmp_path, purse_lips=moved(draw_face({}), 0, -0.3 * (Y - MOUTH_Y_MM) * near_lips)
    )
    grades = [result.grade(Task.PURSE_LIPS, side) for side in Side]
    assert {(grade.grade, "could not be followed" in grade.note) for grade in grades} == {
        (None, True)
    }


def test_a_brow_whose_look_has_changed_in_place_is_not_called_paralysed(tmp_path):
    rgb, over_brow = draw_face({}).copy(), (np.abs(X - 33) < 26) & (np.abs(Y - 22) < 11)
    furrows = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 9, X.shape), (0, 0), 2, sigmaY=2)
    rgb[over_brow] = (np.array([150, 112, 94]) * (1 + 0.2 * furrows[over_brow, None])).clip(0, 255)
    result = analyze(tmp_path, raise_eyebrows=rgb)
    assert [result.grade(Task.RAISE_EYEBROWS, side).grade for side in Side] == [1, None]


def test_a_brow_that_rises_very_far_is_followed(tmp_path):
    near_brows = np.exp(-(((Y - 38) / 24) ** 4))
    result = analyze(tmp_path, raise_eyebrows=moved(draw_face({}), 0, -12 * near_brows))
    assert result.grade(Task.RAISE_EYEBROWS, Side.LEFT).value_mm == pytest.approx(12, abs=1.5)


@pytest.mark.parametrize("strength", [STILL, HEALTHY])
def test_another_size_and_light_do_not_change_the_grades(tmp_path, strength):
    tasks = [Task.RAISE_EYEBROWS, Task.FROWN, Task.PURSE_LIPS, Task.SHOW_TEETH]
    lit, drawn = (0.75 * np.exp(X / 150))[..., None], photos(strength)
    pictures = {
        task.value: cv2.resize(
            (lit * drawn[task]).clip(0, 255).astype(np.uint8), None, fx=0.7, fy=0.7
        )
        for task in tasks
    }
    result = analyze(tmp_path, **pictures)
    for task in tasks:
        grade, true_mm = result.grade(task, Side.LEFT), true_value_mm(task, strength[Side.LEFT])
        assert (grade.grade, grade.value_mm) == (4 if true_mm else 1, pytest.approx(true_mm, abs=1))
