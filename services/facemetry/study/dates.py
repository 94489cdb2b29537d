"""Dates as people write them, without guessing between day and month."""

import re
from datetime import datetime

from dateutil.parser import parse

from facemetry.core.errors import InputError

_NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})\b")


def day_comes_first(texts: list[str]) -> bool | None:
    """What a column's dates show about their own order; None if they leave it open or clash."""
    found = [match for text in texts if (match := _NUMERIC.match(text))]
    orders = {True for m in found if int(m[1]) > 12 or m[2] == "."} | {
        False for m in found if int(m[3]) > 12
    }
    return orders.pop() if len(orders) == 1 else None


def parse_date(text: str, day_first: bool | None) -> datetime | None:
    """In local time. Without a time of day, it is midnight."""
    if not text:
        return None
    numeric = _NUMERIC.match(text)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise InputError(
            f"the order of day and month in {text[:40]!r} is unclear. Write it as 2027-01-31."
        )
    try:
        # Two defaults show whether the text left out a part of the date.
        first, second = (
            parse(text, dayfirst=bool(numeric and day_first), default=datetime(2000 + 4 * n, n, n))
            for n in (1, 3)
        )
    except (ValueError, OverflowError):
        first = second = datetime.min
    if first != second or first.year < 1900:
        raise InputError(
            f"{text[:40]!r} is not a date. Write it as 2027-01-31 or 2027-01-31 14:30."
        )
    return first.astimezone().replace(tzinfo=None) if first.tzinfo else first
