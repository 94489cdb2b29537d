"""Reading the tables that users hand in, as people and spreadsheets save them."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from facemetry.core.errors import InputError

MAX_BYTES = 5_000_000
_MAX_TITLE_ROWS = 50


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
    if not path.is_file():
        raise InputError(f"{path} is not a file.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB for a table.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".')
    names = {
        alias: name for name, aliases in (required | optional).items() for alias in {name, *aliases}
    }
    try:
        for delimiter in ",;\t|":
            lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            for _, cells in zip(range(_MAX_TITLE_ROWS), lines, strict=False):
                header = [names.get(plain_name(cell), "") for cell in cells]
                if set(required) <= set(header):
                    numbered = [(lines.line_num, cells) for cells in lines]
                    return _rows(path.name, header, numbered, set(optional))
    except csv.Error as error:
        raise InputError(f"{path.name} is not a valid CSV file: {error}.") from error
    raise InputError(f"{path.name} has no header row with the columns {' and '.join(required)}.")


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
