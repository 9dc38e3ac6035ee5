"""The pack file: converted art in one piece, the same to the byte on every machine.

A pack is a header (signature, version, length of the index, CRC-32 of all that follows), a JSON
index, and the little-endian arrays that the index points into.
"""

import json
import math
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import (
    ENTRY_TILE,
    TILE,
    Animation,
    Asset,
    Cells,
    MapObject,
    Pack,
    Sheet,
    TileMap,
)
from dsengine.errors import BadFileError, LimitError
from dsengine.files import StrPath, read_bytes
from dsengine.palette import PALETTE_SIZE, Palette

SUFFIX = ".dspack"
VERSION = 1
MAX_FILE_BYTES = 256 << 20
_SIGNATURE = b"DSPACK"
_HEADER = struct.Struct("<6sHII")

Record = dict[str, Any]


def encode_pack(pack: Pack) -> bytes:
    """Return the contents of a pack file."""
    arrays = bytearray()
    palettes = list(dict.fromkeys(asset.palette for asset in pack.values()))
    index: Record = {"palettes": [_palette_record(it, arrays) for it in palettes], "assets": []}
    object_lists: list[tuple[MapObject, ...]] = []  # A map's layers share one.
    for asset in pack.values():
        record = _asset_record(asset, palettes.index(asset.palette), arrays)
        if isinstance(asset, TileMap) and asset.objects:
            if asset.objects not in object_lists[-1:]:
                object_lists.append(asset.objects)
            record["objects"] = len(object_lists) - 1
        index["assets"].append(record)
    if object_lists:
        index["objects"] = [list(map(_object_record, objects)) for objects in object_lists]
    text = json.dumps(index, separators=(",", ":")).encode()
    size = _HEADER.size + len(text) + len(arrays)
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"the pack would take {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}. "
            "Split the art into several packs."
        )
    checksum = zlib.crc32(arrays, zlib.crc32(text))
    return b"".join([_HEADER.pack(_SIGNATURE, VERSION, len(text), checksum), text, arrays])


def read_pack(path: StrPath) -> Pack:
    """Read a pack file."""
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    if len(data) < _HEADER.size or not data.startswith(_SIGNATURE):
        raise BadFileError(path, "is not a pack. Make one with `dsengine convert`.")
    _, version, index_size, checksum = _HEADER.unpack_from(data)
    if version > VERSION:
        raise BadFileError(
            path, f"is a version {version} pack, and this reads up to {VERSION}. Update dsengine."
        )
    body = memoryview(data)[_HEADER.size :]
    try:
        _require(zlib.crc32(body) == checksum)
        index = json.loads(bytes(body[:index_size]))
        arrays = _Arrays(body[index_size:])
        palettes = [_palette(record, arrays) for record in index["palettes"]]
        objects = [tuple(map(_object, records)) for records in index.get("objects", [])]
        return Pack(_asset(it, palettes[it["palette"]], objects, arrays) for it in index["assets"])
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as e:
        raise BadFileError(path, "is damaged or cut short. Convert the art again.") from e


def _store(array: NDArray[Any], dtype: str, arrays: bytearray) -> list[int]:
    arrays += array.astype(dtype, copy=False).tobytes()
    return list(array.shape)


def _palette_record(palette: Palette, arrays: bytearray) -> Record:
    colors = palette.colors.copy()
    for cycle in palette.cycles:
        colors[cycle.start : cycle.start + cycle.count] = cycle.colors[: cycle.count]
    _store(np.stack([colors, palette.used, palette.reserved]), "<u2", arrays)
    fields = ("name", "start", "count", "colors", "period", "reverse")
    return {"cycles": [{key: getattr(cycle, key) for key in fields} for cycle in palette.cycles]}


def _asset_record(asset: Asset, palette: int, arrays: bytearray) -> Record:
    record: Record = {"name": asset.name, "palette": palette, "bpp": asset.bpp}
    if isinstance(asset, Sheet):
        record["pixels"] = _store(asset.pixels, "u1", arrays)
        record["animations"] = {name: vars(it) for name, it in asset.animations.items()}
        return record
    record["size"] = [asset.width, asset.height]
    record["tiles"] = _store(asset.tiles, "u1", arrays)
    record["entries"] = _store(asset.entries, "<u2", arrays)
    if cells := asset.cells:
        record["cells"] = {
            "ids": _store(cells.ids, "<u4", arrays),
            "size": [cells.width, cells.height],
            "properties": {str(key): dict(values) for key, values in cells.properties.items()},
        }
    return record


def _object_record(thing: MapObject) -> Record:
    return vars(thing) | {"properties": dict(thing.properties)}


class _Arrays:
    """Hands out the stored arrays in the order in which they were written."""

    def __init__(self, data: memoryview) -> None:
        self._data = data

    def take(self, shape: list[int], dtype: str, dimensions: int) -> NDArray[Any]:
        _require(len(shape) == dimensions and _are_counts(*shape))
        array = np.frombuffer(self._data, dtype, math.prod(shape))
        self._data = self._data[array.nbytes :]
        return array.reshape(shape).copy()


def _palette(record: Record, arrays: _Arrays) -> Palette:
    colors, used, reserved = arrays.take([3, PALETTE_SIZE], "<u2", 2)
    palette = Palette(colors & 0x7FFF)
    palette.used |= used != 0
    palette.reserved |= reserved != 0
    for cycle in record["cycles"]:
        _require(_are_counts(cycle["start"], cycle["count"], cycle["period"]))
        options = {key: cycle[key] for key in ("period", "reverse", "name")}
        if cycle["count"] == 1:
            palette.step_through(cycle["start"], cycle["colors"], **options)
        else:
            palette.cycle(cycle["start"], cycle["count"], **options)
    return palette


def _asset(
    record: Record, palette: Palette, object_lists: list[tuple[MapObject, ...]], arrays: _Arrays
) -> Asset:
    name, bpp = record["name"], record["bpp"]
    _require(isinstance(name, str) and bpp in (4, 8))
    if "pixels" in record:
        pixels = arrays.take(record["pixels"], "u1", 3)
        animations = {key: _animation(it, len(pixels)) for key, it in record["animations"].items()}
        return Sheet(name, pixels, palette, animations, bpp)
    width, height = record["size"]
    tiles = arrays.take(record["tiles"], "u1", 3)
    entries = arrays.take(record["entries"], "<u2", 2)
    _require(_are_counts(width, height) and tiles.shape[1:] == (TILE, TILE))
    _require(entries.shape == (-(-height // TILE), -(-width // TILE)))
    _require((entries & ENTRY_TILE).max() < len(tiles))
    cells = _cells(record["cells"], arrays) if "cells" in record else None
    objects = object_lists[record["objects"]] if "objects" in record else ()
    return TileMap(name, tiles, entries, palette, width, height, bpp, cells, objects)


def _animation(record: Record, frame_count: int) -> Animation:
    frames, durations = tuple(record["frames"]), tuple(record["durations"])
    _require(len(frames) == len(durations) > 0 and _are_counts(*durations))
    _require(all(type(frame) is int and 0 <= frame < frame_count for frame in frames))
    return Animation(frames, durations, bool(record["loop"]))


def _cells(record: Record, arrays: _Arrays) -> Cells:
    width, height = record["size"]
    _require(_are_counts(width, height))
    properties = {int(key): dict(values) for key, values in record["properties"].items()}
    return Cells(arrays.take(record["ids"], "<u4", 2), width, height, properties)


def _object(record: Record) -> MapObject:
    points = tuple((float(x), float(y)) for x, y in record["points"])
    fields: Record = {**record, "points": points, "properties": dict(record["properties"])}
    return MapObject(**fields)


def _are_counts(*values: object) -> bool:
    return all(type(value) is int and 0 < value < 1 << 31 for value in values)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the pack contradicts itself")
