"""Reading features: a row for each participant or visit, and columns of any name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facemetry.core.arrays import Floats
from facemetry.core.errors import InputError
from facemetry.core.measuring import VERSION_FIELD, common_version, version_in
from facemetry.core.people import IS_FEMALE, PARTICIPANT, VISIT, is_total
from facemetry.core.result import FIRST_MEASURING_VERSION
from facemetry.core.table_files import check_file
from facemetry.core.tables import UNKNOWN, Row, names_by_alias, open_table, plain_name
from facemetry.evaluation.keys import Key, match

MAX_BYTES = 2_000_000_000
MAX_COLUMNS = 1_000_000
MAX_VALUES = 250_000_000
ANALYSE_AGAIN = "Run facemetry study again, and take the tables that it writes."
_LARGEST = 1e18
_OF_A_STUDY = ("clinical.csv", "features.csv", "features.parquet")
_ONLY_IN_CLINICAL = "puff_cheeks.left.cheek_bulge_estimated_best"
# A row number is no feature, and gives the label away in a table that is sorted by it.
_ROW_NUMBER = re.compile(r"|unnamed: \d+|index|__index_level_\d+__", re.IGNORECASE)
_REMARK = re.compile(r"notes?|remarks?|comments?|site|date|file|recording", re.IGNORECASE)
_NO_FEATURE = re.compile(r"fshd|diagnosis|labels?|target|class|group|grade|outcome|.*_label", re.I)
_Content = tuple[list[str], Iterator[tuple[Row, Floats]]]
_WORDS = dict.fromkeys(UNKNOWN | {"other"}, "nan") | {
    word: str(int(value)) for word, value in (IS_FEMALE | {"true": 1, "false": 0}).items()
}


@dataclass(frozen=True)
class FeatureTable:
    """Rows and columns are sorted, so that their order in the file changes no figure."""

    keys: list[Key]
    names: list[str]
    values: Floats
    measuring_version: int | None = None
    """None where nothing tells it, as for a user's own features."""

    @classmethod
    def sorted(
        cls, keys: Sequence[Key], names: Sequence[str], values: Floats, version: int | None = None
    ) -> "FeatureTable":
        folded = [name.casefold() for name in names]
        if twice := [name for name, count in Counter(folded).items() if count > 1]:
            raise InputError(f"The features have two columns named {twice[0][:60]!r}. Keep one.")
        rows = sorted(range(len(keys)), key=keys.__getitem__)
        columns = sorted(range(len(names)), key=folded.__getitem__)
        values = values[np.ix_(rows, columns)]
        return cls(
            [keys[row] for row in rows], [names[column] for column in columns], values, version
        )


def read_features(files: Sequence[Path], drop_unmatched: bool = False) -> FeatureTable:
    """Several tables are joined."""
    keys, names, values, versions = _read(files[0])
    for file in files[1:]:
        other_keys, other_names, other, other_versions = _read(file)
        versions |= other_versions
        place: dict[Key | None, int] = {key: row for row, key in enumerate(other_keys)}
        partners = match(keys, set(other_keys), file.name, drop_unmatched)
        kept = [row for row, partner in enumerate(partners) if partner]
        values = np.hstack([values[kept], other[[place[partners[row]] for row in kept]]])
        keys, names = [keys[row] for row in kept], names + other_names
    version = common_version(versions, "The features", ANALYSE_AGAIN)
    return FeatureTable.sorted(keys, names, values, version)


def label_among_features(name: str, why: str) -> InputError:
    return InputError(
        f"The label is among the features: the column {name[:60]!r} {why}. A model would only "
        "read the answer from it. Remove that column."
    )


def _read(path: Path) -> tuple[list[Key], list[str], Floats, set[int]]:
    """The last are the measuring versions of its rows."""
    found: dict[Key, Floats] = {}
    with (_parquet if path.suffix.lower() == ".parquet" else _text)(path) as (names, rows):
        for row, values in rows:
            key = Key.of(row)
            if key in found:
                raise key.listed_twice(row)
            if (huge := np.flatnonzero(np.abs(values) > _LARGEST)).size:
                raise row.error(f"{names[huge[0]][:60]} is {values[huge[0]]:g}. Leave it empty.")
            found[key] = values.astype(np.float32)
            _check_size(path, len(found), len(names))
    stating = [n for n, name in enumerate(names) if len(name) < 40 and _is_version(name)]
    features = [name for n, name in enumerate(names) if n not in stating]
    if not found or not features:
        raise InputError(f"{path.name} has no {'rows' if features else 'feature columns'}.")
    table = np.array(list(found.values()))
    if not stating:
        return list(found), names, table, _unstated_version(path, names)
    # Rows that were pasted in from a table without the column have empty cells.
    versions = np.nan_to_num(table[:, stating], nan=FIRST_MEASURING_VERSION)
    return list(found), features, np.delete(table, stating, 1), set(map(int, versions.flat))


def _is_version(name: str) -> bool:
    return plain_name(name) == VERSION_FIELD


def _unstated_version(path: Path, names: list[str]) -> set[int]:
    """That of the study in whose folder it lies. Only the first version's clinical.csv has none."""
    if path.name in _OF_A_STUDY and (study := path.with_name("study.json")).is_file():
        return {version_in(study)}
    return {FIRST_MEASURING_VERSION} if _ONLY_IN_CLINICAL in names else set()


def _feature_places(path: Path, header: list[str], known: list[str]) -> list[int]:
    _check_size(path, 1, len(header))
    if label := next(filter(_NO_FEATURE.fullmatch, header), None):
        raise label_among_features(label, "is named like one")
    ignored = (_ROW_NUMBER.fullmatch(name) or _REMARK.fullmatch(name) for name in header)
    return [place for place, skip in enumerate(ignored) if not (skip or known[place])]


def _check_size(path: Path, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_VALUES:
        raise InputError(
            f"{path.name} is over the limit of {MAX_COLUMNS:,} columns or {MAX_VALUES:,} values."
        )


@contextmanager
def _text(path: Path) -> Iterator[_Content]:
    def rows() -> Iterator[tuple[Row, Floats]]:
        marks: set[str] = set()
        for row, cells in table.rows():
            if not is_total(row):
                own = ["nan" if cells[place] in UNKNOWN else cells[place] for place in places]
                values, joined = _numbers(row, own, names), "".join(own)
                marks |= {mark for mark in ".," if mark in joined}
                if len(marks) > 1:
                    raise row.error(
                        "the table's numbers have both points and commas, so 1,234 could be read "
                        "in two ways. Use one decimal mark, and no thousands separator."
                    )
                yield row, values

    with open_table(path, PARTICIPANT, VISIT, MAX_BYTES) as table:
        places = _feature_places(path, table.header, table.known)
        names = [table.header[place] for place in places]
        yield names, rows()


def _numbers(row: Row, cells: list[str], names: list[str]) -> Floats:
    with suppress(ValueError):
        return np.array(cells, float)
    values = []
    for name, cell in zip(names, cells, strict=True):
        text = cell.strip().lower().replace(",", ".").replace("\N{MINUS SIGN}", "-")
        try:
            values.append(float(_WORDS.get(text, text)))
        except ValueError:
            raise row.error(
                f"{name[:60]} is {cell[:40]!r}, which is not a number. Correct it, or remove "
                "the column if it is no feature."
            ) from None
    return np.array(values)


@contextmanager
def _parquet(path: Path) -> Iterator[_Content]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    check_file(path, MAX_BYTES)
    aliases = names_by_alias(PARTICIPANT | VISIT)
    try:
        with pq.ParquetFile(path) as file:
            _check_size(path, file.metadata.num_rows, file.metadata.num_columns)
            table = file.read(use_threads=False)
        header = table.column_names
        known = [aliases.get(plain_name(name), "") for name in header]
        places = _feature_places(path, header, known)
        codes = {name: table[n].to_pylist() for n, name in enumerate(known) if name}
        columns = [chunk for n in places for chunk in table[n].cast(pa.float64()).chunks]
        values = pa.chunked_array(columns, pa.float64()).to_numpy().reshape(-1, len(table) or 1).T
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path.name} is no Parquet table of numbers: {error}") from error
    if "participant" not in known:
        raise InputError(f"{path.name} has no participant column.")
    rows = (
        Row(
            {c: "" if v[n] is None else str(v[n]) for c, v in codes.items()},
            f"{path.name}, row {n + 1}",
        )
        for n in range(len(table))
    )
    yield [header[place] for place in places], zip(rows, values, strict=False)
