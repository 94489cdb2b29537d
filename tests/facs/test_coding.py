import json

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from support import HEALTHY, encode, numbered, smile_photos, write_photos
from typer.testing import CliRunner

import facemetry
from facemetry import InputError, Side, Task
from facemetry.cli.main import app
from facemetry.core.action_units import UNITS
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.recording import frames, swayed
from facemetry.synthetic.script import Act, Script
from facemetry.synthetic.skin import CANVAS, EYE_X_MM, SKIN, X, Y

RIGHT_ONLY = {Side.RIGHT: 1.0, Side.LEFT: 0.0}
SMILE = draw_face({(Task.SHOW_TEETH, side): 1 for side in Side})


def present(row):
    return {name for name in UNITS if row[name] >= 0.5}


def coded(path, pictures, **options):
    return facemetry.code_actions(encode(path, pictures), **options).to_frame()


@pytest.fixture(scope="module")
def out(recording, tmp_path_factory):
    out = tmp_path_factory.mktemp("facs")
    assert CliRunner().invoke(app, ["facs", str(recording), "--out", str(out)]).exit_code == 0
    return out


@pytest.mark.parametrize(
    ("task", "units"),
    [
        (Task.RAISE_EYEBROWS, {"AU1", "AU2"}),
        (Task.FROWN, {"AU4"}),
        (Task.PURSE_LIPS, {"AU18"}),
        (Task.SHOW_TEETH, {"AU12", "AU25"}),
    ],
)
def test_each_task_shows_its_units_and_the_weak_side(out, script, task, units):
    table, act = pd.read_csv(out / "aus.csv"), next(a for a in script.acts if a.task is task)
    peak, rest = (table.iloc[round(30 * (act.start_s + after_s))] for after_s in (0.8, -0.4))
    assert units <= present(peak) <= units | {"AU10"}
    assert all(peak[f"{unit}_left"] < peak[f"{unit}_right"] for unit in units)
    assert present(rest) == set()


def test_the_files(out, script):
    table = pd.read_csv(out / "aus.csv")
    assert list(table)[:18] == ["time_s", *UNITS, "AU1_left", "AU1_right"]
    assert (len(table), table.iloc[:, 1:].stack().between(0, 1).all()) == (
        round(30 * script.duration_s),
        True,
    )
    summary = json.loads((out / "facs.json").read_text())
    assert facemetry.affect(out / "aus.csv")["flatness"] == summary["flatness"]
    assert "AU12" in set(pd.read_csv(out / "events.csv").unit)
    assert (out / "report.html").read_text(encoding="utf-8").count("<image") > 5


def test_a_mirrored_video_keeps_its_sides_in_the_table_and_the_clip(tmp_path):
    script = Script([Act(Task.SHOW_TEETH, 0.7, RIGHT_ONLY, 0.5)], 2.2)
    selfie = encode(tmp_path / "selfie.mp4", (frame[:, ::-1] for frame in frames(script)))
    CliRunner().invoke(app, ["facs", str(selfie), "--mirrored", "--video", f"--out={tmp_path}/out"])
    peak = pd.read_csv(tmp_path / "out/aus.csv").iloc[38]
    assert (peak.AU12_right > 0.8, peak.AU12_left < 0.1) == (True, True)
    assert pd.read_csv(tmp_path / "out/events.csv").set_index("unit").only_on["AU12"] == "right"
    with av.open(str(tmp_path / "out/annotated.mp4")) as clip:
        drawn = [frame.to_ndarray(format="rgb24") for frame in clip.decode(video=0)]
    change = cv2.absdiff(drawn[38], drawn[0])[66 + 8 * 31 - 5, -420:].mean(1)
    assert (len(drawn), np.median(change[20:105]) > 50, change[330:].max() < 20) == (66, True, True)


def test_a_blink_is_no_unit_and_a_wink_is_one_sided(tmp_path):
    def eyes(right, left):
        sides = zip(Side, (right, left), strict=True)
        return draw_face({(Task.CLOSE_EYES_GENTLY, side): own for side, own in sides})

    blink = [0] * 21 + [0.5, 1, 1, 1, 1, 0.7, 0.4, 0.1] + [0] * 21
    faces = {own: eyes(own, own) for own in set(blink)}
    pictures = [faces[own] for own in blink] + [eyes(0, 1)] * 15 + [faces[0]] * 10
    table = coded(tmp_path / "eyes.mp4", pictures)
    assert table.loc[:45, list(UNITS)].max(axis=None) < 0.5
    assert table.eye_closure_right[23] > 0.7
    assert (table.AU7_left[57] >= 0.5, table.AU7_right[57] < 0.2) == (True, True)


def test_an_eye_that_rolls_up_is_read_and_has_no_unit(tmp_path):
    rolled = draw_face({(Task.CLOSE_EYES_GENTLY, Side.RIGHT): 1})
    rolled[(np.hypot(X - EYE_X_MM, Y) < 6.5) & (np.abs(Y + 0.3) < 4)] = (222, 216, 212)
    photos = write_photos(tmp_path, {"rest": draw_face({}), "rolled": rolled})
    row = facemetry.code_actions(photos / "rolled.jpg", neutral=photos / "rest.jpg").to_frame()
    assert row.eye_closure_right[0] > 0.7 > row.eye_closure_left[0]
    assert row[[f"{unit}_left" for unit in UNITS]].max(axis=None) < 0.5


def test_a_frown_that_is_held_to_the_end(tmp_path):
    frown = draw_face({(Task.FROWN, side): 1 for side in Side})
    table = coded(tmp_path / "held.mp4", [draw_face({})] * 8 + [frown] * 70)
    assert (present(table.iloc[2]), present(table.iloc[-5])) == (set(), {"AU4"})


def test_a_clip_that_is_mostly_smile(tmp_path):
    faces = [SMILE] * 50 + [draw_face({})] * 12 + [SMILE] * 50
    table = coded(tmp_path / "smile.mp4", (swayed(face, n / 30) for n, face in enumerate(faces)))
    assert ["AU12" in present(table.iloc[n]) for n in (20, 56, 100)] == [True, False, True]
    assert present(table.iloc[56]) == set()


def test_the_neutral_face_can_be_given(tmp_path):
    photos = write_photos(tmp_path, smile_photos())
    video = encode(tmp_path / "smile.mp4", [SMILE] * 20)
    for path in (video, photos / "show_teeth.jpg"):
        assert facemetry.code_actions(path, neutral=photos / "rest.jpg").to_frame().AU12.min() > 0.8
    both = encode(tmp_path / "both.mp4", [draw_face({})] * 30 + [SMILE] * 30)
    smiles = [
        facemetry.code_actions(both, neutral=at).to_frame().AU12[45] for at in (0.3, "0:01,3-1.8")
    ]
    assert (smiles[0] > 0.8, smiles[1] < 0.1) == (True, True)


@pytest.mark.parametrize("fingers", [False, True])
def test_covered_and_absent_faces_are_empty(tmp_path, fingers):
    rest, y = draw_face({}), np.arange(CANVAS.height)[:, None, None]
    hand = SKIN * (1 - 0.4 * fingers * np.abs(np.sin(y / 14)) ** 8)
    covered = rest.copy()
    covered[430:550, 200:400] = hand[430:550]
    pictures = [rest] * 15 + [covered] * 15 + [rest] * 15 + [rest * 0 + 99] * 15 + [rest] * 25
    table = coded(tmp_path / "hand.mp4", pictures).drop(columns="time_s")
    empty = table.isna().all(axis=1)
    assert (empty[15:30].all(), empty[45:60].all(), empty[[5, 37, 80]].any()) == (True, True, False)
    assert table[list(UNITS)].max(axis=None) < 0.5


def test_the_number_of_threads_changes_nothing(tmp_path):
    video = encode(tmp_path / "a.mp4", frames(Script([Act(Task.FROWN, 1.5, HEALTHY)], 4.5)))
    one, two = (facemetry.code_actions(video, threads=n).to_frame() for n in (1, 2))
    pd.testing.assert_frame_equal(one, two)


def test_bad_input_is_named(tmp_path, recording):
    photo = write_photos(tmp_path, smile_photos()) / "rest.jpg"
    for path, options, message in (
        (photo, {}, "needs the person's neutral face"),
        (tmp_path, {}, "not a file"),
        (encode(tmp_path / "none.mp4", numbered(10)), {}, "No face"),
        (recording, {"neutral": 99}, "has no frame at 98"),
        (recording, {"neutral": "rest.png"}, "no file, time"),
    ):
        with pytest.raises(InputError, match=message):
            facemetry.code_actions(path, **options)
