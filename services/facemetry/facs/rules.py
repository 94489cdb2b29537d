"""Action units by rule, from how parts of the face have moved. docs/facs.md lists the rules."""

import numpy as np

from facemetry.core.action_units import UNITS
from facemetry.core.arrays import Floats
from facemetry.core.landmarks import USUAL_PUPIL_DISTANCE_MM
from facemetry.facs.drag import without_drag
from facemetry.facs.neutral import Neutral
from facemetry.facs.observation import FURROWS, Observation
from facemetry.facs.points import eye_opening, halves, part, pupil_distance

LIMITS_MM = {
    "AU1": 0.55, "AU2": 1.2, "AU4": 0.85, "AU5": 0.5, "AU6": 1.0, "AU7": 0.35, "AU9": 1.7,
    "AU10": 1.5, "AU12": 2.0, "AU15": 0.9, "AU17": 2.8, "AU18": 1.4, "AU20": 1.4, "AU23": 0.9,
    "AU25": 1.8,
}  # fmt: skip
"""The evidence at which a unit is present, on a face of the usual size."""
_FURROWED_BY = {
    "AU1": "forehead", "AU2": "forehead", "AU4": "glabella", "AU6": "crows_feet", "AU9": "nose",
    "AU17": "chin",
}  # fmt: skip
_RESTING_DEVIATIONS = 2.5
_FREE_TURN_DEG, _SLACK_MM_PER_DEG = 4, 0.04
_LEAST_QUIET_FRAMES = 10
_DRAGGED_NARROWER_MM = 5
"""A one-sided smile can drag the slack corner further than it pulls the strong one."""


def by_rule(observation: Observation, neutral: Neutral) -> Floats:
    """(frames, UNITS, Side), from 0 to 1."""
    size = np.float32(pupil_distance(neutral.points_mm) / USUAL_PUPIL_DISTANCE_MM)
    # Under a turn, an error in the face's relief shows as movement.
    turn_deg = np.linalg.norm(observation.yaw_pitch_deg - neutral.yaw_pitch_deg, axis=1)
    slack = _SLACK_MM_PER_DEG * _above(turn_deg, _FREE_TURN_DEG)[:, None]
    furrows = (observation.furrows - neutral.furrows).swapaxes(0, 1)
    deepening = dict(zip(FURROWS, np.clip(furrows - 0.1, 0, 0.5), strict=True))
    half, rest = halves(observation.points_mm) / size, halves(neutral.points_mm) / size
    found = _evidence(_evened(half, rest, slack), rest, slack, 2.5 * deepening["glabella"])
    for unit, place in _FURROWED_BY.items():
        found[unit] = found[unit] * (1 + deepening[place])
    evidence = np.stack([found[unit] for unit in UNITS], 1)
    limits = np.array([LIMITS_MM[unit] for unit in UNITS])
    if len(quiet := evidence[neutral.quiet(observation)]) >= _LEAST_QUIET_FRAMES:
        # A unit must stand out from this person's own unrest. 0.69 is half a deviation up.
        middle, upper = np.quantile(quiet, (0.5, 0.69), axis=(0, 2))
        limits = np.clip(middle + _RESTING_DEVIATIONS * 2 * (upper - middle), limits, 3 * limits)
    ratio = _above(evidence) / (limits[:, None] + slack[..., None])
    return ratio**2 / (1 + ratio**2)


def _evened(half_mm: Floats, neutral_mm: Floats, slack_mm: Floats) -> Floats:
    """A turn moves the two sides in opposite ways, so that much of their difference is let go."""
    moved, doubt = half_mm - neutral_mm, slack_mm[..., None, None]
    return half_mm - np.clip(moved - moved.mean(1, keepdims=True), -doubt, doubt)


def _evidence(
    half_mm: Floats, neutral_mm: Floats, slack_mm: Floats, frowning: Floats
) -> dict[str, Floats]:
    """Each unit's own movement, less the part of it that other units bring about."""
    wider = part(half_mm - neutral_mm, 61)[0].sum(-1, keepdims=True)
    parting = (_lip_gap(half_mm) - _lip_gap(neutral_mm)).mean(-1, keepdims=True)
    moved = without_drag(half_mm, neutral_mm) - neutral_mm
    ala, flank = part(moved, 129, 49)[1], part(moved, 114, 174, 47, 188)[1]
    # The nose is steep, so a turn shows there most.
    wrinkling = _least(ala, 4 * (flank - 2 * slack_mm), 1.7 * part(moved, 117, 118, 119, 101)[1])
    cheek = (part(moved, 117, 118, 119, 101)[1] + part(moved, 50, 205)[1]) / 2
    widening = eye_opening(half_mm) - eye_opening(neutral_mm)
    return (
        {"AU9": wrinkling - 0.15 * _above(part(moved, 61)[0])}  # A smile lifts these too.
        | _brows(moved, _above(np.maximum(wrinkling, cheek)) * _above(1 - frowning))
        | _eyes(moved, widening, cheek, _above(wrinkling))
        | _mouth(moved, wider, parting, _above(wrinkling))
    )


def _brows(moved: Floats, squeezing: Floats) -> dict[str, Floats]:
    """The muscles that wrinkle the nose and raise the cheek also pull the brow down."""
    (outward, inner), outer = part(moved, 107, 55), part(moved, 105, 52, 63, 53)[1]
    lowering = -(inner + part(moved, 105, 52)[1]) / 2
    knitting = 0.5 * np.minimum(_above(-outward), _above(lowering) + 1)
    return {
        "AU1": inner - np.clip(0.55 * outer, 0, 3),
        "AU2": outer - 0.35 * _above(inner),
        "AU4": lowering + knitting - 0.55 * squeezing,
    }


def _eyes(moved: Floats, widening: Floats, cheek: Floats, wrinkling: Floats) -> dict[str, Floats]:
    gaze_up = _above(part(moved, 468)[1], 0.3)
    # The mesh barely widens an eye, so it is asked only whether the eye has narrowed.
    raising = _least(part(moved, 29, 27, 28)[1] - gaze_up, 2 * (widening + 0.5))
    # The lower lid follows an upward gaze, and the upper lid as that closes.
    lower_lid = part(moved, 229, 230, 231)[1] - 0.3 * gaze_up
    lower_lid -= 0.1 * _above(-part(moved, 160, 159, 158)[1])
    tightening = _least(lower_lid - 0.6 * _above(cheek), 1.5 * (0.2 - widening))
    # Lids droop and blink together, so only its own ring muscle closes one eye alone.
    winking = 1.5 * (np.minimum(widening[..., ::-1], 0) - widening - 2.8)
    # A tightened lid takes the top of the cheek along, but not its middle.
    whole_cheek = _least(cheek, part(moved, 50, 205)[1])
    return {
        "AU5": raising - 0.15 * _above(part(moved, 105, 52)[1]),
        "AU6": whole_cheek - 0.7 * wrinkling - 0.2 * _above(part(moved, 61)[1]),
        "AU7": np.maximum(tightening, winking),
    }


def _mouth(moved: Floats, wider: Floats, parting: Floats, wrinkling: Floats) -> dict[str, Floats]:
    # The mesh opens a mouth evenly. The lips' outer borders show which side does the work.
    spread = (part(moved, 185, 40, 39) - part(moved, 146, 91, 181))[1]
    widest = spread.max(-1, keepdims=True)
    share = _above(1 - (widest - spread) / np.maximum(widest, 3))
    parting = parting * share
    (out, up), chin = part(moved, 61), part(moved, 201, 208, 199)[1]
    upper, lower = part(moved, 39, 37)[1], part(moved, 181, 84)[1]
    jaw_drop = _above(-chin)
    lift = up + 0.4 * np.minimum(jaw_drop, _above(parting))
    thinning = lower - upper + 0.8 * _above(parting, 0.7)
    # Either corner lifts and thins the whole lip.
    stretch = _above(out).max(-1, keepdims=True)
    boss = part(moved, 201, 208, 194)[1]
    # Lips that press on each other bring the upper one down; a raised chin does not.
    shrug = _least((boss + lower) / 2, 1.2 * boss) - 1.5 * _above(-upper) - 0.4 * _above(out)
    # Of the corner and the chin, the one that rises further takes the other along.
    shrug -= 0.5 * _above(_least(up - boss, out))
    # A wrinkled nose lifts and spreads the corner too.
    pulling = _least(lift - _above(boss - _above(up)), out - 0.4 * wrinkling)
    # The lip's own muscle lifts the nose a little too, so only a clear wrinkle explains its rise.
    by_the_nose = 1.3 * _least(wrinkling, 2 * _above(wrinkling, 1))
    return {
        "AU10": upper - by_the_nose - 0.55 * np.maximum(stretch, -out) - 0.9 * _above(lower),
        "AU12": _least(0.6 * out + 0.8 * lift, 2.5 * pulling, 2.5 * (wider + _DRAGGED_NARROWER_MM)),
        "AU15": -up - 0.55 * jaw_drop - 0.45 * _above(out),
        "AU17": shrug,
        # A mouth that is pushed sideways keeps its width, or narrows a little if it is slack.
        "AU18": _least(-out, -wider - 0.5 * stretch) - 0.15 * jaw_drop - 0.2 * wrinkling,
        "AU20": _least(out, wider) - 2 * _above(lift) - 0.5 * _above(-up),
        "AU23": thinning - 0.5 * stretch - 0.3 * _above(up) - 2.5 * _above(shrug, 2.5),
        # The mesh can miss a slit between the lips, and a dropped jaw counts with this unit.
        "AU25": np.maximum(parting, 0.6 * _least(jaw_drop, -lower)),
    }


def _lip_gap(half_mm: Floats) -> Floats:
    return _above((part(half_mm, 80, 81) - part(half_mm, 88, 178))[1])


def _above(values: Floats, floor: float = 0) -> Floats:
    return np.maximum(values - floor, 0)


def _least(*conditions: Floats) -> Floats:
    return np.min(np.broadcast_arrays(*conditions), 0)
