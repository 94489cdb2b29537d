"""Following the skin from the resting face, by dense optical flow.

The mesh pulls a weak side toward the strong one, and can miss a brow's movement altogether. Flow
has neither fault, but is lost where wrinkles and teeth appear. So each point takes the flow as
far as its skin still looks the same there, and otherwise the mesh.
"""

from functools import cache

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.faces import SkinMatch
from facemetry.core.frontal import (
    COARSE_GRID,
    FACE_GRID,
    FrontalFace,
    Grid,
    local_correlation,
    read_field,
)
from facemetry.core.geometry import smooth_field
from facemetry.core.landmarks import HALF, MOUTH_OPENING, SKIN_POINTS
from facemetry.core.movement import measured_points
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

# The correlations between which trust passes from the mesh to the flow. The mesh is good on the
# lips, where flow must be nearly perfect to beat it, and poor on bare skin and brows.
_TRUST_ON_LIPS = {FACE_GRID: (0.72, 0.96), COARSE_GRID: (0.88, 0.97)}
_TRUST_ELSEWHERE = (0.5, 0.75)
_TRUST_ON_PUFFED_CHEEKS = (0.3, 0.55)
"""They stretch, and the mesh is blind to a bulge."""
_FURTHER_MM = {Task.RAISE_EYEBROWS: (0, 6), Task.FROWN: (-3, -3), Task.PUFF_CHEEKS: (4, 0)}
"""Outward and up: how much of a strong movement the mesh can miss."""
_FURTHER_REACH_MM, _CLEARLY_BETTER = 25.0, 0.01
_LIP_REACH_MM = 6.0
_CHEEKS = [index for half in HALF.values() for index in half.cheek]
_FURROWED_SHARE = 0.6
_BROWS = {side: np.union1d(half.mid_brow, half.inner_brow) for side, half in HALF.items()}
_LIPS = [61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91, 13, 14, 80, 310]
# Flow is smooth, so it cannot part the lips.
_PARTING = [index for index in MOUTH_OPENING if index not in (78, 308)]


def follow_skin(rest: FrontalFace, face: FrontalFace, task: Task | None = None) -> SkinMatch:
    """Find the points of `rest` in `face`, whose pose may still be rough."""
    grid, start = rest.grid, rest.places_mm
    by_mesh = face.places_mm - start
    x, y = (own - own[_LIPS, None] for own in start.T)
    on_lips = (x * x + y * y).min(0) < _LIP_REACH_MM**2
    steps, match = _flow(rest, face, _spread(rest, by_mesh))
    if grid is FACE_GRID:
        # The mesh can mislead the search, above all on the brows: search without it too.
        free_steps, free_match = _flow(rest, face, None)
        free = np.where(on_lips, 0, _ramp(free_match - match, -0.03, 0.03))
        steps += free[:, None] * (free_steps - steps)
        match += free * (free_match - match)
    if task in _FURTHER_MM and grid is FACE_GRID:
        # The search climbs to the nearest likeness, so it also starts from a full effort.
        far_steps, far_match = _flow(rest, face, _spread(rest, by_mesh + _further(start, task)))
        for side in Side:
            measured = measured_points(task, side)
            if far_match[measured].mean() > match[measured].mean() + _CLEARLY_BETTER:
                part = measured if task.moves_mouth else [*_BROWS[side], *HALF[side].brow]
                steps[part], match[part] = far_steps[part], far_match[part]
    trust = np.where(on_lips, _ramp(match, *_TRUST_ON_LIPS[grid]), _ramp(match, *_TRUST_ELSEWHERE))
    if task is Task.PUFF_CHEEKS:
        trust[_CHEEKS] = _ramp(match[_CHEEKS], *_TRUST_ON_PUFFED_CHEEKS)
    trust[_PARTING] = 0
    fallback = by_mesh.copy()
    for brow in _BROWS.values():
        # Where a furrow hides part of a brow, the mesh errs there as it does on the rest of it,
        # though less: skin bunches where its movement ends.
        if len(sure := brow[trust[brow] == 1]):
            fallback[brow] += _FURROWED_SHARE * (steps - by_mesh)[sure].mean(0)
    found = start + fallback + trust[:, None] * (steps - fallback)
    return SkinMatch(face.to_image(found), match, trust)


def _further(start_mm: Floats, task: Task) -> Floats:
    steps = np.zeros_like(start_mm)
    for side in Side:
        apart_mm = start_mm - start_mm[measured_points(task, side)].mean(0)
        share = np.exp(-(apart_mm**2).sum(1, keepdims=True) / _FURTHER_REACH_MM**2)
        steps += share * _FURTHER_MM[task] * (side.outward, 1)
    return steps


def _spread(rest: FrontalFace, steps_mm: Floats) -> Floats:
    nodes, steps_px = rest.grid.nodes_mm(8), steps_mm[:SKIN_POINTS] * (1, -1) / rest.grid.step_mm
    return rest.grid.fill(smooth_field(rest.places_mm[:SKIN_POINTS], steps_px, nodes, reach=8))


def _flow(rest: FrontalFace, face: FrontalFace, guess: Floats | None) -> tuple[Floats, Floats]:
    """Each mesh point's step in mm, and how well its skin matches after it."""
    grid = rest.grid
    fine = grid is FACE_GRID
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    search.setFinestScale(1 if fine else 0)
    search.setPatchStride(3 if fine else 6)
    search.setGradientDescentIterations(25 if fine else 8)
    search.setVariationalRefinementIterations(5 if fine else 0)
    if guess is None:
        flow = search.calc(rest.texture, face.texture, None)  # type: ignore[call-overload]
    else:
        search.setCoarsestScale(2)
        flow = search.calc(rest.texture, _pull_back(face.texture, guess, grid), None)  # type: ignore[call-overload]
        flow += _pull_back(guess, flow, grid)
    at = grid.to_pixels(rest.places_mm)
    alike = local_correlation(rest.texture, _pull_back(face.texture, flow, grid), grid)
    return read_field(flow, at) * (1, -1) * grid.step_mm, read_field(alike, at)


def _pull_back(image: Pixels, flow: Floats, grid: Grid) -> Pixels:
    at = _pixel_positions(grid) + flow
    return cv2.remap(image, at, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


@cache
def _pixel_positions(grid: Grid) -> Floats:
    return np.dstack(np.meshgrid(np.arange(grid.width), np.arange(grid.height))).astype(np.float32)


def _ramp(values: Floats, low: float, high: float) -> Floats:
    return np.clip((values - low) / (high - low), 0, 1)
