"""`recording.json`, which a capture node writes beside a recording."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from facemetry.core.errors import InputError
from facemetry.core.result import Record
from facemetry.core.sides import Side
from facemetry.core.table_files import read_text

MANIFEST, CUE_LOG = "recording.json", "cues.csv"


class Manifest(Record):
    format_version: Literal[1] = 1
    software_version: str
    source: str
    turned: Side | None = None
    """Which way the operator saw the head turn, where that was asked."""
    finished: bool = False
    """False where the recording was cut off."""
    dropped_frames: int = 0
    sha256: dict[str, str] = {}


def manifest_beside(video: Path) -> Manifest | None:
    path = video.with_name(MANIFEST)
    if video.stem != "color" or not path.is_file():
        return None
    try:
        return Manifest.model_validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{MANIFEST} is damaged, or needs a newer Facemetry.") from None


def check_copy(video: Path) -> None:
    """The small files may be corrected by hand, so only the videos are held to their checksums."""
    manifest = manifest_beside(video)
    for path in (video, video.with_name("depth.mkv")):
        if manifest and path.name in manifest.sha256 and path.is_file():
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != manifest.sha256[path.name]:
                    raise InputError(f"{path.name} is not as it was recorded. Copy it again.")
