"""Reading the tables that users hand in, as people and spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from facemetry.core.errors import InputError

MAX_BYTES = 5_000_000
_MAX_TITLE_ROWS = 50
YES_NO = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}
Value = TypeVar("Value")


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    """By column name. An optional column that the table lacks is empty."""
    place: str

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def number(self, column: str, default: float | None = None) -> float:
        """With a decimal point or a decimal comma, and no thousands separator."""
        text = self.cells[column]
        if not text and default is not None:
            return default
        return self._parse(column, text)

    def whole(self, column: str, least: int, most: int, default: int | None = None) -> int:
        number = self.number(column, default)
        if number != int(number) or not least <= number <= most:
            raise self.error(
                f"{column} is {number:g}; it must be a whole number from {least} to {most}."
            )
        return int(number)

    def choice(self, column: str, words: Collection[str]) -> str:
        """One of `words`, in any letter case and with any punctuation."""
        word = plain_name(self.cells[column]).replace("_", "")
        if word not in words:
            raise self.error(
                f"{column} is {self.cells[column][:40]!r}; use one of: {', '.join(words)}."
            )
        return word

    def yes_or_no(self, column: str) -> bool | None:
        return YES_NO[self.choice(column, YES_NO)] if self.cells[column] else None

    def parsed(self, column: str, parse: Callable[[str], Value]) -> Value:
        try:
            return parse(self.cells[column])
        except InputError as error:
            raise self.error(str(error)) from None

    def seconds(self, column: str, default: float | None = None) -> float:
        """A number of seconds, or a clock reading such as 1:02.5 or 0:01:02.5."""
        text = self.cells[column]
        if re.fullmatch(r"(\d+:)?\d+:[0-5]\d([.,]\d+)?", text):
            parts = reversed(text.split(":"))
            return sum(self._parse(column, part) * 60.0**n for n, part in enumerate(parts))
        return self._parse(column, text.removesuffix("s")) if text else self.number(column, default)

    def _parse(self, column: str, text: str) -> float:
        plain = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
        if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", plain) and math.isfinite(
            float(plain)
        ):
            return float(plain)
        raise self.error(f"{column} is {text[:40]!r}, which is not a number.")


def read_table(
    path: Path, required: dict[str, set[str]], optional: dict[str, set[str]]
) -> list[Row]:
    """The rows below the header. Each column is given with the other names that it may have."""
    text = read_text(path)
    names = names_by_alias(required | optional)
    try:
        found = [
            table
            for delimiter in ",;\t|"
            if (table := _from_header(text, delimiter, names, set(required)))
        ]
    except csv.Error as error:
        raise InputError(f"{path.name} is not a valid CSV file: {error}.") from error
    if not found:
        raise InputError(
            f"{path.name} has no header row with the columns {' and '.join(required)}."
        )
    header, lines = max(found, key=lambda table: sum(map(bool, table[0])))
    return _rows(path.name, header, lines, set(optional))


def names_by_alias(columns: dict[str, set[str]]) -> dict[str, str]:
    return {alias: name for name, aliases in columns.items() for alias in {name, *aliases}}


def _from_header(
    text: str, delimiter: str, names: dict[str, str], required: set[str]
) -> tuple[list[str], list[tuple[int, list[str]]]] | None:
    """The header that names most columns, since a title may look like one, and the lines below."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    top = [(reader.line_num, cells) for cells in islice(reader, _MAX_TITLE_ROWS)]
    headers = [[names.get(plain_name(cell), "") for cell in cells] for _, cells in top]
    fitting = [n for n, header in enumerate(headers) if required <= set(header)]
    if not fitting:
        return None
    best = max(fitting, key=lambda n: sum(map(bool, headers[n])))
    return headers[best], top[best + 1 :] + [(reader.line_num, cells) for cells in reader]


def read_text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f'{path.name} is not UTF-8 text. Save it as UTF-8, or as "CSV UTF-8".')
    return text


def plain_name(text: str) -> str:
    """In lower case, with its words joined by underscores."""
    return "_".join(re.findall(r"[^\W_]+", text.lower()))


def _rows(
    name: str, header: list[str], lines: list[tuple[int, list[str]]], optional: set[str]
) -> list[Row]:
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise InputError(f"{name} has two columns for {twice[0]}. Keep one.")
    rows = []
    for number, cells in lines:
        cells = [cell.strip() for cell in cells]
        found = dict.fromkeys({*header, *optional}, "") | dict(zip(header, cells, strict=False))
        found.pop("", None)
        row = Row(found, f"{name}, line {number}")
        if any(cells[len(header) :]):
            raise row.error("there are more cells than columns. Is a decimal comma not quoted?")
        if any(found.values()):
            rows.append(row)
    return rows
