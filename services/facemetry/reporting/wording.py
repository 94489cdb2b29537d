"""How the terminal and the pages name things."""

from typing import NamedTuple

from facemetry.core.result import Finding, Grade
from facemetry.core.sides import Side
from facemetry.core.tasks import Task


class Words(NamedTuple):
    name: str
    meaning: str


FINDINGS: dict[Finding, Words] = {
    "transverse_smile": Words("Transverse smile", "the corner moves outward but does not rise"),
    "rolled_up_eye": Words("Rolled-up eye", "the open eye shows only white (Bell's phenomenon)"),
}
SMILE_PARTS = {
    "corner_lift": Words("Lift", "how far the corner rises"),
    "corner_outward": Words("Outward pull", "how far it moves away from the midline"),
    "drag": Words("Drag", "how far the other side pulls it along, which earns no grade"),
    "philtrum_shift": Words("Shift of the philtrum", "the upper lip, toward the other side"),
}
"""By the names of their measures."""
_TARGETS = {"fshd": "FSHD", "grades": "All grades, pooled"} | {
    f"{task}_{side}": f"{task.label}, {side}" for task in Task for side in Side
}


def target_label(target: str) -> str:
    return _TARGETS.get(target, target)


def grade_text(grade: Grade) -> str:
    """The grade, with the range that its interval spans, or as a lower bound."""
    if grade.at_least:
        return f"at least {grade.grade}"
    spanned = grade.grade_low != grade.grade_high
    return f"{grade.grade}" + f" ({grade.grade_low}\N{EN DASH}{grade.grade_high})" * spanned


def remarks(grades: list[Grade]) -> list[str]:
    """A sentence for each lower bound and each finding."""
    sentences = []
    for grade in grades:
        place = f"{grade.task.label}, patient's {grade.side}"
        if grade.at_least:
            sentences.append(f"{place}: {grade_text(grade)} ({grade.note}).")
        for name, meaning in (FINDINGS[finding] for finding in grade.findings):
            sentences.append(f"{place}: {name.lower()}; {meaning}.")
    return sentences


def percent(chance: float) -> str:
    """No model of a few dozen people is sure."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"
