"""The small U-Nets that find lids and lips in a patch. `training/` makes their weights."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facemetry.core.arrays import Floats, Pixels
from facemetry.core.pictures import light_and_tints

LEVELS = 4
"""The first has half the patch's resolution, and so have the maps."""


def network_input(rgb: Pixels) -> Floats:
    """Colours that depend little on exposure, contrast and white balance."""
    colours = light_and_tints(rgb)
    colours -= colours.mean((0, 1))
    return colours * np.array([1 / (colours[..., 0].std() + 0.1), 6, 6], np.float32)


def run_unet(name: str, rgb: Pixels) -> tuple[Floats, float]:
    """The maps as (rows, columns, maps) logits, and the log odds that the part is in view."""
    weights = _weights(name)

    def layer(values: Floats, layer_name: str, stride: int = 1) -> Floats:
        kernel, bias = weights[f"{layer_name}.kernel"], weights[f"{layer_name}.bias"]
        size = len(kernel)
        padded = np.pad(values, [((size - stride) // 2,) * 2] * 2 + [(0, 0)])
        windows = sliding_window_view(padded, kernel.shape[:3])[::stride, ::stride, 0]
        return np.tensordot(windows, kernel, 3) + bias

    values, skips = np.maximum(layer(network_input(rgb), "stem", stride=2), 0), []
    for level in range(LEVELS):
        values = np.maximum(layer(values, f"down{level}"), 0)
        skips.append(values)
        if level < LEVELS - 1:
            values = np.maximum.reduce([values[r::2, c::2] for r in (0, 1) for c in (0, 1)])
    values = np.maximum(layer(values, "bottom"), 0)
    presence = layer(values.mean((0, 1), keepdims=True), "presence").item()
    for level in reversed(range(LEVELS - 1)):
        wider = layer(values, f"narrow{level}").repeat(2, 0).repeat(2, 1)
        values = np.maximum(layer(wider + skips[level], f"up{level}"), 0)
    return layer(values, "maps"), float(presence)


@cache
def _weights(name: str) -> dict[str, Floats]:
    path = files("facemetry.tracking") / "weights" / f"{name}.npz"
    with path.open("rb") as stream, np.load(stream) as stored:
        return {key: stored[key].astype(np.float32) for key in stored}
