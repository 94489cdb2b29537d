"""What a reviewer looks at beside the result: clips of the face, and the sound."""

import io
from collections.abc import Iterator

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.cues import SOUND_RATE_HZ
from facemetry.core.geometry import apply_affine
from facemetry.core.landmarks import THESIS_68
from facemetry.media.clips import write_pictures
from facemetry.media.sound import read_sounds
from facemetry.media.video import Video
from facemetry.pipeline.stages import Excerpt
from facemetry.sync.tones import clearest_tones
from facemetry.tracking.tracker import Person, Tracker

_BEFORE_S, _AFTER_S, _RATE_HZ, _SIDE_PX = 1.0, 4.0, 30, 480
_WINDOW, _TOP_HZ, _COLUMNS_PER_S, _MOST_COLUMNS = 512, 1600, 20, 30_000


def excerpt(video: Video, cue_s: float, near_px: Floats | None, tracker: Tracker) -> Excerpt:
    """Of the face nearest to a place, or else the largest. It is empty where there is none."""
    frames = video.frames_between(cue_s - _BEFORE_S, cue_s + _AFTER_S, _RATE_HZ)
    faces = next(filter(None, (tracker.faces(p) for _, p in video.pictures(frames[::15]))), None)
    if not faces:
        return Excerpt(b"", np.zeros(0), np.zeros((0, 68, 2)))
    first = max(faces, key=lambda own: own.square.side)
    if near_px is not None:
        first = min(
            faces, key=lambda own: float(np.linalg.norm(own.points[:, :2].mean(0) - near_px))
        )
    to_image, person = first.square.view_to_image(_SIDE_PX), Person.seen_in([first])
    times_s: list[float] = []
    points = []

    def views() -> Iterator[tuple[float, Pixels]]:
        square = first.square
        for number, picture in video.pictures(frames):
            seen = np.full((68, 2), -1.0)
            if mesh := tracker.follow(picture, person, square, search=False):
                square = mesh.square
                seen = (
                    apply_affine(np.linalg.inv(to_image), mesh.points[THESIS_68, :2]) + 0.5
                ) / _SIDE_PX
            times_s.append(float(video.times_s[number]))
            points.append(seen)
            yield times_s[-1] - times_s[0], picture.view(to_image, _SIDE_PX, _SIDE_PX)

    write_pictures(views(), (_SIDE_PX, _SIDE_PX), _RATE_HZ, clip := io.BytesIO())
    return Excerpt(clip.getvalue(), np.round(times_s, 3), np.round(points, 3))


def spectrogram(video: Video) -> bytes:
    """As JPEG, or empty where there is no sound."""
    if not (tones := clearest_tones(read_sounds(video))):
        return b""
    columns = int(np.clip(video.duration_s * _COLUMNS_PER_S, 1, _MOST_COLUMNS))
    starts = np.linspace(0, video.duration_s * SOUND_RATE_HZ, columns).astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(tones.sound.samples, _WINDOW // 2), _WINDOW
    )
    spectra = np.fft.rfft(windows[starts] * np.hanning(_WINDOW).astype(np.float32))
    level = np.log10(np.abs(spectra[:, : _WINDOW * _TOP_HZ // SOUND_RATE_HZ]) + 1e-6).T[::-1]
    grey = (255 * np.clip((level.max() - level) / 2.5, 0, 1)).astype(np.uint8)
    return cv2.imencode(".jpg", grey)[1].tobytes()
