"""A bitmap layer to draw on, for things too thin or too many to be sprites."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.assets import Asset, Sheet
from dsengine.checks import whole
from dsengine.color import Entry
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.stage import raster
from dsengine.stage.arguments import as_sheet
from dsengine.stage.colors import Ink
from dsengine.stage.layers import BITMAP_BYTES, BITMAPS, Layer, LayerStack
from dsengine.stage.settings import Number, check_present
from dsengine.stage.sprite import Sprite
from dsengine.stage.text import Align, write
from dsengine.stage.world import UNIT
from dsengine.video import registers as reg

# One ink for all, or one for each: a list of inks, or an array of entries from `Canvas.ink`.
Inks = Ink | list[Ink] | NDArray[np.integer[Any]]

# Row n is the array that draws everything in entry n.
_SINGLE_INKS = tuple(np.arange(256, dtype=np.uint8).reshape(256, 1))


class Canvas(Layer):
    """Made by `Screen.canvas`. It covers the screen and keeps what is drawn until it is cleared.

    Each colour takes an entry of the background palette. A colour of None erases, and a `Cycle`
    draws with its first entry. `x` and `y` shift the whole canvas.
    """

    __slots__ = ("_bitmap", "_pixels", "_shown_at", "_stamps", "_start")

    x, y = Number(), Number()

    def __init__(self, stack: LayerStack, *, depth: int) -> None:
        super().__init__(stack, "a canvas", depth=depth, affine=True)
        self.x = self.y = 0
        self._bitmap = stack.bitmaps.allocate()
        self._start = BITMAPS + self._bitmap * BITMAP_BYTES
        stack.vram[self._start : self._start + BITMAP_BYTES] = 0
        self._pixels = stack.vram[self._start : self._start + WIDTH * HEIGHT].reshape(HEIGHT, WIDTH)
        self._stamps: dict[Sheet, NDArray[np.uint8]] = {}
        self._shown_at: tuple[int, float, float] | None = None
        stack.add(self)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """`pixels[y, x]` is a palette entry, 0 where nothing is drawn. Write to it freely."""
        check_present(self._stack)
        return self._pixels

    def ink(self, color: Ink) -> Entry:
        """The palette entry of a colour, for `pixels` and for arrays of colours."""
        return Entry(self._stack.colors.ink(color))

    def clear(self, color: Ink = None) -> None:
        """Erase everything, or fill with a colour."""
        self._pixels.fill(self._stack.colors.ink(color))

    def point(self, x: float, y: float, color: Ink, *, size: int = 1) -> None:
        """Draw a pixel, or a square of `size` that starts there."""
        self.rect(x, y, size, size, color)

    def points(self, points: ArrayLike, color: Inks, *, size: int = 1) -> None:
        """Draw a point for each row of (x, y)."""
        rows = _rows(points, "x, y")
        raster.plot_points(self._pixels, rows, int(size), self._inks(color, len(rows)))

    def line(self, x1: float, y1: float, x2: float, y2: float, color: Ink) -> None:
        """Draw a line, both ends included."""
        lines = np.array(((x1, y1, x2, y2),), np.float64)
        raster.draw_lines(self._pixels, lines, _SINGLE_INKS[self._stack.colors.ink(color)])

    def lines(self, lines: ArrayLike, color: Inks) -> None:
        """Draw a line for each row of (x1, y1, x2, y2)."""
        rows = _rows(lines, "x1, y1, x2, y2")
        raster.draw_lines(self._pixels, rows, self._inks(color, len(rows)))

    def rect(
        self, x: float, y: float, width: float, height: float, color: Ink, *, fill: bool = True
    ) -> None:
        """Draw a rectangle, or without `fill`, its one-pixel border.

        A negative width or height runs left or up from (x, y).
        """
        x, y, width, height = min(x, x + width), min(y, y + height), abs(width), abs(height)
        if fill:
            boxes = np.array(((x, y, width, height),), np.float64)
            raster.fill_boxes(self._pixels, boxes, _SINGLE_INKS[self._stack.colors.ink(color)])
        elif width >= 1 and height >= 1:
            right, bottom = x + math.floor(width) - 1, y + math.floor(height) - 1
            sides = (x, y, 1, height), (right, y, 1, height)
            self.rects((*sides, (x, y, width, 1), (x, bottom, width, 1)), color)

    def rects(self, boxes: ArrayLike, color: Inks) -> None:
        """Fill a rectangle for each row of (x, y, width, height); none for a negative size."""
        rows = _rows(boxes, "x, y, width, height")
        raster.fill_boxes(self._pixels, rows, self._inks(color, len(rows)))

    def circle(self, x: float, y: float, radius: float, color: Ink, *, fill: bool = True) -> None:
        """Draw a disc about a point, or without `fill`, its one-pixel rim."""
        inner = -1.0 if fill else radius - 1.0
        ink = self._stack.colors.ink(color)
        raster.draw_ring(self._pixels, float(x), float(y), float(radius), float(inner), ink)

    def vectors(
        self,
        vectors: ArrayLike,
        color: Inks,
        *,
        x: float,
        y: float,
        angle: float = 0,
        scale: float = 1,
    ) -> None:
        """Draw rows of (x1, y1, x2, y2) turned and scaled about (0, 0), and then moved."""
        points = _rows(vectors, "x1, y1, x2, y2").view(np.complex128)
        radians = math.radians(angle)
        points *= complex(math.cos(radians), math.sin(radians)) * scale
        points += complex(x + 0.5, y + 0.5)  # To the nearest pixel, so that shapes stay even.
        raster.draw_lines(self._pixels, points.view(np.float64), self._inks(color, len(points)))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        color: Ink = "white",
        *,
        align: Align = "left",
        scale: int = 1,
    ) -> None:
        """Draw text in the built-in font."""
        write(self._pixels, text, x, y, self._stack.colors.ink(color), align, whole(scale, "scale"))

    def stamp(self, sheet: Asset, x: float, y: float, *, frame: int = 0) -> None:
        """Copy a frame of a sheet onto the canvas."""
        sheet, colors = as_sheet(sheet), self._stack.colors
        if sheet not in self._stamps:
            self._stamps[sheet] = np.array(colors.adopt(sheet.pixels, sheet.palette), order="C")
        raster.stamp(self._pixels, self._stamps[sheet][frame], math.floor(x), math.floor(y), -1)

    def erase(self, sheet: Asset, x: float, y: float, *, frame: int = 0) -> None:
        """Cut a hole in the shape of a frame of a sheet."""
        shape = np.array(as_sheet(sheet).pixels[frame], order="C")
        raster.stamp(self.pixels, shape, math.floor(x), math.floor(y), 0)

    def touches(self, sprite: Sprite) -> bool:
        """Whether any solid pixel of a sprite lies on a drawn pixel of the canvas."""
        camera, x, y = self._stack.camera, math.floor(self.x), math.floor(self.y)
        x, y = x + camera.travel_x // UNIT, y + camera.travel_y // UNIT
        return sprite._cast.contacts.covers(sprite._row, self._pixels, x, y)

    def remove(self) -> None:
        if self.alive:
            self._stack.bitmaps.free(self._bitmap)
        super().remove()

    def _inks(self, color: Inks, count: int) -> NDArray[np.uint8]:
        colors = self._stack.colors
        if isinstance(color, list):
            color = np.array([colors.ink(each) for each in color], np.uint8)
        if not isinstance(color, np.ndarray):
            return _SINGLE_INKS[colors.ink(color)]
        if color.shape != (count,):
            raise ValueError(f"{count} shapes need {count} inks, not an array of {color.shape}")
        return color.astype(np.uint8)

    def _control(self) -> int:
        block = reg.pack(reg.BG_MAP_BLOCK, self._start // reg.BITMAP_BLOCK_BYTES)
        return reg.BG_BITMAP | block | reg.pack(reg.BG_SIZE, 1)  # 256x256

    def _commit(self) -> None:
        place = self.number, self._values["x"], self._values["y"]
        if place != self._shown_at:
            self._shown_at = place
            x, y = math.floor(self.x), math.floor(self.y)
            self._stack.write_matrix(self.number, 256, 0, 0, 256, -256 * x, -256 * y)


def _rows(values: ArrayLike, fields: str) -> NDArray[np.float64]:
    """A fresh array, so that a kernel always sees the one type that it was compiled for."""
    rows, count = np.array(values, np.float64, order="C"), fields.count(",") + 1
    if rows.size and (rows.ndim != 2 or rows.shape[1] != count):
        raise ValueError(f"expected rows of ({fields}), not an array of {rows.shape}")
    return rows.reshape(-1, count)
