"""Where a study keeps each part, and whether that part is still current."""

import hashlib
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from facemetry.core.result import MEASURING_VERSION


def stamp_of(paths: Sequence[Path | None], settings: object) -> str:
    """It changes with the inputs, the settings, the software and the measuring."""
    files = [
        f for p in paths if p for f in (sorted(p.iterdir()) if p.is_dir() else [p]) if f.is_file()
    ]
    described = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    versions = (version("facemetry"), MEASURING_VERSION)
    return hashlib.sha256(repr((described, settings, versions)).encode()).hexdigest()


def is_done(path: Path, stamp: str) -> bool:
    """A stale stamp goes at once, so that it can never vouch for newer output."""
    if path.is_file() and path.read_text() == stamp:
        return True
    path.unlink(missing_ok=True)
    return False


def safe_name(name: str) -> str:
    """A name that is one folder on any system, and differs for different names."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return name if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
