"""The synthetic patient's face for any mix of efforts."""

from functools import cache

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.landmarks import IRIS_MM
from facemetry.core.sides import Side
from facemetry.core.tasks import Task
from facemetry.synthetic.script import EYE_OPENING_MM, FULL_MM, Efforts, Palsy
from facemetry.synthetic.skin import (
    CANVAS,
    CORNER_X_MM,
    EYE_X_MM,
    MOUTH_Y_MM,
    SKIN,
    X,
    Y,
    inside,
    lip_heights_mm,
    paint,
    resting_face,
)

Place = tuple[float, float]

# Each pull has a centre, a reach and its movement at full effort: in mm, outward and up.
_PULLS: dict[Task, list[tuple[Place, Place, Place]]] = {
    Task.RAISE_EYEBROWS: [((36, 27), (30, 19), (0, FULL_MM[Task.RAISE_EYEBROWS]))],
    Task.FROWN: [((17, 20), (17, 15), (-0.6 * FULL_MM[Task.FROWN], -0.8 * FULL_MM[Task.FROWN]))],
    Task.PURSE_LIPS: [((27, MOUTH_Y_MM), (19, 20), (-FULL_MM[Task.PURSE_LIPS], 0))],
    Task.SHOW_TEETH: [
        (
            (29, MOUTH_Y_MM + 3),
            (23, 27),
            (0.8 * FULL_MM[Task.SHOW_TEETH], 0.6 * FULL_MM[Task.SHOW_TEETH]),
        )
    ],
    Task.PUFF_CHEEKS: [
        ((56, -62), (20, 28), (FULL_MM[Task.PUFF_CHEEKS] / 2, 0)),
        ((22, MOUTH_Y_MM), (12, 14), (-1.2, 0)),
    ],
    Task.CLOSE_EYES_FIRMLY: [((24, 21), (24, 13), (-1, -2)), ((35, -19), (22, 13), (0, 2.5))],
}
_PARTING_MM = 7.0
_ROLL_MM = 12.0
# The thesis's landmarks 48 to 65: as shares of the mouth's half width, and which lip they are on.
_LIP_PLACES = np.array([-20, -11, -5, 0, 5, 11, 20, 11, 5, 0, -5, -11, -5, 0, 5, 5, 0, -5]) / 20
_LIP_DIRECTIONS = np.repeat([1, -1, 1, -1], [7, 5, 3, 3])
_STRIDE = 4
_EYE_HALF_WIDTH_MM, _LOWER_LID_MM = 14.5, -4.6


def draw_face(efforts: Efforts, palsy: Palsy | None = None) -> Pixels:
    """RGB on CANVAS, unmirrored."""
    return _draw(efforts, palsy) if efforts else _at_rest(palsy)


def drawn_outlines(efforts: Efforts, palsy: Palsy | None = None) -> tuple[Floats, Floats, Floats]:
    """Where `draw_face` puts the lids, the thesis's landmarks 48 to 65 and the pupils, in mm.

    The lids are (Side, upper and lower, points from the outer corner, 2).
    """
    x = np.linspace(_EYE_HALF_WIDTH_MM, -_EYE_HALF_WIDTH_MM, 7)
    lids = [
        [np.c_[side.outward * (x + EYE_X_MM), y] for y in _margins(x, _closure(efforts, side))[:2]]
        for side in Side
    ]
    x = CORNER_X_MM * _LIP_PLACES
    upper, lower = lip_heights_mm(x)
    above = np.r_[upper[:7], -lower[7:12], np.zeros(6)]
    lips = np.c_[x, MOUTH_Y_MM + above + _LIP_DIRECTIONS * _parting_mm(x, efforts) / 2]
    pupils = np.array([(side.outward * EYE_X_MM, 0) for side in Side])
    return np.array(lids), lips + _pull_mm(lips, efforts, palsy), pupils


@cache
def _at_rest(palsy: Palsy | None) -> Pixels:
    return _draw({}, palsy)


def _draw(efforts: Efforts, palsy: Palsy | None) -> Pixels:
    nodes = origins = CANVAS.nodes_mm(_STRIDE)
    for _ in range(8):  # Where the skin at each place came from.
        origins = nodes - _pull_mm(origins, efforts, palsy)
    x, y = cv2.split(CANVAS.fill(origins))
    parting = _parting_mm(x, efforts)
    height = y - MOUTH_Y_MM
    y = y - np.sign(height) * np.minimum(parting / 2, np.abs(height)) * np.exp(
        -((height / 22) ** 2)
    )
    source = CANVAS.to_pixels(np.dstack([x, y])).astype(np.float32)
    image: Floats = cv2.remap(
        resting_face(), source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    if parting.any():
        gaps = np.exp(-((((X + 3.5) % 7 - 3.5) / 0.35) ** 2))
        teeth = (
            np.array([232, 226, 212]) * ((1 - 0.35 * gaps) * (1 - 0.7 * (X / 34) ** 2))[..., None]
        )
        paint(image, teeth, inside(parting / 2 - np.abs(height) - 0.7))
    rolled = max(_closure(efforts, side) for side in Side) if palsy else 0
    for side in Side:
        buried = efforts.get((Task.CLOSE_EYES_FIRMLY, side), 0)
        _paint_eye(image, side, _closure(efforts, side), buried, _ROLL_MM * rolled)
    return cv2.convertScaleAbs(image)


def _closure(efforts: Efforts, side: Side) -> float:
    return max(efforts.get((task, side), 0) for task in Task if task.closes_eyes)


def _parting_mm(x: Floats, efforts: Efforts) -> Floats:
    right, left = (efforts.get((Task.SHOW_TEETH, side), 0) for side in Side)
    effort = right + (left - right) * np.clip((x + 8) / 16, 0, 1)
    return _PARTING_MM * effort * np.clip(1 - (x / (CORNER_X_MM - 1)) ** 2, 0, 1)


def _pull_mm(at_mm: Floats, efforts: Efforts, palsy: Palsy | None) -> Floats:
    pulls = [
        (side, centre, reach, effort * np.array(full))
        for (task, side), effort in efforts.items()
        for centre, reach, full in _PULLS.get(task, [])
    ]
    moved = np.zeros_like(at_mm)
    for side, centre, reach, step in pulls + (_slack_pulls(efforts, palsy) if palsy else []):
        flip = (side.outward, 1)
        # Flat on top, so that the true movement does not depend on the exact landmark.
        distance = (((at_mm * flip - centre) / reach) ** 2).sum(-1, keepdims=True)
        moved += np.exp(-(distance**2)) * step * flip
    return moved


def _slack_pulls(efforts: Efforts, palsy: Palsy) -> list[tuple[Side, Place, Place, Floats]]:
    def lead(task: Task) -> float:
        return max(0, efforts.get((task, palsy.side.other), 0) - efforts.get((task, palsy.side), 0))

    lift_mm = palsy.dragged_lift_mm * lead(Task.SHOW_TEETH)
    pulls = [
        ((29, MOUTH_Y_MM), (24, 26), (0, lift_mm - palsy.droop_mm)),
        ((16, MOUTH_Y_MM), (32, 27), (-palsy.drag_mm * lead(Task.SHOW_TEETH), 0)),
        ((9, MOUTH_Y_MM), (29, 24), (-palsy.drag_mm / 3 * lead(Task.PURSE_LIPS), 0)),
        ((36, 27), (26, 17), (0, -0.4 * palsy.droop_mm)),
    ]
    return [(palsy.side, centre, reach, np.array(step)) for centre, reach, step in pulls]


def _margins(x: Floats, closure: float) -> tuple[Floats, Floats, Floats]:
    """The upper and lower lid's heights, outward from the pupil, and the eye's almond shape."""
    # 1 where the gap is measured, 4 mm to each side of the pupil.
    almond = np.clip(1 - (x / _EYE_HALF_WIDTH_MM) ** 2, -1, 1) / (1 - (4 / _EYE_HALF_WIDTH_MM) ** 2)
    lower = (_LOWER_LID_MM + 1) * almond - 1 + 0.05 * x
    return lower + EYE_OPENING_MM * (1 - closure) * almond, lower, almond


def _paint_eye(image: Floats, side: Side, closure: float, buried: float, roll_mm: float) -> None:
    box = np.ix_(np.abs(Y[:, 0]) < 14, np.abs(X[0] - side.outward * EYE_X_MM) < 20)
    eye, x, y = image[box], side.outward * X[box] - EYE_X_MM, Y[box]
    upper, lower, almond = _margins(x, closure)
    within = inside(almond, 0.15)
    paint(eye, SKIN * 0.55, 0.5 * within * np.exp(-(((y - 8 * almond) / 0.8) ** 2)))
    radius = np.hypot(x, y - roll_mm)
    ball = (
        np.array([226, 220, 216], np.float32) * (1 - 0.3 * (x / _EYE_HALF_WIDTH_MM) ** 2)[..., None]
    )
    paint(
        ball,
        np.array([92, 66, 44]) * (1.15 - 0.5 * (radius / 6) ** 3)[..., None].clip(0),
        inside(IRIS_MM / 2 - radius),
    )
    paint(ball, (14, 12, 12), inside(2.1 - radius))
    paint(ball, (250, 250, 250), inside(0.6 - np.hypot(x * side.outward - 1.3, y - roll_mm - 1.5)))
    ball *= (1 - 0.35 * np.exp(np.minimum(y - upper, 0) / 1.2))[..., None]
    paint(eye, SKIN * 0.6, 0.6 * within * np.exp(-(((y - lower + 0.5) / 0.6) ** 2)))
    paint(eye, ball, inside(np.minimum(upper - y, y - lower) - 0.1) * within)
    lashes = (1.4 + 2.8 * closure**4 * (1 - buried)) * np.sqrt(almond.clip(0.05))
    # As on a real open eye, the lashes and their shade hide the top of the eyeball.
    shade = 0.09 * (upper - lower)
    dark = inside(np.minimum(y - upper + shade, upper + lashes - shade - y))
    paint(eye, (34, 24, 22), 0.92 * within * dark)
    image[box] = eye


def turned(face: Pixels, yaw_deg: float) -> Pixels:
    """To the patient's left, by giving the drawing a rough relief."""

    def relief_mm(x: Floats) -> Floats:
        head = 62 * np.clip(1 - (x / 88) ** 2 - ((Y + 15) / 150) ** 2, 0, 1)
        return head + 22 * np.exp(-((x / 16) ** 2) - ((Y + 33) / 18) ** 2)

    angle, x = np.radians(yaw_deg), X
    for _ in range(12):
        x = (x + (X - relief_mm(x) * np.sin(angle)) / np.cos(angle)) / 2
    source = CANVAS.to_pixels(np.dstack([x, Y])).astype(np.float32)
    return cv2.remap(face, source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
