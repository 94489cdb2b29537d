"""Deciding which face in a recording is the patient's."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from facemetry.core.errors import InputError
from facemetry.core.geometry import Square
from facemetry.tracking.appearance import Appearance
from facemetry.tracking.mesh_network import Mesh
from facemetry.tracking.prints import Liveliness
from facemetry.tracking.tracker import Person, is_face

_CLEAR_LEAD = 1.15
_OFTEN = 1 / 3
_UNCLEAR = "so the patient is unclear. Crop the recording to the patient."

Sightings = dict[int, Mesh]
"""One face, by the position of each picture that shows it."""
Unbroken = Callable[[tuple[int, Mesh], tuple[int, Mesh]], bool]
"""Whether the face of one sighting can be followed, without a cut, to that of a later one."""


class Choice(NamedTuple):
    patient: Sightings
    bystanders: list[Square]
    """Where other faces were beside the patient's."""
    replaced: bool
    """Whether somebody else was seen in place of the patient."""


def choose_patient(
    pictures: list[list[Mesh]], size: tuple[int, int], unbroken: Unbroken | None = None
) -> Choice:
    """The living face that is seen most, largest and nearest the middle.

    `pictures` holds the faces of some pictures, in the order of time.
    """
    everyone = [person for track in _tracks(pictures) for person in _people(track, unbroken)]
    people = _living(everyone, size)
    # Of people who take turns in the picture, a larger face says nothing.
    leads = [p for n, p in enumerate(people) if not any(_meet(p, other) for other in people[:n])]
    first, *others = sorted(leads, key=lambda person: (_is_face(person), len(person)), reverse=True)
    others = list(filter(_is_face, others))
    if others and len(first) < _CLEAR_LEAD * len(others[0]):
        raise InputError(
            "Two people are in the picture in turn, for equally long, so the patient is unclear. "
            "Cut the recording to the patient."
        )
    if any(_rivals(first, other, size) for other in people if _meet(first, other)):
        raise InputError(f"Two faces are equally prominent, {_UNCLEAR}")
    squares = [m.square for other in everyone if _meet(first, other) for m in other.values()]
    return Choice(first, squares, any(len(other) > 1 for other in others))


def prints_in_first(pictures: list[list[Mesh]], size: tuple[int, int]) -> list[Mesh]:
    """The faces of the first picture that the later ones show to be printed."""
    tracks = [track for track in _tracks(pictures) if 0 in track]
    living = _living(tracks, size)
    return [track[0] for track in tracks if not any(track is other for other in living)]


def _living(everyone: list[Sightings], size: tuple[int, int]) -> list[Sightings]:
    """The most prominent comes first."""
    people = [
        person
        for person in everyone
        if not any(_compare(Liveliness.is_print_beside, person, other) for other in everyone)
    ] or list(everyone)
    people.sort(key=lambda person: -_prominence(person, size))
    if any(_compare(Liveliness.may_be_print_beside, people[0], other) for other in people):
        raise InputError(f"The most prominent of two faces may be a printed one, {_UNCLEAR}")
    return people


def _tracks(pictures: list[list[Mesh]]) -> list[Sightings]:
    """The faces by their places, and by their looks where they have moved."""
    tracks: list[tuple[Sightings, list[Appearance]]] = []
    for position, faces in enumerate(pictures):
        unclaimed = {id(mesh): mesh for mesh in faces}
        pairs = [(_fit(*track, mesh), track, mesh) for track in tracks for mesh in faces]
        for fit, (sightings, looks), mesh in sorted(pairs, key=lambda pair: -pair[0]):
            if fit > 0 and position not in sightings and id(mesh) in unclaimed:
                sightings[position] = unclaimed.pop(id(mesh))
                looks.append(Appearance.of(mesh))
        tracks += [({position: mesh}, [Appearance.of(mesh)]) for mesh in unclaimed.values()]
    return [sightings for sightings, _ in tracks]


def _fit(sightings: Sightings, looks: list[Appearance], mesh: Mesh) -> float:
    last_seen = sightings[max(sightings)].square
    person = Person(last_seen, tuple(looks))
    return max(person.fit(mesh, last_seen), 0.01) if person.could_be(mesh, last_seen) else 0


def _people(track: Sightings, unbroken: Unbroken | None) -> list[Sightings]:
    """A call shows whoever speaks in the same place, so one track may hold several people."""
    looks = {position: Appearance.of(mesh) for position, mesh in track.items()}
    groups: list[set[int]] = []

    def join(members: set[int]) -> None:
        linked = [group for group in groups if group & members]
        groups[:] = [group for group in groups if group not in linked] + [members.union(*linked)]

    for position, look in looks.items():
        known = (g for g in groups if any(look.resembles(looks[n]) for n in sorted(g)[::-1]))
        join({position, *map(min, known)})
    for earlier, later in pairwise(track.items()):
        pair = {earlier[0], later[0]}
        if unbroken and not any(pair <= group for group in groups) and unbroken(earlier, later):
            join(pair)
    return [{position: track[position] for position in sorted(group)} for group in groups]


def _is_face(sightings: Sightings) -> bool:
    return any(map(is_face, sightings.values()))


def _meet(first: Sightings, other: Sightings) -> bool:
    return first is not other and bool(first.keys() & other.keys())


def _compare(
    test: Callable[[Liveliness, Liveliness], bool], first: Sightings, other: Sightings
) -> bool:
    """Only with a face that is mostly beside it: any visitor is livelier than a still patient."""
    if first is other or len(first.keys() & other.keys()) < max(2, len(first) / 2):
        return False
    return test(*(Liveliness.of(list(person.values())) for person in (first, other)))


def _rivals(first: Sightings, other: Sightings, size: tuple[int, int]) -> bool:
    if _prominence(first, size) < _CLEAR_LEAD * _prominence(other, size):
        return True
    # A companion who stays in view for longer is not the patient for that.
    both = first.keys() & other.keys()
    together = [_prominence({n: person[n] for n in both}, size) for person in (first, other)]
    return len(other) > _OFTEN * len(first) and together[0] < together[1]


def _prominence(sightings: Sightings, size: tuple[int, int]) -> float:
    squares = [mesh.square for mesh in sightings.values()]
    off_centre = [np.hypot(s.x / size[0] - 0.5, s.y / size[1] - 0.5) for s in squares]
    return float(sum(s.side / (1 + 3 * off) for s, off in zip(squares, off_centre, strict=True)))
