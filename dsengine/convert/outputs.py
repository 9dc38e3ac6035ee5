"""Collecting a run's output files, so that all are checked before any is written."""

import contextlib
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from dsengine.errors import BadFileError, DsError
from dsengine.files import read_bytes, write_files

Item = TypeVar("Item")
_PROGRESS_DELAY = 0.5


class Outputs:
    """Files that are written together or not at all, and never over an input or each other."""

    def __init__(self) -> None:
        self.files: dict[Path, bytes] = {}
        self._owners: dict[str, object] = {}

    def add(self, path: Path, data: bytes, owner: object) -> None:
        """Add a file that is made from `owner`."""
        # Letter case is ignored everywhere, so that a project also builds on Windows and macOS.
        key = os.path.abspath(path).casefold()  # noqa: PTH100 (pathlib would ask the disk)
        if key in self._owners:
            raise DsError(
                f"{self._owners[key]} and {owner} would both be written to {path}. "
                "Rename one of them."
            )
        self._owners[key] = owner
        self.files[path] = data

    def listing(self, folder: Path | None = None) -> str:
        """Return a line for each file, with its path from `folder` and its size."""
        paths = [path.relative_to(folder) if folder else path for path in self.files]
        sizes = map(len, self.files.values())
        return "".join(
            f"{it.as_posix()}: {n:,} bytes\n" for it, n in zip(paths, sizes, strict=True)
        )

    def write(self, inputs: Iterable[Path]) -> None:
        """Write every file. One that is right already only has its date renewed, for make."""
        existing = {path: identity for path in self.files if (identity := _identity(path))}
        sources = set(map(_identity, inputs)) if existing else set()
        for path, identity in existing.items():
            if identity in sources:
                raise DsError(f"{path} is an input, and would be overwritten. Write elsewhere.")
        current = {path for path in existing if _holds(path, self.files[path])}
        changed = {path: data for path, data in self.files.items() if path not in current}
        try:
            write_files(changed)
        except KeyboardInterrupt:
            write_files(changed)  # Stopping here could leave new tiles beside an old palette.
            raise
        for path in current:
            with contextlib.suppress(OSError):
                os.utime(path)


def file_stem(name: str) -> str:
    """Make a name safe as part of a file name, on any system.

    >>> file_stem("../level/ground")
    '___level_ground'
    """
    stem = re.sub(r'^\.+|[\x00-\x1f<>:"/\\|?*]', lambda match: "_" * len(match[0]), name)
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", stem, re.IGNORECASE)
    return f"_{stem}" if is_device or not stem else stem


def with_progress(items: Sequence[Item]) -> Iterator[Item]:
    """Go through items, showing a bar on a terminal once the job has proved to be a long one."""
    deadline = time.monotonic() + _PROGRESS_DELAY
    for done, item in enumerate(items):
        if time.monotonic() >= deadline and sys.stderr.isatty():
            from tqdm import tqdm  # Importing it takes longer than most jobs do.

            yield from tqdm(items[done:], initial=done, total=len(items), unit="file", leave=False)
            return
        yield item


def print_notes(notes: Iterable[str]) -> None:
    """Tell the user each note once."""
    for note in dict.fromkeys(notes):
        print(f"warning: {note}", file=sys.stderr)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return read_bytes(path, limit=len(data)) == data
    except BadFileError:
        return False


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
