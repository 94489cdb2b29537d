"""Finding the lid margins, the iris and the lashes.

The mesh leaves closed eyes open, pulls one eye toward the other, and is lost on an eye that shows
only white. So a small network reads each eye alone, and the mesh only says where to look.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.faces import EyeState
from facemetry.core.frontal import FrontalFace, Grid, read_field
from facemetry.core.landmarks import (
    HALF,
    USUAL_PUPIL_DISTANCE_MM,
    eye_gap,
    eye_middles,
    middle,
)
from facemetry.core.pictures import light_and_tints
from facemetry.core.sides import Side
from facemetry.tracking.unet import run_unet

EYE_PATCH = Grid.around(np.zeros(2), 40, 32, 0.5)
_LEAST_PRESENCE = -1.0
_ZOOMS = (0.93, 1.07)
_QUANTILES = np.linspace(0.1, 0.9, 9)
_GAP_MM, _GAP_PX = 0.25, 0.5
_MESH_READS_MORE_MM = 4.0
"""At most, on a closed eye."""
_MOST_DOUBT_OF_SLIT_MM = 1.0
_LEAST_ROLLED_GAP_MM, _MOST_IRIS_WHEN_ROLLED = 2.0, 0.12
_COLUMNS_MM = np.linspace(-16, 16, 33)
_CENTRAL = np.abs(_COLUMNS_MM) < 6
_MIN_PX_PER_MM_FOR_LASHES = 1.5
_MIN_LASH_CONTRAST = 0.32
"""In log brightness."""


class _Reading(NamedTuple):
    """Heights are for each of _COLUMNS_MM, from the middle of the eye."""

    lower_mm: Floats
    opening_mm: Floats
    """(_QUANTILES, columns): what the network holds possible."""
    iris_share: float
    presence: float


def find_lids(face: FrontalFace) -> tuple[FrontalFace, dict[Side, EyeState]]:
    """The face with both eyes' lid points on the margins, and what else each eye shows."""
    points, eyes = face.points_mm.copy(), {}
    for side, half in HALF.items():
        lowers, openings, iris_shares, presences = map(
            np.array, zip(*(_read(face, side, zoom) for zoom in _ZOOMS), strict=True)
        )
        margin = middle(face.places_mm, half.eye_corners) + np.c_[_COLUMNS_MM, lowers.mean(0)]
        places = face.places_mm[half.lower_lid]
        x = np.linspace(places[0, 0], places[-1, 0], len(places))
        # The corners stay, and their neighbours move less.
        share = np.array([0, 0.7, 1, 1, 1, 1, 1, 0.7, 0])
        points[half.lower_lid, 0] += x - places[:, 0]
        points[half.lower_lid, 1] += share * (np.interp(x, *margin.T) - places[:, 1])
        points[half.upper_lid, :2] = points[half.lower_lid, :2]
        points[half.upper_lid, 1] += share * np.interp(x, margin[:, 0], openings.mean((0, 1)))
        gap_mm, by_mesh_mm = (float(eye_gap(mesh, side)) for mesh in (points, face.points_mm))
        spread_mm = float(openings[..., _CENTRAL].mean(-1).std())
        errors = [_GAP_MM, _GAP_PX / face.pose.px_per_mm, spread_mm, _doubt_mm(gap_mm, by_mesh_mm)]
        error_mm = float(np.linalg.norm(errors))
        is_open = gap_mm > max(_LEAST_ROLLED_GAP_MM, 2 * error_mm)
        sharp = face.pose.px_per_mm >= _MIN_PX_PER_MM_FOR_LASHES
        eyes[side] = EyeState(
            visible=bool(presences.mean() >= _LEAST_PRESENCE),
            gap_error_mm=error_mm,
            lash_band_mm=_lash_band_mm(face, margin[_CENTRAL]) if sharp else None,
            rolled_up=bool(is_open and iris_shares.mean() < _MOST_IRIS_WHEN_ROLLED),
        )
    return replace(face, points_mm=points), eyes


def shows_eye(face: FrontalFace, side: Side) -> bool:
    """Open, shut or rolled up, but not under a patch, a hand or dark glasses."""
    return _read(face, side, 1).presence >= _LEAST_PRESENCE


def _read(face: FrontalFace, side: Side, zoom: float) -> _Reading:
    right, left = eye_middles(face.places_mm)
    size = zoom * float(np.linalg.norm(left - right)) / USUAL_PUPIL_DISTANCE_MM
    step_mm, centre = EYE_PATCH.step_mm * size, middle(face.places_mm, HALF[side].eye_corners)
    grid = Grid.around(centre, EYE_PATCH.width * step_mm, EYE_PATCH.height * step_mm, step_mm)
    # The network knows only right eyes, so a left one is mirrored.
    maps, presence = run_unet("lids", face.view(grid)[:, :: -side.outward])
    maps, nodes = maps[:, :: -side.outward], EYE_PATCH.nodes_mm(2) * size
    x, y = nodes[0, :, 0], nodes[:, :1, 1]
    upper, lower = (_heights_mm(maps[..., n], y[:, 0]) for n in (0, 1))
    inside = (y < upper.mean(0)) & (y > lower.mean(0)) & (np.abs(x) < 11)
    # Quantile by quantile, so that doubt about where a closed eye's seam lies does not open it.
    opening = [np.interp(_COLUMNS_MM, x, row) for row in np.maximum(upper - lower, 0)]
    iris_share = (maps[inside, 2] > 0).sum() / max(inside.sum(), 1)
    return _Reading(
        np.interp(_COLUMNS_MM, x, lower.mean(0)), np.array(opening), iris_share, presence
    )


def _heights_mm(logits: Floats, rows_mm: Floats) -> Floats:
    """(_QUANTILES, columns) of the network's belief about a margin."""
    gathered = np.exp(logits - logits.max(0)).cumsum(0)
    lower_edges = rows_mm + (rows_mm[1] - rows_mm[0]) / 2
    return np.array([np.interp(_QUANTILES * c[-1], c, lower_edges) for c in gathered.T]).T


def _doubt_mm(gap_mm: float, by_mesh_mm: float) -> float:
    """Where network and mesh tell different stories, either may be the wrong one.

    The mesh seldom shuts an open eye, and a pale lash line can pass for a slit of white.
    """
    unseen_slit = np.clip(0.6 * (gap_mm - 2 * by_mesh_mm), 0, _MOST_DOUBT_OF_SLIT_MM)
    return float(max(unseen_slit, (by_mesh_mm - gap_mm - _MESH_READS_MORE_MM) / 2))


def _lash_band_mm(face: FrontalFace, margin_mm: Floats) -> float | None:
    """The height over which a closed lid's edge is nearer to black than to the skin beside it."""
    grid = Grid.around(margin_mm.mean(0), 16, 20, 0.25)
    offsets = np.arange(-5, 7, grid.step_mm)
    places = margin_mm + offsets[:, None, None] * (0, 1)
    light = np.ascontiguousarray(light_and_tints(face.view(grid))[..., 0])
    profile = read_field(light, grid.to_pixels(places)).mean(1)
    skin = min(profile[offsets < -1].max(), profile[offsets > 3].max())
    if skin - profile.min() < _MIN_LASH_CONTRAST:
        return None
    return float((profile < (skin + profile.min()) / 2).sum() * grid.step_mm)
