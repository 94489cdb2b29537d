"""Where a recording's files go: a plain folder, or an encrypted one in the spool."""

import hashlib
import io
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

_MAGIC, _NONCE_BYTES, _BLOCK = b"FMS1", 8, 16
_HEADER = len(_MAGIC) + _NONCE_BYTES


@dataclass(frozen=True)
class StoredFile:
    path: Path
    key: bytes | None

    def open(self, mode: Literal["rb"]) -> io.BufferedReader:
        return io.BufferedReader(self._raw("r"))

    def create(self) -> io.BufferedWriter:
        return io.BufferedWriter(self._raw("w"))

    def read(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def sha256(self) -> str:
        with self.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def put(self, content: bytes) -> None:
        """All of it or none, also if the power fails."""
        new = StoredFile(self.path.with_suffix(".new"), self.key)
        with new.create() as file:
            file.write(content)
            to_disk(file)
        new.path.replace(self.path)

    def _raw(self, mode: str) -> Any:  # noqa: ANN401
        file = io.FileIO(self.path, mode)
        return _Encrypted(file, self.key) if self.key else file


@dataclass(frozen=True)
class Folder:
    path: Path
    key: bytes | None = None

    def __truediv__(self, name: str) -> StoredFile:
        return StoredFile(self.path / name, self.key)


def to_disk(file: io.BufferedWriter) -> None:
    file.flush()
    os.fsync(file.fileno())


class _Encrypted(io.RawIOBase):
    """AES-256 in counter mode, so that a file can be cut off anywhere, and an upload can resume.

    Only a video's header is ever written twice. Damage is found by the manifest's checksums.
    """

    def __init__(self, file: io.FileIO, key: bytes) -> None:
        self._file, self._cipher = file, algorithms.AES256(key)
        if file.writable():
            self._nonce = secrets.token_bytes(_NONCE_BYTES)
            file.write(_MAGIC + self._nonce)
        else:
            self._nonce = file.read(_HEADER)[len(_MAGIC) :].ljust(_NONCE_BYTES)
            file.seek(_HEADER)

    def readable(self) -> bool:
        return self._file.readable()

    def writable(self) -> bool:
        return self._file.writable()

    def seekable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def close(self) -> None:
        super().close()
        self._file.close()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset + _HEADER * (whence == os.SEEK_SET), whence) - _HEADER

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        at = self.tell()
        plain = self._crypt(at, self._file.read(len(buffer)))
        buffer[: len(plain)] = plain
        return len(plain)

    def write(self, content: Any) -> int:  # noqa: ANN401
        return self._file.write(self._crypt(self.tell(), bytes(content)))

    def _crypt(self, at: int, content: bytes) -> bytes:
        counter = modes.CTR(self._nonce + (at // _BLOCK).to_bytes(_BLOCK - _NONCE_BYTES))
        stream = Cipher(self._cipher, counter).encryptor()
        stream.update(bytes(at % _BLOCK))
        return stream.update(content)
