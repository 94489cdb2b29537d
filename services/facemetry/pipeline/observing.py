"""Watching every frame of a video for facial action."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from facemetry.core.arrays import Flags, Floats, Indices
from facemetry.core.faces import TrackedFace
from facemetry.core.frontal import FrontalFace
from facemetry.core.movement import Span
from facemetry.core.pictures import Picture
from facemetry.facs.observation import Observation, Reader, Reading
from facemetry.media.video import Video
from facemetry.pipeline.following import Follower, strangers_at
from facemetry.pipeline.subject import Subject
from facemetry.pipeline.workers import Workers
from facemetry.stabilization.head_model import roughly_on
from facemetry.stabilization.skin_pose import MOSTLY_STILL, settle
from facemetry.tracking.mesh_network import Mesh
from facemetry.tracking.skin import follow_skin
from facemetry.tracking.stalls import StallFinder

_PART_S = 2.0
LONGEST_STEP_S = 0.14
_MOST_FRAMES_HELD = 8
_FEW_MOVING_FRAMES = 5
_GLIMPSE_PX = 48
_UNEXPLAINED = 0.12
"""Of the face's contrast, in any patch of about a centimetre."""
_FACE_EVERY_S = 0.25
Frame = tuple[int, Picture]


@dataclass
class Lookout:
    """Reads faces against one reference."""

    reference: FrontalFace
    with_gabor: bool

    def __post_init__(self) -> None:
        self._reader = Reader(self.reference, self.with_gabor)

    def read(self, mesh: Mesh) -> Reading | None:
        rough = roughly_on(self.reference, TrackedFace(mesh.seen, mesh.points))
        skin = follow_skin(self.reference, rough)
        return self._reader.read(rough, settle(self.reference, rough, skin, MOSTLY_STILL), skin)


def observe_photo(mesh: Mesh | None, lookout: Lookout) -> Observation:
    reading = mesh and lookout.read(mesh)
    readings, faces = {0: reading} if reading else {}, {0.0: _portrait(mesh)} if mesh else {}
    return Observation.of(np.zeros(1), readings, np.array([bool(reading)]), faces)


def _portrait(mesh: Mesh) -> bytes:
    return cv2.imencode(".jpg", mesh.seen.planes[0][..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 80])[
        1
    ].tobytes()


@dataclass(frozen=True)
class Observed:
    observation: Observation
    """Without the frames of strangers."""
    stalled: Flags
    stranger: Flags
    is_slideshow: bool
    """It shows only stills, each of which counts as a photo does."""


def observe(
    video: Video, span_s: Span, subject: Subject, lookout: Lookout, workers: Workers
) -> Observed:
    frames = video.all_frames(span_s)
    times_s = video.times_s[frames]
    starts = np.searchsorted(times_s, [start for start, _ in video.parts(_PART_S)])
    parts = [part for part in np.split(frames, starts) if len(part)]

    def watch(part: Indices) -> _Watch:
        follower = Follower(subject, video.times_s[part[0]], workers.tracker)
        stalls = StallFinder(follower.square)
        return _Watch(video.times_s, follower, stalls, lookout).through(video.pictures(part))

    watches = workers.map("Following the face", watch, parts)
    readings = {n - frames[0]: found for w in watches for n, found in w.readings.items()}
    measured = np.array(sorted(readings), int)
    shots = [shot for w in watches for shot in w.follower.shots]
    stranger = strangers_at(times_s, shots)
    if stranger.any():  # A frame that was not measured is like those around it.
        stranger = np.interp(times_s, times_s[measured], stranger[measured]) > 0
    kept = {n: found for n, found in readings.items() if found and not stranger[n]}
    readable = np.isin(frames, [*(n for w in watches for n in w.explained), *frames[list(kept)]])
    faces = {time_s: jpeg for w in watches for time_s, jpeg in w.faces.items()}
    faces = {t: jpeg for t, jpeg in faces.items() if not stranger[np.searchsorted(times_s, t)]}
    stalled = np.any([w.stalls.stalled(times_s) for w in watches], 0) & readable
    observation = Observation.of(times_s, kept, readable & ~stranger, faces)
    is_slideshow = sum(w.stalls.moving_frames for w in watches) < _FEW_MOVING_FRAMES
    return Observed(observation, stalled, stranger, is_slideshow)


@dataclass
class _Watch:
    """A frame is measured unless it is the mere blend of two measured ones, close before and after.

    So slow movement costs little, and a blink or a twitch of a single frame is still measured.
    """

    times_s: Floats
    follower: Follower
    stalls: StallFinder
    lookout: Lookout
    readings: dict[int, Reading | None] = field(default_factory=dict)
    explained: list[int] = field(default_factory=list)
    faces: dict[float, bytes] = field(default_factory=dict)
    pictured_s: float = -np.inf

    def through(self, frames: Iterator[Frame]) -> "_Watch":
        held: list[Frame] = []
        for frame in frames:
            self.stalls.see(float(self.times_s[frame[0]]), frame[1], self.follower.square)
            if not held:
                self._measure(frame)
            elif (
                self.times_s[frame[0]] - self.times_s[held[0][0]] > LONGEST_STEP_S
                or len(held) > _MOST_FRAMES_HELD
            ):
                held = self._close(held)
            held.append(frame)
        self._close(held)
        self.follower.finish()
        return self

    def _close(self, held: list[Frame]) -> list[Frame]:
        if len(held) > 1:
            area = self.follower.square.grown(0.62)
            self._measure(held[-1])
            self._between(held, [picture.glimpse(area, _GLIMPSE_PX) for _, picture in held])
        return held[-1:]

    def _between(self, frames: list[Frame], glimpses: list[Floats]) -> None:
        numbers = [number for number, _ in frames]
        ends = [self.readings[numbers[0]], self.readings[numbers[-1]]]
        if len(frames) < 3 or not any(ends):
            return
        if all(ends) and _is_blend(glimpses, self.times_s[numbers]):
            self.explained += numbers[1:-1]
            return
        middle = len(frames) // 2
        self._measure(frames[middle])
        for half in (slice(middle + 1), slice(middle, None)):
            self._between(frames[half], glimpses[half])

    def _measure(self, frame: Frame) -> None:
        number, picture = frame
        time_s = float(self.times_s[number])
        mesh = self.follower.find(time_s, picture)
        self.readings[number] = self.lookout.read(mesh) if mesh else None
        if mesh and time_s - self.pictured_s > _FACE_EVERY_S:
            self.faces[time_s], self.pictured_s = _portrait(mesh), time_s


def _is_blend(glimpses: list[Floats], times_s: Floats) -> bool:
    first, *between, last = glimpses
    shares, limit = np.interp(times_s[1:-1], times_s[[0, -1]], (0, 1)), _UNEXPLAINED * first.std()
    return all(
        cv2.blur(cv2.absdiff(own, cv2.addWeighted(first, 1 - share, last, share, 0)), (3, 3)).max()
        <= limit
        for own, share in zip(between, shares, strict=True)
    )
