import importlib
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from depth_camera import write_calibration
from support import HEALTHY, WEAK_LEFT, assert_true_to, encode, numbered, smile_photos, write_photos
from typer.testing import CliRunner

import facemetry
from facemetry import InputError, Task
from facemetry.cli.main import app
from facemetry.core.result import MEASURING_VERSION
from facemetry.study.sessions import read_sessions
from facemetry.synthetic.face import turned
from facemetry.synthetic.recording import frames
from facemetry.synthetic.script import Act, Script

TABLE = """participant,visit,site,group,age,gender,recording
P1,2,north,FSHD,41,f,
P1,1,north,FSHD,40,f,
=2+2/..,1,south,control,,m,pictures
P3,1,south,control,,,
P4,1,south,FSHD,,,
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for name, strength in (("P1_v1", HEALTHY), ("P1_v2", WEAK_LEFT)):
        script = Script.examination([Task.SHOW_TEETH], strength)
        encode(folder / f"{name}.mp4", frames(script), script=script)
    encode(folder / "P1_v2_left.mp4", numbered(110), script=script)
    write_photos(folder / "pictures", smile_photos())
    (folder / "P3.mp4").write_text("not a video")
    (folder / "participants.csv").write_text(TABLE)
    return folder


@pytest.fixture(scope="module")
def out(folder):
    done = CliRunner().invoke(app, ["study", str(folder), "--out", str(folder / "out")])
    assert (done.exit_code, done.output.splitlines()[0]) == (0, "Examinations analysed: 3")
    return folder / "out"


def test_its_values_equal_those_of_analyze(folder, out):
    alone = facemetry.analyze(folder / "P1_v2.mp4")
    table = pd.read_csv(out / "measures.csv").query("participant == 'P1' and visit == 2")
    pd.testing.assert_frame_equal(
        table.iloc[:, 4:].reset_index(drop=True), alone.to_frame(), check_dtype=False
    )
    matrix = pd.read_parquet(out / "features.parquet", use_threads=False)
    assert list(matrix) == ["participant", "visit", *facemetry.feature_labels()]
    expected = facemetry.feature_vector(alone, 41, True)
    np.testing.assert_allclose(matrix.iloc[1, 2:].to_numpy(float), expected, rtol=1e-6)
    cells = (out / "features.csv").read_text().splitlines()[2].split(",")[2:]
    np.testing.assert_allclose([float(cell or "nan") for cell in cells], expected, rtol=1e-5)


def test_change_is_from_the_first_visit(out):
    change = pd.read_csv(out / "change.csv").query("task == 'show_teeth'")
    assert change.change_mm.tolist() == pytest.approx([0, -7], abs=1)
    assert (change.grade_change.tolist(), set(change.baseline_visit)) == ([0, -2], {1})


def test_it_lists_what_is_missing_and_counts_it_by_group(out):
    missing = pd.read_csv(out / "missing.csv").set_index("participant").problem
    assert ("not a video" in missing["P3"], missing["P4"], len(missing)) == (
        True,
        "There is no frontal recording.",
        2,
    )
    counts = pd.read_csv(out / "unmeasured.csv", index_col=["task", "group"])
    assert counts.loc["show_teeth"].to_numpy().tolist() == [[3, 1], [2, 1]]
    assert counts.loc["frown"].unmeasured.tolist() == [3, 2]


def test_side_cameras_are_synchronised_and_cut(out):
    clips = pd.read_csv(out / "examinations/P1/2/clips.csv")
    assert clips.file.tolist() == ["clips/front/show_teeth_1.mp4", "clips/left/show_teeth_1.mp4"]


def test_a_participants_code_stays_text_and_inside_the_folder(out):
    assert "\n'=2+2/..," in (out / "grades.csv").read_text()
    for report in pd.read_csv(out / "quality.csv").report:
        assert ".." not in report
        assert (out / report).is_file()


def test_a_second_run_redoes_only_what_changed(folder, out, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    results = [copy / f"out/examinations/P1/{visit}/result.json" for visit in (1, 2)]
    before = [path.stat().st_mtime_ns for path in results]
    shutil.copyfile(copy / "P1_v1.mp4", copy / "P1_v2.mp4")
    overview = facemetry.run_study(copy, copy / "out", jobs=1)
    assert [
        path.stat().st_mtime_ns == then for path, then in zip(results, before, strict=True)
    ] == [True, False]
    assert len(overview.problems) == 2
    assert pd.read_csv(copy / "out/change.csv").change_mm.abs().max() == 0


def test_a_result_of_another_measuring_version_is_not_reused(folder, out, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    path = copy / "out/examinations/P1/1/result.json"
    older = facemetry.Result.model_validate_json(path.read_bytes())
    path.write_text(older.model_dump_json(exclude={"measuring_version"}))
    facemetry.run_study(copy, copy / "out", jobs=1)
    for name in ("clinical.csv", "quality.csv"):
        assert set(pd.read_csv(copy / "out" / name).measuring_version) == {MEASURING_VERSION}


def test_guesses_are_used_only_after_a_dry_run(folder, tmp_path):
    shutil.copyfile(folder / "P1_v1.mp4", tmp_path / "IMG.mp4")
    (tmp_path / "participants.csv").write_text("participant,task_order\nP1,5\nP2,3\n")
    with pytest.raises(InputError, match="--dry-run"):
        facemetry.run_study(tmp_path, tmp_path / "out", accept_matches=True)
    facemetry.run_study(tmp_path, tmp_path / "out", dry_run=True)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "matches.csv",
        "missing.csv",
        "plan.json",
    }
    assert facemetry.run_study(tmp_path, tmp_path / "out").examinations == []
    overview = facemetry.run_study(tmp_path, tmp_path / "out", accept_matches=True, clips=False)
    assert (
        [row.participant for row in overview.examinations],
        (tmp_path / "IMG.mp4").exists(),
    ) == (["P1"], True)


def test_the_overview_describes_each_group(out):
    page = (out / "overview.html").read_text(encoding="utf-8")
    assert "<th>FSHD</th><td>2</td><td>1 of 1</td><td>40 (40 to 40); 40 to 40</td>" in page


def test_a_crashed_process_costs_only_its_own_examination(tmp_path, monkeypatch):
    for code in ("P1", "P2", "P3"):
        write_photos(tmp_path / code, smile_photos())
    (tmp_path / "participants.csv").write_text("participant\nP1\nP2\nP3\n")

    def crashing(examination, *more):
        if examination.visit.participant == "P2":
            os._exit(1)
        return importlib.import_module("facemetry.study.examining").examine(examination, *more)

    monkeypatch.setattr("facemetry.study.examining.examine", crashing)
    found = facemetry.run_study(tmp_path, tmp_path / "out", jobs=2)
    assert [own.participant for own in found.examinations] == ["P1", "P3"]
    assert [(own.participant, "crashed" in own.problem) for own in found.problems] == [("P2", True)]


def test_raters_get_unmirrored_clips_without_the_practice(tmp_path):
    script = Script.examination([Task.SHOW_TEETH], WEAK_LEFT, repetitions=2)
    (visit := tmp_path / "P1").mkdir()
    encode(visit / "color.mp4", [own[:, ::-1] for own in frames(script)], script=script)
    (visit / "recording.json").write_text('{"software_version": "1", "source": "webcam"}')
    log = "".join(f"show_teeth,{act.cue_s},{n}\n" for n, act in enumerate(script.acts))
    (visit / "cues.csv").write_text(f"task,time_s,relevance\n{log}")
    (tmp_path / "participants.csv").write_text("participant,mirrored\nP1,yes\n")
    facemetry.run_study(tmp_path, tmp_path / "out")
    (clip,) = (tmp_path / "out").rglob("*.mp4")
    assert_true_to(facemetry.analyze(clip), WEAK_LEFT, [Task.SHOW_TEETH])


def test_a_kinects_pictures_are_not_assumed_to_be_unmirrored(tmp_path):
    flipped = {name: rgb[:, ::-1] for name, rgb in smile_photos().items()}
    photos = write_photos(tmp_path / "P1_kinect", flipped)
    (tmp_path / "participants.csv").write_text("participant\nP1\n")
    facemetry.run_study(tmp_path, out := tmp_path / "out")
    assert "Kinect v2 delivers mirror images" in (out / "missing.csv").read_text()
    assert not list(out.rglob("result.json"))
    write_calibration(photos, mirrored=True)
    facemetry.run_study(tmp_path, out)
    assert pd.read_csv(out / "grades.csv").query("task == 'show_teeth'").grade.tolist() == [4, 2]
    units = facemetry.code_actions(photos / "show_teeth.jpg", neutral=photos / "rest.jpg")
    assert (units.to_frame().AU12_right > units.to_frame().AU12_left).all()


def test_a_visit_whose_sides_are_withheld_gets_no_clips(tmp_path):
    script = Script([Act(Task.SHOW_TEETH, 6.3, WEAK_LEFT, cue_s=6)], 9)
    pictures = list(frames(script))
    pictures[30:90] = [turned(pictures[0], -30)] * 60
    encode(tmp_path / "P1.mp4", pictures, script=script)
    (tmp_path / "log.csv").write_text("task,time_s\nturn_left,0.7\nshow_teeth,6\n")
    for side, clips in (("", 0), ("right", 1)):
        (tmp_path / "participants.csv").write_text(f"participant,cues,turned\nP1,log.csv,{side}\n")
        facemetry.run_study(tmp_path, out := tmp_path / "out")
        assert len(list(out.rglob("*.mp4"))) == clips
        assert ("turned the other way" in (out / "missing.csv").read_text()) == (not clips)


def test_one_video_is_mirrored_in_all_its_rows_or_in_none(tmp_path):
    rows = "P1,neutral,a.mp4,0,1,\nP1,fear,a.mp4,2,3,yes\n"
    (tmp_path / "a.csv").write_text(f"participant,emotion,file,start,end,mirrored\n{rows}")
    with pytest.raises(InputError, match="line 3: mirrored differs"):
        read_sessions(tmp_path / "a.csv", tmp_path)
