"""Recordings of the synthetic patient in the forms that cameras and people produce."""

from fractions import Fraction
from itertools import groupby

import av
import numpy as np
import pytest
from PIL import Image

from facemetry import Side, Task
from facemetry.core.pictures import Picture
from facemetry.synthetic.recording import photos, soundtrack
from facemetry.synthetic.script import Act, Script, true_value_mm
from facemetry.tracking.tracker import Tracker

WEAK_LEFT = {Side.RIGHT: 1.0, Side.LEFT: 0.3}
HEALTHY = {Side.RIGHT: 1.0, Side.LEFT: 1.0}
STILL = {Side.RIGHT: 0.0, Side.LEFT: 0.0}


def encode(path, frames, *, times_ms=None, script=None, codec="libx264", options=None, setup=None):
    """RGB frames at 30 a second or at `times_ms`, with the cue tones of `script` if given."""
    frames = list(frames)
    with av.open(str(path), "w") as movie:
        quick = {"preset": "veryfast", "crf": "18", "g": "30"} if codec == "libx264" else {}
        video = movie.add_stream(codec, 30, quick | (options or {}))
        video.height, video.width = frames[0].shape[:2]
        tick = Fraction(1, 30) if times_ms is None else Fraction(1, 1000)
        video.codec_context.time_base = tick
        if setup:
            setup(video)
        if script:
            audio = movie.add_stream("aac", 44100, layout="mono")
            sound = av.AudioFrame.from_ndarray(soundtrack(script, 44100)[None], "fltp", "mono")
            sound.sample_rate = 44100
            sound.pts = 0 if times_ms is None else round(times_ms[0] * 44.1)
            movie.mux(audio.encode(sound) + audio.encode())
        for number, rgb in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), "rgb24")
            frame.pts, frame.time_base = number if times_ms is None else times_ms[number], tick
            movie.mux(video.encode(frame))
        movie.mux(video.encode())
    return path


def write_turning(path, frames, script=None):
    """MPEG-TS on one clock, in which the picture changes its size where the frames do."""
    done = 0
    with path.open("wb") as file:
        for _, alike in groupby(frames, np.shape):
            part = list(alike)
            times_ms = [1000 + round((done + n) * 100 / 3) for n in range(len(part))]
            sound = script if done == 0 else None
            clip = encode(path.with_stem("part"), part, times_ms=times_ms, script=sound)
            file.write(clip.read_bytes())
            done += len(part)
    return path


def write_photos(folder, pictures):
    folder.mkdir(exist_ok=True)
    for name, rgb in pictures.items():
        Image.fromarray(np.ascontiguousarray(rgb)).save(folder / f"{name}.jpg", quality=95)
    return folder


def cue_sound(cues, duration_s, rate_hz=8000):
    """The tones of some cues, with an echo."""
    dry = soundtrack(
        Script([Act(cue.task, 0, {}, cue_s=cue.time_s) for cue in cues], duration_s), rate_hz
    )
    return dry + 0.3 * np.roll(dry, round(0.043 * rate_hz))


def numbered(count):
    """Each frame's number is where its white bar stands."""
    frames = np.zeros((count, 32, 2 * count + 16, 3), np.uint8)
    for number, frame in enumerate(frames):
        frame[:, 2 * number : 2 * number + 2] = 255
    return frames


def shown_numbers(video, frames):
    views = (picture.view(np.eye(3), *picture.size) for _, picture in video.pictures(frames))
    return [int((view[16, :, 1] > 150).argmax()) // 2 for view in views]


def smile_photos(strength=WEAK_LEFT):
    return {name: rgb for name, rgb in photos(strength).items() if name in ("rest", "show_teeth")}


def tracked(rgb):
    tracker, picture = Tracker(), Picture.from_rgb(np.ascontiguousarray(rgb))
    return tracker.closely(picture, tracker.faces(picture)[0].square)


def assert_true_to(result, strength, tasks=Task):
    for task in tasks:
        for side in Side:
            expected = true_value_mm(task, strength[side])
            # One camera gives only an estimate of the cheeks.
            tolerance = 2.5 if task is Task.PUFF_CHEEKS else 1
            assert result.grade(task, side).value_mm == pytest.approx(expected, abs=tolerance)
