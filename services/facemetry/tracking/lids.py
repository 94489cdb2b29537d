"""Finding the lid margins and the lashes in the pixels.

The mesh leaves closed eyes open and pulls one eye toward the other. So the colours of this
patient's eyeball, lids and lashes are learnt from the resting face, and each margin is put on
the smooth curve that parts them best. The mesh decides where the pixels cannot.
"""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.frontal import FrontalFace
from facemetry.core.landmarks import HALF, IRIS_MM, eye_gap
from facemetry.core.sides import Side
from facemetry.tracking.eye_view import STEP_MM, EyeView

# A curve is changed in height, then in tilt and bend at the edge of the view.
_TILTS_MM, _BENDS_MM = np.arange(-1.2, 1.3, 0.4), np.arange(-1.5, 1.6, 0.5)
_LOWER_CHANGES_MM = np.array(list(product(np.arange(-3, 3.1, 0.15), _TILTS_MM, _BENDS_MM)))
_OPENINGS_MM = np.array(list(product(np.arange(0, 17, 0.15), _TILTS_MM, _BENDS_MM)))
_CURVE_ERROR_MM = np.array([1.2, 0.5, 0.6])
_GAP_ERROR_MM = 0.65
# Log odds per mm²: neighbouring pixels are not independent witnesses.
_COLOUR_WEIGHT = 0.5
_MAX_LOG_ODDS = 2.5
_DARK_BESIDE_IRIS = -1.2
_LIMBUS_WEIGHT = 0.25
# An open eye's lids shade the eyeball, so the London Set's templates put them further apart.
_SHADED_SHARE = ((4.5, 7.5), (0.0, 0.09))
_MIN_PX_PER_MM_FOR_LASHES = 1.5
_MIN_LASH_CONTRAST = 2.0


@dataclass(frozen=True)
class Lids:
    face: FrontalFace
    """With both eyes' lid points moved onto the margins."""
    gap_error_mm: dict[Side, float]
    lash_band_mm: dict[Side, float | None]


def find_lids(rest: FrontalFace, peak: FrontalFace) -> tuple[Lids, Lids]:
    rest_eyes = {side: EyeView(rest, side) for side in Side}
    colours = {side: _EyeColours(eye) for side, eye in rest_eyes.items()}
    peak_eyes = {side: EyeView(peak, side) for side in Side}
    return _lids(rest, rest_eyes, colours), _lids(peak, peak_eyes, colours)


class _EyeColours:
    def __init__(self, eye: EyeView) -> None:
        above, below = eye.y - eye.upper, eye.lower - eye.y
        inside = (above < -0.7) & (below < -0.7)
        self._sclera = eye.examples(inside & (eye.from_pupil_mm > IRIS_MM / 2 + 0.5), darkest=0.4)
        self._sclera[::3, 0] -= 2.2  # A narrow opening lies in shadow.
        self._iris = eye.examples(inside & (eye.from_pupil_mm < IRIS_MM / 2 + 0.3))
        self._lashes = eye.examples((above > 0) & (above < 2), brightest=0.5)
        self._upper_skin = eye.examples(above > 1)
        self._lower_skin = eye.examples((below > 0.7) & (below < 5))
        self._dark = min(np.median(self._lashes[:, 0]), np.median(self._sclera[:, 0]) - 3.5)

    def margins(self, eye: EyeView) -> tuple[Floats, Floats]:
        classes = (self._sclera, self._iris, self._lashes, self._upper_skin, self._lower_skin)
        sclera, iris, lashes, upper_skin, lower_skin = map(eye.likeness, classes)
        beside_iris = np.clip((eye.beside_pupil_mm - IRIS_MM / 2 + 0.9) / 2.4, 0, 0.96)
        eyeball = sclera + 0.8 * (1 - beside_iris) * (iris - sclera)
        is_eyeball = _log_odds(eyeball, (lashes + upper_skin + lower_skin) / 3)
        # Lashes and a dark iris look alike, so darkness says nothing where the iris may be.
        dark = np.clip(self._dark + 1 - eye.brightness, 0, 1)
        is_eyeball += dark * (_DARK_BESIDE_IRIS * beside_iris - is_eyeball)
        # A row that is darker in the middle than at its sides crosses the iris, in any light.
        sides = eye.brightness @ beside_iris / beside_iris.sum()
        limbus = sides - eye.brightness @ (1 - beside_iris) / (1 - beside_iris).sum()
        not_skin = np.clip(np.log((eyeball + lashes) / (upper_skin + lower_skin)), 0, 1)
        is_eyeball += _LIMBUS_WEIGHT * np.clip(limbus - 0.5, 0, 1.5)[:, None] * not_skin
        is_lower_lid = _log_odds((4 * lower_skin + upper_skin) / 5, eyeball + lashes / 2)
        lower = _lower_margin(eye, is_lower_lid)
        return _upper_margin(eye, lower, is_eyeball, beside_iris), lower


def _lids(face: FrontalFace, eyes: dict[Side, EyeView], colours: dict[Side, _EyeColours]) -> Lids:
    points, errors, lashes = face.points_mm.copy(), {}, {}
    for side, eye in eyes.items():
        upper, lower = colours[side].margins(eye)
        # The corners stay, and their neighbours move less.
        share = np.array([0, 0.5, 0.9, 1, 1, 1, 0.9, 0.5, 0])
        upper_lid, lower_lid = HALF[side].upper_lid, HALF[side].lower_lid
        x = face.places_mm[lower_lid, 0]
        points[lower_lid, 1] += share * np.interp(x, eye.x, lower - eye.lower)
        opening = np.interp(x, eye.x, upper - lower) * np.minimum(1, share * 1.2)
        shaded = opening * np.interp(opening[3:6].mean(), *_SHADED_SHARE)
        points[lower_lid, 1] -= shaded / 3
        points[upper_lid, :2] = points[lower_lid, :2] + np.c_[0 * x, opening + shaded]
        # Where pixels and mesh tell different stories, either may be the wrong one.
        doubt = float(eye_gap(points, side)) - _expected_gap(float(eye_gap(face.points_mm, side)))
        errors[side] = float(
            np.linalg.norm([0.45, 0.8 / face.pose.px_per_mm, 0.4 * doubt, shaded.max() / 2])
        )
        sharp = face.pose.px_per_mm >= _MIN_PX_PER_MM_FOR_LASHES
        lashes[side] = _lash_band_mm(eye, lower) if sharp else None
    return Lids(replace(face, points_mm=points), errors, lashes)


def _lower_margin(eye: EyeView, is_lower_lid: Floats) -> Floats:
    curves = eye.lower + _LOWER_CHANGES_MM @ eye.across ** np.arange(3)[:, None]
    scores = eye.along(curves, _step_down(is_lower_lid, 1.5) * 0.75)
    return _mean_curve(curves, scores - ((_LOWER_CHANGES_MM / _CURVE_ERROR_MM) ** 2).sum(1) / 2)


def _upper_margin(eye: EyeView, lower: Floats, is_eyeball: Floats, beside_iris: Floats) -> Floats:
    gap = _OPENINGS_MM[:, 0]
    # An almond that is `gap` high where the gap is measured, a little to each side of its middle.
    bend = eye.across**2 - 0.2
    changes = _OPENINGS_MM * np.c_[np.ones_like(gap), *[np.minimum(gap / 3, 1)] * 2]
    curves = lower + np.maximum(changes @ np.stack([1 - bend / 2, eye.across, bend]), 0)
    gathered = np.cumsum(is_eyeball[::-1], 0)[::-1] * STEP_MM
    lash_to_sclera = np.clip(_step_down(eye.brightness, 0.75) / 3, -1, 1) * beside_iris
    scores = eye.along(curves, gathered + lash_to_sclera)
    expected = _expected_gap((eye.upper - eye.lower)[np.abs(eye.across) < 0.65].mean())
    scores -= ((gap - expected) / _GAP_ERROR_MM) ** 2 / 2
    # The mesh never shuts an open eye, but a reflection in glasses can look like an eyeball.
    scores[gap > 1.3 * expected + 1.9] = -np.inf
    return _mean_curve(curves, scores - ((_OPENINGS_MM / _CURVE_ERROR_MM)[:, 1:] ** 2).sum(1) / 2)


def _expected_gap(mesh_gap_mm: float) -> float:
    """The mesh counts the lash line as part of a narrow opening."""
    return max(0.0, mesh_gap_mm - float(np.interp(mesh_gap_mm, [3, 7], [1.2, 0])))


def _lash_band_mm(eye: EyeView, margin: Floats) -> float | None:
    """The height over which a closed lid's edge is nearer to black than to the skin beside it."""
    offsets = np.arange(-5, 7, STEP_MM)
    columns = np.flatnonzero(np.abs(eye.across) < 0.8)
    profile = np.mean(
        [np.interp(margin[c] + offsets, eye.y[::-1, 0], eye.brightness[::-1, c]) for c in columns],
        0,
    )
    skin = min(profile[offsets < -1].max(), profile[offsets > 3].max())
    if skin - profile.min() < _MIN_LASH_CONTRAST:
        return None
    return float((profile < (skin + profile.min()) / 2).sum() * STEP_MM)


def _log_odds(this: Floats, that: Floats) -> Floats:
    return np.clip(np.log(this / that), -_MAX_LOG_ODDS, _MAX_LOG_ODDS) * _COLOUR_WEIGHT


def _step_down(values: Floats, reach_mm: float) -> Floats:
    """The mean just below each pixel's top edge, less the mean just above it."""
    rows = round(reach_mm / STEP_MM)
    kernel = np.repeat([-1 / rows, 1 / rows], rows)[:, None]
    return cv2.filter2D(values, -1, kernel, borderType=cv2.BORDER_REPLICATE)


def _mean_curve(curves: Floats, log_odds: Floats) -> Floats:
    weights = np.exp(log_odds - log_odds.max())
    return weights @ curves / weights.sum()
