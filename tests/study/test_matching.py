import json
import os
from datetime import datetime

import pytest
from support import encode, numbered

from facemetry import Task
from facemetry.study.plan import plan_study
from facemetry.synthetic.script import Act, Script


def film(path, order=(), gap_s=1.5, made=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    acts = [Act(list(Task)[task], 0, {}, cue_s=0.5 + gap_s * n) for n, task in enumerate(order)]
    encode(path, numbered(2), times_ms=[0, 9000], script=Script(acts, 9) if acts else None)
    if made:
        os.utime(path, (datetime.fromisoformat(made).timestamp(),) * 2)


def plan(folder, table=None, accepted=()):
    if table:
        (folder / "participants.csv").write_text(table)
    return plan_study(folder, None, set(accepted))


def owners(found):
    return {
        m.recording.name: m.visit and (m.visit.participant, m.visit.visit) for m in found.matches
    }


def test_recordings_are_matched_by_whole_words_of_their_paths(tmp_path):
    expected = {
        "p01_v1.mp4": ("P1", "1"),
        "north/P1/visit 2/video.mp4": ("P1", "2"),
        "P10 left.MOV": ("P10", "1"),
        "P10_front.mp4": ("P10", "1"),
        "007.mp4": ("7", "1"),
        "MVI_0007.mp4": None,
        "00007.mp4": None,
        "07-03-2026.mp4": None,
        "P11_v2.mp4": None,
        "P1.mp4": None,
        "P100.mp4": None,
        "P10_and_P1.mp4": None,
    }
    for name in expected:
        film(tmp_path / name)
    found = plan(tmp_path, "participant,visit\nP1,1\nP1,2\nP10,1\n7,1\nP11,1\n")
    assert owners(found) == expected
    assert [list(e.cameras) for e in found.examinations] == [
        ["front"],
        ["front"],
        ["front", "left"],
        ["front"],
    ]
    assert ("P11", "1", "", "There is no frontal recording.") in found.problems


def test_untagged_recordings_are_guessed_by_cue_order_and_time_and_need_acceptance(tmp_path):
    film(tmp_path / "a.mp4", [3, 5, 1, 0])
    film(tmp_path / "b.mp4", [2, 4, 6], made="2026-03-04 10:05")
    film(tmp_path / "c.mp4", [2, 4, 6], made="2026-03-04 15:00")
    film(tmp_path / "d.mp4", [6, 4, 2], made="2026-03-04 11:00")
    table = (
        "participant,task_order,date\nP1,35210,\nP2,246,2026-03-04 10:00\nP3,246,2026-03-04 11:00\n"
    )
    found = plan(tmp_path, table)
    assert owners(found) == {
        "a.mp4": ("P1", "1"),
        "b.mp4": ("P2", "1"),
        "c.mp4": None,
        "d.mp4": None,
    }
    assert found.examinations == []
    accepted = plan(tmp_path, accepted=[("a.mp4", "P1", "1"), ("b.mp4", "P3", "1")])
    assert [e.visit.participant for e in accepted.examinations] == ["P1"]


@pytest.mark.parametrize(
    ("column", "measured"), [("", []), ("P1 retake.mp4", ["P1 retake.mp4"]), ("gone.mp4", [])]
)
def test_of_two_recordings_the_table_must_name_one(tmp_path, column, measured):
    for name in ("P1.mp4", "P1 retake.mp4"):
        film(tmp_path / name)
    found = plan(tmp_path, f"participant,recording\nP1,{column}\n")
    assert [e.cameras["front"].name for e in found.examinations] == measured
    assert len(found.problems) == (not measured)


def test_the_thesiss_data_tree(tmp_path):
    for camera in ("front black", "left gray", "right blue"):
        film(tmp_path / camera / "MVI_0001_P01.mp4", [3, 5, 1])
    film(tmp_path / "front black/MVI_0002.mp4", [3, 5, 1], gap_s=2.5)
    film(tmp_path / "front black/MVI_0003.mp4", [6, 2, 4])
    files = {
        "kinect/P01.xrf": "",
        "participants/C03.txt": "",
        "participants/ordering/order/C03.txt": "wangen_bol_blazen\nwenkbrauwen_optrekken\n4\n",
        "participants/cues/P01.json": json.dumps(
            [[10 + 1.5 * n, t, 5, 1, 0] for n, t in enumerate([3, 5, 1])]
        ),
        "participants/cues/P02.json": json.dumps(
            [[10 + 2.5 * n, t, 5, 1, 0] for n, t in enumerate([3, 5, 1])]
        ),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found = plan(tmp_path)
    (examination,) = found.examinations
    assert (list(examination.cameras), examination.visit.cues.name) == (
        ["front", "left", "right"],
        "P01.json",
    )
    assert [owners(found)[f"front black/MVI_000{n}.mp4"][0] for n in (2, 3)] == ["P02", "C03"]
    assert any("Kinect Studio" in problem.problem for problem in found.problems)
