"""Mouths in every state, morphed from a rest and a smile: lopsided, pursed, open and bearded."""

from dataclasses import dataclass

import cv2
import numpy as np
from examples import FACE, Example
from filming import degrade, misplace, resample
from painting import Random, arcs, blotches, cover, hair_colour, skin_gain, strokes, wrinkle
from scipy.interpolate import RBFInterpolator

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.frontal import Grid
from facemetry.core.landmarks import THESIS_MIRROR
from facemetry.synthetic.skin import inside, paint
from facemetry.tracking.lips import LIP_POINTS, MOUTH_PATCH

MOUTH = Grid.around(np.zeros(2), 108, 80, 0.5)
X, Y = MOUTH.nodes_mm(1).astype(np.float32).transpose(2, 0, 1)
_MIRROR = THESIS_MIRROR[48:66] - 48
_CORNERS, _UPPER, _LOWER = [0, 6], [1, 2, 3, 4, 5], [7, 8, 9, 10, 11]
_UPPER_EDGE, _LOWER_EDGE = [12, 13, 14], [17, 16, 15]
_STILL = np.array(
    [[-62, 45], [0, 42], [62, 45], [-66, -5], [66, -5], [-50, -50], [0, -52], [50, -50]]
)


@dataclass(frozen=True)
class Mouth:
    rgb: Pixels
    points: Floats
    """The thesis's landmarks 48 to 65."""
    visible: bool = True


def mouth_of(example: Example) -> Mouth:
    centre = example.lips[:LIP_POINTS].mean(0)
    return Mouth(resample(example.rgb, FACE, MOUTH, np.eye(2), -centre), example.lips - centre)


def morph(rest: Example, smile: Example, random: Random) -> Mouth:
    centre = rest.lips[:LIP_POINTS].mean(0)
    calm, broad = rest.lips - centre, smile.lips - centre
    # From 0 at the strong corner to 1 at the weak one.
    weak_side = random.choice([-1, 1])
    weak = (1 + weak_side * calm[:, :1] / np.abs(calm[:, 0]).max()) / 2
    kind = random.choice(["rest", "smile", "half smile", "pucker"], p=[0.25, 0.25, 0.25, 0.25])
    points = (broad if "smile" in kind else calm).copy()
    if kind == "half smile":
        points += random.uniform(0.6, 1) * np.clip(1.5 * weak - 0.2, 0, 1) * (calm - broad)
    if "smile" in kind:
        points[:, 0] *= random.uniform(0.95, 1.15)
        points[:, 1] += random.normal(0, 2.5) * (points[:, 0] / 30) ** 2
    elif kind == "pucker":
        points = _pursed(calm, 1 - weak * (random.random() < 0.25), random)
    else:
        points[_UPPER + _LOWER, 1] += (points[_UPPER + _LOWER, 1] - calm[13, 1]) * random.uniform(
            -0.6, 0.2
        )
        points[:, 1] -= random.normal(0.5, 2) * (points[:, 0] / 25) ** 2
    if kind == "half smile" or random.random() < 0.5:
        points[:, 1:] -= random.uniform(0, 11) * (weak**2 - 0.15)
        points[:, 0] -= weak_side * random.uniform(0, 1) * (3 + 9 * np.sin(2.3 * weak[:, 0]))
        points[_LOWER, 0] -= weak_side * random.uniform(-1, 3)
    gaping = "smile" not in kind and random.random() < 0.3
    if gaping or ("smile" in kind and random.random() < 0.2):
        points[_LOWER + _LOWER_EDGE, 1] -= random.uniform(1.5, 9) * np.array(
            [0.7, 1, 1, 1, 0.7, 1, 1, 1]
        )
    image = _warped(smile if "smile" in kind else rest, centre, points)
    if kind == "half smile" and random.random() < 0.7:
        beyond = weak_side * (X - points[3, 0]) - random.uniform(4, 14)
        paint(image, _warped(rest, centre, points), inside(beyond, 14))
    _age_and_colour(image, points, kind == "pucker", random)
    if gaping:
        _open(image, points, kind == "pucker", random)
    if random.random() < 0.25:
        _beard(image, points, random)
    centre = points[:LIP_POINTS].mean(0)
    rgb = resample(image.clip(0, 255).astype(np.uint8), MOUTH, MOUTH, np.eye(2), -centre)
    return Mouth(rgb, points - centre)


def covered(mouth: Mouth, random: Random) -> Mouth:
    image = mouth.rgb.astype(np.float32)
    centre, reach = random.normal(0, 2, 2), np.abs(mouth.points).max(0) + 2
    if random.random() < 0.35:
        centre, reach = centre + 1.6 * mouth.points[random.choice(_CORNERS)], np.array([21, 17])
    cover(image, MOUTH, centre, reach, random)
    return Mouth(image.clip(0, 255).astype(np.uint8), mouth.points, visible=False)


def sample(mouth: Mouth, random: Random) -> tuple[Pixels, Floats, bool]:
    """A patch, and the outer lips' points in its pixels."""
    linear, shift = misplace(random, 2.2, 0.1)
    points = mouth.points
    if random.random() < 0.5:
        linear, points = linear * (-1, 1), points[_MIRROR]
    rgb = degrade(resample(mouth.rgb, MOUTH, MOUTH_PATCH, linear, shift), MOUTH_PATCH, random)
    places = MOUTH_PATCH.to_pixels(points[:LIP_POINTS] @ linear.T + shift)
    return rgb, places.astype(np.float32), mouth.visible


def _pursed(calm: Floats, effort: Floats, random: Random) -> Floats:
    pursed = calm * (random.uniform(0.5, 0.9), 1)
    pursed[_UPPER + _LOWER, 0] *= random.uniform(0.8, 1.05)
    pursed[_UPPER, 1] += random.uniform(0, 5) * np.array([0.7, 1, 1, 1, 0.7])
    pursed[_LOWER, 1] -= random.uniform(0, 5) * np.array([0.7, 1, 1, 1, 0.7])
    pursed[:, 1] += random.uniform(-1, 7) - random.uniform(-1, 4) * (calm[:, 0] / 25) ** 2
    return calm + effort * (pursed - calm)


def _warped(example: Example, centre: Floats, points: Floats) -> Floats:
    """The example's picture, with its lips on `points`."""
    targets = np.r_[points, _STILL]
    sources = np.r_[example.lips, _STILL + centre]
    nodes = MOUTH.nodes_mm(3)
    source = RBFInterpolator(targets, sources, smoothing=0.3)(nodes.reshape(-1, 2))
    at = MOUTH.fill(FACE.to_pixels(source).reshape(nodes.shape))
    rgb = cv2.remap(example.rgb, at, None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    return rgb.astype(np.float32)


def _age_and_colour(image: Floats, points: Floats, pursed: bool, random: Random) -> None:
    """Folds that run on from the corners, lips that are pale or made up, and darker skin."""
    lips = cv2.GaussianBlur(MOUTH.mask(points[:LIP_POINTS]).astype(np.float32), (0, 0), 1.5)
    opening = MOUTH.mask(points[[0, *_UPPER_EDGE, 6, *_LOWER_EDGE[::-1]]]).astype(np.float32)
    lips *= 1 - opening
    if random.random() < 0.4:
        redness = random.uniform(-0.15, 0.1) if random.random() < 0.7 else random.uniform(0.1, 0.6)
        image *= np.exp(-redness * lips[..., None] * np.float32([0.2, 1.2, 0.8]))
    for corner, outward in zip(points[_CORNERS], (-1, 1), strict=True):
        if random.random() < 0.55:
            starts = corner + np.array(
                [
                    [outward * random.uniform(0, 2), 0],
                    [outward * random.uniform(-6, 4), 24],
                ]
            )
            angles = -np.pi / 2 + outward * random.uniform((0, 0.4), (1.1, 0.9))
            lengths, bends = (
                random.uniform((3, 20), (20, 45)),
                -outward * random.uniform(0.3, 1.2, 2),
            )
            wrinkle(
                image, MOUTH, arcs(starts, angles, lengths, bends)[random.random(2) < 0.8], random
            )
        if pursed:
            dimple = np.exp(
                -(((X - corner[0] - 2 * outward) / 5) ** 2) - ((Y - corner[1]) / 8) ** 2
            )
            image *= 1 - random.uniform(0, 0.4) * dimple[..., None]
    if pursed:
        count, middle = random.integers(8, 30), points[_UPPER_EDGE + _LOWER_EDGE].mean(0)
        angles = random.uniform(0, 2 * np.pi, count)
        starts = middle + np.c_[np.cos(angles), np.sin(angles)] * (np.ptp(points[:, 0]) / 4, 2)
        wrinkle(
            image, MOUTH, arcs(starts, angles, random.uniform(4, 15, count), 0 * angles), random
        )
        # Lips that come forward shade the chin.
        shadow = cv2.blur(np.roll(lips, random.integers(4, 14), 0), (9, 9)) * (1 - lips)
        image *= 1 - random.uniform(0, 0.55) * shadow[..., None]
    image *= skin_gain(random) ** (1 - cv2.blur(opening, (3, 3)))[..., None]


def _open(image: Floats, points: Floats, pursed: bool, random: Random) -> None:
    """Parted lips show the dark inside, and maybe teeth. Pursed ones leave only a small hole."""
    top, bottom = points[_UPPER_EDGE], points[_LOWER_EDGE]
    middle = (top + bottom).mean(0) / 2
    ends = middle + (points[_CORNERS] - middle) * (random.uniform(0.4, 0.8) if pursed else 0.92)
    hole = MOUTH.mask(np.r_[ends[:1], top, ends[1:], bottom[::-1]]).astype(np.float32)
    dark = np.full(image.shape, np.array([70, 30, 30]) * random.uniform(0.2, 1.3), np.float32)
    teeth = inside(Y - top[:, 1].mean() + random.uniform(-2, 5))
    paint(dark, np.array([200, 190, 170]) * random.uniform(0.4, 1.1), teeth)
    paint(image, dark, cv2.GaussianBlur(hole, (0, 0), 1.2))


def _beard(image: Floats, points: Floats, random: Random) -> None:
    """A moustache that may hang over the upper lip, and often a beard."""
    colour, count = hair_colour(random), random.integers(150, 1200)
    half_width = np.ptp(points[:, 0]) / 2 + random.uniform(0, 9)
    x = random.uniform(-1, 1, count) * half_width
    upper, lower = (
        points[line][np.argsort(points[line, 0])] for line in (range(7), [0, *range(6, 12)])
    )
    length = random.uniform(1.5, 8)
    y = (
        np.interp(x + points[3, 0], *upper.T)
        + length * random.uniform(0.3, 1)
        + random.uniform(0, 9, count)
    )
    starts, angles = np.c_[x + points[3, 0], y], -np.pi / 2 + 0.7 * x / half_width
    if random.random() < 0.6:
        more = random.uniform((-54, -40), (54, 8), (2 * count, 2))
        clear = (more[:, 1] < np.interp(more[:, 0], *lower.T) - 2) | (
            np.abs(more[:, 0]) > half_width
        )
        starts, angles = np.r_[starts, more[clear]], np.r_[angles, np.full(clear.sum(), -np.pi / 2)]
    count = len(starts)
    hairs = arcs(
        starts,
        angles + random.normal(0, 0.3, count),
        np.full(count, length),
        random.normal(0, 0.6, count),
    )
    shade = (1 + 0.3 * blotches(MOUTH, 0.8, random))[..., None]
    paint(image, colour * shade, strokes(MOUTH, hairs) * random.uniform(0.5, 1))
