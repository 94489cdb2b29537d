"""The features of one repetition, after van de Leemput 2015, sections 2.5 and 2.7.

A feature that cannot be computed is NaN. `task_labels` and `task_features` share one order.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.feature_labels import FeatureLabel
from facemetry.core.landmarks import THESIS_MIRROR

# The right half and the midline, in the order that the published labels imply.
_HALF = np.r_[0:9, 17:22, 27:34, 36:42, 48:52, 60, 61, 59, 58, 57, 64:67]
_SIDED, _MIDLINE = _HALF[THESIS_MIRROR[_HALF] != _HALF], _HALF[THESIS_MIRROR[_HALF] == _HALF]
_PAIRS = np.array(list(combinations(_HALF, 2)))
_PUBLISHED_TRIANGLES = (
    "0-17-36 0-36-48 3-48-59 5-6-58 5-58-59 8-57-58 17-18-37 17-36-37 18-19-37 19-20-38 19-37-38 "
    "20-21-38 21-38-39 31-33-50 31-36-41 31-36-48 31-48-49 31-49-50 33-50-51 36-37-41 37-38-41 "
    "38-39-40 38-40-41 48-49-60 48-65-59 48-60-65 49-50-60 50-51-61 50-60-61 58-65-59 58-64-65 "
    "60-61-65 61-64-65"
)
# The thesis's figure of all 43 is lost. These close the gaps at the nose, the cheek and the jaw.
_ADDED_TRIANGLES = (
    "0-3-48 3-5-59 6-8-58 21-27-39 27-30-39 30-31-39 30-31-33 31-39-40 31-40-41 57-58-64"
)
_TRIANGLES = np.array(
    [t.split("-") for t in f"{_PUBLISHED_TRIANGLES} {_ADDED_TRIANGLES}".split()], int
)
_CORNER = np.array([[48]])
_REGIONS = 5
_LEAST_AT_REST = 0.5
"""In mm or mm². Less is below the landmarks' precision, so a ratio to it would be noise."""
_WITH_STATES = [
    ("R", "N"),
    ("R", "M"),
    ("R", None),
    ("L", "N"),
    ("L", "M"),
    ("L", None),
    ("A", None),
]


def task_features(flat_mm: Floats, solid_mm: Floats, subtraction: Floats) -> Floats:
    """From (2 states, 68, 2) and (2 states, 68, 3) landmarks and (2 kinds, 2 sides, 5) sums.

    Rest comes before peak, right before left, and shares before absolute sums.
    """
    blocks = []
    for points in (flat_mm, solid_mm):
        halves = np.stack([points, points[:, THESIS_MIRROR]])
        blocks.append(
            _with_states(_length(halves[:, :, _PAIRS[:, 0]] - halves[:, :, _PAIRS[:, 1]]))
        )
        blocks.append(_with_states(_area(halves[:, :, _TRIANGLES])))
        half_widths = _half_widths(halves)
        blocks.append(_with_states(half_widths[..., None]))
        width = _length(points[:, 48] - points[:, 54])
        uneven = 100 * np.abs(_ratio(half_widths[0] - half_widths[1], half_widths.sum(0)))
        blocks += [np.r_[values, values[1] - values[0]] for values in (width, uneven)]
    moved = flat_mm[1] - flat_mm[0]
    right, left = moved[_SIDED].T * [[-1], [1]], moved[THESIS_MIRROR[_SIDED]].T
    blocks += [np.stack([right, left, left - right]), moved[_MIDLINE].T]
    blocks += [np.stack([right, left, left - right]) for right, left in subtraction]
    return np.concatenate([block.ravel() for block in blocks])


class Subset:
    """A few of one task's features, from flat landmarks, at the cost of only those few.

    Distances and triangles, nearly all of the features, are computed one by one. What needs depth
    or pixels is left out.
    """

    def __init__(self, names: list[str]) -> None:
        places = _places()
        self._others = {
            n: places[n[5:]]
            for n in names
            if n[5:] in places and "_dist" not in n and "_triangle" not in n
        }
        self._shapes = []
        for tag, measure in (("dist", _distance), ("triangle", _area)):
            labels = [FeatureLabel.parse(n) for n in names if n[5:] in places and n.endswith(tag)]
            if labels := [own for own in labels if own.dimension == 2]:
                corners = np.array([own.points[: 2 + (tag == "triangle")] for own in labels])
                on_left = np.array([[own.side == "L"] for own in labels])
                variants = [_WITH_STATES.index((own.side or "", own.state)) for own in labels]
                self._shapes.append(
                    (
                        list(map(str, labels)),
                        np.where(on_left, THESIS_MIRROR[corners], corners),
                        variants,
                        measure,
                    )
                )

    def of(self, flat_mm: Floats) -> dict[str, float]:
        found: dict[str, float] = {}
        halves = np.stack([flat_mm, flat_mm[:, THESIS_MIRROR]])
        for names, corners, variants, measure in self._shapes:
            values = _with_states(measure(halves[:, :, corners]))[variants, range(len(names))]
            found |= dict(zip(names, values.tolist(), strict=True))
        if self._others:
            whole = task_features(
                flat_mm, np.full((2, 68, 3), np.nan), np.full((2, 2, _REGIONS), np.nan)
            )
            found |= {name: float(whole[place]) for name, place in self._others.items()}
        return found


@cache
def _places() -> dict[str, int]:
    return {label: place for place, label in enumerate(task_labels())}


@cache
def task_labels() -> list[str]:
    """Without the task and the repetition: each is what follows `T0_I1`."""
    return [str(label).removeprefix("T__I_") for label in _labels()]


def _labels() -> Iterator[FeatureLabel]:
    def label(
        item: int,
        side: str | None,
        state: str | None,
        dimension: int | None,
        points: Indices,
        tag: str,
    ) -> FeatureLabel:
        mirrored = THESIS_MIRROR[points]
        named = {"L": mirrored, "A": np.r_[points, mirrored]}.get(side or "", points)
        return FeatureLabel(None, None, item, side, state, dimension, tuple(named.tolist()), tag)

    for dimension in (2, 3):
        for groups, tag in ((_PAIRS, "dist"), (_TRIANGLES, "triangle"), (_CORNER, "Sjogreen_MWRL")):
            for side, state in _WITH_STATES:
                yield from (label(0, side, state, dimension, points, tag) for points in groups)
        for item in (0, 1):
            for change, when in ((None, "N"), (None, "M"), ("D", None)):
                yield label(item, change, when, dimension, np.array([48, 54]), "Sjogreen_MWA")
    for side in "RLA":
        for axis in (0, 1):
            yield from (label(axis, side, None, 2, point, "motion2d") for point in _SIDED[:, None])
    for axis in (0, 1):
        yield from (label(axis, None, None, 2, point, "motion2dcl") for point in _MIDLINE[:, None])
    for tag in ("subtract", "subtractabs"):
        for side in "RLA":
            yield from (
                label(region, side, None, None, _HALF[:0], tag) for region in range(_REGIONS)
            )


def _with_states(values: Floats) -> Floats:
    """The 7 variants of (2 sides, 2 states, n) values."""
    right, left = _ratio(values[:, 1], values[:, 0])
    return np.stack([*values[0], right, *values[1], left, left - right])


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below >= _LEAST_AT_REST, below, np.nan)


def _length(vectors: Floats) -> Floats:
    return np.sqrt((vectors**2).sum(-1))


def _distance(ends: Floats) -> Floats:
    return _length(ends[..., 0, :] - ends[..., 1, :])


def _area(corners: Floats) -> Floats:
    sides = corners[..., 1:, :] - corners[..., :1, :]
    solid = np.pad(sides, [(0, 0)] * (sides.ndim - 1) + [(0, 3 - sides.shape[-1])])
    return _length(np.cross(solid[..., 0, :], solid[..., 1, :])) / 2


def _half_widths(halves: Floats) -> Floats:
    """From each corner to where the lips' midline crosses the line between the corners."""
    corner, top = halves[:, :, 48], halves[:, :, 51]
    across, down = halves[:, :, 54] - corner, halves[:, :, 57] - top

    def crossed(vectors: Floats) -> Floats:
        return vectors[..., 0] * down[..., 1] - vectors[..., 1] * down[..., 0]

    return _ratio(np.abs(crossed(top - corner)), np.abs(crossed(across))) * _length(across)
