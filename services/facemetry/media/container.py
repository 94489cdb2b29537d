"""Opening a video file."""

from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from facemetry.core.errors import InputError

# Camera containers only: playlists and the like would make FFmpeg open other files or hosts.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv",
    "protocol_whitelist": "file",
}
# Cameras write tags in any encoding. PyAV 18, the last for Python 3.11, must be told to allow that.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
)
KINECT_STUDIO_SUFFIXES = (".xef", ".xrf")
KINECT_STUDIO_ADVICE = (
    "is a Kinect Studio file, which only Microsoft's Kinect SDK can read. Play it in Kinect "
    "Studio, and record that with facemetry-capture convert --source kinect2."
)


def open_container(path: Path) -> InputContainer:
    if path.suffix.lower() in KINECT_STUDIO_SUFFIXES:
        raise InputError(f"{path.name} {KINECT_STUDIO_ADVICE}")
    try:
        return av.open(str(path.resolve()), container_options=_OPTIONS, **_LENIENT_TAGS)
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from error
    except av.FFmpegError as error:
        raise InputError(_why_unreadable(path)) from error


def _why_unreadable(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(12)
    if not head:
        return f"{path.name} is empty."
    if head[4:8] == b"ftyp" or head[:4] == b"\x1a\x45\xdf\xa3":
        return f"{path.name} is cut off or damaged: its index is missing. Copy it again."
    return f"{path.name} is not a video in a known format, such as MP4, MOV, MKV, WebM or AVI."
