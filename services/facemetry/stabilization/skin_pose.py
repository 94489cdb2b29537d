"""Head pose from the texture of skin that a task leaves still: about ten times finer."""

from dataclasses import replace

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Indices
from facemetry.core.faces import SkinMatch
from facemetry.core.frontal import FrontalFace
from facemetry.core.head import HeadPose
from facemetry.core.landmarks import HALF, MESH_POINTS, NASION, SKIN_POINTS, both_sides
from facemetry.core.tasks import Task

# Points on the right half and the midline.
# fmt: off
_EYE_SOCKET = [133, 243, 244, 245, 33, 130, 226]
_NOSE_RIDGE = [6, 197, 195, 5, 4, 1, 122, 196, 3, 51, 45, 188, 174, 236, 134, 220]
_FOREHEAD = [
    168, 8, 9, 151, 108, 69, 104, 107, 66, 105, 63, 70, 55, 65, 52, 53, 46, 193, 189, 221, 222,
    223, 224, 156, 124, 139, 71,
]
_BELOW_THE_EYES = [
    112, 26, 22, 23, 24, 110, 25, 31, 228, 229, 230, 231, 232, 233, 128, 121, 120, 119, 118, 117,
    111, 114, 47, 100, 101, 143, 35, 116, 123, 147, 187, 207, 213, 192, 214, 212, 216, 50, 36, 205,
    206, 203, 4, 1, 45, 220, 134, 115, 49, 129, 64, 98, 97, 2, 209, 198, 164, 167, 165, 0, 37, 39,
    61, 17, 84, 181, 18, 200, 199, 201, 194,
]
_LOWER_NOSE = [4, 1, 45, 220, 134]
_MIDDLE_NOSE = [195, 5, 51, 3, 236, 134]
_AROUND_THE_MOUTH = [
    162, 21, 127, 34, 143, 35, 54, 68, 103, 67, 109, 10, 227, 137, 177, 215, 234, 93, 132, 116, 199,
    175, 208, 171, 32, 140, 211, 170, 114, 47, 128, 121, 232, 233, 112, 217, 198,
]
_NOSE_SIDES = [114, 47, 128, 217, 198, 209, 49, 131, 115, 48, 64, 98, 97, 2, 94, 19, 129, 142, 126]
_ALL_AROUND = [
    168, 6, 197, 195, 5, 4, 1, 122, 196, 3, 51, 45, 193, 162, 21, 139, 71, 156, 34, 143, 127, 124,
    35, 151, 108, 69, 104, 10, 109, 67, 103, 68, 9, 227, 116, 137, 123, 177, 147, 215, 213, 93, 199,
    208, 32, 211, 170, 169, 135, 175, 171, 140,
]
# fmt: on


MOSTLY_STILL = both_sides(_EYE_SOCKET + _ALL_AROUND)
"""For a face that may do anything: no one action moves more than a minority of these."""
NOSE = both_sides(_NOSE_RIDGE + _NOSE_SIDES)
_STILL_IN_MOUTH_TASKS = both_sides(_EYE_SOCKET + _NOSE_RIDGE + _FOREHEAD)
_STILL_IN_OTHERS = both_sides(_EYE_SOCKET + _BELOW_THE_EYES)
_STILL_IN_ANY = np.union1d(_STILL_IN_MOUTH_TASKS, _STILL_IN_OTHERS)
_EYES = [*(index for half in HALF.values() for index in half.eye), *range(SKIN_POINTS, MESH_POINTS)]
_CORNERS = [half.corner[0] for half in HALF.values()]
# Mouth corners go back as they go out, and forward as they come in.
_DENTAL_ARCH_SLOPE = 1.1
_OUTLIER_MM = 0.2
_NEARNESS_LIMITS = (-1 / 150, 1 / 120)
# How far the mesh's pose is trusted: three turns in radians, a shift in mm, and relative scale.
_PRIOR = np.array([0.015, 0.015, 0.03, 2, 2, 0.03])
# The mesh's relief may be tilted by this much, which stretches and shears a view as the head turns.
_RELIEF_TILT_RAD = 0.1
_RELIEF_MM_PER_DEG = 0.15
_NASION_SKIN = [NASION, 6, 193, 417]
_TURN_SHARE = 0.2
"""Of a nod or a turn: how far the mesh may misjudge it."""
_PERSPECTIVE = 1 / 250
"""Per mm: how much nearness may change for a face that is e times as large. Selfies distort."""


def still_points(task: Task | None) -> Indices:
    if task is None:
        return _STILL_IN_ANY
    return _STILL_IN_MOUTH_TASKS if task.moves_mouth else _STILL_IN_OTHERS


def pose_anchors(task: Task) -> Indices:
    """For rest and peak. A pose holds best between its anchors, so they surround what moves.

    The fit ignores those that move all the same, as the chin does when the jaw opens.
    """
    still = still_points(task)
    if task is Task.PUFF_CHEEKS:
        return still
    if not task.moves_mouth:
        return np.union1d(still, both_sides(_MIDDLE_NOSE))
    # A one-sided smile drags the end of the nose along.
    return np.setdiff1d(np.union1d(still, both_sides(_AROUND_THE_MOUTH)), both_sides(_LOWER_NOSE))


def settle(rest: FrontalFace, rough: FrontalFace, skin: SkinMatch, still: Indices) -> FrontalFace:
    """`rough` with its pose corrected, so that the skin at `still` stays where it was at rest.

    Its points become those of `skin`, except on the eyes, where flow has nothing to follow.
    """
    start = rest.relief.lift(rest.places_mm)
    turn_rad = np.radians(np.abs(rough.pose.yaw_pitch_deg - rest.pose.yaw_pitch_deg).sum() + 1)
    nearer = abs(np.log(rough.pose.px_per_mm / rest.pose.px_per_mm))
    prior = np.r_[_PRIOR, [_RELIEF_TILT_RAD * turn_rad] * 2, _PERSPECTIVE * nearer]
    prior[:2] += _TURN_SHARE * turn_rad
    trust = np.clip(skin.match[still], 0, 1) ** 2
    pose = _fit(rough.pose, start[still], skin.image_xy[still], trust, prior)
    moved = pose.at_height(skin.image_xy, start[:, 2]) - start
    depth = start[:, 2] + _depth_change(rest, start, moved)
    points = rest.points_mm + pose.at_height(skin.image_xy, depth) - start
    points[_EYES] = pose.to_head(rough.pose.to_mesh(rough.points_mm[_EYES]))
    return replace(rough, pose=pose, points_mm=points)


def level_at_nasion(rest: FrontalFace, peak: FrontalFace) -> FrontalFace:
    """For a frown, which is so small that the error of the relief in a nod can match it.

    The root of the nose lies as far forward as the brows' heads, so it shifts as they do. It is
    trusted only for as much as the nod can explain, since a frown moves its skin a little too.
    """
    shift_mm = np.median((peak.points_mm - rest.points_mm)[_NASION_SKIN, :2], 0)
    limit_mm = _RELIEF_MM_PER_DEG * (np.abs(peak.pose.yaw_pitch_deg - rest.pose.yaw_pitch_deg) + 1)
    apart_mm = np.linalg.norm((rest.points_mm - rest.points_mm[NASION])[:, :2], axis=1)
    points = peak.points_mm.copy()
    points[:, :2] -= np.outer(np.exp(-((apart_mm / 36) ** 6)), shift_mm.clip(-limit_mm, limit_mm))
    return replace(peak, points_mm=points)


def _depth_change(rest: FrontalFace, start: Floats, moved: Floats) -> Floats:
    """One camera cannot see it, so it is inferred from the shape over which the skin slides."""
    over_skull = rest.relief.height_mm(start + moved) - start[:, 2]
    corners = start[_CORNERS, :2]
    to_corner_mm = np.linalg.norm(start[:, None, :2] - corners, axis=-1).min(1)
    around_teeth = -_DENTAL_ARCH_SLOPE * np.sign(start[:, 0]) * moved[:, 0]
    # The lips' middle comes forward as both corners come in, and a drag moves them oppositely.
    to_lips_mm = np.linalg.norm(start[:, :2] - corners.mean(0), axis=1)
    pouting = around_teeth[_CORNERS].mean() * np.exp(-((to_lips_mm / 20) ** 4))
    lips = over_skull + pouting
    return lips + np.exp(-((to_corner_mm / 12) ** 2)) * (around_teeth - lips)


def _fit(
    start: HeadPose, anchors: Floats, found_px: Floats, trust: Floats, prior: Floats
) -> HeadPose:
    misses = (found_px - start.to_image(anchors)) / start.px_per_mm
    slopes = _slopes(start, anchors) * prior
    change = np.zeros(len(prior))
    # Start lenient, so that the majority decides which skin has moved.
    for outlier_mm in _OUTLIER_MM * np.array([12, 6, 3, 1.5, 1, 1, 1, 1]):
        left = ((misses - slopes @ change) ** 2).sum(1)
        weights = trust / (1 + left / outlier_mm**2) ** 2 / _OUTLIER_MM**2
        weighted = (slopes * weights[:, None, None]).reshape(-1, len(prior)).T
        change = np.linalg.solve(
            weighted @ slopes.reshape(-1, len(prior)) + np.eye(len(prior)),
            weighted @ misses.ravel(),
        )
    return _changed(start, change * prior)


def _slopes(pose: HeadPose, anchors: Floats) -> Floats:
    """(n, 2, 9): how each anchor moves in the image, in mm, with each part of `_changed`."""
    seen, height = anchors @ pose.rotation.T, anchors[:, 1:2]
    x, y, z = seen.T
    zero = np.zeros_like(x)
    turns = np.array([[zero, z, -y], [-z, zero, x], [y, -x, zero]]).transpose(2, 0, 1)
    moves = np.dstack([turns, height * pose.rotation[:, 1], height * pose.rotation[:, 0]])
    nearer = (1 / (1 - z / pose.distance_mm))[:, None, None]
    flat = seen[:, :2, None] * nearer
    down = np.array([[1], [-1]])
    moved = (moves[:, :2] + flat * moves[:, 2:] / pose.distance_mm) * nearer * down
    shifts = np.broadcast_to(np.eye(2), (len(x), 2, 2))
    closer = flat * down * nearer * z[:, None, None]
    return np.dstack([moved[..., :3], shifts, flat * down, moved[..., 3:], closer])


def _changed(pose: HeadPose, change: Floats) -> HeadPose:
    return HeadPose(
        cv2.Rodrigues(change[:3])[0]
        @ pose.rotation
        @ np.array([[1, change[7], 0], [0, 1 + change[6], 0], [0, 0, 1]]),
        pose.origin + np.r_[change[3:5], 0] * pose.px_per_mm,
        pose.px_per_mm * (1 + change[5]),
        1 / np.clip(1 / pose.distance_mm + change[8], *_NEARNESS_LIMITS),
    )
