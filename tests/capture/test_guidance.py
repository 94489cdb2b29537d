import json

import numpy as np
import pytest
from support import WEAK_LEFT, encode
from typer.testing import CliRunner

import facemetry
from facemetry import InputError, Side, Task
from facemetry.cli.main import app
from facemetry.guidance.protocol import task_order
from facemetry.media.sound import read_sound
from facemetry.media.video import Video
from facemetry.segmentation.turn import turn_seen
from facemetry.sync.cue_log import read_cue_log, read_turn_s
from facemetry.sync.tones import find_tones
from facemetry.synthetic.face import draw_face, turned
from facemetry.synthetic.recording import frames
from facemetry.synthetic.script import Act, Script


def test_the_order_is_a_participants_own():
    assert task_order("P7") == task_order("p7") != task_order("P8")
    assert {task_order(f"P{n}")[0] for n in range(60)} == set(Task)


@pytest.mark.parametrize(
    ("yaw_deg", "side"),
    [
        ([0, 15, 30, np.nan, 30, 0], Side.LEFT),
        ([30, 30, 30, 10, 0, 0], Side.LEFT),
        ([0, -20, -20, -20], Side.RIGHT),
        ([-20, -20, -20, 0, 20, 20, 20], None),
        ([0, 40, 0, 0], None),
        ([15, 15, 15, 15], None),
        ([], None),
    ],
)
def test_only_a_clear_turn_counts(yaw_deg, side):
    assert turn_seen(np.array(yaw_deg, float)) is side


def test_the_guides_log_is_its_sound_and_its_signals_are_no_cues(tmp_path):
    arguments = ["guide", "--participant=P7", "--language=nl", f"--out={tmp_path}"]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    logged = [own.cue for own in read_cue_log(tmp_path / "cues.csv")]
    heard = find_tones(read_sound(Video(tmp_path / "guide.mp4"))).cues
    assert [own.task for own in heard] == [task for task in task_order("P7") for _ in range(3)]
    assert [own.time_s for own in heard] == pytest.approx([own.time_s for own in logged], abs=0.02)
    assert read_turn_s(tmp_path / "cues.csv") < logged[0].time_s
    assert (tmp_path / "guide.json").read_bytes().startswith(b'{"format_version":')


@pytest.fixture(scope="module")
def selfie(tmp_path_factory):
    """A mirror image of a turn to the left, with a log that began 20 s earlier."""
    folder = tmp_path_factory.mktemp("selfie")
    script = Script([Act(Task.SHOW_TEETH, 5, WEAK_LEFT, cue_s=4.5)], 7.5)
    pictures = list(frames(script))
    pictures[30:60] = [turned(draw_face({}), 28)] * 30
    (folder / "cues.csv").write_text("Task;Time\nTurn left;20,5\nshow_teeth;24,5\n")
    return encode(folder / "color.mp4", [rgb[:, ::-1] for rgb in pictures], script=script)


def test_a_mirror_image_is_never_a_silent_swap(selfie):
    for mirrored in (None, False):
        found = facemetry.analyze(selfie, cues=selfie.with_name("cues.csv"), mirrored=mirrored)
        assert (found.sides, found.to_frame().value.count()) == ("withheld", 0)
    found = facemetry.analyze(selfie, cues=selfie.with_name("cues.csv"), mirrored=True)
    assert (found.sides, found.grade("show_teeth", "left").grade) == ("verified", 2)


def test_a_damaged_copy_is_refused(selfie, tmp_path):
    (tmp_path / "color.mp4").write_bytes(selfie.read_bytes())
    manifest = {"software_version": "1", "source": "webcam", "sha256": {"color.mp4": "0" * 64}}
    (tmp_path / "recording.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="not as it was recorded"):
        facemetry.analyze(tmp_path)
