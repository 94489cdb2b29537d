import shutil

import numpy as np
import pandas as pd
import pytest
from support import encode
from typer.testing import CliRunner

import facemetry
from facemetry import InputError, Side, Task
from facemetry.cli.main import app
from facemetry.stats.groups import compare_groups
from facemetry.synthetic.face import draw_face

TABLE = """Participant;Group;Emotion;File;Start;End
A;control;neutral;a.mp4;0;0,9
A;control;Happy;a.mp4;1,2;
A;Control;sadness;smile.mp4;;
B;patient;happiness;b.mp4;0:00;0:00.9
B;patient;anger;gone.mp4;;
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("affect")
    rest, smile = draw_face({}), draw_face({(Task.SHOW_TEETH, side): 1 for side in Side})
    shutil.copy(encode(folder / "a.mp4", [rest] * 30 + [smile] * 30), folder / "b.mp4")
    encode(folder / "smile.mp4", [smile] * 24 + [rest * 0] * 21)
    (folder / "participants.csv").write_text(TABLE)
    done = CliRunner().invoke(
        app, ["study", str(folder), "--protocol=affect", f"--out={folder}/out"]
    )
    assert done.exit_code == 0, done.output
    return folder


def test_one_neutral_face_serves_all_of_a_persons_sessions(folder):
    a, b = (row for _, row in pd.read_csv(folder / "out/table6.csv").iterrows())
    assert (a.happiness_flatness, a.happiness_inappropriate_frames) == (0, 0)
    assert (a.sadness_flatness, a.sadness_inappropriate_frames, a.average_inappropriate_frames) == (
        0,
        1,
        0.5,
    )
    assert a.sadness_coverage == pytest.approx(0.48, abs=0.06)
    assert (b.happiness_flatness, np.isnan(b.anger_flatness)) == (1, True)
    assert "gone.mp4" in pd.read_csv(folder / "out/missing.csv").problem[0]
    groups = pd.read_csv(folder / "out/groups.csv").query(
        "emotion == 'happiness' and measure == 'flatness'"
    )
    assert dict(zip(groups.group, groups["mean"], strict=True)) == {"control": 0, "patient": 1}


def test_a_second_run_keeps_what_is_done_and_still_names_what_is_missing(folder):
    done = folder / "out/sessions/A/happiness_1/aus.csv"
    before, table = done.stat().st_mtime_ns, (folder / "out/table6.csv").read_text()
    again = facemetry.run_affect_study(folder / "participants.csv", folder / "out")
    assert (done.stat().st_mtime_ns, len(again["problems"])) == (before, 1)
    assert (folder / "out/table6.csv").read_text() == table


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A;control;joy;c.mp4;;", "line 7: 'joy' is not a known emotion"),
        ("A;patient;fear;c.mp4;;", "another group"),
        ("A;control;fear;a.mp4;0,5;1", "overlaps"),
        ("A;control;fear;c.mp4;5;1", "before the end"),
    ],
)
def test_bad_rows_are_named(tmp_path, row, message):
    (tmp_path / "table.csv").write_text(TABLE + row)
    with pytest.raises(InputError, match=message):
        facemetry.run_affect_study(tmp_path / "table.csv", tmp_path / "out")


def test_the_papers_average_flatness_by_group():
    controls, patients = [0.3848, 0.0552, 0.0051, 0.1320], [0.8336, 0.5731, 0.3076, 0.5288]
    # One pair of 16 is out of order, which 2 of the 70 arrangements are at most, on each side.
    found = compare_groups({"control": np.array(controls), "patient": np.array(patients)})
    assert found["p"] == pytest.approx(4 / 70, abs=1e-4)
