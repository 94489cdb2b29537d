"""Finding the recordings in a study's folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from facemetry.media.container import KINECT_STUDIO_SUFFIXES
from facemetry.media.photos import SUFFIXES
from facemetry.media.video import VIDEO_SUFFIXES
from facemetry.pipeline.sources import colour_video_in

# The first that a path names is its camera. Of the frontal ones, the earlier is measured.
_CAMERAS = ("left", "right", "kinect", "front")
FRONTAL = ("kinect", "front")


@dataclass(frozen=True)
class Recording:
    path: Path
    """A video, a recording's folder or a folder of photos."""
    name: str
    """The path within the study's folder."""

    @property
    def parts(self) -> list[str]:
        """Its folders and its own name, without a suffix."""
        return (self.name if self.path.is_dir() else self.name.rsplit(".", 1)[0]).split("/")

    @property
    def words(self) -> list[str]:
        return words_of("/".join(self.parts))

    @property
    def camera(self) -> str:
        return next((camera for camera in _CAMERAS if camera in self.words), "front")

    @property
    def video(self) -> Path | None:
        return colour_video_in(self.path) if self.path.is_dir() else self.path

    @property
    def is_kinect_studio(self) -> bool:
        return self.path.suffix.lower() in KINECT_STUDIO_SUFFIXES


def words_of(text: str) -> list[str]:
    """Runs of letters and of digits. A spreadsheet drops leading zeros, so they do not count."""
    words = re.findall(r"\d+|[^\W\d_]+", text.casefold())
    return [word.lstrip("0") or "0" if word.isdigit() else word for word in words]


def find_recordings(folder: Path) -> list[Recording]:
    return [Recording(path, path.relative_to(folder).as_posix()) for path in sorted(_walk(folder))]


def _walk(folder: Path) -> Iterator[Path]:
    for parent, subfolders, files in os.walk(folder):
        here, names = Path(parent), {name.lower() for name in files}
        # Clips and pictures that Facemetry wrote are no recordings.
        ours = {"clips"} if "sync.json" in names else set()
        ours |= {"examinations"} if "study.json" in names or "matches.csv" in names else set()
        subfolders[:] = [
            name for name in subfolders if not name.startswith(".") and name not in ours
        ]
        colour = colour_video_in(here)
        if here != folder and (colour or any(f"rest{suffix}" in names for suffix in SUFFIXES)):
            yield here
        for path in (here / name for name in files if not name.startswith(".")):
            in_recording_folder = here != folder and colour and path in (colour, here / "depth.mkv")
            if (
                path.suffix.lower() in VIDEO_SUFFIXES + KINECT_STUDIO_SUFFIXES
                and not in_recording_folder
            ):
                yield path
