"""Figures as JSON holds them: a number under its name, and its 95% interval under its own key."""

import math
from typing import Any

from facemetry.stats.agreement import Interval

Figures = dict[str, Any]


def number(value: float) -> float | None:
    """Four significant digits. What is undefined is None, never NaN."""
    return float(f"{value:.4g}") + 0.0 if math.isfinite(value) else None


def estimate(name: str, value: float, interval: Interval) -> Figures:
    known = interval and math.isfinite(value + sum(interval))
    return {
        name: number(value),
        f"{name}_interval": list(map(number, interval or ())) if known else None,
    }
