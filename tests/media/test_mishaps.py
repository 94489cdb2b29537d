from contextlib import closing

import av
import numpy as np
import pytest
from support import encode, numbered, shown_numbers, write_turning

from facemetry import Task
from facemetry.media.clips import write_clip
from facemetry.media.sound import read_sounds
from facemetry.media.video import Video
from facemetry.sync.tones import clearest_tones
from facemetry.synthetic.recording import soundtrack
from facemetry.synthetic.script import Act, Script

RATE_HZ = 48_000


def cued(task, duration_s=2):
    return Script([Act(task, 0, {}, cue_s=0.7)], duration_s)


def heard(video):
    return [(cue.task, round(cue.time_s, 1)) for cue in clearest_tones(read_sounds(video)).cues]


@pytest.mark.parametrize(
    ("suffix", "starts_s"),
    [
        (".ts", (1, 1, 1)),
        (".ts", (500, 3, 9000)),
        (".ts", (3, 2, 1)),
        (".mkv", (0, 0)),
    ],
)
def test_clips_that_are_joined_end_to_end_are_read_on_one_clock(tmp_path, suffix, starts_s):
    tasks, count = list(Task)[: len(starts_s)], 60 * len(starts_s)
    clips, joined = np.split(numbered(count), len(tasks)), tmp_path / f"all{suffix}"
    with joined.open("wb") as file:
        for frames, task, start_s in zip(clips, tasks, starts_s, strict=True):
            times_ms = np.rint(1000 * (start_s + np.arange(60) / 30)).astype(int).tolist()
            clip = encode(tmp_path / f"a{suffix}", frames, times_ms=times_ms, script=cued(task))
            file.write(clip.read_bytes())
    with closing(Video(joined)) as video:
        assert video.times_s == pytest.approx(np.arange(count) / 30, abs=0.01)
        for wanted in ([110, count - 1], [5, 59, 60, 100], range(count)):
            assert shown_numbers(video, wanted) == list(wanted)
        assert heard(video) == [(task, 0.7 + 2 * n) for n, task in enumerate(tasks)]
        assert (*video.clip_around(1), video.missing_s) == pytest.approx((-np.inf, 2, 0), abs=0.01)


def test_a_long_gap_through_which_the_sound_goes_on_is_no_join(tmp_path):
    times_ms = [1000 + 100 * n + 15_000 * (n >= 10) for n in range(20)]
    path = tmp_path / "a.ts"
    encode(path, numbered(20), times_ms=times_ms, script=cued(Task.FROWN, 17), options={"g": "5"})
    with closing(Video(path)) as video:
        assert video.duration_s == pytest.approx(16.9)


def test_a_picture_that_changes_shape_is_never_stretched(tmp_path):
    upright = np.zeros((160, 96, 3), np.uint8)
    upright[20:60, 20:60] = 255
    turned = np.rot90(upright)
    path = write_turning(tmp_path / "a.ts", [upright] * 3 + [turned] * 3 + [turned[::2, ::2]] * 3)

    def squares(video):
        views = (p.view(np.eye(3), *p.size)[..., 1] > 128 for _, p in video.pictures([0, 4, 8]))
        return np.array([(view.any(0).sum(), view.any(1).sum()) for view in views])

    with closing(Video(path)) as video:
        assert squares(video) == pytest.approx(40, abs=1)
        write_clip(video, np.arange(9), tmp_path / "b.mp4", flip=True)
    with closing(Video(tmp_path / "b.mp4")) as clip:
        assert squares(clip)[1:] == pytest.approx(24, abs=1)


TONES = soundtrack(cued(Task.FROWN), RATE_HZ)
NOISE = np.random.default_rng(0).normal(0, 0.1, len(TONES)).astype(np.float32)


@pytest.mark.parametrize(
    "tracks",
    [
        pytest.param([[0 * TONES] * 2, [TONES]], id="after a silent track"),
        pytest.param([[NOISE], [NOISE, NOISE], [TONES]], id="after noisy tracks"),
        pytest.param([[TONES, -TONES]], id="in opposite phase"),
        pytest.param([[NOISE + TONES, NOISE - TONES]], id="in opposite phase, under noise"),
        pytest.param([[0 * TONES, TONES]], id="on one channel"),
    ],
)
def test_tones_are_heard_wherever_they_are(tmp_path, tracks):
    with av.open(tmp_path / "a.mp4", "w") as movie:
        video = movie.add_stream("libx264", 1)
        layouts = ["mono" if len(channels) == 1 else "stereo" for channels in tracks]
        streams = [movie.add_stream("aac", RATE_HZ, layout=layout) for layout in layouts]
        for stream, channels, layout in zip(streams, tracks, layouts, strict=True):
            sound = av.AudioFrame.from_ndarray(np.array(channels), "fltp", layout)
            sound.sample_rate, sound.pts = RATE_HZ, 0
            movie.mux(stream.encode(sound) + stream.encode())
        for rgb in numbered(3):
            movie.mux(video.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
        movie.mux(video.encode())
    with closing(Video(tmp_path / "a.mp4")) as opened:
        assert heard(opened) == [(Task.FROWN, 0.7)]
