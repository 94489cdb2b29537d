"""Signs that a neurologist would name."""

from facemetry.core.faces import Expression
from facemetry.core.result import Finding, Repetition
from facemetry.core.sides import Side
from facemetry.core.tasks import Task

_LEAST_OUTWARD_MM = 4.5
"""A faint healthy smile may be level too."""
_MOST_LIFT_SHARE = 0.25
"""Of the outward pull: about 14°. Healthy smiles of that size rise by 0.4 or more."""


def findings_of(repetition: Repetition, expression: Expression) -> dict[Side, list[Finding]]:
    found: dict[Side, list[Finding]] = {}
    for side in Side:
        if repetition.task is Task.SHOW_TEETH and _is_transverse(repetition, side):
            found[side] = ["transverse_smile"]
        if (
            repetition.task.closes_eyes
            and expression.shows_eye(side)
            and expression.eyes[side].rolled_up
        ):
            found[side] = ["rolled_up_eye"]
    return found


def _is_transverse(smile: Repetition, side: Side) -> bool:
    outward, lift = (smile.measure(name, side) for name in ("corner_outward", "corner_lift"))
    if not (outward and lift):
        return False
    outward_mm, lift_mm = outward.value or 0, lift.value or 0
    clear = outward_mm > max(_LEAST_OUTWARD_MM, outward.uncertainty or 0)
    return clear and lift_mm < _MOST_LIFT_SHARE * outward_mm
