import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from support import encode, smile_photos, write_photos

from facemetry.synthetic.face import draw_face

RESULT_FILES = {"report.html", "result.json", "measures.csv", "grades.csv", "cues.csv"}
MAIN = "from facemetry.cli.main import app; app(prog_name='facemetry')"


def run(*arguments, code=MAIN):
    command = [sys.executable, "-X", "utf8", "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_the_demo_finds_the_weak_side(tmp_path):
    done = run("demo", "--out", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert {path.name for path in tmp_path.iterdir()} == {*RESULT_FILES, "synthetic-patient.mp4"}
    grades = pd.read_csv(tmp_path / "grades.csv").groupby("side").grade
    assert (grades.min()["right"], grades.max()["left"]) == (4, 2)


def test_analyze_writes_a_result_that_the_demo_will_not_replace(tmp_path):
    photos, out = write_photos(tmp_path / "photos", smile_photos()), tmp_path / "new" / "out"
    done = run("analyze", photos, "--out", out, "--pupil-distance-mm", 63, "--not-mirrored")
    assert (done.returncode, done.stderr) == (0, "")
    assert {path.name for path in out.iterdir()} == RESULT_FILES
    assert "real recording" in run("demo", "--out", out).stderr


def test_a_face_with_no_task_is_a_result(tmp_path):
    done = run("analyze", encode(tmp_path / "a.mp4", [draw_face({})]), "--out", tmp_path / "out")
    assert done.returncode == 0
    assert pd.read_csv(tmp_path / "out/grades.csv").grade.isna().all()


def test_help_and_version_load_no_numerical_library():
    code = f"import sys; sys.modules['numpy'] = None; {MAIN}"
    assert "facemetry analyze visit.mp4" in run("analyze", "--help", code=code).stdout
    assert run("--version", code=code).stdout == f"facemetry {version('facemetry')}\n"


@pytest.fixture(scope="module")
def bad(tmp_path_factory, recording):
    folder = tmp_path_factory.mktemp("bad")
    (folder / "empty.mp4").touch()
    (folder / "cut.mp4").write_bytes(recording.read_bytes()[:100_000])
    (folder / "notes.mp4").write_text("These are notes.\n" * 200)
    (folder / "one.jpg").touch()
    encode(folder / "wall.mp4", [np.full((240, 320, 3), 128, np.uint8)] * 40)
    encode(folder / "far.mp4", [draw_face({})[::6, ::6]] * 3)
    encode(
        folder / "selfie.mp4",
        [draw_face({})],
        setup=lambda v: v.set_display_rotation(0, hflip=True),
    )
    return folder


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("empty.mp4", [], "is empty"),
        ("cut.mp4", [], "cut off"),
        ("notes.mp4", [], "not a video"),
        ("absent.mp4", [], "does not exist"),
        ("one.jpg", [], "single photo"),
        ("wall.mp4", [], "No face"),
        ("far.mp4", [], "too small"),
        ("selfie.mp4", [], "--not-mirrored"),
        ("wall.mp4", ["--tasks", "smile"], "not a task"),
        ("wall.mp4", ["--pupil-distance-mm", "6.3"], "in millimetres"),
        ("wall.mp4", ["--cues", "absent.csv"], "not a file"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(bad, tmp_path, name, options, cause):
    done = run("analyze", bad / name, "--out", tmp_path / "out", *options)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())
