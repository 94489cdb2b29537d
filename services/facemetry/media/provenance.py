"""Telling the synthetic patient's recordings from real ones, by a comment in their files."""

from contextlib import suppress
from pathlib import Path

from PIL import Image

from facemetry.media.container import open_container
from facemetry.media.photos import SUFFIXES, list_photos

SYNTHETIC_COMMENT = "Synthetic face, drawn by Facemetry"


def is_synthetic(recording: Path) -> bool:
    if not recording.is_dir() and recording.suffix.lower() not in SUFFIXES:
        with open_container(recording) as container:
            return container.metadata.get("comment") == SYNTHETIC_COMMENT
    photo = list_photos(recording).rest if recording.is_dir() else recording
    # Reading the photo will name whatever is wrong with it.
    with (
        suppress(OSError, Image.DecompressionBombError),
        Image.open(photo, formats=("JPEG",)) as image,
    ):
        return image.info.get("comment") == SYNTHETIC_COMMENT.encode()
    return False
