"""Matching the rows of two tables by participant and visit, never by position."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from facemetry.core.errors import InputError
from facemetry.core.people import codes_of, folded
from facemetry.core.tables import Row


@dataclass(frozen=True, order=True)
class Key:
    person: str
    occasion: str
    participant: str = field(default="", compare=False)
    visit: str = field(default="", compare=False)
    """The last two are as they were written."""

    @classmethod
    def of(cls, row: Row) -> "Key":
        participant, visit = codes_of(row)
        return cls(folded(participant), folded(visit), participant, visit)

    def __str__(self) -> str:
        return self.participant + (f" (visit {self.visit})" if self.visit else "")

    def listed_twice(self, row: Row) -> InputError:
        advice = "Keep one." if self.visit else "Keep one, or add a visit column."
        return row.error(f"participant {self} is a duplicate of an earlier row. {advice}")


def match(
    keys: Sequence[Key], others: Collection[Key], name: str, drop_unmatched: bool
) -> list[Key | None]:
    """For each key of the features, the key of the table called `name`.

    A row without a visit stands for its participant.
    """
    visits = Counter(other.person for other in others)
    lone = {other.person: other for other in others if visits[other.person] == 1}

    def partner(key: Key) -> Key | None:
        found = next((other for other in (key, Key(key.person, "")) if other in others), None)
        return found or (None if key.occasion else lone.get(key.person))

    partners = [partner(key) for key in keys]
    if not any(partners):
        raise InputError(
            f"No participant of {name} matches one of the features, which has {_some(keys)}."
        )
    lacking = [key for key, found in zip(keys, partners, strict=True) if not found]
    spare = sorted(set(others) - set(filter(None, partners)))
    problems = [f"{name} has no row for {_some(lacking)}"] * bool(lacking)
    problems += [f"the features have no row for {_some(spare)}"] * bool(spare)
    if problems and not drop_unmatched:
        raise InputError(
            f"Some participants are unmatched: {'; '.join(problems)}. Correct the codes, or leave "
            "those rows out with --drop-unmatched."
        )
    return partners


def _some(keys: Sequence[Key]) -> str:
    return ", ".join(map(str, keys[:5])) + (f" and {len(keys) - 5} more" if len(keys) > 5 else "")
