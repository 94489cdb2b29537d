"""Recordings that wait to be sent. Nothing in it is readable without the key, names included."""

import hmac
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from facemetry.core.people import folded
from facemetry.core.result import Record
from facemetry.media.manifest import MANIFEST, Manifest
from facemetry_capture.folders import Folder
from facemetry_capture.recorder import COLOUR, disk_faults, seal

_TICKET = "ticket"


class Ticket(Record):
    format_version: Literal[1] = 1
    study_id: str
    participant: str
    visit: str
    date: str = ""
    """Of the examination, which for a playback is not known."""


class Spool:
    def __init__(self, home: Path, key: bytes) -> None:
        self.path, self._done, self._key = home / "spool", home / "recorded", key
        for folder in (self.path, self._done):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def has_recorded(self, ticket: Ticket) -> bool:
        return self._mark(ticket).exists()

    @contextmanager
    def new(self, ticket: Ticket) -> Iterator[Folder]:
        """It is locked until the recording ends, or its process dies."""
        folder = Folder(self.path / f"{time.time_ns():x}{secrets.token_hex(4)}", self._key)
        with disk_faults(), _lock(folder):
            folder.path.mkdir()
            (folder / _TICKET).put(ticket.model_dump_json().encode())
            try:
                yield folder
            finally:
                if not (folder.path / COLOUR).exists():
                    self.remove(folder)
                else:
                    self.note_recorded(ticket)

    def note_recorded(self, ticket: Ticket) -> None:
        with suppress(OSError):  # On a full disk, the uploader will note it.
            self._mark(ticket).touch()

    def folders(self) -> list[Folder]:
        return [Folder(path, self._key) for path in sorted(self.path.iterdir()) if path.is_dir()]

    def waiting(self) -> Iterator[Folder]:
        """The oldest first, each locked while it is in hand. One that is being recorded is left."""
        for folder in self.folders():
            with suppress(Timeout), _lock(folder):
                if (folder.path / _TICKET).exists() and (folder.path / COLOUR).exists():
                    yield folder
                elif folder.path.exists():
                    self.remove(folder)
            if not folder.path.exists():
                with suppress(OSError):
                    folder.path.with_suffix(".lock").unlink()

    def remove(self, folder: Folder) -> None:
        """The ticket goes first, so that half a removal is never sent as another recording."""
        (folder.path / _TICKET).unlink(missing_ok=True)
        shutil.rmtree(folder.path)

    def size_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.path.glob("*/*.mkv"))

    def _mark(self, ticket: Ticket) -> Path:
        visit = "\n".join([ticket.study_id, folded(ticket.participant), folded(ticket.visit)])
        return self._done / hmac.new(self._key, visit.encode(), "sha256").hexdigest()


def opened(folder: Folder) -> tuple[Ticket, Manifest]:
    """One that was cut off gets its checksums now. With another key, it raises `ValueError`."""
    ticket = Ticket.model_validate_json((folder / _TICKET).read())
    manifest = Manifest.model_validate_json((folder / MANIFEST).read())
    return ticket, manifest if manifest.sha256 else seal(folder, manifest)


def _lock(folder: Folder) -> FileLock:
    return FileLock(folder.path.with_suffix(".lock"), timeout=0)
