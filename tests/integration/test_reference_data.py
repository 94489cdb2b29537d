"""Real recordings and the phantom. FACEMETRY_REFERENCE names the folder that holds them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest
from support import tracked

import facemetry
from facemetry import InputError, Side
from facemetry.core.geometry import Square
from facemetry.depth.registration import register
from facemetry.media.calibration_files import embedded_calibration
from facemetry.media.depth import DepthVideo
from facemetry.media.video import Video

pytestmark = pytest.mark.integration


@pytest.fixture(scope="module")
def reference():
    return Path(os.environ["FACEMETRY_REFERENCE"])


@pytest.mark.parametrize(
    ("name", "size", "frames", "last_s"),
    [
        ("dolbyVision-hdr.MOV", (720, 1280), 4, 0.1),
        ("iibbibb_editlist_videoonly.mp4", (704, 576), 12, 11),
        ("no_duration.webm", (1280, 720), 74, 4.872),
        ("sample_android_slow_motion.mp4", (1280, 720), 7, 0.492),
        ("sar_2x1.mp4", (1280, 360), 150, 4.967),
    ],
)
def test_camera_files_without_a_face(reference, name, size, frames, last_s):
    path = reference / "data/camera-files" / name
    with closing(Video(path)) as video:
        assert (video.size, len(list(video.pictures(range(frames))))) == (size, frames)
        assert (video.duration_s, video.missing_s) == pytest.approx((last_s, 0), abs=0.001)
    with pytest.raises(InputError, match="No face"):
        facemetry.analyze(path)


@pytest.mark.parametrize(
    "name", ["sample_portrait.mp4", "sample_rotate_and_reflect.mp4", "test_format_2sec.avi"]
)
def test_camera_files_with_a_face_at_rest(reference, name):
    result = facemetry.analyze(reference / "data/camera-files" / name, mirrored=False)
    assert (result.repetitions, 52 < result.scale.pupil_distance_mm < 75) == ([], True)


def test_a_reflected_camera_file_is_refused(reference):
    with pytest.raises(InputError, match="--mirrored"):
        facemetry.analyze(reference / "data/camera-files/sample_rotate_and_reflect.mp4")


@pytest.mark.parametrize(
    ("name", "tasks"),
    [
        ("baseline.mp4", set()),
        ("single_face.mp4", {"show_teeth"}),
        ("face_noface.mov", {"show_teeth"}),
        ("d3.mp4", {"frown"}),
        ("d9.mp4", {"close_eyes_gently", "raise_eyebrows", "purse_lips", "show_teeth"}),
    ],
)
def test_healthy_people_show_their_tasks_and_no_weakness(reference, name, tasks):
    graded = [
        grade for grade in facemetry.analyze(reference / "data/clips" / name).grades if grade.grade
    ]
    assert {(grade.task, grade.side) for grade in graded} == {(t, s) for t in tasks for s in Side}
    assert all(grade.grade >= 3 for grade in graded)


@pytest.mark.parametrize(
    ("name", "tasks"),
    [
        ("frown.mp4", {"frown"}),
        ("say-ee.mp4", {"show_teeth"}),
        ("contempt.mov", {"frown"}),
        ("disgust.mov", {"frown"}),
    ],
)
def test_a_posed_face_is_not_taken_for_another_task(reference, name, tasks):
    graded = [g for g in facemetry.analyze(reference / "data/posed" / name).grades if g.grade]
    assert {(g.task, g.side) for g in graded} == {(task, side) for task in tasks for side in Side}
    assert all(grade.grade >= 3 for grade in graded)


def test_a_second_real_face_at_rest_shows_no_action(reference):
    coding = facemetry.code_actions(reference / "data/mishaps/two-people-at-rest.mp4")
    assert coding.profiles.events() == []
    assert 0.6 < coding.profiles.seen.mean() < 0.75
    assert "another person" in coding.warnings[0]


@pytest.mark.parametrize("portrait", ["004", "030", "099"])
def test_a_real_smile_behind_something_skin_coloured_is_not_measured(reference, tmp_path, portrait):
    shutil.copyfile(reference / f"data/portraits/{portrait}.jpg", tmp_path / "rest.jpg")
    smile = cv2.imread(str(reference / f"data/portraits/{portrait}-smile.jpg"))
    x, y = tracked(smile[..., ::-1]).mesh_px[13, :2].astype(int)
    forehead = smile[y - 430 : y - 340, x - 110 : x + 110]
    smile[y - 90 : y + 110, x - 190 : x] = cv2.resize(forehead, (190, 200))
    cv2.imwrite(str(tmp_path / "show_teeth.jpg"), smile)
    assert facemetry.analyze(tmp_path).grade("show_teeth", "right").value_mm is None


def test_an_iphone_photo_against_itself_shows_no_movement(reference, tmp_path):
    for name in ("rest", "frown"):
        shutil.copyfile(reference / "data/depth/iphone-portrait.heic", tmp_path / f"{name}.heic")
    assert facemetry.analyze(tmp_path, mirrored=False).grade("frown", "left").value_mm < 0.1


def test_depth_edges_of_a_real_azure_kinect_land_on_the_colour_edges(reference):
    path = reference / "data/depth/azure-kinect.mkv"
    with (
        closing(Video(path)) as video,
        closing(DepthVideo(path, embedded_calibration(path), video)) as depth,
    ):
        cloud = register(depth.around(0, 0), Square(640, 360, 1400))
        grey = next(video.pictures([0]))[1].view(np.eye(3), *video.size)[..., 1].astype(np.float32)
    # The mug is all that is near, above the table.
    near = cloud.image_xy[(cloud.range_mm < 400) & (cloud.image_xy[:, 1] < 600)]
    mug = np.zeros(grey.shape, np.uint8)
    mug[tuple(near[:, ::-1].round().astype(int).T)] = 1
    # Registration drops the outermost depth pixel, which the dilation puts back.
    mug = cv2.dilate(cv2.morphologyEx(mug, cv2.MORPH_CLOSE, np.ones((9, 9))), np.ones((5, 5)))
    outline = max(cv2.findContours(mug, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    edges = np.hypot(*np.gradient(cv2.GaussianBlur(grey, (0, 0), 1.5)))
    shifts = [(x, y) for x in range(-15, 16) for y in range(-15, 16)]
    best = max(shifts, key=lambda shift: np.sqrt(edges[tuple((outline + shift)[:, ::-1].T)]).mean())
    print(f"The outline fits best when shifted by {best} colour pixels.")
    assert np.abs(best).max() <= 3


@pytest.mark.parametrize(
    ("camera", "seeds"),
    [
        # The bound is on the mean over faces, and one face's error varies by about 0.1 mm.
        ("phone", {"004": 4, "021": 21, "042": 42, "069": 69, "105": 105, "136": 136}),
        # The frown of 017 bunches the skin at one brow's head until flow loses it.
        ("kinect", {"017": 3017, "010": 3010}),
    ],
)
def test_phantom_photos(reference, tmp_path, camera, seeds):
    def phantom(script, *arguments):
        command = [sys.executable, "-B", reference / "phantom" / script, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    pairs = []
    for portrait, seed in seeds.items():
        photos, out = tmp_path / portrait, tmp_path / f"{portrait}-out"
        options = ["--stills", "--repeats=1", f"--seed={seed}", f"--camera={camera}"]
        phantom("render.py", reference / f"data/portraits/{portrait}.jpg", photos, *options)
        facemetry.save(facemetry.analyze(photos), out)
        pairs += [photos, out]
    score = json.loads(phantom("score.py", *pairs))
    assert (score["missing"], score["wrong_side"]) == (0, 0)
    assert score["error_mm"] <= 0.55
    assert camera == "phone" or score["by_measure_mm"]["cheek_bulge"] <= 1
