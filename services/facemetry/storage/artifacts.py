"""The artifact store. Keys are made by the server alone, from ids, hashes and fixed names."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

_KEY = re.compile(r"([\w-][\w.-]*/)*[\w-][\w.-]*", re.ASCII)


class StoreError(Exception):
    """The store cannot be reached. The message names no key."""


class StoreFullError(StoreError):
    pass


class MissingArtifactError(Exception):
    pass


class Artifacts(Protocol):
    def put(self, key: str, content: bytes) -> None:
        """Returns once it is durable. A reader sees all of it or nothing."""

    def get(self, key: str) -> bytes: ...

    def under(self, folder: str) -> Iterator[str]: ...

    def erase(self, folder: str) -> None:
        """With every version."""

    def check(self) -> None: ...


def checked(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise ValueError("This is no artifact's key.")
    return key


class FolderArtifacts:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, content: bytes) -> None:
        path = self._root / checked(key)
        with os_errors():
            self.check()  # A volume that is not mounted must not be made anew.
            new = [folder for folder in path.parents if not folder.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, name = tempfile.mkstemp(prefix=".", dir=path.parent)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(descriptor)
                Path(name).replace(path)
            finally:
                Path(name).unlink(missing_ok=True)
            for entry in (path, *new):
                _sync_folder(entry.parent)

    def get(self, key: str) -> bytes:
        with os_errors():
            try:
                return (self._root / checked(key)).read_bytes()
            except FileNotFoundError:
                self.check()
                raise MissingArtifactError from None

    def under(self, folder: str) -> Iterator[str]:
        paths = sorted((self._root / checked(folder)).rglob("[!.]*"))
        return (path.relative_to(self._root).as_posix() for path in paths if path.is_file())

    def erase(self, folder: str) -> None:
        with os_errors(), suppress(FileNotFoundError):
            shutil.rmtree(self._root / checked(folder))

    def check(self) -> None:
        if not self._root.is_dir():
            raise StoreError("The artifacts' folder is not there.")


def _sync_folder(folder: Path) -> None:
    """A new name survives a power cut only with this. Windows has no such call, and no need."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = StoreFullError if error.errno in (errno.ENOSPC, errno.EDQUOT) else StoreError
        raise kind(error.strerror) from error
