"""Kalman smoothing of landmarks (Hamm et al. 2011, 3.1.1), over unevenly timed frames."""

import numpy as np

from facemetry.core.arrays import Flags, Floats, Indices
from facemetry.core.signals import runs

_NOISE_MM = 0.25
_AGILITY = 4000.0
"""The spectral density of acceleration, in mm² / s³. It leaves a blink three quarters deep."""
_UNKNOWN = np.diag([1e4, 1e4])


def kalman_smooth(time_s: Floats, frames: Indices, points_mm: Floats, readable: Flags) -> Floats:
    """Forward and back, so that nothing lags. `points_mm` were measured in `frames`.

    Each coordinate has a position and a speed. All share their gains, and none is carried across
    a frame that is not readable.
    """
    smooth = np.full((len(time_s), *points_mm.shape[1:]), np.nan, np.float32)
    measured = dict(zip(frames.tolist(), points_mm, strict=True))
    for run in runs(readable):
        seen = [measured[n].ravel() if n in measured else None for n in range(run.start, run.stop)]
        smooth[run] = _smooth_run(time_s[run], seen).reshape(-1, *smooth.shape[1:])
    return smooth


def _smooth_run(time_s: Floats, seen: list[Floats | None]) -> Floats:
    first = next(points for points in seen if points is not None)
    states = np.zeros((len(seen), 2, len(first)), np.float32)
    state, covariance, backward = np.stack([first, 0 * first]), _UNKNOWN, []
    for n, (step_s, points) in enumerate(
        zip(np.diff(time_s, prepend=time_s[0]), seen, strict=True)
    ):
        move = np.array([[1, step_s], [0, 1]])
        drift = _AGILITY * np.array([[step_s**3 / 3, step_s**2 / 2], [step_s**2 / 2, step_s]])
        expected = move @ covariance @ move.T + drift
        backward.append((move, covariance @ move.T @ np.linalg.inv(expected)))
        state, covariance = move @ state, expected
        if points is not None:
            gain = expected[:, :1] / (expected[0, 0] + _NOISE_MM**2)
            state, covariance = state + gain * (points - state[0]), expected - gain * expected[0]
        states[n] = state
    for n in range(len(seen) - 1, 0, -1):
        move, gain = backward[n]
        states[n - 1] += gain @ (states[n] - move @ states[n - 1])
    return states[:, 0]


def interpolate(time_s: Floats, frames: Indices, values: Floats, readable: Flags) -> Floats:
    """`values` of `frames`, for every readable frame."""
    filled = np.full((len(time_s), *values.shape[1:]), np.nan, np.result_type(values, np.float16))
    filled[frames] = values
    filled[~readable] = np.nan
    for n in np.setdiff1d(np.flatnonzero(readable), frames):
        after = np.searchsorted(frames, n)
        share = np.interp(time_s[n], time_s[frames[after - 1 : after + 1]], (0, 1))
        filled[n] = values[after - 1] + share * (values[after] - values[after - 1])
    return filled
