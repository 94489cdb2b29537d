"""Writing a result's files, all or none."""

import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry.core.result import Result
from facemetry.reporting.html import report_html
from facemetry.reporting.tables import cues_csv, grades_csv, measures_csv

_WRITERS: dict[str, Callable[[Result], str]] = {
    "report.html": report_html,
    "measures.csv": measures_csv,
    "grades.csv": grades_csv,
    "cues.csv": cues_csv,
    "result.json": lambda result: result.model_dump_json() + "\n",
}


def check_destination(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a folder in which saving would destroy something other than an earlier result."""
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise InputError(f"{folder} is not a folder.")
    present = [folder / name for name in _WRITERS if (folder / name).exists()]
    marker = folder / "result.json"
    is_result = marker.is_file() and marker.read_bytes().startswith(b'{"format_version":')
    for path in present:
        if not (is_result and path.is_file()) or any(
            i.exists() and path.samefile(i) for i in inputs
        ):
            raise InputError(
                f"Saving would overwrite {path}, which is an input or no part of an earlier "
                "result. Choose another output folder."
            )


def save(result: Result, folder: str | os.PathLike[str]) -> Path:
    """Write the report and the tables, and return the report's path.

    An earlier result in the folder is replaced only by a complete one. Other files stay.
    """
    folder = Path(folder)
    check_destination(folder)
    texts = {name: write(result) for name, write in _WRITERS.items()}
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
            for name, text in texts.items():
                Path(scratch, name).write_text(text, encoding="utf-8", newline="")
            _swap_in(Path(scratch), folder)
    except OSError as error:
        with suppress(OSError):
            if is_new:
                folder.rmdir()
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    return folder / "report.html"


def _swap_in(scratch: Path, folder: Path) -> None:
    """All old files leave before a new one arrives, so that two results are never mixed."""
    moves = [(folder / n, scratch / f"old-{n}") for n in _WRITERS if (folder / n).exists()]
    moves += [(scratch / name, folder / name) for name in _WRITERS]
    done = []
    try:
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException:
        # On Windows, a table that is open in a spreadsheet cannot be moved.
        for source, target in reversed(done):
            target.replace(source)
        raise
