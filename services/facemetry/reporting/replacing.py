"""Replacing a command's output files, all or none."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from facemetry.core.errors import InputError


@dataclass(frozen=True)
class Outputs:
    """The files and folders that a command may write. The last is JSON, and marks them as its."""

    names: tuple[str, ...]

    def are_in(self, folder: Path) -> bool:
        marker = folder / self.names[-1]
        return marker.is_file() and marker.read_bytes().startswith(b'{"format_version":')

    def check(self, folder: Path, inputs: Iterable[Path | None] = ()) -> None:
        """Refuse a folder in which writing would destroy something other than earlier output."""
        if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
            raise InputError(f"{folder} is not a folder.")
        sources, earlier = [path.resolve() for path in inputs if path], self.are_in(folder)
        for path in (folder / name for name in self.names):
            holds_input = any(source.is_relative_to(path.resolve()) for source in sources)
            if path.exists() and (holds_input or not earlier):
                raise InputError(
                    f"Saving would overwrite {path}, which is an input or no part of an earlier "
                    "result. Choose another output folder."
                )

    @contextmanager
    def replacing(self, folder: Path) -> Iterator[Path]:
        """Yields a scratch folder to write to. Its content replaces the earlier output."""
        self.check(folder)
        is_new = not folder.exists()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
                yield Path(scratch)
                self._swap_in(Path(scratch), folder)
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
        finally:
            if is_new:
                with suppress(OSError):  # It goes only if it stayed empty.
                    folder.rmdir()

    def write(self, folder: Path, files: dict[str, str]) -> None:
        with self.replacing(folder) as scratch:
            for name, text in files.items():
                (scratch / name).write_bytes(text.encode(errors="replace"))

    def _swap_in(self, scratch: Path, folder: Path) -> None:
        """All old files leave before a new one arrives, so that two results are never mixed."""
        moves = [(folder / name, scratch / f"old-{name}") for name in self.names]
        moves += [(scratch / name, folder / name) for name in self.names]
        done = []
        try:
            for source, target in moves:
                if source.exists():
                    source.replace(target)
                    done.append((source, target))
        except BaseException:
            # On Windows, a table that is open in a spreadsheet cannot be moved.
            for source, target in reversed(done):
                target.replace(source)
            raise
