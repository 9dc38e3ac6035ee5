"""Kernels that find which sprites overlap, by box or by pixel, across the wrap too."""

import numpy as np
from numpy.typing import NDArray

from dsengine.jit import inline, kernel
from dsengine.stage.atlas import MASK
from dsengine.stage.table import (
    PICTURE,
    SIZE_X,
    SIZE_Y,
    Ints,
    Reals,
    X,
    Y,
    first_copy,
    pixel_of,
    shown_frame,
    turn,
)

Bytes = NDArray[np.uint8]

# Fields of a body. The first four are its box. A point of the box, counted from its corner, shows
# the texel at (U + x * U_X + y * U_Y, V + x * V_X + y * V_Y), with 16 fraction bits.
LEFT, TOP, WIDE, TALL, U, U_X, U_Y, V, V_X, V_Y, PIXELS, COLUMNS, ROWS = range(13)
BODY_FIELDS = 13
ONE = 1 << 16


@kernel
def measure(
    reals: Reals, ints: Ints, timeline: Ints, pictures: Ints, now: int, rows: Ints, bodies: Ints
) -> None:
    """Fill in a body for each of some rows of a sprite table."""
    for index in range(len(rows)):
        row, body = rows[index], bodies[index]
        width, height = ints[SIZE_X, row], ints[SIZE_Y, row]
        a, b, c, d = turn(reals, ints, row)
        # The small amount keeps a quarter turn's rounding error from adding a pixel.
        grow_x = np.int64(np.ceil((abs(a) * width + abs(b) * height - width) / 2 - 1e-6))
        grow_y = np.int64(np.ceil((abs(c) * width + abs(d) * height - height) / 2 - 1e-6))
        body[LEFT], body[WIDE] = pixel_of(reals[X, row]) - grow_x, width + 2 * grow_x
        body[TOP], body[TALL] = pixel_of(reals[Y, row]) - grow_y, height + 2 * grow_y
        back = ONE / (a * d - b * c)
        body[U_X], body[U_Y], body[V_X], body[V_Y] = d * back, -b * back, -c * back, a * back
        for start, size in ((U, width), (V, height)):
            corner = (1 - body[WIDE]) * body[start + 1] + (1 - body[TALL]) * body[start + 2]
            body[start] = (size * ONE + corner) >> 1
        body[PIXELS] = pictures[ints[PICTURE, row] + shown_frame(ints, timeline, row, now), MASK]
        body[COLUMNS], body[ROWS] = width, height


@inline
def _is_solid(body: Ints, pixels: Bytes, x: int, y: int) -> bool:
    u = (body[U] + x * body[U_X] + y * body[U_Y]) >> 16
    v = (body[V] + x * body[V_X] + y * body[V_Y]) >> 16
    inside = 0 <= u < body[COLUMNS] and 0 <= v < body[ROWS]
    return bool(inside and pixels[np.uint64(body[PIXELS] + v * body[COLUMNS] + u)])


@inline
def _meet(one: Ints, two: Ints, pixels: Bytes, width: int, height: int, exact: bool) -> bool:
    dx = first_copy(two[LEFT] - one[LEFT], two[WIDE], width)
    if not -two[WIDE] < dx < one[WIDE]:
        return False
    dy = first_copy(two[TOP] - one[TOP], two[TALL], height)
    if not -two[TALL] < dy < one[TALL]:
        return False
    if not exact:
        return True
    for y in range(max(0, dy), min(one[TALL], dy + two[TALL])):
        for x in range(max(0, dx), min(one[WIDE], dx + two[WIDE])):
            if _is_solid(one, pixels, x, y) and _is_solid(two, pixels, x - dx, y - dy):
                return True
    return False


@inline
def _cell(position: int, shift: int, world_size: int) -> tuple[int, int]:
    """The grid's cell that holds a position along one axis, and how many there are; 0 if endless.

    In a wrapping world the last cell takes in what is left over.
    """
    if not world_size:
        return position >> shift, 0
    cells = max(1, world_size >> shift)
    if not 0 <= position < world_size:
        position %= world_size
    return min(position >> shift, cells - 1), cells


@inline
def _neighbor(cell: int, step: int, cells: int) -> int:
    cell += step
    return cell if not cells or 0 <= cell < cells else cell - step * cells


@inline
def _bucket(column: int, row: int, buckets: int) -> int:
    return (column + row * 7919) & (buckets - 1)


@kernel
def find_pairs(
    ones: Ints,
    twos: Ints,
    pixels: Bytes,
    width: int,
    height: int,
    exact: bool,
    heads: Ints,
    links: Ints,
    pairs: Ints,
) -> int:
    """Count the bodies that meet, storing as many as fit as `one * len(twos) + two`.

    `twos` go into a hashed grid whose cells are as large as the largest box, so that each of
    `ones` looks in nine cells. `heads` has a power of two of entries; `links`, three for each two.
    """
    shift = 3
    for bodies in (ones, twos):
        for index in range(len(bodies)):
            while 1 << shift < max(bodies[index, WIDE], bodies[index, TALL]):
                shift += 1
    heads[:] = -1
    for two in range(len(twos)):
        column, row = (
            _cell(twos[two, LEFT], shift, width)[0],
            _cell(twos[two, TOP], shift, height)[0],
        )
        bucket = _bucket(column, row, len(heads))
        links[two, 0], links[two, 1], links[two, 2] = heads[bucket], column, row
        heads[bucket] = two
    found = 0
    for one in range(len(ones)):
        home_column, columns = _cell(ones[one, LEFT], shift, width)
        home_row, rows = _cell(ones[one, TOP], shift, height)
        for down in range(-1, min(rows or 3, 3) - 1):
            row = _neighbor(home_row, down, rows)
            for across in range(-1, min(columns or 3, 3) - 1):
                column = _neighbor(home_column, across, columns)
                two = heads[np.uint64(_bucket(column, row, len(heads)))]
                while two >= 0:
                    here = links[two, 1] == column and links[two, 2] == row
                    if here and _meet(ones[one], twos[two], pixels, width, height, exact):
                        if found < len(pairs):
                            pairs[found] = one * len(twos) + two
                        found += 1
                    two = links[two, 0]
    return found


@kernel
def covers(body: Ints, pixels: Bytes, bitmap: Bytes, left: int, top: int) -> bool:
    """Whether a body with its box's corner at a point of a bitmap lies on anything drawn."""
    for y in range(max(0, -top), min(body[TALL], bitmap.shape[0] - top)):
        for x in range(max(0, -left), min(body[WIDE], bitmap.shape[1] - left)):
            if bitmap[top + y, left + x] and _is_solid(body, pixels, x, y):
                return True
    return False
