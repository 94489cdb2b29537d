"""Following the patient through a span of a video."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.faces import TrackedFace
from facemetry.core.geometry import Square
from facemetry.core.landmarks import MESH_POINTS
from facemetry.core.movement import Motion, Span
from facemetry.core.pictures import Picture
from facemetry.core.tasks import Task
from facemetry.media.video import Video
from facemetry.pipeline.expression import align
from facemetry.pipeline.subject import Subject
from facemetry.segmentation.activity import Activity
from facemetry.stabilization.skin_pose import still_points
from facemetry.tracking.appearance import Appearance
from facemetry.tracking.mesh_network import Mesh
from facemetry.tracking.stalls import StallFinder
from facemetry.tracking.tracker import Tracker, continues, in_place, is_face

_RATE_HZ = 15
_REMEMBERED = 10
_RECOGNISED_WITHIN_DEG = 13
_RETRY_S, _RETRY_ALL_WAYS_S = 0.3, 1.5


@dataclass(frozen=True)
class Sample:
    """One frame, without its pixels."""

    time_s: float
    square: Square | None
    """None where no face was found."""
    points_mm: Floats
    yaw_pitch_deg: Floats
    missing: bool = False
    """True where the video has no frame."""

    @classmethod
    def unseen(cls, time_s: float, missing: bool = False) -> "Sample":
        return cls(time_s, None, np.full((MESH_POINTS, 3), np.nan), np.full(2, np.nan), missing)


@dataclass(eq=False)
class Shot:
    """Frames without a cut. They all show one person, so one that is recognised vouches for all."""

    first: Appearance
    last: Appearance | None = None
    """Known only of a follower's final shot, once it has finished."""
    is_patient: bool = False
    times_s: list[float] = field(default_factory=list)


class Follower:
    """Keeps to the patient from one frame to the next, or else to whoever has taken their place."""

    def __init__(self, subject: Subject, start_s: float, tracker: Tracker) -> None:
        self._person, self._tracker = subject.person, tracker
        self.square = subject.square_near(start_s)
        self.shots: list[Shot] = []
        self._recent: dict[float, tuple[Mesh, Shot]] = {}
        self._searched_s = self._searched_all_ways_s = -np.inf

    def find(self, time_s: float, picture: Picture) -> Mesh | None:
        mesh = self._tracker.near(picture, self.square)
        shot = self._shot_of(time_s, mesh) if mesh else None
        # Searching a whole picture is slow, so it is not done in every frame.
        if not (shot and shot.is_patient) and abs(time_s - self._searched_s) > _RETRY_S:
            if other := self._search(time_s, picture, mesh if mesh and is_face(mesh) else None):
                mesh, shot = other, self._shot_of(time_s, other)
            if not (shot and shot.is_patient):
                self._searched_s = time_s
        if not (mesh and shot and (shot.is_patient or is_face(mesh))):
            return None
        if not shot.times_s:
            self.shots.append(shot)
        self.square, self._recent[time_s] = mesh.square, (mesh, shot)
        if len(self._recent) > _REMEMBERED:
            del self._recent[min(self._recent)]
        shot.times_s.append(time_s)
        return mesh

    def finish(self) -> None:
        if self._recent:
            self.shots[-1].last = Appearance.of(self._recent[max(self._recent)][0])
            self._recent.clear()

    def _shot_of(self, time_s: float, mesh: Mesh) -> Shot:
        """A frame that is looked at late, between two others, may show that there was no cut."""
        before_s = max((t for t in self._recent if t < time_s), default=np.nan)
        after_s = min((t for t in self._recent if t > time_s), default=np.nan)
        beside = filter(None, map(self._recent.get, (before_s, after_s)))
        shot, *later = [s for other, s in beside if continues(other, mesh)] or [
            Shot(Appearance.of(mesh))
        ]
        if later and later[0] is not shot:
            self._merge(later[0], shot)
        shot.is_patient = shot.is_patient or self._person.recognises(mesh)
        return shot

    def _merge(self, later: Shot, earlier: Shot) -> None:
        earlier.is_patient |= later.is_patient
        earlier.times_s += later.times_s
        self.shots.remove(later)
        for time_s, (mesh, shot) in self._recent.items():
            self._recent[time_s] = (mesh, earlier if shot is later else shot)

    def _search(self, time_s: float, picture: Picture, at_hand: Mesh | None) -> Mesh | None:
        """A face elsewhere that is the patient's, or that is better than none."""
        person, angle_rad = self._person, self.square.angle_rad
        if abs(time_s - self._searched_all_ways_s) > _RETRY_ALL_WAYS_S:
            faces, self._searched_all_ways_s = self._tracker.search(picture, angle_rad), time_s
        else:
            faces = self._tracker.faces(picture, angle_rad)
        faces = [
            face
            for face in faces
            if (in_place(face.square, self.square) or not person.is_bystander(face))
            and not (
                at_hand and (in_place(face.square, at_hand.square) or not person.recognises(face))
            )
        ]
        return max(faces, key=lambda face: person.fit(face, self.square), default=None)


def strangers_at(times_s: Floats, shots: list[Shot]) -> Flags:
    """The shots of several followers, in order, may continue one another."""
    known = [shot.is_patient for shot in shots]
    pairs = [(n - 1, n) for n in range(1, len(shots))]
    for earlier, later in pairs + pairs[::-1]:
        end = shots[earlier].last
        if known[earlier] != known[later] and end and end.resembles(shots[later].first):
            known[earlier] = known[later] = True
    unknown_s = [t for shot, ok in zip(shots, known, strict=True) if not ok for t in shot.times_s]
    return np.isin(times_s, unknown_s)


class Following:
    """One pass through a span. What its frames are worth is known only once later ones are seen."""

    def __init__(self, video: Video, span_s: Span, subject: Subject, tracker: Tracker) -> None:
        self._video, self._span_s, self._reference = video, span_s, subject.reference
        self._follower = Follower(subject, span_s[0], tracker)
        self._stalls = StallFinder(self._follower.square)

    def frames(self, task: Task | None) -> Iterator[tuple[Sample, Picture | None]]:
        video, (start_s, end_s) = self._video, self._span_s
        last_s = max(start_s, 0)
        for frame, picture in video.pictures(video.frames_between(start_s, end_s, _RATE_HZ)):
            time_s = float(video.times_s[frame])
            yield from self._missing(last_s, time_s)
            sample, last_s = Sample.unseen(time_s), time_s
            if mesh := self._follower.find(time_s, picture):
                tracked = TrackedFace(mesh.seen, mesh.points)
                face, _ = align(self._reference, tracked, still_points(task))
                sample = Sample(time_s, mesh.square, face.points_mm, face.pose.yaw_pitch_deg)
            self._stalls.see(time_s, picture, self._follower.square)
            yield sample, picture
        yield from self._missing(last_s, min(end_s, video.duration_s))

    def review(self, samples: list[Sample]) -> tuple[Motion, Activity]:
        """Of the patient alone."""
        motion = motion_of(samples)
        unknown = strangers_at(motion.time_s, self._follower.shots)
        # A face that is turned cannot be told from a stranger's, but its turn is known.
        turn = motion.yaw_pitch_deg - self._reference.pose.yaw_pitch_deg
        stranger = unknown & (np.linalg.norm(turn, axis=1) < _RECOGNISED_WITHIN_DEG)
        motion.points_mm[unknown], motion.yaw_pitch_deg[stranger] = np.nan, np.nan
        stalled = self._stalls.stalled(motion.time_s) & np.isfinite(motion.yaw_pitch_deg[:, 0])
        stalled |= np.array([sample.missing for sample in samples], bool)
        activity = Activity.of(motion, self._reference.points_mm)
        return motion, replace(activity, stalled=stalled, stranger=stranger)

    def _missing(self, after_s: float, before_s: float) -> Iterator[tuple[Sample, None]]:
        if before_s - after_s > self._video.longest_step_s:
            for time_s in np.arange(after_s, before_s - 0.5 / _RATE_HZ, 1 / _RATE_HZ)[1:].tolist():
                yield Sample.unseen(time_s, missing=True), None


def motion_of(samples: list[Sample]) -> Motion:
    return Motion(
        np.array([sample.time_s for sample in samples]),
        np.array([sample.points_mm for sample in samples]).reshape(-1, MESH_POINTS, 3),
        np.array([sample.yaw_pitch_deg for sample in samples]).reshape(-1, 2),
    )
