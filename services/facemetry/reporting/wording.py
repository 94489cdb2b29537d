"""How the terminal and the pages name things."""

from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_TARGETS = {"fshd": "FSHD", "grades": "All grades, pooled"} | {
    f"{task}_{side}": f"{task.label}, {side}" for task in Task for side in Side
}


def target_label(target: str) -> str:
    return _TARGETS.get(target, target)


def percent(chance: float) -> str:
    """No model of a few dozen people is sure."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"
