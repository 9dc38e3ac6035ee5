"""A tile map of any size on one layer, streamed through the hardware's map as it scrolls."""

from math import floor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.assets import MAX_TILES, TILE, Asset
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.errors import LimitError
from dsengine.stage import seams
from dsengine.stage.arguments import as_tile_map
from dsengine.stage.layers import MAP_OFFSETS, MAPS, TILE_BYTES, Layer, LayerStack
from dsengine.stage.scanlines import Lines, per_line, register_address
from dsengine.stage.settings import Number, check_present
from dsengine.stage.world import REAL_UNIT, UNIT, World, shortest
from dsengine.video import registers as reg

# The hardware's map is refilled each time the view moves this many pixels.
STREAM_STEP = 32
# How far a line of a streamed map can be shifted before it would show the wrong tiles.
STREAM_MARGIN = 96
# Added before rounding down, so that a sum of tenths that should be whole is.
HALF_UNIT = 0.5 / UNIT


class StreamedMap(Layer):
    """A map of any size that scrolls.

    - `x`, `y`: where its top-left corner is, and `vx`, `vy`: pixels added to them each frame.
    - `parallax`: how far it moves when the camera moves one pixel; 0 holds it still.
    - `width`, `height`: its size in pixels.
    """

    __slots__ = (
        *("_blank", "_cells", "_corner", "_entries", "_line_x", "_line_y", "_map", "_repeat"),
        *("_laps", "_laps_for", "_clear", "_recut", "_register", "_side", "_streams_x"),
        *("_streams_y", "_tiles", "height", "width"),
    )

    x, y, vx, vy, parallax = Number(), Number(), Number(), Number(), Number()

    def __init__(
        self, stack: LayerStack, asset: Asset, *, depth: int, repeat: bool, affine: bool = False
    ) -> None:
        self._map = source = as_tile_map(asset)
        super().__init__(stack, f"the background {source.name!r}", depth=depth, affine=affine)
        self.x = self.y = self.vx = self.vy = 0.0
        self.parallax = 1.0
        self.width, self.height = source.width, source.height
        self._repeat = repeat
        self._tiles = stack.colors.adopt(source.tiles, source.palette)
        self._blank = 0 if repeat else self._blank_tile()
        self._entries = source.entries.copy()
        self._cells = source.cells
        self._line_x: Lines | None = None
        self._line_y: Lines | None = None
        self._side = self._hardware_side()
        # Along an axis where the map's repeats fill the hardware's exactly, nothing is streamed.
        self._streams_y, self._streams_x = (
            not repeat or self._side % cells != 0 for cells in self._entries.shape
        )
        self._corner: object = None  # Stands for the part of the map that the hardware holds.
        self._laps = (0, 0)  # The pixels between the copies that a wrapping world shows.
        self._laps_for: tuple[World | None, float] = None, 1.0  # A world and a parallax.
        # If a lap is no whole number of tiles, the scrolls each way that keep clear of its seam.
        self._clear: tuple[float, ...] = ()
        stack.add(self)

    def shift_lines(self, x: ArrayLike | None = None, y: ArrayLike | None = None) -> None:
        """Move what each of the 192 lines shows right by `x[line]` and down by `y[line]`."""
        check_present(self._stack)
        self._line_x = None if x is None else self._shifts(x, self._streams_x)
        self._line_y = None if y is None else self._shifts(y, self._streams_y)
        if self._clear:
            self._find_seams()

    def _blank_tile(self) -> int:
        blanks = np.flatnonzero(~self._tiles.any(axis=(1, 2)))
        if len(blanks):
            return int(blanks[0])
        if len(self._tiles) == MAX_TILES:
            raise LimitError(
                f"{self.name} needs a blank tile, but uses all {MAX_TILES}. Use one tile fewer."
            )
        self._tiles = np.pad(self._tiles, ((0, 1), (0, 0), (0, 0)))
        return len(self._tiles) - 1

    def _shifts(self, values: ArrayLike, streams: bool) -> Lines:
        shifts = per_line(values, "shift_lines")
        if streams and np.abs(shifts).max() > STREAM_MARGIN:
            raise LimitError(
                f"cannot shift lines of {self.name} by {np.abs(shifts).max()} pixels: the limit is "
                f"{STREAM_MARGIN}, unless it repeats and is 64, 128, 256 or 512 pixels that way."
            )
        return np.negative(shifts, out=shifts)

    def _hardware_side(self) -> int:
        """How many cells the hardware's map has each way."""
        return 512 // TILE

    def _control(self) -> int:
        return super()._control() | reg.BG_8BIT | reg.BG_SIZE

    def _install(self) -> None:
        self._write_tiles(self._tiles)
        self._register = reg.BGHOFS + reg.SCROLL_STRIDE * self.number
        self._corner, self._recut = None, False

    def _write_tiles(self, tiles: NDArray[np.uint8]) -> None:
        start = self.number * TILE_BYTES
        self._stack.vram[start : start + tiles.size] = tiles.ravel()

    def _write_map(self, cells: NDArray[np.uint16]) -> None:
        start = MAPS + MAP_OFFSETS[self.number]
        self._stack.vram[start : start + cells.nbytes].view(np.uint16)[:] = self._arranged(cells)

    def _advance(self) -> None:
        values = self._values
        if values["vx"]:
            values["x"] = floor((values["x"] + values["vx"]) * REAL_UNIT + 0.5) / REAL_UNIT
        if values["vy"]:
            values["y"] = floor((values["y"] + values["vy"]) * REAL_UNIT + 0.5) / REAL_UNIT

    def _scroll(self) -> tuple[int, int]:
        """The pixel of the map that is at the screen's top-left corner."""
        camera, values = self._stack.camera, self._values
        parallax = values["parallax"]
        share = parallax / REAL_UNIT
        x = floor(camera.travel_x * share + HALF_UNIT) - floor(values["x"] + HALF_UNIT)
        y = floor(camera.travel_y * share + HALF_UNIT) - floor(values["y"] + HALF_UNIT)
        if self._repeat:
            return x, y
        world = camera.world
        if world is not self._laps_for[0] or parallax != self._laps_for[1]:
            self._laps_for = world, parallax
            laps = _lap(world.width, parallax), _lap(world.height, parallax)
            if laps != self._laps:
                self._set_laps(*laps)
        across, down = self._laps
        return (
            _nearest(x, WIDTH, self.width, across) if across else x,
            _nearest(y, HEIGHT, self.height, down) if down else y,
        )

    def _set_laps(self, across: int, down: int) -> None:
        self._laps, self._corner = (across, down), None
        self._find_seams()

    def _find_seams(self) -> None:
        (rows, columns), (across, down) = self._entries.shape, self._laps
        self._clear = ()
        if across % TILE or down % TILE:
            self._clear += seams.clear_scrolls(columns, across, WIDTH, self._line_x)
            self._clear += seams.clear_scrolls(rows, down, HEIGHT, self._line_y)

    def _commit(self) -> None:
        x, y = self._scroll()
        # `_stream` would find the same, but the call costs a light frame about a hundredth.
        is_settled = self._corner and not (self._streams_x or self._streams_y)
        if not (is_settled or (self._clear and self._stream_seam(x, y))):
            self._stream(x, y)
        stack, register = self._stack, self._register
        stack.regs[register], stack.regs[register + 1] = x & 0xFFFF, y & 0xFFFF
        if self._line_x is not None:
            stack.scanlines.add(register_address(register), self._line_x, x)
        if self._line_y is not None:
            stack.scanlines.add(register_address(register + 1), self._line_y, y)

    def _stream(self, x: int, y: int) -> None:
        """Have the hardware's map hold the cells around a view."""
        corner = (
            x // STREAM_STEP if self._streams_x else 0,
            y // STREAM_STEP if self._streams_y else 0,
        )
        if corner == self._corner:
            return
        if self._recut:
            self._install()
        self._corner = corner
        rows = self._sources(corner[1], HEIGHT, len(self._entries), self._laps[1])
        columns = self._sources(corner[0], WIDTH, self._entries.shape[1], self._laps[0])
        cells = self._entries[rows[:, None], columns]
        if not self._repeat:
            cells[rows < 0] = cells[:, columns < 0] = self._blank
        self._write_map(cells)

    def _stream_seam(self, x: int, y: int) -> bool:
        """If a seam that is off the grid is in view, have the hardware hold just that view."""
        left, right, top, bottom = self._clear
        if left <= x <= right and top <= y <= bottom:
            return False
        shown = (
            seams.cells_shown(x, WIDTH, self._line_x),
            seams.cells_shown(y, HEIGHT, self._line_y),
        )
        if shown != self._corner:
            tiles, entries = seams.recut(self._tiles, self._entries, shown, self._laps)
            if len(tiles) > MAX_TILES:
                raise LimitError(
                    f"{self.name} needs {len(tiles)} tiles to cross the world's seam with lines "
                    f"shifted, and a layer has {MAX_TILES}. Make the world a multiple of 8 pixels."
                )
            cells = np.zeros((self._side, self._side), np.uint16)
            cells[np.ix_(*(np.array(it) % self._side for it in shown[::-1]))] = entries
            self._write_tiles(tiles)
            self._write_map(cells)
            self._corner, self._recut = shown, True
        return True

    def _sources(self, corner: int, view: int, cells: int, lap: int) -> NDArray[np.int64]:
        """Along one axis, the map's cell for each of the hardware's; -1 for none."""
        first = (corner * STREAM_STEP + (STREAM_STEP + view) // 2) // TILE - self._side // 2
        wanted = first + (np.arange(self._side) - first) % self._side
        if self._repeat:
            return wanted % cells
        if lap:
            wanted %= round(lap / TILE)
        return np.where((wanted >= 0) & (wanted < cells), wanted, -1)

    def _arranged(self, cells: NDArray[np.uint16]) -> NDArray[np.uint16]:
        return cells.reshape(2, 32, 2, 32).transpose(0, 2, 1, 3).ravel()  # Four pages.


def _lap(world_size: int, parallax: float) -> int:
    """How far a layer moves in one lap of the world: if not exactly that, then whole tiles."""
    if not world_size or parallax in (0, 1):
        return world_size
    return max(1, round(world_size * abs(parallax) / TILE)) * TILE


def _nearest(scroll: int, view: int, size: int, lap: int) -> int:
    """Along one axis, the scroll into whichever copy of a map is nearest the view's centre."""
    centered = (min(size, lap) - view) // 2
    return centered + int(shortest(scroll - centered, lap))
