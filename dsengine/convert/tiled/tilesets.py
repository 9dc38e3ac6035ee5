"""Finding the picture and the properties of a tile from its id in a map."""

import os
from pathlib import Path

import numpy as np

from dsengine.convert.decoding import ImageReader
from dsengine.convert.images import CLEAR, Bytes
from dsengine.convert.settings import parse_color
from dsengine.convert.tiled.documents import Node, read_document
from dsengine.errors import BadFileError

# A cell of a layer is a tile's id below these flags.
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILE_ID = (1 << 28) - 1


class Tileset:
    """One tileset, whose tiles a map or a template numbers from `first_id`."""

    def __init__(self, reference: Node) -> None:
        self.first_id = reference.count("firstgid", 1)
        is_external = "source" in reference.fields
        self.node = read_document(reference.file("source"), "tileset") if is_external else reference
        self._tiles = {tile.count("id"): tile for tile in self.node.children("tiles")}

    def tile(self, tile_id: int) -> Node:
        """Return what the tileset says of a tile, which is often nothing."""
        return self._tiles.get(tile_id - self.first_id) or Node(self.node.path, "a tile", {})

    def properties(self) -> dict[int, dict[str, object]]:
        """Return the custom properties of each id that has some."""
        found = {self.first_id + number: it.properties() for number, it in self._tiles.items()}
        return {tile_id: values for tile_id, values in found.items() if values}


class Tilesets:
    """All the tilesets of a map. Each image is read once, and only if a cell shows it."""

    def __init__(self, document: Node, reader: ImageReader, transparent: int | None) -> None:
        self.all = sorted(map(Tileset, document.children("tilesets")), key=lambda it: it.first_id)
        self._path = document.path
        self._reader = reader
        self._transparent = transparent
        self._images: dict[tuple[Path, int | None], Bytes] = {}

    def owner(self, tile_id: int) -> Tileset:
        """Return the tileset that an id belongs to."""
        for tileset in reversed(self.all):
            if tileset.first_id <= tile_id:
                return tileset
        raise self._unknown(tile_id)

    def id_in_map(self, tileset: Tileset, tile_id: int) -> int:
        """Return the map's id for a tile of any tileset, such as a template's, or else 0."""
        if tileset in self.all:
            return tile_id
        for own in self.all:
            if os.path.normpath(own.node.path) == os.path.normpath(tileset.node.path):
                return tile_id - tileset.first_id + own.first_id
        return 0

    def cell_pixels(self, cell: int, width: int, height: int) -> Bytes:
        """Return the RGBA pixels that a cell shows, with its flips."""
        tile_id = cell & TILE_ID
        if not tile_id:
            return np.zeros((height, width, 4), np.uint8)
        pixels = self._tile_pixels(tile_id)
        if not pixels.size:
            raise self._unknown(tile_id)
        if cell & FLIP_DIAGONAL:  # Tiled does this flip before the other two.
            pixels = pixels.swapaxes(0, 1)
        if pixels.shape[:2] != (height, width):
            raise BadFileError(
                self._path,
                f"tile {tile_id} is {pixels.shape[1]}x{pixels.shape[0]}, but the map's cells are "
                f"{width}x{height}. Use tiles of that size, or place it as an object.",
            )
        return pixels[:: -1 if cell & FLIP_Y else 1, :: -1 if cell & FLIP_X else 1]

    def _tile_pixels(self, tile_id: int) -> Bytes:
        tileset = self.owner(tile_id)
        sheet, tile = tileset.node, tileset.tile(tile_id)
        if "image" in tile.fields:  # A collection of images, or of rectangles within them.
            image = self._image(tile)[tile.count("y", 0) :, tile.count("x", 0) :]
            return image[: tile.count("height", 0) or None, : tile.count("width", 0) or None]
        if "image" not in sheet.fields:
            raise self._unknown(tile_id)
        margin, spacing = sheet.count("margin", 0), sheet.count("spacing", 0)
        width, height = sheet.count("tilewidth", least=1), sheet.count("tileheight", least=1)
        image = self._image(sheet)[margin:, margin:]
        columns = sheet.count("columns", 0) or (image.shape[1] + spacing) // (width + spacing)
        row, column = divmod(tile_id - tileset.first_id, max(columns, 1))
        return image[row * (height + spacing) :, column * (width + spacing) :][:height, :width]

    def _image(self, owner: Node) -> Bytes:
        path, key = owner.file("image"), self._transparent
        if color := owner.text("transparentcolor"):
            try:
                key = parse_color(color)
            except ValueError as error:
                raise owner.damaged(f"has {color[:40]!r} for its transparent colour") from error
        if (path, key) not in self._images:
            picture = self._reader.read(path)
            rgba = picture.rgba().copy()
            rgba[picture.words(key) == CLEAR] = 0
            self._images[path, key] = rgba
        return self._images[path, key]

    def _unknown(self, tile_id: int) -> BadFileError:
        return BadFileError(self._path, f"uses tile {tile_id}, which no tileset has. Erase it.")
