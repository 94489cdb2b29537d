"""Finding a person's neutral face among all frames, also where most of them show an expression."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.signals import runs
from facemetry.facs.observation import FURROWS, Observation
from facemetry.facs.points import eye_opening, halves, part, pupil_distance

_CANDIDATES = 400
_ALIKE_MM = 1.0
_QUIET_MM = 1.5
_HELD_S = 0.5
"""A face that is seen for this long could be the neutral one."""
_TOO_LONG_S = (12.0, 24.0)
"""Between these, it becomes unlikely that an expression is kept up."""
_LEFT_MM = 2.0
_OPENING_S = 0.25
_ONLY_LIFTED = (117, 118, 119, 101, 129, 49, 39, 37)
"""The cheek, the nose's wing and the upper lip, which muscles raise and hardly lower."""
# Of resting faces in the London Set: the brow's height over the eye, in pupil distances.
_BROW_HEIGHT, _BROW_HEIGHT_SD = 0.385, 0.045
# Their lips are under 1 mm apart. Their smiles with teeth are 0.85 pupil distances wide or more.
_GRIN_WIDTH, _GRIN_GAP_MM = 0.84, 4
_TELLING = [list(FURROWS).index(name) for name in ("glabella", "forehead", "chin")]


@dataclass(frozen=True)
class Neutral:
    points_mm: Floats
    furrows: Floats
    yaw_pitch_deg: Floats
    gabor: Floats | None
    shown: tuple[int, float]
    """Which observation shows it best, and when."""

    @classmethod
    def of(cls, observations: Sequence[Observation], chosen: Sequence[Flags]) -> "Neutral":
        """The median of some frames, all of which were seen."""
        frames = _Frames(observations, chosen)
        points = np.median(frames.get("points_mm"), 0)
        gabor = (
            None
            if observations[frames.places[0][0]].gabor is None
            else np.median(frames.get("gabor"), 0)
        )
        furrows, angles = (np.median(frames.get(name), 0) for name in ("furrows", "yaw_pitch_deg"))
        best = distance_mm(frames.get("points_mm"), points).argmin()
        shown = (frames.places[best][0], float(frames.get("time_s")[best]))
        return cls(points, furrows, angles, gabor, shown)

    @property
    def grins(self) -> bool:
        """Weak lips may be parted at rest, but they are not wide."""
        half = halves(self.points_mm)
        width = part(half, 61)[0].sum() / pupil_distance(self.points_mm)
        return bool(width > _GRIN_WIDTH and (part(half, 13) - part(half, 14))[1, 0] > _GRIN_GAP_MM)

    def quiet(self, observation: Observation) -> Flags:
        """Frames with little or no action."""
        return distance_mm(observation.points_mm, self.points_mm) < _QUIET_MM


class _Frames:
    """An even sample of the chosen frames of several observations."""

    def __init__(self, observations: Sequence[Observation], chosen: Sequence[Flags]) -> None:
        places = [(n, frame) for n, own in enumerate(chosen) for frame in np.flatnonzero(own)]
        self.places = places[:: -(-len(places) // _CANDIDATES)]
        self._observations = observations

    def get(self, name: str) -> Floats:
        return np.array([getattr(self._observations[n], name)[frame] for n, frame in self.places])

    def opening(self) -> Flags:
        time_s, observation = self.get("time_s"), np.array(self.places)[:, 0]
        return (observation == observation[0]) & (time_s < time_s[0] + _OPENING_S)


def find_neutral(
    observations: Sequence[Observation], unlike_rest: Callable[[Floats, Floats], Floats]
) -> Neutral:
    """The smoothest and slackest face that looks at rest, and that the person starts from.

    An expression may be held for most of a clip, so it counts more that a face is returned to.
    `unlike_rest` judges the mouth and the eyes, from points and head angles.
    """
    frames = _Frames(observations, [own.seen for own in observations])
    points, furrows = frames.get("points_mm"), frames.get("furrows")[:, _TELLING].mean(-1)
    signs = _signs(points)
    apart = np.abs(signs[:, None] - signs).max(-1)
    alike, half = apart < _ALIKE_MM, halves(points)
    seen_s = alike.mean(1) * sum(max(np.ptp(o.time_s), _HELD_S) for o in observations)
    # The first face was there before the recording began, however soon it is left.
    opening = alike[:, frames.opening()].any(1)
    brow = (part(half, 105, 52) - part(half, 33, 133))[1].mean(-1) / pupil_distance(points[0])
    cost = (
        unlike_rest(points, frames.get("yaw_pitch_deg"))
        + np.abs(brow - _BROW_HEIGHT) / _BROW_HEIGHT_SD / 2
        + 3 * furrows.sum(1)
        + 0.8 * part(half, *_ONLY_LIFTED)[1].mean(-1)
        - 1.5 * np.log(np.minimum(seen_s + _HELD_S * opening, _HELD_S))
        - np.interp(seen_s, _TOO_LONG_S, (0, 3))
        - np.log(_visits(apart))
        - 1.2 * opening
    )
    centre = points[cost.argmin()]
    for _ in range(2):
        apart = distance_mm(points, centre)
        centre = np.median(points[apart < apart.min() + _ALIKE_MM], 0)
    limit = distance_mm(points, centre).min() + _ALIKE_MM
    return Neutral.of(
        observations, [distance_mm(o.points_mm, centre) < limit for o in observations]
    )


def _visits(apart_mm: Floats) -> Floats:
    """How many times each face is come to. A tremor about the limit of likeness is no new visit."""
    return np.array(
        [sum(row[stay].min() < _ALIKE_MM for stay in runs(row < _LEFT_MM)) for row in apart_mm]
    )


def distance_mm(points_mm: Floats, other_mm: Floats) -> Floats:
    """The largest difference in any of the parts that action units move."""
    return np.abs(_signs(points_mm) - _signs(other_mm)).max(-1)


def _signs(points_mm: Floats) -> Floats:
    half = halves(points_mm)
    parts = ((107, 55), (105, 52), (229, 230, 231), (117, 118, 119, 101), (39, 37), (181, 84))
    # Lids follow the gaze, so they count for less.
    signs = [*(part(half, *own)[1] for own in parts), *part(half, 61, 57), 0.5 * eye_opening(half)]
    return np.concatenate(signs, -1)
