"""A tile map on a layer, and what lies where on it."""

from collections.abc import Mapping
from math import ceil, floor
from types import MappingProxyType

import numpy as np

from dsengine.assets import ENTRY_TILE, TILE, Cells, MapObject
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.stage.streaming import StreamedMap
from dsengine.stage.world import World


class Background(StreamedMap):
    """Made by `Screen.background`."""

    __slots__ = ()

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """The objects placed on its Tiled map, such as spawn points."""
        return self._map.objects

    def tile_at(self, x: float, y: float) -> int:
        """What lies at a point of the world: the id in a Tiled map, or an image's tile number.

        It is 0 where there is nothing. An image's tiles count from 1, as they are first met.
        """
        cells = self._lookup()
        cell = self._cell(cells, x, y)
        return int(cells.ids[cell]) if cell else 0

    def properties_at(self, x: float, y: float) -> Mapping[str, object]:
        """The custom properties of the Tiled tile at a point of the world."""
        return MappingProxyType(self._lookup().properties.get(self.tile_at(x, y), {}))

    def tiles_in(self, x: float, y: float, width: float, height: float) -> set[int]:
        """Every tile but 0 that a box of the world overlaps."""
        if width <= 0 or height <= 0:
            return set()
        cells = self._lookup()
        world = self._stack.camera.world
        left, top = self._lap_start(world)
        xs = _probes(x, width, cells.width, self.x + left, world.width)
        ys = _probes(y, height, cells.height, self.y + top, world.height)
        return {self.tile_at(across, down) for across in xs for down in ys} - {0}

    def set_tile(self, x: float, y: float, tile: int) -> None:
        """Replace the tile at a point of the world by one that the map has, or by 0 for none.

        It looks as it does where the map first uses it, flips included.
        """
        cells = self._lookup()
        cell = self._cell(cells, x, y)
        if cell is None:
            raise ValueError(f"({x}, {y}) is outside {self.name}")
        if cells is self._map.cells:  # Other users share the map.
            cells = self._cells = Cells(
                cells.ids.copy(), cells.width, cells.height, cells.properties
            )
        target = self._entries[_cell_entries(cells, cell)]
        if tile:
            target[:] = self._map.entries[_cell_entries(cells, self._first_use(tile))]
        else:
            count = len(self._tiles)
            target[:] = self._blank_tile()
            if len(self._tiles) > count:
                self._install()
        cells.ids[cell] = tile
        self._corner = None

    def _first_use(self, tile: int) -> tuple[int, int]:
        ids = (self._map.cells or self._image_cells()).ids
        row, column = np.unravel_index(np.argmax(ids == tile), ids.shape)
        if ids[row, column] != tile:
            raise ValueError(f"{self.name} has no tile {tile}. Place one somewhere in the map.")
        return int(row), int(column)

    def _lookup(self) -> Cells:
        if self._cells is None:
            self._cells = self._image_cells()
        return self._cells

    def _image_cells(self) -> Cells:
        solid = self._map.tiles.any(axis=(1, 2))
        ids = (np.cumsum(solid) * solid).astype(np.uint32)
        return Cells(ids[self._map.entries & ENTRY_TILE], TILE, TILE)

    def _cell(self, cells: Cells, x: float, y: float) -> tuple[int, int] | None:
        world = self._stack.camera.world
        rows, columns = cells.ids.shape
        uneven = world.width % (columns * cells.width) or world.height % (rows * cells.height)
        left, top = self._lap_start(world) if uneven else (0, 0)
        row = int((top + world.wrap_y(y - self._values["y"] - top)) // cells.height)
        column = int((left + world.wrap_x(x - self._values["x"] - left)) // cells.width)
        if self._repeat:
            return row % rows, column % columns
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def _lap_start(self, world: World) -> tuple[int, int]:
        """The pixel of the map from which one lap of the world is counted.

        A repeating picture runs on over the seam, so its lap is the one around the view.
        """
        if not self._repeat:
            return 0, 0
        x, y = self._scroll()
        return x - (world.width - WIDTH) // 2, y - (world.height - HEIGHT) // 2


def _probes(start: float, length: float, step: int, seam: float, lap: int) -> list[int]:
    """Along one axis, a pixel in each cell that a span overlaps. A seam may cut a cell short."""
    first, end = floor(start), ceil(start + length)
    probes = [*range(first, end, step), end - 1]
    if lap:
        probes += range(first + (ceil(seam) - 1 - first) % lap, end, lap)
        probes += range(first + (ceil(seam) - first) % lap, end, lap)
    return probes


def _cell_entries(cells: Cells, cell: tuple[int, int]) -> tuple[slice, slice]:
    down, across = cells.height // TILE, cells.width // TILE
    row, column = cell
    return slice(row * down, (row + 1) * down), slice(column * across, (column + 1) * across)
