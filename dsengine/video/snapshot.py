"""One screen's video state as a `.npz` file."""

import io
import math
import zipfile

import numpy as np
from numpy.typing import NDArray

from dsengine.errors import BadFileError, LimitError
from dsengine.files import StrPath, read_bytes, write_file
from dsengine.video.engine import Engine

VERSION = 1
MAX_FILE_BYTES = 16 << 20
MAX_HBLANK_ROWS = 1 << 18  # Over twice what rewriting every register and colour on each line takes.

_FIXED_ARRAYS = ("regs", "palette", "oam", "bg_ext_palette", "obj_ext_palette")
_VRAM_ARRAYS = ("bg_vram", "obj_vram")
_MAX_HEADER_BYTES = 4096
_REMEDY = "Use a file written by save_snapshot."


def save_snapshot(engine: Engine, path: StrPath) -> None:
    """Write everything that decides an engine's frame."""
    if len(engine.hblank) > MAX_HBLANK_ROWS:
        raise LimitError(
            f"cannot save {len(engine.hblank):,} HBlank writes: "
            f"a snapshot holds {MAX_HBLANK_ROWS:,}. Remove some."
        )
    arrays = {name: getattr(engine, name) for name in (*_FIXED_ARRAYS, *_VRAM_ARRAYS, "hblank")}
    file = io.BytesIO()
    np.savez_compressed(file, version=np.uint8(VERSION), engine=np.uint8(not engine.main), **arrays)
    write_file(path, file.getvalue())


def load_snapshot(path: StrPath) -> Engine:
    """Read a snapshot into a new engine, or raise `BadFileError`."""
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read_engine(_Reader(path, archive))
    except BadFileError:
        raise
    except Exception as error:  # zipfile, zlib and numpy raise a dozen kinds on damaged input.
        raise BadFileError(path, f"is not a snapshot, or is damaged. {_REMEDY}") from error


class _Reader:
    """Reads arrays, checking what each header claims before anything is unpacked."""

    def __init__(self, path: StrPath, archive: zipfile.ZipFile) -> None:
        self.path = path
        self._archive = archive

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._archive.namelist()

    def fault(self, problem: str) -> BadFileError:
        return BadFileError(self.path, f"{problem}. {_REMEDY}")

    def array(
        self, name: str, dtype: type[np.integer], shape: tuple[int, ...], *, up_to: bool = False
    ) -> NDArray[np.integer]:
        """Read whole numbers that fit `dtype`. With `up_to`, the first axis may be shorter."""
        if name not in self:
            raise self.fault(f"is not a snapshot: it has no {name!r} array")
        member = self._archive.getinfo(f"{name}.npy")
        # zipfile unpacks the other methods without any bound on their size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.fault(f"{name!r} is compressed in a way that numpy does not use")
        with self._archive.open(member) as file:
            data = io.BytesIO(file.read(_MAX_HEADER_BYTES))
            if np.lib.format.read_magic(data) == (1, 0):
                found, fortran, stored = np.lib.format.read_array_header_1_0(data)
            else:
                found, fortran, stored = np.lib.format.read_array_header_2_0(data)
            if stored.kind not in "iu":
                raise self.fault(f"{name!r} holds {stored.name}, not whole numbers")
            shorter = up_to and found and found[1:] == shape[1:] and 0 <= found[0] < shape[0]
            if found != shape and not shorter:
                wanted = f"at most {shape}" if up_to else shape
                raise self.fault(f"{name!r} has the shape {found}, but must be {wanted}")
            size = math.prod(found) * stored.itemsize
            values = np.frombuffer(data.read() + file.read(size + 1), stored)
        values = values.reshape(found, order="F" if fortran else "C")
        converted = values.astype(dtype)
        if not np.array_equal(converted, values):
            raise self.fault(f"{name!r} has values that do not fit {dtype.__name__}")
        return converted


def _read_engine(reader: _Reader) -> Engine:
    version = int(reader.array("version", np.uint32, ())) if "version" in reader else 1
    if version > VERSION:
        raise BadFileError(
            reader.path,
            f"is a version {version} snapshot, and this dsengine reads up to version {VERSION}. "
            "Upgrade dsengine.",
        )
    number = int(reader.array("engine", np.uint8, ()))
    if number > 1:
        raise reader.fault(f"'engine' is {number}, but must be 0 (main) or 1 (sub)")
    engine = Engine(main=number == 0)
    for name in (*_FIXED_ARRAYS, *_VRAM_ARRAYS):
        memory = getattr(engine, name)
        values = reader.array(name, memory.dtype.type, memory.shape, up_to=name in _VRAM_ARRAYS)
        memory[: len(values)] = values
    engine.hblank = reader.array("hblank", np.int32, (MAX_HBLANK_ROWS, 3), up_to=True)
    return engine
