"""Kernels that find which sprites overlap, by box or by pixel, across the wrap too."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from dsengine.jit import inline, kernel, routine
from dsengine.stage import grid
from dsengine.stage import table as col
from dsengine.stage.atlas import MASK
from dsengine.stage.grid import LEFT, PLACE, TALL, TOP, WIDE, Box
from dsengine.stage.table import Bytes, Ints, Reals, Row, first_copy, pixel_of, shown_frame, turn

Views = tuple[int, int, int]  # The camera's x and y, and a joined screen's y, for fixed sprites.

# Along one axis of a picture: the texel at its box's corner, how that changes for a pixel right
# and for a pixel down, all with 16 fraction bits, and how many texels there are.
Axis = tuple[int, int, int, int]
Shape = tuple[Axis, Axis, int]  # And where its pixels start.
ONE = 1 << 16


@inline
def _box(reals: Reals, ints: Ints, row: Row, views: Views) -> Box:
    left, top = pixel_of(reals[col.X, row]), pixel_of(reals[col.Y, row])
    width, height = ints[col.SIZE_X, row], ints[col.SIZE_Y, row]
    if ints[col.FLAGS, row] & col.FIXED:
        left, top = (
            left + views[0],
            top + (views[2] if ints[col.FLAGS, row] & col.JOINED else views[1]),
        )
    if not ints[col.FLAGS, row] & col.TURNS:
        return left, top, width, height
    a, b, c, d = turn(reals, ints, row)
    # The small amount keeps a quarter turn's rounding error from adding a pixel.
    grow_x = int(np.ceil((abs(a) * width + abs(b) * height - width) / 2 - 1e-6))
    grow_y = int(np.ceil((abs(c) * width + abs(d) * height - height) / 2 - 1e-6))
    return left - grow_x, top - grow_y, width + 2 * grow_x, height + 2 * grow_y


@inline
def _axis(per_x: float, per_y: float, size: int, box: Box) -> Axis:
    right, down = int(per_x), int(per_y)
    return (size * ONE + (1 - box[2]) * right + (1 - box[3]) * down) >> 1, right, down, size


@routine
def _shape(
    reals: Reals, ints: Ints, timeline: Ints, pictures: Ints, now: int, row: Row, box: Box
) -> Shape:
    a, b, c, d = turn(reals, ints, row)
    back = ONE / (a * d - b * c)
    return (
        _axis(d * back, -b * back, ints[col.SIZE_X, row], box),
        _axis(-c * back, a * back, ints[col.SIZE_Y, row], box),
        pictures[ints[col.PICTURE, row] + shown_frame(ints, timeline, row, now), MASK],
    )


@inline
def _is_solid(shape: Shape, pixels: Bytes, x: int, y: int) -> bool:
    across, down, start = shape
    u = (across[0] + x * across[1] + y * across[2]) >> 16
    v = (down[0] + x * down[1] + y * down[2]) >> 16
    inside = 0 <= u < across[3] and 0 <= v < down[3]
    return bool(inside and pixels[np.uint64(start + v * across[3] + u)])


@routine
def _share_a_pixel(one: Shape, two: Shape, pixels: Bytes, box: Box, offset: Box) -> bool:
    """`offset` is the second's box, counted from the first's."""
    dx, dy, wide, tall = offset
    for y in range(max(0, dy), min(box[3], dy + tall)):
        for x in range(max(0, dx), min(box[2], dx + wide)):
            if _is_solid(one, pixels, x, y) and _is_solid(two, pixels, x - dx, y - dy):
                return True
    return False


@inline
def _copies(edge: int, size: int, world_size: int, end: int) -> tuple[int, int]:
    """The first copy of a box that ends after 0, and how many there are from it to `end`."""
    edge, count = first_copy(edge, size, world_size), 1
    while world_size and edge + count * world_size < end:
        count += 1
    return edge, count


@kernel
def find_pairs(
    reals: Reals,
    ints: Ints,
    timeline: Ints,
    pictures: Ints,
    pixels: Bytes,
    now: int,
    world_width: int,
    world_height: int,
    views: Views,
    ones: Ints,
    twos: Ints,
    exact: bool,
    once: bool,
    boxes: Ints,
    filed: Ints,
    starts: Ints,
    pairs: Ints,
) -> int:
    """Count the rows of `ones` and `twos` that meet, storing the places of as many as fit."""
    for two in range(len(twos)):
        left, top, wide, tall = _box(reals, ints, np.uint64(twos[two]), views)
        boxes[LEFT, two] = first_copy(left, 1, world_width)  # Its corner, within the world.
        boxes[TOP, two] = first_copy(top, 1, world_height)
        boxes[WIDE, two], boxes[TALL, two] = wide, tall
    cells = grid.file_boxes(boxes, len(twos), filed, starts)

    found = 0
    for one in range(len(ones)):
        row, first_found = np.uint64(ones[one]), found
        left, top, wide, tall = _box(reals, ints, row, views)
        left, across = _copies(left, wide, world_width, world_width + cells.widest)
        top, down = _copies(top, tall, world_height, world_height + cells.tallest)
        for copy in range(across * down):
            lap_y, lap_x = divmod(copy, across) if copy else (0, 0)
            box = left + lap_x * world_width, top + lap_y * world_height, wide, tall
            line, last_line = grid.lines_near(cells, box)
            start = end = 0
            while start < end or line <= last_line:
                if start >= end:
                    start, end = grid.run_near(cells, box, line)
                    line += 1
                waiting = grid.meeting(cells, box, start, end)
                while waiting:
                    at = np.uint64(start + trailing_zeros(waiting))
                    waiting &= waiting - 1
                    two = filed[PLACE, at]
                    other = np.uint64(twos[np.uint64(two)])
                    if other == row or (once and two < one):
                        continue
                    dx, dy = filed[LEFT, at] - box[0], filed[TOP, at] - box[1]
                    offset = dx, dy, filed[WIDE, at], filed[TALL, at]
                    if not exact or _share_a_pixel(
                        _shape(reals, ints, timeline, pictures, now, row, box),
                        _shape(reals, ints, timeline, pictures, now, other, offset),
                        pixels,
                        box,
                        offset,
                    ):
                        found += _insert(pairs, first_found, found, one, two)
                start += grid.RUN
    return found


@inline
def _insert(pairs: Ints, first: int, end: int, one: int, two: int) -> bool:
    """Add a pair to those from `first` to `end`, in order, if there is room. Return if it is new.

    A pair can be found twice: on both sides of a seam, or in two lines that share buckets.
    """
    if end >= pairs.shape[1]:
        return True
    at = end
    while at > first and pairs[1, np.uint64(at - 1)] > two:
        at -= 1
    if at > first and pairs[1, np.uint64(at - 1)] == two:
        return False
    for later in range(end, at, -1):
        pairs[1, np.uint64(later)] = pairs[1, np.uint64(later - 1)]
    pairs[0, np.uint64(end)], pairs[1, np.uint64(at)] = one, two
    return True


@kernel
def covers(
    reals: Reals,
    ints: Ints,
    timeline: Ints,
    pictures: Ints,
    pixels: Bytes,
    now: int,
    world_width: int,
    world_height: int,
    views: Views,
    row: int,
    bitmap: Bytes,
    bitmap_x: int,
    bitmap_y: int,
) -> bool:
    """Whether a row lies on anything drawn in a bitmap at a point of the world."""
    height, width = bitmap.shape
    box = _box(reals, ints, np.uint64(row), views)
    shape = _shape(reals, ints, timeline, pictures, now, np.uint64(row), box)
    first_left, across = _copies(box[0] - bitmap_x, box[2], world_width, width)
    first_top, down = _copies(box[1] - bitmap_y, box[3], world_height, height)
    for copy in range(across * down):
        left = first_left + copy % across * world_width
        top = first_top + copy // across * world_height
        for y in range(max(0, -top), min(box[3], height - top)):
            for x in range(max(0, -left), min(box[2], width - left)):
                if bitmap[top + y, left + x] and _is_solid(shape, pixels, x, y):
                    return True
    return False
