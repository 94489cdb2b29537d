"""From a video's Y, U and V samples to RGB for an ordinary screen."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from facemetry.core.arrays import Floats, Pixels

# The codes are those of ITU-T H.273, which FFmpeg uses.
_RED_AND_BLUE_WEIGHTS = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
_BT601_WEIGHTS = (0.299, 0.114)
_PQ, _HLG = 16, 18
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


@cache
def yuv_to_rgb(
    bits: int, matrix: int, full_range: bool, transfer: int
) -> Callable[[Pixels], Pixels]:
    red, blue = _RED_AND_BLUE_WEIGHTS.get(matrix, _BT601_WEIGHTS)
    green = 1 - red - blue
    mix = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    unit = 2 ** (bits - 8)
    mix *= 255 / unit / (255 if full_range else np.array([219, 224, 224]))
    affine = np.c_[mix, -mix @ [0 if full_range else 16, 128, 128] * unit]
    light = _light(transfer) if transfer in (_PQ, _HLG) else None

    def convert(yuv: Pixels) -> Pixels:
        rgb = cv2.transform(yuv, affine)
        if rgb.dtype != np.uint8:
            rgb = cv2.convertScaleAbs(rgb)
        return rgb if light is None else _tone_map(cv2.LUT(rgb, light))

    return convert


def _light(transfer: int) -> Floats:
    """Linear light for each 8-bit signal value, with 1 as diffuse white (ITU-R BT.2408)."""
    signal = np.linspace(0, 1, 256)
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        nits = 1e4 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** 6.27739
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1e3 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    return (nits / 203).astype(np.float32)


def _tone_map(light: Pixels) -> Pixels:
    light = np.maximum(cv2.transform(light, _BT2020_TO_BT709), 0)
    return cv2.convertScaleAbs(cv2.pow(light / cv2.sqrt(1 + light**2), 1 / 2.2), alpha=255)
