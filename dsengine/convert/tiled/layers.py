"""Reading a map's tile layers as pictures, with its objects."""

import base64
import contextlib
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import TILE, Cells, MapObject
from dsengine.convert.decoding import ImageReader
from dsengine.convert.images import Picture, check_size
from dsengine.convert.settings import Entry
from dsengine.convert.tiled.documents import Node, read_document
from dsengine.convert.tiled.objects import ObjectReader
from dsengine.convert.tiled.tilesets import TILE_ID, Tilesets
from dsengine.errors import BadFileError

MAX_CELLS = 2048 * 2048
MAX_MAP_TILES = 4096 * 4096
MAX_CELL_SIZE = 256
MAX_OBJECTS = 1 << 16
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS

Offset = tuple[float, float]


class TileLayer(NamedTuple):
    """`picture` is a column of the layer's different cells, and `grid` says which goes where."""

    name: str
    picture: Picture
    grid: NDArray[np.intp]
    cells: Cells
    objects: tuple[MapObject, ...]


def read_layers(entry: Entry, reader: ImageReader, notes: list[str]) -> Iterator[TileLayer]:
    """Yield each tile layer of a map. All of them carry all of its objects."""
    path = entry.path
    document = read_document(path, "map")
    width, height = _cell_size(document)
    layers = list(_flattened(document, (0, 0), notes))
    tile_layers = [layer for layer, _ in layers if layer.text("type") == "tilelayer"]
    _check_layers(document, tile_layers, tiles_per_cell=width * height // TILE**2)
    tilesets = Tilesets(document, reader, entry.settings.transparent)
    properties = {key: it for tileset in tilesets.all for key, it in tileset.properties().items()}
    objects = _objects(document, layers, tilesets)
    for tileset in tilesets.all:
        if any(tileset.node.child("tileoffset").number(axis, 0) for axis in "xy"):
            notes.append(f"{path}: tileset {tileset.node.text('name')!r} loses its drawing offset.")
    for layer in tile_layers:
        flagged_ids = _cells(layer)
        different, grid = np.unique(flagged_ids, return_inverse=True)
        check_size(path, width, height * len(different))
        column = [tilesets.cell_pixels(cell, width, height) for cell in different.tolist()]
        picture = reader.counted(Picture(path, np.concatenate(column)))
        cells = Cells(flagged_ids & np.uint32(TILE_ID), width, height, properties)
        yield TileLayer(layer.text("name"), picture, grid.reshape(cells.ids.shape), cells, objects)


def _cell_size(document: Node) -> tuple[int, int]:
    if document.text("orientation", "orthogonal") != "orthogonal" or document.count("infinite", 0):
        raise BadFileError(
            document.path, "must be orthogonal and not infinite. Change its Map Properties."
        )
    width, height = document.count("tilewidth"), document.count("tileheight")
    if any(side not in range(TILE, MAX_CELL_SIZE + 1, TILE) for side in (width, height)):
        raise BadFileError(
            document.path,
            f"has {width}x{height} cells. "
            f"Make their sides multiples of {TILE}, up to {MAX_CELL_SIZE}.",
        )
    return width, height


def _flattened(group: Node, offset: Offset, notes: list[str]) -> Iterator[tuple[Node, Offset]]:
    """Yield the layers within groups of any depth, each with how far it is moved."""
    for layer in group.children("layers"):
        kind, where = layer.text("type"), f"{layer.path}: layer {layer.text('name')!r}"
        moved = offset[0] + layer.number("offsetx", 0), offset[1] + layer.number("offsety", 0)
        if kind not in ("tilelayer", "objectgroup", "group"):
            notes.append(f"{where} holds neither tiles nor objects, and was passed over.")
        elif kind != "objectgroup" and (layer.number("opacity", 1) != 1 or layer.text("tintcolor")):
            notes.append(f"{where} loses its opacity and tint.")
        if kind == "tilelayer" and any(moved):
            notes.append(f"{where} loses its offset.")
        if kind == "group":
            yield from _flattened(layer, moved, notes)
        else:
            yield layer, moved


def _check_layers(document: Node, layers: list[Node], *, tiles_per_cell: int) -> None:
    path = document.path
    if not layers:
        raise BadFileError(path, "has no tile layers. Add one in Tiled.")
    limit = min(MAX_CELLS, MAX_MAP_TILES // tiles_per_cell)
    if sum(layer.count("width") * layer.count("height") for layer in layers) > limit:
        raise BadFileError(path, f"is over the limit of {limit:,} cells in all. Split it.")
    names: set[str] = set()
    for name in (layer.text("name") for layer in layers):
        if name in names:
            raise BadFileError(path, f"has two tile layers named {name!r}. Rename one in Tiled.")
        names.add(name)


def _objects(
    document: Node, layers: list[tuple[Node, Offset]], tilesets: Tilesets
) -> tuple[MapObject, ...]:
    placed = [
        (node, layer.text("name"), offset)
        for layer, offset in layers
        for node in layer.children("objects")
    ]
    if len(placed) > MAX_OBJECTS:
        raise BadFileError(
            document.path, f"is over the limit of {MAX_OBJECTS:,} objects. Split it."
        )
    reader = ObjectReader(tilesets)
    return tuple(reader.read(*it) for it in placed)


def _cells(layer: Node) -> NDArray[np.uint32]:
    """Return the tile id, with its flags, at each place in a layer."""
    rows, columns = layer.count("height", least=1), layer.count("width", least=1)
    compression = layer.text("compression")
    if compression not in ("", "zlib", "gzip"):
        raise BadFileError(
            layer.path,
            f"is compressed with {compression}. "
            "Choose CSV, zlib or gzip as the Tile Layer Format in its Map Properties.",
        )
    data = layer.fields.get("data", [])
    with contextlib.suppress(ValueError, TypeError, OverflowError, zlib.error):
        if layer.text("encoding") == "base64":
            data = base64.b64decode(data)
            if compression:  # One cell too many is enough to show that the size is wrong.
                data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, 4 * (rows * columns + 1))
            return np.frombuffer(data, "<u4").reshape(rows, columns)
        numbers = data.replace(",", " ").split() if isinstance(data, str) else data
        return np.array(list(map(int, numbers)), np.uint32).reshape(rows, columns)
    raise layer.damaged(f"does not hold its {columns}x{rows} cells")
