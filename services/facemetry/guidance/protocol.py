"""The order and the pace of a guided examination."""

import hashlib

from facemetry.core.people import folded
from facemetry.core.tasks import Task

REPETITIONS = 3
HOLD_S = 2.5
"""From a cue to the signal to relax."""
PERIOD_S = 4.5
"""From a cue to the next, or to the signal that the task is done."""


def task_order(participant: str) -> list[Task]:
    """Random, and the same at each of a participant's visits, on any machine."""
    return sorted(
        Task, key=lambda task: hashlib.sha256(f"{folded(participant)} {task}".encode()).digest()
    )
