"""Train the network for the lids or the lips, and write its weights into the package."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import eyes
import mouths
import numpy as np
import torch
from examples import Example, development_portraits, phantoms, portrait_pair, synthetic_patients
from network import UNet
from painting import Random
from torch import Tensor
from torch.nn import functional

from facemetry.tracking.lips import LIP_POINTS
from facemetry.tracking.tracker import Tracker
from facemetry.tracking.unet import network_input

_WEIGHTS = Path(__file__).parents[1] / "services/facemetry/tracking/weights"
_BATCH, _MORPHS, _COVERED = 32, 9_000, 800
_PHANTOMS_OF_EACH, _SYNTHETIC = 24, 120
_STEPS = {"lids": 4000, "lips": 7000}
_TIMES_OVER = 2
"""Phantoms are slow to render, so each is drawn this much more often than a morph."""


def eye_pool(pairs: list[tuple[Example, Example]], drawn: list[Example], random: Random) -> list:
    open_eyes = [eyes.eye_of(rest, left) for rest, _ in pairs for left in (False, True)]
    pool = [eyes.morph(open_eyes[n % len(open_eyes)], random) for n in range(_MORPHS)]
    pool += [eyes.covered(eye, random) for eye in pool[:_COVERED]]
    return pool + [eyes.eye_of(face, left) for face in drawn for left in (False, True)]


def mouth_pool(pairs: list[tuple[Example, Example]], drawn: list[Example], random: Random) -> list:
    pool = [mouths.morph(*pairs[n % len(pairs)], random) for n in range(_MORPHS)]
    pool += [mouths.covered(mouth, random) for mouth in pool[:_COVERED]]
    return pool + _TIMES_OVER * [mouths.mouth_of(face) for face in drawn]


def lid_loss(maps: Tensor, truth: Tensor) -> Tensor:
    """Each margin is a choice of row in each column, and the iris a mask."""
    margins, log_chances = truth[:, :2], maps[:, :2].log_softmax(2)
    labelled = margins.sum(2).amin(1)
    rows = torch.arange(maps.shape[2])[:, None]
    upper, lower = ((log_chances.exp() - margins) * rows).sum(2).unbind(1)
    by_column = -(margins * log_chances).sum((1, 2)) / 2 + (upper - lower).abs()
    iris = functional.binary_cross_entropy_with_logits(maps[:, 2], truth[:, 2])
    return (by_column * labelled).sum() / labelled.sum() + 10 * iris


def lip_loss(maps: Tensor, truth: Tensor) -> Tensor:
    """Each point is a choice of pixel. The corners count most."""
    x, y = ((truth - 0.5) / 2)[..., None, None].unbind(2)
    dx, dy = torch.arange(maps.shape[3]) - x, torch.arange(maps.shape[2])[:, None] - y
    log_chances = maps.flatten(2).log_softmax(2).view(maps.shape)
    shares = (1 - dx.abs()).clamp(0) * (1 - dy.abs()).clamp(0)
    chances = log_chances.exp()
    miss = torch.hypot((chances.sum(2) * dx[:, :, 0]).sum(2), (chances.sum(3) * dy[..., 0]).sum(2))
    weights = torch.tensor([4.0, 0.5, 1, 2, 1, 0.5, 4, 0.5, 0.5, 1.5, 0.5, 0.5])
    return ((miss - (shares * log_chances).sum((2, 3))) @ weights).mean() / weights.sum()


def train(
    network: UNet, pool: list, sample: Callable, loss_of: Callable, steps: int, random: Random
) -> None:
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.1)
    losses = []
    for step in range(1, steps + 1):
        batch = (sample(pool[n], random) for n in random.integers(len(pool), size=_BATCH))
        patches, truth, visible = zip(*batch, strict=True)
        inputs = torch.from_numpy(np.array([network_input(rgb) for rgb in patches]))
        maps, presence = network(inputs.permute(0, 3, 1, 2))
        seen = torch.tensor(visible)
        loss = loss_of(maps[seen].contiguous(), torch.from_numpy(np.array(truth))[seen])
        loss += functional.binary_cross_entropy_with_logits(presence, seen.float())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 200 == 0:
            print(f"step {step} of {steps}: loss {np.mean(losses[-200:]):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=_STEPS)
    parser.add_argument("reference", type=Path, help="the folder with phantom/ and data/")
    given = parser.parse_args()
    random, tracker = np.random.default_rng(0), Tracker()
    torch.manual_seed(0)
    cv2.setNumThreads(1)

    portraits = development_portraits(given.reference)
    pairs = [portrait_pair(path, tracker) for path in portraits]
    drawn = list(synthetic_patients(_SYNTHETIC, random))
    for path in portraits:
        drawn += phantoms(given.reference, path, _PHANTOMS_OF_EACH, random)
    if given.part == "lids":
        network, parts = UNet(3), (eye_pool(pairs, drawn, random), eyes.sample, lid_loss)
    else:
        network, parts = (
            UNet(LIP_POINTS),
            (mouth_pool(pairs, drawn, random), mouths.sample, lip_loss),
        )
    train(network, *parts, _STEPS[given.part], random)
    network.save(_WEIGHTS / f"{given.part}.npz")


if __name__ == "__main__":
    main()
