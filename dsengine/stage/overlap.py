"""Kernels that find which sprites overlap, by box or by pixel, across the wrap too."""

import numpy as np
from numpy.typing import NDArray

from dsengine.jit import inline, kernel, routine
from dsengine.stage import table as col
from dsengine.stage.atlas import MASK
from dsengine.stage.table import Ints, Reals, Row, first_copy, pixel_of, shown_frame, turn

Bytes = NDArray[np.uint8]
Box = tuple[int, int, int, int]  # Left, top, width and height.
Views = tuple[int, int, int]  # The camera's x and y, and a joined screen's y, for fixed sprites.

# Along one axis of a picture: the texel at its box's corner, how that changes for a pixel right
# and for a pixel down, all with 16 fraction bits, and how many texels there are.
Axis = tuple[int, int, int, int]
Shape = tuple[Axis, Axis, int]  # And where its pixels start.
ONE = 1 << 16

# Fields of a node of the grid: the next node in its bucket, its cell, and its box.
NEXT, COLUMN, LINE, LEFT, TOP, WIDE, TALL = range(7)
NODE_FIELDS = 7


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
def _cell(position: int, shift: int, world_size: int) -> int:
    """The grid's cell along one axis. In a wrapping world, the last takes in what is left over."""
    if not world_size:
        return position >> shift
    if not 0 <= position < world_size:
        position %= world_size
    return min(position >> shift, max(0, (world_size >> shift) - 1))


@inline
def _cells(start: int, end: int, shift: int, world_size: int) -> tuple[int, int, int]:
    """The first cell from `start` to `end`, how many there are, and the one where they wrap."""
    first = _cell(start, shift, world_size)
    count = _cell(end, shift, world_size) - first + 1
    if not world_size:
        return first, count, first + count
    around = max(1, world_size >> shift)
    if end - start + (2 << shift) >= world_size:
        return 0, around, around
    return first, count if count > 0 else count + around, around


@inline
def _bucket(column: int, line: int, heads: Ints) -> np.uint64:
    return np.uint64((column + line * 7919) & (len(heads) - 1))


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
    heads: Ints,
    nodes: Ints,
    pairs: Ints,
) -> int:
    """Count the rows of `ones` and `twos` that meet, storing the places of as many as fit.

    `twos` go into a hashed grid with cells as large as their largest box, so that each of `ones`
    looks in a few cells only. `heads` has a power of two of entries.
    """
    widest = tallest = shift = 1
    for two in range(len(twos)):
        box = _box(reals, ints, np.uint64(twos[two]), views)
        nodes[two, LEFT], nodes[two, TOP], nodes[two, WIDE], nodes[two, TALL] = box
        widest, tallest = max(widest, box[2]), max(tallest, box[3])
    while 1 << shift < max(widest, tallest, 16):
        shift += 1
    for bucket in range(len(heads)):
        heads[bucket] = -1
    for two in range(len(twos)):
        column = nodes[two, COLUMN] = _cell(nodes[two, LEFT], shift, world_width)
        line = nodes[two, LINE] = _cell(nodes[two, TOP], shift, world_height)
        nodes[two, NEXT] = heads[_bucket(column, line, heads)]
        heads[_bucket(column, line, heads)] = two

    found = 0
    for one in range(len(ones)):
        row, first_found = np.uint64(ones[one]), found
        left, top, wide, tall = box = _box(reals, ints, row, views)
        column_0, columns, column_end = _cells(left - widest, left + wide, shift, world_width)
        line_0, lines, line_end = _cells(top - tallest, top + tall, shift, world_height)
        for down in range(line_0, line_0 + lines):
            line = down if down < line_end else down - line_end
            for across in range(column_0, column_0 + columns):
                column = across if across < column_end else across - column_end
                following = heads[_bucket(column, line, heads)]
                while following >= 0:
                    node = np.uint64(following)
                    following, other = nodes[node, NEXT], np.uint64(twos[node])
                    its_wide, its_tall = nodes[node, WIDE], nodes[node, TALL]
                    dx = first_copy(nodes[node, LEFT] - left, its_wide, world_width)
                    dy = first_copy(nodes[node, TOP] - top, its_tall, world_height)
                    here = (nodes[node, COLUMN] == column) & (nodes[node, LINE] == line)
                    boxes_meet = (-its_wide < dx) & (dx < wide) & (-its_tall < dy) & (dy < tall)
                    if not here & boxes_meet or other == row or (once and np.int64(node) < one):
                        continue
                    offset = dx, dy, its_wide, its_tall
                    if not exact or _share_a_pixel(
                        _shape(reals, ints, timeline, pictures, now, row, box),
                        _shape(reals, ints, timeline, pictures, now, other, offset),
                        pixels,
                        box,
                        offset,
                    ):
                        _insert(pairs, first_found, found, one, np.int64(node))
                        found += 1
    return found


@inline
def _insert(pairs: Ints, first: int, end: int, one: int, two: np.int64) -> None:
    """Add a pair to those from `first` to `end`, keeping them in order, if there is room."""
    if end < pairs.shape[1]:
        pairs[0, end] = one
        while end > first and pairs[1, end - 1] > two:
            pairs[1, end] = pairs[1, end - 1]
            end -= 1
        pairs[1, end] = two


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
    left = first_copy(box[0] - bitmap_x, box[2], world_width)
    top = first_copy(box[1] - bitmap_y, box[3], world_height)
    if not (-box[2] < left < width and -box[3] < top < height):
        return False
    for y in range(max(0, -top), min(box[3], height - top)):
        for x in range(max(0, -left), min(box[2], width - left)):
            if bitmap[top + y, left + x] and _is_solid(shape, pixels, x, y):
                return True
    return False
