"""Following the face while it is recorded, for advice and to judge each repetition at once."""

import threading
import time
from collections import deque
from typing import Self

import numpy as np

from facemetry.core.faces import TrackedFace
from facemetry.core.frontal import COARSE_GRID
from facemetry.core.movement import Rejection
from facemetry.core.pictures import Picture
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.features.coverings import brow_is_covered
from facemetry.features.glasses import wears_glasses
from facemetry.features.quality import face_checks
from facemetry.media.video import as_picture
from facemetry.pipeline.expression import align
from facemetry.pipeline.following import Sample, motion_of
from facemetry.segmentation.activity import Activity
from facemetry.segmentation.neutral import unlike_rest
from facemetry.segmentation.repetition import choose_frames
from facemetry.segmentation.turn import TURN_WINDOW_S, turn_seen
from facemetry.stabilization.head_model import alone, own_points
from facemetry.stabilization.skin_pose import still_points
from facemetry.tracking.lids import shows_eye
from facemetry.tracking.mesh_network import Mesh
from facemetry.tracking.mouth import shows_mouth
from facemetry.tracking.tracker import Person, Tracker
from facemetry_capture.feed import Feed

_RATE_HZ, _MEMORY_S, _SEARCH_EVERY_S, _ADVISE_EVERY_S = 15, 12, 0.3, 0.7
_NEAREST_MM, _LARGEST_SHARE = 550, 1.1
"""A Kinect v2 sees no depth within half a metre."""


class Watcher:
    def __init__(self, feed: Feed) -> None:
        self._feed, self._stopping = feed, threading.Event()
        self._faces: deque[tuple[float, TrackedFace | None]] = deque(maxlen=_RATE_HZ * _MEMORY_S)
        self.picture: Picture | None = None
        self.advice = ["Face"]
        """The names of the checks that the picture fails."""
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def turn(self, cue_s: float) -> Side | None:
        faces = [face for _, face in self._since(cue_s + TURN_WINDOW_S[0]) if face]
        return turn_seen(np.array([own_points(face)[1].yaw_pitch_deg[0] for face in faces]))

    def moved(self, task: Task, cue_s: float) -> bool:
        """By the rules of `analyze`. Raises `Rejection`."""
        seen = self._since(cue_s - 0.6)
        if not (early := [face for time_s, face in seen if face and time_s < cue_s + 0.3]):
            raise Rejection("the face was not seen")
        points, poses = zip(*map(own_points, early), strict=True)
        angles = np.array([pose.yaw_pitch_deg for pose in poses])
        rest = alone(early[int(unlike_rest(np.array(points), angles).argmin())], COARSE_GRID)
        samples = []
        for time_s, face in seen:
            sample = Sample.unseen(time_s)
            if face:
                front, _ = align(rest, face, still_points(task))
                sample = Sample(time_s, None, front.points_mm, front.pose.yaw_pitch_deg)
            samples.append(sample)
        return choose_frames(task, Activity.of(motion_of(samples), rest.points_mm), cue_s).moved

    def _since(self, start_s: float) -> list[tuple[float, TrackedFace | None]]:
        return [own for own in self._faces.copy() if own[0] >= start_s]

    def _watch(self) -> None:
        tracker, mesh, last = Tracker(), None, None
        due_s = searched_s = advised_s = 0.0
        while not self._stopping.wait(max(0, due_s - time.perf_counter())):
            due_s, colour = time.perf_counter() + 1 / _RATE_HZ, self._feed.colour
            if colour is None or colour is last:
                continue
            frame, last = colour.frame, colour
            self.picture = picture = as_picture(frame, np.eye(3), (frame.width, frame.height))
            if mesh:
                mesh = tracker.follow(picture, Person.seen_in([mesh]), mesh.square, search=False)
            if not mesh and due_s - searched_s > _SEARCH_EVERY_S:
                searched_s = due_s
                mesh = max(tracker.faces(picture), key=lambda own: own.square.side, default=None)
            self._faces.append(
                (colour.time_s, TrackedFace(mesh.seen, mesh.points) if mesh else None)
            )
            if due_s - advised_s > _ADVISE_EVERY_S:
                advised_s, self.advice = due_s, self._advise(picture, mesh) if mesh else ["Face"]

    def _advise(self, picture: Picture, mesh: Mesh) -> list[str]:
        face = alone(TrackedFace(picture.in_rgb(mesh.square, 400), mesh.points), COARSE_GRID)
        near = mesh.square.side > _LARGEST_SHARE * min(picture.size)
        if calibration := self._feed.source.calibration:
            near |= calibration.color.fx / face.pose.px_per_mm < _NEAREST_MM
        failed = [own.name for own in face_checks(face) if own.advice]
        covered = not shows_mouth(face) or any(
            not shows_eye(face, side) or brow_is_covered(face, side) for side in Side
        )
        more = {"Distance": near, "Glasses": wears_glasses(face), "Cover": covered}
        return failed + [name for name, fails in more.items() if fails]
