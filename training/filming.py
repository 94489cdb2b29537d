"""A labelled picture as some camera might have taken it, at the size that a network sees."""

import cv2
import numpy as np
from painting import Random, blotches

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.frontal import Grid
from facemetry.core.geometry import rotation_2d


def misplace(random: Random, shift_mm: float, turn_rad: float) -> tuple[Floats, Floats]:
    """The linear map and the shift by which a face's size, pose and tracking move a patch."""
    stretch = np.diag(np.exp(random.normal(0, 0.07) + random.normal(0, 0.06, 2)))
    stretch[0, 1] = random.normal(0, 0.06)
    return rotation_2d(random.normal(0, turn_rad)) @ stretch, random.normal(0, shift_mm, 2)


def resample(rgb: Pixels, grid: Grid, patch: Grid, linear: Floats, shift: Floats) -> Pixels:
    """The patch in which a place p of the picture lies at `linear @ p + shift`."""
    corners = np.float32([[0, 0], [50, 0], [0, 50]])
    moved = patch.to_pixels(grid.to_mm(corners) @ linear.T + shift)
    matrix = cv2.getAffineTransform(corners, moved.astype(np.float32))
    smooth = cv2.GaussianBlur(rgb, (3, 3), 0.3 * patch.step_mm / grid.step_mm)
    return cv2.warpAffine(
        smooth, matrix, (patch.width, patch.height), borderMode=cv2.BORDER_REFLECT
    )


def degrade(rgb: Pixels, patch: Grid, random: Random) -> Pixels:
    """Another light, white balance, resolution, noise and compression."""
    light = random.uniform(0, 0.3) * blotches(patch, random.uniform(15, 60), random)
    gain = np.exp(random.normal(0, 0.3) + random.normal(0, 0.08, 3)).astype(np.float32)
    image = (rgb / np.float32(150)) ** np.float32(np.exp(random.normal(0, 0.22))) * 150
    image *= np.exp(light)[..., None] * gain
    saturation = 0 if random.random() < 0.1 else random.uniform(0.5, 1.4)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.6, 0.1])
    image = cv2.transform(image, mixing)
    size = (patch.width, patch.height)
    scale = min(1, np.exp(random.uniform(np.log(0.7), np.log(4))) * patch.step_mm)
    image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if random.random() < 0.5:
        image += random.uniform(-1, 1.2) * (image - cv2.GaussianBlur(image, (0, 0), 1))
    image += random.exponential(2) * random.standard_normal((*image.shape[:2], 1), np.float32)
    image = image.clip(0, 255).astype(np.uint8)
    if random.random() < 0.5:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 95))]
        image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
