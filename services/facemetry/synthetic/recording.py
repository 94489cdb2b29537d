"""Filming and photographing the synthetic patient."""

from collections.abc import Callable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.sides import Side
from facemetry.core.tasks import TONE_DURATION_S, Task
from facemetry.media.provenance import SYNTHETIC_COMMENT
from facemetry.synthetic.face import draw_face
from facemetry.synthetic.script import Palsy, Script
from facemetry.synthetic.skin import CANVAS

FRAME_RATE = 30
_SOUND_RATE_HZ = 48_000


def frames(script: Script) -> Iterator[Pixels]:
    """RGB at FRAME_RATE, with the head swaying a little."""
    shown, face = None, draw_face({}, script.palsy)
    for time_s in np.arange(round(script.duration_s * FRAME_RATE)) / FRAME_RATE:
        if (efforts := script.efforts(time_s)) != shown:
            shown, face = efforts, draw_face(efforts, script.palsy)
        yield swayed(face, time_s)


def swayed(face: Pixels, time_s: float, shape: Floats | None = None) -> Pixels:
    """`shape` is an affine map, applied first."""
    size = (CANVAS.width, CANVAS.height)
    sway = cv2.getRotationMatrix2D((size[0] / 2, size[1]), 1.5 * np.sin(0.9 * time_s), 1)
    sway[1, 2] += 4 * np.sin(0.6 * time_s)
    if shape is not None:
        sway = sway @ np.vstack([shape, (0, 0, 1)])
    return cv2.warpAffine(face, sway, size, borderMode=cv2.BORDER_REPLICATE)


def soundtrack(script: Script, rate_hz: int) -> Floats:
    """Cue tones with odd harmonics, as a simple generator makes them, over a faint hiss."""
    time_s = np.arange(round(script.duration_s * rate_hz)) / rate_hz
    sound = np.random.default_rng(0).normal(0, 0.002, len(time_s))
    for act in script.acts:
        if act.cue_s is not None:
            on = (time_s >= act.cue_s) & (time_s < act.cue_s + TONE_DURATION_S)
            phase = 2 * np.pi * act.task.tone_hz * (time_s[on] - act.cue_s)
            sound[on] += sum(0.2 * np.sin(n * phase) / n for n in (1, 3, 5, 7))
    return sound.astype(np.float32)


def write_video(
    path: Path, script: Script, progress: Callable[[int, int], None] | None = None
) -> None:
    with av.open(path.resolve(), "w") as movie:
        movie.metadata["comment"] = SYNTHETIC_COMMENT
        options = {"crf": "20", "preset": "superfast", "g": str(FRAME_RATE)}
        video = movie.add_stream("libx264", FRAME_RATE, options)
        video.width, video.height = CANVAS.width, CANVAS.height
        audio = movie.add_stream("aac", _SOUND_RATE_HZ, layout="mono")
        sound = av.AudioFrame.from_ndarray(soundtrack(script, _SOUND_RATE_HZ)[None], "fltp", "mono")
        sound.sample_rate, sound.pts = _SOUND_RATE_HZ, 0
        movie.mux(audio.encode(sound) + audio.encode())
        for done, rgb in enumerate(frames(script), 1):
            movie.mux(video.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
            if progress:
                progress(done, round(script.duration_s * FRAME_RATE))
        movie.mux(video.encode())


def photos(strength: dict[Side, float], palsy: Palsy | None = None) -> dict[str, Pixels]:
    """RGB by file stem: `rest`, and each task."""
    efforts = {task.value: {(task, side): strength[side] for side in Side} for task in Task}
    return {
        name: swayed(draw_face(shown, palsy), n)
        for n, (name, shown) in enumerate({"rest": {}, **efforts}.items())
    }
