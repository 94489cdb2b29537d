"""Registering a depth camera's readings to the colour image."""

import cv2
import numpy as np

from facemetry.core.arrays import Flags, Floats
from facemetry.core.calibration import all_rays
from facemetry.core.depth import Cloud, DepthFrames
from facemetry.core.geometry import Square, apply_affine

# Shares of the distance: two readings further apart than this are of different surfaces.
_OTHER_SURFACE, _EDGE = 0.03, 0.04
_BLOCK = np.ones((3, 3), np.uint8)


def register(frames: DepthFrames, area: Square) -> Cloud:
    """The points that show within a circle around an area of the image."""
    calibration = frames.calibration
    depth_mm = _average(frames.depths_mm)
    solid = _solid(depth_mm)
    mounting = calibration.depth_to_color
    points = all_rays(calibration.depth)[solid] * depth_mm[solid, None]
    points = points @ np.transpose(mounting.rotation) + mounting.translation_mm
    sight, px_per_rad = line_of_sight(frames, area)
    range_mm = points @ sight
    # By angle first: a lens model holds only inside its picture.
    ahead = range_mm > np.linalg.norm(points, axis=1) * np.cos(
        np.arctan(0.6 * area.side / px_per_rad)
    )
    stored_xy = calibration.color.project(points[ahead])
    image_xy = apply_affine(np.linalg.inv(frames.image_to_stored), stored_xy)
    spacing_px = px_per_rad / calibration.depth.fx
    visible = _visible(image_xy / spacing_px, range_mm[ahead])
    return Cloud(image_xy[visible], range_mm[ahead][visible], px_per_rad, spacing_px)


def line_of_sight(frames: DepthFrames, area: Square) -> tuple[Floats, float]:
    """The colour camera's unit ray to an area's middle, and its pixels per radian there."""
    around = np.array([[0, 0], [1, 0], [0, 1]]) + np.array([area.x, area.y])
    rays = frames.calibration.color.rays(apply_affine(frames.image_to_stored, around))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    return rays[0], float(np.linalg.norm(np.cross(*(rays[1:] - rays[0]))) ** -0.5)


def _average(depths_mm: list[Floats]) -> Floats:
    """Each pixel's mean, of the readings that are of the same surface as the middle frame's."""
    middle = depths_mm[len(depths_mm) // 2]
    total, count = np.zeros_like(middle), np.zeros_like(middle)
    for depth in depths_mm:
        same = (depth > 0) & ((middle == 0) | (np.abs(depth - middle) < _OTHER_SURFACE * middle))
        total += depth * same
        count += same
    return np.where(count >= len(depths_mm) / 2, total / np.maximum(count, 1), 0)


def _solid(depth_mm: Floats) -> Flags:
    """Without holes, and without the pixels that fly between two surfaces at an edge."""
    read = depth_mm > 0
    nearest = cv2.erode(np.where(read, depth_mm, np.float32(1e9)), _BLOCK)
    company = cv2.boxFilter(read.astype(np.uint8), -1, (3, 3), normalize=False)
    return read & (cv2.dilate(depth_mm, _BLOCK) - nearest < _EDGE * depth_mm) & (company >= 5)


def _visible(cells_xy: Floats, range_mm: Floats) -> Flags:
    """Without what the depth camera sees but a nearer surface hides from the colour camera."""
    if not len(range_mm):
        return np.zeros(0, bool)
    columns, rows = (cells_xy - cells_xy.min(0)).astype(int).clip(max=4096).T
    nearest = np.full((rows.max() + 1, columns.max() + 1), 1e9, np.float32)
    np.minimum.at(nearest, (rows, columns), range_mm.astype(np.float32))
    return range_mm < cv2.erode(nearest, _BLOCK)[rows, columns] * (1 + _OTHER_SURFACE)
