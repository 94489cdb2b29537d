"""The U-Net of `facemetry.tracking.unet`, in the form that can be trained."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from facemetry.tracking.unet import LEVELS

_WIDTHS = (16, 32, 48, 64)


def _block(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.ModuleDict):
    def __init__(self, maps: int) -> None:
        super().__init__()
        self["stem"] = _block(3, _WIDTHS[0], size=4, stride=2)
        for level, width in enumerate(_WIDTHS):
            self[f"down{level}"] = _block(_WIDTHS[max(level - 1, 0)], width)
            if level < LEVELS - 1:
                self[f"narrow{level}"] = nn.Conv2d(_WIDTHS[level + 1], width, 1)
                self[f"up{level}"] = _block(width, width)
        self["bottom"] = _block(_WIDTHS[-1], _WIDTHS[-1])
        self["presence"] = nn.Conv2d(_WIDTHS[-1], 1, 1)
        self["maps"] = nn.Conv2d(_WIDTHS[0], maps, 1)

    def forward(self, patches: Tensor) -> tuple[Tensor, Tensor]:
        values, skips = self["stem"](patches), []
        for level in range(LEVELS):
            values = self[f"down{level}"](functional.max_pool2d(values, 2) if level else values)
            skips.append(values)
        values = self["bottom"](values)
        presence = self["presence"](values.mean((2, 3), keepdim=True)).flatten()
        for level in reversed(range(LEVELS - 1)):
            wider = functional.interpolate(self[f"narrow{level}"](values), scale_factor=2)
            values = self[f"up{level}"](wider + skips[level])
        return self["maps"](values), presence

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """As plain arrays, with each normalisation folded into its convolution."""
        arrays = {}
        for name, layer in self.eval().items():
            folded = fuse_conv_bn_eval(*layer[:2]) if isinstance(layer, nn.Sequential) else layer
            arrays[f"{name}.kernel"] = folded.weight.permute(2, 3, 1, 0).half().numpy()
            arrays[f"{name}.bias"] = folded.bias.numpy()
        np.savez_compressed(path, **arrays)
