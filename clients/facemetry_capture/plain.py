"""Recording to plain folders, for a site with no server."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from facemetry.core.errors import InputError
from facemetry_capture.folders import Folder
from facemetry_capture.recorder import disk_faults


def place(root: Path, participant: str, visit: str, free: bool = False) -> Path:
    """As `facemetry study` finds it. With `free`, a second recording goes beside the first."""
    code, name = (re.sub(r"[^\w-]+", "-", own) for own in (participant, visit))
    path = root / code / (f"visit-{name}" if name[0].isdigit() else name)
    others = (path.with_name(f"{path.name}{'-again' * n}") for n in count())
    return next(own for own in others if not (free and own.exists()))


@contextmanager
def new_folder(path: Path) -> Iterator[Folder]:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is not empty, and a recording is never overwritten.")
    with disk_faults():
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            yield Folder(path)
        finally:
            with suppress(OSError):  # It goes only if it stayed empty.
                path.rmdir()
