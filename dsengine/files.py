"""Reading with a size limit, and writing that never leaves half a file."""

import contextlib
import os
import re
import time
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path

from dsengine.errors import BadFileError

StrPath = str | os.PathLike[str]

# A file is written under such a name and then renamed. The first number stands for its own name.
DRAFT = re.compile(r"\.dsengine-([0-9a-f]{8})-[0-9a-f]{16}\.tmp")
ABANDONED_SECONDS = 3600


def read_bytes(path: StrPath, *, limit: int) -> bytes:
    """Return a file's contents, refusing one of more than `limit` bytes."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadFileError(path, f"cannot be read ({error.strerror}). Check the path.") from error
    if len(data) > limit:
        raise BadFileError(path, f"is over the limit of {limit:,} bytes. Use a smaller file.")
    return data


def read_text(path: StrPath, *, limit: int) -> str:
    """Return a UTF-8 file's text, without its byte order mark."""
    try:
        return read_bytes(path, limit=limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadFileError(path, "is not UTF-8 text. Save it as UTF-8.") from error


def write_files(files: Mapping[Path, bytes], *, sync: bool = False) -> None:
    """Write every file, making folders as needed; on a full disk, change none of them.

    `sync` waits for the disk, which suits data that cannot be made again.
    """
    _clear_drafts(files)
    drafts = {path: _new_draft(path, _tag(path)) for path in files}
    path = Path()
    new_folders: list[Path] = []
    try:
        for path, draft in drafts.items():
            if path.is_dir():
                raise BadFileError(path, "is a folder. Move it, or choose another name.")
            _make_folder(path.parent, new_folders)
            _write_draft(draft, files[path], sync=sync)
        for path in files:
            try:
                drafts[path].replace(path)
            except FileNotFoundError:
                # Another save has cleared it. One that is tagged for no file is safe from the next.
                drafts[path] = _new_draft(path, os.urandom(4).hex())
                _write_draft(drafts[path], files[path], sync=sync)
                drafts[path].replace(path)
            del drafts[path]
    except OSError as error:
        raise BadFileError(
            path, f"cannot be written ({error.strerror}). Check the folder and its free space."
        ) from error
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()
        for folder in reversed(new_folders if drafts else []):
            with contextlib.suppress(OSError):  # It stays if anything is in it.
                folder.rmdir()


def _tag(path: Path) -> str:
    return f"{zlib.crc32(os.fsencode(path.name)):08x}"


def _new_draft(path: Path, tag: str) -> Path:
    return path.parent / f".dsengine-{tag}-{os.urandom(8).hex()}.tmp"


def _write_draft(draft: Path, data: bytes, *, sync: bool) -> None:
    with draft.open("wb") as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(file.fileno())


def _clear_drafts(paths: Collection[Path]) -> None:
    """Remove what killed saves left: any draft of these files, and old drafts beside them."""
    ours = {(path.parent, _tag(path)) for path in paths}
    long_ago = time.time() - ABANDONED_SECONDS
    for folder in {folder for folder, _ in ours}:
        with contextlib.suppress(OSError):
            for found in filter(None, map(DRAFT.fullmatch, os.listdir(folder))):  # noqa: PTH208
                draft = folder / found[0]
                with contextlib.suppress(OSError):
                    if (folder, found[1]) in ours or draft.stat().st_mtime < long_ago:
                        draft.unlink()


def _make_folder(folder: Path, made: list[Path]) -> None:
    """Make a folder and its parents, listing those that were not there."""
    if not folder.is_dir() and folder != folder.parent:
        _make_folder(folder.parent, made)
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            made.append(folder)


def write_file(path: StrPath, data: bytes) -> None:
    """Replace one file in a single step, so that a crash leaves the old one whole."""
    write_files({Path(path): data}, sync=True)
