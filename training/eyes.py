"""Eyes in every state, morphed from open ones: narrowed, shut, screwed shut and rolled up."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from examples import FACE, Example
from filming import degrade, misplace, resample
from painting import Random, arcs, blotches, cover, hair_colour, skin_gain, strokes, wrinkle
from scipy.interpolate import CubicSpline

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.frontal import Grid
from facemetry.core.landmarks import IRIS_MM
from facemetry.synthetic.skin import inside, paint
from facemetry.tracking.lids import EYE_PATCH

EYE = Grid.around(np.zeros(2), 50, 44, FACE.step_mm)
X, Y = EYE.nodes_mm(1).astype(np.float32).transpose(2, 0, 1)
_COLUMNS = X[0]


@dataclass(frozen=True)
class Eye:
    """As a right eye, with its outer corner on the picture's left."""

    rgb: Pixels
    upper: Floats
    lower: Floats
    """Heights for each column. They meet beyond the corners."""
    corners_x: Floats
    pupil: Floats | None
    visible: bool = True


def eye_of(example: Example, left: bool) -> Eye:
    flip = np.array([-1 if left else 1, 1])
    centre = example.lids[int(left), 0, [0, -1]].mean(0)
    lids = (example.lids[int(left)] - centre) * flip
    rgb = resample(example.rgb, FACE, EYE, np.diag(flip), -centre * flip)
    corners_x = lids[0, [0, -1], 0]
    upper, lower = (
        CubicSpline(*lid.T, bc_type="natural")(_COLUMNS.clip(*corners_x)) for lid in lids
    )
    pupil = None if example.pupils is None else (example.pupils[int(left)] - centre) * flip
    return Eye(rgb, np.maximum(upper, lower), lower, corners_x, pupil)


def morph(eye: Eye, random: Random) -> Eye:
    opening = random.choice(
        [0, random.uniform(0.1, 0.5), random.uniform(0.5, 1.35), 1], p=[0.33, 0.3, 0.2, 0.17]
    )
    squeeze = random.uniform(0, 1) * (opening < 0.7 and random.random() < 0.5)
    height = eye.upper - eye.lower
    almond = height / height.max()
    rise = squeeze * random.uniform(1, 7) + (opening != 1) * random.uniform(-1.5, 1.5)
    lower = eye.lower + rise * almond
    upper = lower + opening * height * almond ** random.uniform(0, 0.6 * (opening < 0.6))
    image = _moved_skin(eye, upper, lower, squeeze, random)
    within = inside(np.minimum(_COLUMNS - eye.corners_x[0], eye.corners_x[1] - _COLUMNS), 2)
    if opening < 0.7:
        _smooth_lid(image, eye, upper, almond, (1 - opening) * (1 - squeeze / 2), random)
    if squeeze or random.random() < 0.4:
        _wrinkle_lids(image, eye, (upper, lower), random)
    image *= skin_gain(random)
    ball, pupil = eye.rgb.astype(np.float32), eye.pupil
    if opening > 1 or rise < -0.5 or random.random() < 0.5:
        ball, pupil = _eyeball(eye, upper, opening, random)
    if opening < 0.9:
        ball *= (1 - random.uniform(0, 0.55) * np.exp((Y - upper).clip(max=0) / 2))[..., None]
    gap = np.minimum(upper - Y, Y - lower)
    paint(image, ball, inside(gap, 0.6) * np.clip((upper - lower) / 0.6, 0, 1))
    if opening != 1:
        _lashes(image, eye, upper, within, opening, squeeze, random)
    if random.random() < 0.15:
        _glasses(image, random)
    return Eye(image.clip(0, 255).astype(np.uint8), upper, lower, eye.corners_x, pupil)


def covered(eye: Eye, random: Random) -> Eye:
    image = eye.rgb.astype(np.float32)
    cover(image, EYE, random.normal(0, 1.5, 2), np.array([16, 9]), random)
    return replace(eye, rgb=image.clip(0, 255).astype(np.uint8), visible=False)


def sample(eye: Eye, random: Random) -> tuple[Pixels, Floats, bool]:
    """A patch, and at the maps' size: the shares of the upper and lower margin, and the iris."""
    linear, shift = misplace(random, 1.3, 0.1)
    rgb = degrade(resample(eye.rgb, EYE, EYE_PATCH, linear, shift), EYE_PATCH, random)
    nodes = EYE_PATCH.nodes_mm(2)
    maps = np.zeros((3, *nodes.shape[:2]), np.float32)
    if not eye.visible:
        return rgb, maps, False
    between = (eye.corners_x[0] < _COLUMNS) & (eye.corners_x[1] > _COLUMNS)
    for margin, heights in zip(maps, (eye.upper, eye.lower), strict=False):
        x, y = (np.c_[_COLUMNS, heights][between] @ linear.T + shift).T
        apart = nodes[..., 1] - np.interp(nodes[0, :, 0], x, y, left=99, right=99)
        margin[:] = np.maximum(1 - np.abs(apart) / (2 * EYE_PATCH.step_mm), 0)
    if eye.pupil is not None:
        at = (nodes - shift) @ np.linalg.inv(linear).T
        upper, lower = (np.interp(at[..., 0], _COLUMNS, lid) for lid in (eye.upper, eye.lower))
        opening = inside(upper - at[..., 1], 1) - inside(lower - at[..., 1], 1)
        maps[2] = opening * inside(IRIS_MM / 2 - np.linalg.norm(at - eye.pupil, axis=-1), 1)
    return rgb, maps, True


def _moved_skin(eye: Eye, upper: Floats, lower: Floats, squeeze: float, random: Random) -> Floats:
    """Skin follows its lid's margin, less so with distance. A squeeze brings the brow down."""
    brow_drop = squeeze * random.uniform(0, 7) + random.uniform(-2, 2)
    above, below = (Y - upper).clip(0), (lower - Y).clip(0)
    drop, unfolding = eye.upper - upper, random.uniform(2, 7)
    stretched = np.clip((above - 1) / (unfolding + np.abs(drop)), 0, 1)
    from_above = Y + drop * (1 - stretched) + brow_drop * np.clip((above - 1) / 12, 0, 1)
    from_below = Y + (eye.lower - lower) * np.exp(-below / 12)
    source_y = np.where(
        (upper + lower) / 2 < Y, np.maximum(from_above, eye.upper + 0.2), from_below
    )
    source = EYE.to_pixels(np.dstack([X, source_y])).astype(np.float32)
    moved = cv2.remap(eye.rgb, source, None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    return moved.astype(np.float32)


def _smooth_lid(
    image: Floats, eye: Eye, upper: Floats, almond: Floats, closure: float, random: Random
) -> None:
    """An open eye hides its lid's skin. It may be paler than the cheek, shiny or made up."""
    skin = np.median(eye.rgb[-25:], (0, 1)) * np.exp(random.normal(-0.15, 0.18))
    skin = skin * np.exp(random.normal(0, random.choice([0.03, 0.12], p=[0.85, 0.15]), 3))
    above = Y - upper
    shine = np.exp(
        -(((X - random.normal(0, 2)) / 6) ** 2) - ((above - random.uniform(2, 7)) / 2.5) ** 2
    )
    shade = 1 - random.uniform(0, 0.4) * (X / 16) ** 2 + 0.025 * blotches(EYE, 1, random)
    shade -= random.uniform(0, 0.35) * np.exp(-above.clip(0) / 2.5)
    lid = skin * shade[..., None] + random.exponential(18) * shine[..., None]
    top = eye.upper + random.uniform(0, 4)
    share = inside(above - 0.6, 1) * inside(top - Y, 4) * np.minimum(2 * almond, 1)
    paint(image, lid, share * min(1, closure * random.uniform(0.3, 1.8)))


def _wrinkle_lids(image: Floats, eye: Eye, lids: tuple[Floats, Floats], random: Random) -> None:
    lines = []
    for direction in random.choice([1, -1], random.integers(1, 7)):
        x = np.linspace(random.uniform(-20, -3), random.uniform(3, 17), 7)
        offset = direction * random.uniform(2.5, 12) * (1 - random.uniform(0, 0.8) * (x / 18) ** 2)
        lines.append(np.c_[x, np.interp(x, _COLUMNS, lids[int(direction < 0)]) + offset])
    count = random.integers(1, 6)
    angles = np.pi + random.normal(0, 0.5, count)
    starts = random.normal((eye.corners_x[0], lids[0][0]), 1.5, (count, 2))
    feet = arcs(starts, angles, random.uniform(5, 14, count), random.normal(0, 0.4, count))
    wrinkle(image, EYE, np.r_[lines, feet], random)


def _eyeball(eye: Eye, upper: Floats, opening: float, random: Random) -> tuple[Floats, Floats]:
    """A whole eyeball, with the portrait's own iris, looking anywhere or rolled up."""
    assert eye.pupil is not None
    seen = eye.rgb[(eye.upper - 1 > Y) & (eye.lower + 1 < Y)]
    white = np.quantile(seen, 0.9, axis=0) * random.uniform(0.75, 1.3)
    white = white * np.array([1, 0.88, 0.86]) ** random.uniform(-0.4, 1)
    shade = (
        1
        - random.uniform(0, 0.5) * (X / 15) ** 2
        + random.uniform(0, 0.05) * blotches(EYE, 2, random)
    )
    ball = (white * shade[..., None]).astype(np.float32)
    paint(ball, white * (0.9, 0.55, 0.55), random.random() * inside(X - eye.corners_x[1] + 3.5, 2))
    pupil = eye.pupil + random.normal(0, (2.2, 1.2))
    if random.random() < (0.6 if opening < 1 else 0.25):
        pupil[1] = upper.max() + random.uniform(2, 10)
    # The lid hides the top of the iris, so its lower half serves twice.
    source = EYE.to_pixels(np.dstack([X - pupil[0], -np.abs(Y - pupil[1])]) * 0.85 + eye.pupil)
    iris = cv2.remap(eye.rgb, source.astype(np.float32), None, cv2.INTER_LINEAR)
    paint(ball, iris, inside(IRIS_MM / 2 - np.hypot(X - pupil[0], Y - pupil[1]), 0.9))
    glint = np.hypot(X - random.normal(0, 4), Y - upper.max() + random.uniform(1, 6))
    paint(ball, (250, 250, 250), inside(random.uniform(-0.5, 1) - glint))
    return ball, pupil


def _lashes(
    image: Floats,
    eye: Eye,
    upper: Floats,
    within: Floats,
    opening: float,
    squeeze: float,
    random: Random,
) -> None:
    """They point down from a shut lid, forward from a lowered one, and up from an open one."""
    colour = np.minimum(hair_colour(random), np.median(image[-25:], (0, 1)) * 0.6)
    width = random.uniform(0.4, 1.3)
    margin = np.exp(-(((Y - upper - width * (opening > 0)) / width) ** 2))
    paint(image, colour, random.uniform(0.3, 0.95) * within * margin)
    count = random.integers(20, 110)
    x = random.uniform(eye.corners_x[0], eye.corners_x[1] - 3, count)
    reach = np.interp(opening, (0, 0.25, 0.5, 1), (-1, -0.25, 0.2, 0.6)) * (1 - squeeze / 1.2)
    angles = np.sign(reach) * (np.pi / 2 + (5 - x) / 25 + random.normal(0, 0.2, count))
    lengths = abs(reach) * random.uniform(1.5, 6) * random.uniform(0.5, 1, count)
    starts = np.c_[x, np.interp(x, _COLUMNS, upper) + 0.3]
    hairs = strokes(EYE, arcs(starts, angles, lengths, random.normal(0, 0.4, count)))
    paint(image, colour, hairs * random.uniform(0.3, 0.95))


def _glasses(image: Floats, random: Random) -> None:
    turns = np.linspace(0, 2 * np.pi, 30)
    rim = np.c_[np.cos(turns), np.sin(turns)] * random.uniform((22, 10), (30, 22))
    paint(
        image,
        hair_colour(random),
        strokes(EYE, (rim + random.normal(0, 3, 2))[None], random.uniform(0.7, 4)),
    )
    glare = inside(blotches(EYE, random.uniform(5, 15), random) - 1.2, random.uniform(0.1, 1))
    paint(image, random.uniform(170, 255, 3), glare * random.uniform(0, 0.6))
