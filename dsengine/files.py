"""Reading with a size limit, and writing that never leaves half a file."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from dsengine.errors import BadFileError

StrPath = str | os.PathLike[str]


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
    drafts = {path: path.with_name(f".{os.urandom(8).hex()}.tmp") for path in files}
    path = Path()
    new_folders: list[Path] = []
    try:
        for path, draft in drafts.items():
            if path.is_dir():
                raise BadFileError(path, "is a folder. Move it, or choose another name.")
            _make_folder(path.parent, new_folders)
            with draft.open("wb") as file:
                file.write(files[path])
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
        for path in files:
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
