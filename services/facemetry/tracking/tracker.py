"""Finding faces, and keeping to one of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facemetry.core.faces import TrackedFace
from facemetry.core.geometry import Square
from facemetry.core.landmarks import HALF, MIRROR, SKIN_POINTS
from facemetry.core.pictures import Picture
from facemetry.tracking.appearance import Appearance, coarse_contrast
from facemetry.tracking.detector import Detector
from facemetry.tracking.mesh_network import Mesh, MeshNetwork

_MAX_FACES = 5
_SETTLED = 0.04
_PICTURE_PX = 660
_VIEWS = ((0.96, -0.03), (1.0, 0.03), (1.04, 0.0))
# Strangers reach this likeness one time in twenty; a turned head may fall below it.
_ALIKE = 0.65
_CLUTTER_LOGIT, _SURER = 9, 2
_UNCHANGED = 0.82
_IN_PLACE = 0.4
_MAX_TILT_RAD = 1.0
_FEATURES = [n for half in HALF.values() for n in half.eye_corners + half.upper_lip]


@dataclass(frozen=True)
class Person:
    """Enough to know a face again within one recording."""

    square: Square
    looks: tuple[Appearance, ...]
    bystanders: tuple[Square, ...] = ()
    """Where other faces were seen."""

    @classmethod
    def seen_in(cls, meshes: list[Mesh], bystanders: Iterable[Square] = ()) -> "Person":
        return cls(meshes[0].square, tuple(map(Appearance.of, meshes)), tuple(bystanders))

    def likeness(self, mesh: Mesh) -> float:
        """Rough and quick."""
        contrast = coarse_contrast(mesh)
        return max(float(look.contrast @ contrast) for look in self.looks)

    def recognises(self, mesh: Mesh) -> bool:
        return any(map(Appearance.of(mesh).resembles, self.looks))

    def is_bystander(self, mesh: Mesh) -> bool:
        """Relatives look alike, so a face where another person sat is that person's."""
        return any(in_place(mesh.square, place) for place in self.bystanders)

    def fit(self, mesh: Mesh, last_seen: Square) -> float:
        """Among several faces the place counts most, as an expression changes the looks."""
        return self.likeness(mesh) + 2 * in_place(mesh.square, last_seen)

    def could_be(self, mesh: Mesh, last_seen: Square) -> bool:
        return in_place(mesh.square, last_seen) or (
            not self.is_bystander(mesh) and (self.likeness(mesh) > _ALIKE or self.recognises(mesh))
        )


def continues(earlier: Mesh, later: Mesh) -> bool:
    """Whether these can be one face, a moment apart."""
    if coarse_contrast(earlier) @ coarse_contrast(later) > _UNCHANGED:
        return True
    return Appearance.of(earlier).resembles(Appearance.of(later))


def is_face(mesh: Mesh) -> bool:
    """The network also finds faces in clutter, but is far less sure of them."""
    return mesh.logit > _CLUTTER_LOGIT


def in_place(square: Square, earlier: Square) -> bool:
    return earlier.distance_to(square) < _IN_PLACE and 0.7 < square.side / earlier.side < 1.4


class Tracker:
    """It holds interpreters, so each thread needs its own."""

    def __init__(self) -> None:
        self._network, self._detector = MeshNetwork(), Detector()

    def faces(self, picture: Picture, angle_rad: float | None = None) -> list[Mesh]:
        """All faces with about this tilt. Without one, also close-ups, and any way up."""
        faces = self._faces(picture, angle_rad, close=False)
        if angle_rad is None and not any(face.is_sure for face in faces):
            return _surer(faces, self._faces(picture, None, close=True))
        return faces

    def search(self, picture: Picture, angle_rad: float) -> list[Mesh]:
        """The faces with about this tilt, or else with any, as the camera may have been turned."""
        faces = self.faces(picture, angle_rad)
        if any(face.is_sure for face in faces):
            return faces
        return _surer(faces, self.faces(picture))

    def near(self, picture: Picture, square: Square) -> Mesh | None:
        """The face at this place, whoever's it is."""
        return self._settle(picture, square, passes=1)

    def _faces(self, picture: Picture, angle_rad: float | None, close: bool) -> list[Mesh]:
        angles = np.arange(4) * np.pi / 2 if angle_rad is None else [angle_rad]
        found = [face for angle in angles for face in self._detector(picture, angle, close)]
        likeliest = sorted(found, key=lambda face: -face.logit)[: _MAX_FACES * len(angles)]
        meshes = [m for face in likeliest if (m := self._settle(picture, face.square, passes=2))]
        if angle_rad is not None:
            meshes = [
                m for m in meshes if np.cos(m.square.angle_rad - angle_rad) > np.cos(_MAX_TILT_RAD)
            ]
        # The network also fits a face upside down, which swaps the sides, but is less sure of it.
        faces: list[Mesh] = []
        for mesh in sorted(meshes, key=lambda mesh: -mesh.logit):
            if all(face.square.distance_to(mesh.square) > _IN_PLACE for face in faces):
                faces.append(mesh)
        return faces

    def follow(
        self, picture: Picture, person: Person, last_seen: Square, search: bool
    ) -> Mesh | None:
        """The person's mesh. Without `search`, only the place where they were is tried."""
        mesh = self.near(picture, last_seen)
        if mesh and person.likeness(mesh) > _ALIKE:
            return mesh
        if not search:
            return None
        faces = [mesh] if mesh else []
        faces += [
            face
            for face in self.search(picture, last_seen.angle_rad)
            if mesh is None or mesh.square.distance_to(face.square) > _IN_PLACE
        ]
        known = [face for face in faces if person.could_be(face, last_seen)]
        return max(known, key=person.likeness, default=None)

    def closely(self, picture: Picture, square: Square) -> TrackedFace:
        """The mean mesh of several views. Half are mirrored, so that no side is favoured."""
        area = square.grown(1.15)
        rgb = picture.in_rgb(area, _PICTURE_PX)
        # Smooth enough to be sampled at the network's size, wherever a view's pixels fall.
        smooth = replace(rgb, planes=(cv2.GaussianBlur(rgb.planes[0], (0, 0), 0.8),))
        square = self._network(smooth, square).square
        meshes = []
        for growth, turn_rad in _VIEWS:
            view = replace(square, side=square.side * growth, angle_rad=square.angle_rad + turn_rad)
            meshes += [
                self._network(smooth, view).points,
                self._network(smooth, view, flipped=True).points[MIRROR],
            ]
        return TrackedFace(rgb, np.mean(meshes, 0))

    def _settle(self, picture: Picture, square: Square, passes: int) -> Mesh | None:
        """Look again until the face sits in the middle of the network's view."""
        for done in range(1, passes + 3):
            mesh = self._network(picture, square)
            if mesh.logit < 0 or not _within(picture, mesh):
                return None
            moved = square.distance_to(mesh.square) + abs(mesh.square.side / square.side - 1) / 2
            if done >= passes and moved < _SETTLED:
                break
            square = mesh.square
        return mesh


def _surer(first: list[Mesh], second: list[Mesh]) -> list[Mesh]:
    """Of two searches of one picture. The second counts only where it does clearly better."""
    least = max([_CLUTTER_LOGIT, *(mesh.logit + _SURER for mesh in first)])
    return second if any(mesh.logit > least for mesh in second) else first


def _within(picture: Picture, mesh: Mesh) -> bool:
    """Nearly all of the face shows, or in a close-up its eyes and mouth."""
    points = mesh.points[:SKIN_POINTS, :2]
    inside = (points >= 0) & (points < picture.size)
    return bool(inside.all(1).mean() > 0.9 or inside[_FEATURES].all(1).mean() > 0.8)
