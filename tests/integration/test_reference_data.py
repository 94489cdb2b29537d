"""Real recordings and the phantom. FACEMETRY_REFERENCE names the folder that holds them."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import facemetry
import pytest
from facemetry import InputError, Side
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


def test_an_iphone_photo_against_itself_shows_no_movement(reference, tmp_path):
    for name in ("rest", "frown"):
        shutil.copyfile(reference / "data/depth/iphone-portrait.heic", tmp_path / f"{name}.heic")
    assert facemetry.analyze(tmp_path, mirrored=False).grade("frown", "left").value_mm < 0.1


def test_phantom_photos(reference, tmp_path):
    def phantom(script, *arguments):
        command = [sys.executable, "-B", reference / "phantom" / script, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    pairs = []
    for portrait in ("004", "021", "042"):
        photos, out = tmp_path / portrait, tmp_path / f"{portrait}-out"
        options = ["--stills", "--repeats=1", f"--seed={int(portrait)}"]
        phantom("render.py", reference / f"data/portraits/{portrait}.jpg", photos, *options)
        facemetry.save(facemetry.analyze(photos), out)
        pairs += [photos, out]
    score = json.loads(phantom("score.py", *pairs))
    assert (score["missing"], score["wrong_side"]) == (0, 0)
    assert score["error_mm"] <= 0.5
