"""What each side does itself. A strong side takes the midline, and a slack side, along with it."""

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.movement import own_lift
from facemetry.facs.points import part

_NOISE_MM = 0.5
_BELOW_THE_EYES_MM = 15.0
_CARRIED_WITHIN_MM = 17.0


def without_drag(half_mm: Floats, neutral_mm: Floats) -> Floats:
    """Half faces, less the movement that the other side brings about. An even face is unchanged."""
    moved = half_mm - neutral_mm
    out, up = np.moveaxis(moved, -1, 0)
    shift = _midline_shift(moved, neutral_mm)
    dragged_in = np.clip(-out, 0, shift)
    up = np.sign(up) * own_lift(-dragged_in, np.abs(up), shift)
    return neutral_mm + np.stack([out + dragged_in, _without_carry(up, neutral_mm)], -1)


def _midline_shift(moved: Floats, neutral_mm: Floats) -> Floats:
    """For each point: how far the lips, or the glabella, have gone to the other side."""
    lips = -np.minimum(part(moved, 0, 164)[0], part(moved, 0, 17)[0])
    glabella = -part(moved, 9, 151)[0]
    below_eyes_mm = part(neutral_mm, 33, 133)[1, :, None] - neutral_mm[..., 1]
    shift = np.select(
        [below_eyes_mm > _BELOW_THE_EYES_MM, below_eyes_mm < -_BELOW_THE_EYES_MM],
        [lips[..., None], glabella[..., None]],
    )
    return np.maximum(shift - _NOISE_MM, 0)


def _without_carry(up: Floats, neutral_mm: Floats) -> Floats:
    """Skin near the midline rises and falls with its twin, by a share of the twin's lead."""
    lead = np.maximum(np.sign(up) * (up[..., ::-1, :] - up) - _NOISE_MM, 0)
    share = np.exp(-((neutral_mm[..., 0].mean(0) / _CARRIED_WITHIN_MM) ** 2))
    return np.sign(up) * np.maximum(np.abs(up) - share * lead, 0)
