"""Kernels that draw into a screen-sized bitmap of palette entries. All of them clip."""

import numpy as np
from numpy.typing import NDArray

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.jit import as_int, inline, kernel
from dsengine.stage.font import GLYPH_HEIGHT, GLYPH_WIDTH, LINE_HEIGHT
from dsengine.stage.table import Bytes, Reals

# Coordinates are held within this, so that the sums below cannot overflow.
FARTHEST = 1 << 20
NEWLINE = ord("\n")


@inline
def _whole(coordinate: float) -> int:
    held = min(coordinate, FARTHEST) if coordinate > -FARTHEST else -FARTHEST
    return as_int(np.floor(held))


@inline
def _plot(bitmap: Bytes, x: int, y: int, ink: int) -> None:
    if np.uint64(x) < np.uint64(WIDTH) and np.uint64(y) < np.uint64(HEIGHT):
        bitmap[np.uint64(y), np.uint64(x)] = ink


@inline
def _fill(bitmap: Bytes, left: int, top: int, width: int, height: int, ink: int) -> None:
    for y in range(max(top, 0), min(top + height, HEIGHT)):
        for x in range(max(left, 0), min(left + width, WIDTH)):
            bitmap[np.uint64(y), np.uint64(x)] = ink


@inline
def _square(bitmap: Bytes, x: int, y: int, size: int, ink: int) -> None:
    if size == 1:
        _plot(bitmap, x, y, ink)
    else:
        _fill(bitmap, x, y, size, size, ink)


@kernel
def fill_boxes(bitmap: Bytes, boxes: Reals, inks: Bytes) -> None:
    """Fill each row's x, y, width and height. `inks` has one entry, or one for each."""
    for index in range(len(boxes)):
        x, y = _whole(boxes[index, 0]), _whole(boxes[index, 1])
        width, height = _whole(boxes[index, 2]), _whole(boxes[index, 3])
        _fill(bitmap, x, y, width, height, inks[min(index, len(inks) - 1)])


@kernel
def plot_points(bitmap: Bytes, points: Reals, size: int, inks: Bytes) -> None:
    """Draw a square of `size` pixels at each row's x and y."""
    for index in range(len(points)):
        x, y = _whole(points[index, 0]), _whole(points[index, 1])
        _square(bitmap, x, y, size, inks[min(index, len(inks) - 1)])


@kernel
def draw_lines(bitmap: Bytes, lines: Reals, inks: Bytes) -> None:
    """Draw from each row's first x and y to its second, both ends included."""
    pixels = bitmap.reshape(-1)
    for index in range(len(lines)):
        ink = inks[min(index, len(inks) - 1)]
        along, across = _whole(lines[index, 0]), _whole(lines[index, 1])
        end, across_end = _whole(lines[index, 2]), _whole(lines[index, 3])
        length, breadth, stride, side_stride = WIDTH, HEIGHT, 1, WIDTH
        if abs(across_end - across) > abs(end - along):
            along, across, end, across_end = across, along, across_end, end
            length, breadth, stride, side_stride = HEIGHT, WIDTH, WIDTH, 1
        if end < along:
            along, across, end, across_end = end, across_end, along, across
        # With 32 fraction bits. Only the steps that can be on the screen are taken.
        slope = ((across_end - across) << 32) // max(1, end - along) + 1
        first = max(along, 0)
        exact = (across << 32) + (1 << 31) + (first - along) * slope
        for step in range(first, min(end + 1, length)):
            if np.uint64(exact >> 32) < np.uint64(breadth):
                pixels[np.uint64(step * stride + (exact >> 32) * side_stride)] = ink
            exact += slope


@inline
def _half_chord(radius: float, rise: int) -> int:
    """How many pixels either side of its centre a disc reaches on a line; -1 if it misses."""
    square = (radius + 0.5) * (radius + 0.5) - rise * rise
    return _whole(np.sqrt(square)) if square >= 0 and radius >= 0 else -1


@kernel
def draw_ring(bitmap: Bytes, x: float, y: float, outer: float, inner: float, ink: int) -> None:
    """Fill a disc, all but a smaller one inside it."""
    center_x, center_y, reach = _whole(x), _whole(y), _whole(outer) + 1
    for line in range(max(0, center_y - reach), min(HEIGHT, center_y + reach + 1)):
        far, near = _half_chord(outer, line - center_y), _half_chord(inner, line - center_y)
        _fill(bitmap, center_x - far, line, far - near, 1, ink)
        _fill(bitmap, center_x + near + 1, line, far - near, 1, ink)


@kernel
def draw_text(
    bitmap: Bytes, dots: Bytes, glyphs: bytes, x: int, y: int, halves: int, scale: int, ink: int
) -> None:
    """Draw lines of glyphs, each with `halves` halves of its width to the left of `x`."""
    start, advance = 0, GLYPH_WIDTH * scale
    for end in range(len(glyphs) + 1):
        if end < len(glyphs) and glyphs[end] != NEWLINE:
            continue
        left = x - (end - start) * advance * halves // 2
        for place in range(start, end):
            if -advance < left < WIDTH and -GLYPH_HEIGHT * scale < y < HEIGHT:
                _draw_glyph(bitmap, dots, np.uint64(glyphs[place]), left, y, scale, ink)
            left += advance
        start, y = end + 1, y + LINE_HEIGHT * scale


@inline
def _draw_glyph(
    bitmap: Bytes, dots: Bytes, glyph: np.uint64, x: int, y: int, scale: int, ink: int
) -> None:
    for dot in range(dots[glyph, 0]):
        across, down = dots[glyph, np.uint64(2 * dot + 1)], dots[glyph, np.uint64(2 * dot + 2)]
        _square(bitmap, x + across * scale, y + down * scale, scale, ink)


@kernel
def stamp(bitmap: Bytes, picture: Bytes, x: int, y: int, ink: int) -> None:
    """Draw a picture's solid pixels: in their own entries if `ink` is negative."""
    for down in range(picture.shape[0]):
        for across in range(picture.shape[1]):
            if picture[down, across]:
                _plot(bitmap, x + across, y + down, picture[down, across] if ink < 0 else ink)


@kernel
def to_tile_rows(bitmap: NDArray[np.uint64], tiles: NDArray[np.uint64]) -> None:
    """Copy a bitmap into tiles, one for each cell. Both hold eight pixels to a word."""
    for y in range(HEIGHT):
        for column in range(WIDTH // 8):
            tiles[np.uint64((y >> 3) * WIDTH + column * 8 + (y & 7))] = bitmap[y, column]
