"""What the portraits lack, painted on: wrinkles, hair, other skin tones and coverings."""

import cv2
import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.frontal import Grid
from facemetry.synthetic.skin import paint

Random = np.random.Generator


def blotches(grid: Grid, size_mm: float, random: Random) -> Floats:
    """Smooth noise with a spread of about 1."""
    shape = [int(pixels * grid.step_mm / size_mm) + 2 for pixels in (grid.height, grid.width)]
    noise = random.standard_normal(shape, np.float32)
    return cv2.resize(noise, (grid.width, grid.height), interpolation=cv2.INTER_CUBIC)


def strokes(grid: Grid, lines_mm: Floats, width_mm: float = 0, blur_mm: float = 0.2) -> Floats:
    """From 0 to 1, for (lines, points, 2) lines."""
    cover = np.zeros((grid.height, grid.width), np.uint8)
    lines = list(np.rint(grid.to_pixels(lines_mm) * 16).astype(np.int32))
    thickness = max(1, round(width_mm / grid.step_mm))
    cv2.polylines(cover, lines, False, (255,), thickness, cv2.LINE_AA, shift=4)
    return cv2.GaussianBlur(cover.astype(np.float32) / 255, (0, 0), blur_mm / grid.step_mm)


def arcs(starts: Floats, angles_rad: Floats, lengths_mm: Floats, bends_rad: Floats) -> Floats:
    """(lines, 7, 2) places."""
    turning = angles_rad[:, None] + np.outer(bends_rad, np.linspace(0, 1, 7))
    steps = np.stack([np.cos(turning), np.sin(turning)], -1) * lengths_mm[:, None, None] / 7
    return starts[:, None] + steps.cumsum(1) - steps[:, :1]


def wrinkle(image: Floats, grid: Grid, lines_mm: Floats, random: Random) -> None:
    """A furrow is dark and a little red, with a lit ridge beside it."""
    furrows = strokes(grid, lines_mm, random.uniform(0.3, 1.2), random.uniform(0.25, 0.9))
    furrows *= np.clip(1 + 0.5 * blotches(grid, 6, random), 0, 1.5) * random.uniform(0.15, 0.6)
    ridges = cv2.blur(np.roll(furrows, random.integers(2, 6), 0), (4, 4))
    image *= 1 + 0.4 * ridges[..., None] - furrows[..., None] * np.float32([0.85, 1, 1])


def hair_colour(random: Random) -> Floats:
    level = random.choice([random.uniform(12, 60), random.uniform(60, 200)], p=[0.7, 0.3])
    return level * np.array([1, 0.8, 0.65]) ** random.uniform(0, 1.3)


def skin_gain(random: Random) -> Floats:
    """Most of the portraits are of light skin."""
    darkness = random.uniform(0, 0.9) * (random.random() < 0.3)
    return np.exp(-darkness * np.float32([0.85, 1.05, 1.2]))


def cover(image: Floats, grid: Grid, centre_mm: Floats, reach_mm: Floats, random: Random) -> None:
    """Fingers, a palm, a mask or a patch, over all that is within reach of a place."""
    skin = np.median(image[::4, ::4], (0, 1)) * random.uniform(0.75, 1.3)
    is_hand = random.random() < 0.6
    colour = skin if is_hand else random.uniform(10, 245) * random.uniform(0.7, 1.1, 3)
    size_mm = random.uniform(1, 8)
    shade = 1 + random.uniform(0, 0.12) * blotches(grid, 30, random)
    shade += random.uniform(0, 0.04) * blotches(grid, size_mm, random)
    nodes = grid.nodes_mm(1) - centre_mm
    if random.random() < 0.7:
        angle = random.uniform(0, np.pi) if random.random() < 0.5 else random.normal(0, 0.25)
        across = nodes @ (np.sin(angle), np.cos(angle)) + 1.2 * blotches(grid, 35, random)
        fingers = np.abs(np.sin(np.pi * across / random.uniform(11, 21) + random.uniform(0, 3)))
        shade *= 1 - random.uniform(0.1, 0.75) * (1 - fingers) ** random.uniform(1.5, 10)
    reach = np.abs(nodes / (reach_mm * random.uniform(1.1, 2.5, 2))) ** random.uniform(2, 6)
    paint(image, colour * shade[..., None], np.clip((1 - reach.sum(-1)) * 8, 0, 1))
