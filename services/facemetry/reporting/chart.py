"""The layout of a task's curves, for a template to draw as SVG."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from facemetry.core.result import Repetition
from facemetry.core.sides import Side

_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 390, 24, 205
_LEAST_RANGE_MM = 4


@dataclass(frozen=True)
class Chart:
    lines: list[tuple[Side, str]]
    peaks: list[tuple[Side, float, float]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    x_label: str
    box: tuple[int, int, int, int] = (_LEFT, _RIGHT, _TOP, _BOTTOM)


def chart_of(repetitions: list[Repetition]) -> Chart | None:
    """All repetitions of one task, laid over each other."""
    traced = [(r, r.curves) for r in repetitions if r.curves and r.peak_s is not None]
    cued = all(r.cue_s is not None for r, _ in traced)
    series = []
    for repetition, curves in traced:
        zero_s = (repetition.cue_s if cued else repetition.peak_s) or 0
        for side in Side:
            if main := repetition.measure(repetition.task.main_measure, side):
                values = np.array(curves.values_mm[side], float)
                peak = ((repetition.peak_s or 0) - zero_s, main.value or 0)
                series.append((side, np.array(curves.time_s) - zero_s, values, peak))
    if not series:
        return None
    times, values = (np.concatenate([one[column] for one in series]) for column in (1, 2))
    x_range = (times.min(), max(times.max(), times.min() + 1))
    y_range = (min(0, np.nanmin(values)), max(_LEAST_RANGE_MM, np.nanmax(values) * 1.08))

    def x(time_s: float) -> float:
        return round(float(np.interp(time_s, x_range, (_LEFT, _RIGHT))), 1)

    def y(value_mm: float) -> float:
        return round(float(np.interp(value_mm, y_range, (_BOTTOM, _TOP))), 1)

    lines = [
        (side, " ".join(f"{x(time_s)},{y(value)}" for time_s, value in stretch))
        for side, times_s, values_mm, _ in series
        for seen, stretch in groupby(
            zip(times_s, values_mm, strict=True), lambda p: np.isfinite(p[1])
        )
        if seen
    ]
    return Chart(
        lines,
        [(side, x(peak[0]), y(peak[1])) for side, _, _, peak in series],
        [(x(tick), f"{tick:g}") for tick in ticks(*x_range)],
        [(y(tick), f"{tick:g}") for tick in ticks(*y_range)],
        "seconds after the cue" if cued else "seconds from the peak",
    )


def ticks(low: float, high: float) -> list[float]:
    step = next((step for step in (0.5, 1, 2, 5, 10, 30, 60, 300) if (high - low) / step < 7), 600)
    return [step * n for n in range(int(np.ceil(low / step)), int(high // step) + 1)]
