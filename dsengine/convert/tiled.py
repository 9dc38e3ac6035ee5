"""Reading the tile layers of a map from the Tiled editor."""

import base64
import contextlib
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pytiled_parser
from numpy.typing import NDArray
from pytiled_parser import Layer, LayerGroup, TiledMap, TileLayer, Tileset
from pytiled_parser.common_types import Color

from dsengine.assets import TILE, Cells
from dsengine.color import rgb
from dsengine.convert.images import CLEAR, Bytes, Picture, check_size, read_picture
from dsengine.convert.settings import Entry
from dsengine.errors import BadFileError
from dsengine.files import read_bytes

MAX_FILE_BYTES = 32 << 20
MAX_CELLS = 2048 * 2048
MAX_CELL_SIZE = 256
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL, _ID = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1


def read_layers(
    entry: Entry, inputs: list[Path], notes: list[str]
) -> Iterator[tuple[str, Picture, NDArray[np.intp], Cells]]:
    """Yield each tile layer's name, a column of its different cells, their places, and its ids."""
    path = entry.path
    tiled = _parse(path)
    layers = list(_tile_layers(path, tiled.layers, notes))
    if not layers:
        raise BadFileError(path, "has no tile layers. Add one in Tiled.")
    width, height = map(int, tiled.tile_size)
    tilesets = _Tilesets(entry, tiled, inputs)
    properties = _properties(tiled.tilesets.values())
    for layer in layers:
        ids = _ids(path, layer)
        different, grid = np.unique(ids, return_inverse=True)
        check_size(path, width, height * len(different))
        column = np.concatenate([tilesets.cell(gid) for gid in different.tolist()])
        cells = Cells(ids & np.uint32(_ID), width, height, properties)
        yield layer.name, Picture(path, column), grid.reshape(ids.shape), cells


def _parse(path: Path) -> TiledMap:
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    if not data:
        raise BadFileError(path, "is empty. Save it again from Tiled.")
    _check_cell_count(path, data)
    try:
        tiled = pytiled_parser.parse_map(path, encoding="utf-8-sig")
    except OSError as error:
        problem = f"needs {error.filename}, which cannot be read ({error.strerror or error})."
        raise BadFileError(path, f"{problem} Mend the path in Tiled.") from error
    except Exception as error:  # The parser checks nothing, so any error may come out of it.
        raise BadFileError(
            path,
            f"is not a Tiled map that can be read ({type(error).__name__}: {error}). "
            "Save it again from Tiled, with CSV, zlib or gzip as its tile layer format.",
        ) from error
    if not str(tiled.version).startswith("1."):
        raise BadFileError(path, f"is in Tiled's format {tiled.version}. Save it as version 1.")
    if tiled.orientation != "orthogonal" or tiled.infinite:
        raise BadFileError(path, "must be orthogonal and not infinite. Change its Map Properties.")
    if any(side not in range(TILE, MAX_CELL_SIZE + 1, TILE) for side in tiled.tile_size):
        raise BadFileError(
            path,
            "has {}x{} cells. ".format(*tiled.tile_size)
            + f"Make their sides multiples of {TILE}, up to {MAX_CELL_SIZE}.",
        )
    return tiled


def _check_cell_count(path: Path, data: bytes) -> None:
    """Measure compressed layers before the parser does, since it would unpack any amount."""
    room = MAX_CELLS - data.count(b",")
    for blob in re.findall(rb"(?:eJ|eN|eA|eF|H4sI)[\w+/\\\s]{64,}", data):
        with contextlib.suppress(ValueError, zlib.error):
            stream = base64.b64decode(blob + b"==")
            unpacked = zlib.decompressobj(32 + 15).decompress(stream, 4 * max(room, 0) + 4)
            room -= len(unpacked) // 4
    if room < 0:
        raise BadFileError(path, f"is over the limit of {MAX_CELLS:,} cells in all. Split it.")


def _tile_layers(path: Path, layers: Iterable[Layer], notes: list[str]) -> Iterator[TileLayer]:
    for layer in layers:
        if layer.opacity != 1 or layer.tint_color or tuple(layer.offset) != (0, 0):
            notes.append(f"{path}: layer {layer.name!r} loses its opacity, tint and offset.")
        if isinstance(layer, LayerGroup):
            yield from _tile_layers(path, layer.layers or [], notes)
        elif isinstance(layer, TileLayer):
            yield layer
        else:
            notes.append(f"{path}: {layer.name!r} is not a tile layer, and was passed over.")


def _ids(path: Path, layer: TileLayer) -> NDArray[np.uint32]:
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        ids = np.array(layer.data, np.uint32)
        if ids.size and ids.shape[::-1] == layer.size:
            return ids
    raise BadFileError(path, f"layer {layer.name!r} is damaged. Save the map again from Tiled.")


def _properties(tilesets: Iterable[Tileset]) -> dict[int, dict[str, object]]:
    def plain(value: object) -> object:
        if isinstance(value, Color):
            return f"#{bytes(value[:3]).hex()}"
        return value.as_posix() if isinstance(value, Path) else value

    return {
        tileset.firstgid + number: {key: plain(value) for key, value in tile.properties.items()}
        for tileset in tilesets
        for number, tile in (tileset.tiles or {}).items()
        if tile.properties
    }


class _Tilesets:
    """Finds the picture of a cell, reading each of a map's images once."""

    def __init__(self, entry: Entry, tiled: TiledMap, inputs: list[Path]) -> None:
        self._path = entry.path
        self._key = entry.settings.transparent
        self._tilesets = sorted(tiled.tilesets.values(), key=lambda it: -it.firstgid)
        self._width, self._height = map(int, tiled.tile_size)
        self._inputs = inputs
        self._images: dict[tuple[Path, int | None], Bytes] = {}

    def cell(self, gid: int) -> Bytes:
        """Return the RGBA pixels that a cell shows, with its flips."""
        if not gid & _ID:
            return np.zeros((self._height, self._width, 4), np.uint8)
        pixels = self._tile(gid & _ID)
        if gid & _FLIP_DIAGONAL:  # Tiled does this flip before the other two.
            pixels = pixels.swapaxes(0, 1)
        if pixels.shape[:2] != (self._height, self._width):
            raise BadFileError(
                self._path,
                f"tile {gid & _ID} is {pixels.shape[1]}x{pixels.shape[0]}, but the map's cells are "
                f"{self._width}x{self._height}. Use tiles of that size.",
            )
        return pixels[:: -1 if gid & _FLIP_Y else 1, :: -1 if gid & _FLIP_X else 1]

    def _tile(self, tile_id: int) -> Bytes:
        tileset = next((it for it in self._tilesets if it.firstgid <= tile_id), None)
        if tileset:
            number = tile_id - tileset.firstgid
            if tileset.image and tileset.columns > 0 and number < tileset.tile_count:
                row, column = divmod(number, tileset.columns)
                x = tileset.margin + column * (tileset.tile_width + tileset.spacing)
                y = tileset.margin + row * (tileset.tile_height + tileset.spacing)
                image = self._image(tileset, tileset.image)
                return image[y : y + tileset.tile_height, x : x + tileset.tile_width]
            if (tile := (tileset.tiles or {}).get(number)) and tile.image:
                return self._image(tileset, tile.image)[tile.y :, tile.x :][
                    : tile.height, : tile.width
                ]
        raise BadFileError(self._path, f"uses tile {tile_id}, which no tileset has. Erase it.")

    def _image(self, tileset: Tileset, name: Path) -> Bytes:
        key = rgb(*tileset.transparent_color[:3]) if tileset.transparent_color else self._key
        if (name, key) not in self._images:
            picture = read_picture(self._path.parent / name)
            self._inputs.append(picture.path)
            rgba = picture.rgba().copy()
            rgba[picture.words(key) == CLEAR] = 0
            self._images[name, key] = rgba
        return self._images[name, key]
