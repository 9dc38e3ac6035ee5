"""The kernel that picks out the sprites that may be in view, however large their world is."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.jit import inline, kernel
from dsengine.stage import table as col
from dsengine.stage.table import Bytes, Ints, Reals
from dsengine.video import vector as vec

RUN = 64  # Rows that go by at once when none is near. `near` is a whole number of these.
MANY = 256  # With more left than this, it pays to rule out those above and below the view too.


@inline
def _is_near(offset: float, reach: float, world_size: int) -> bool:
    laps = np.rint(offset * (1 / world_size if world_size else 0.0))
    return bool(abs(offset - laps * world_size) < reach)


@inline
def _mark_near(
    reals: Reals, ints: Ints, count: int, ever: int, view: tuple[int, ...], near: Bytes
) -> None:
    """These loops have no branches, and read as few columns as they can."""
    x, y, width, height = view
    xs, ys, reaches, flags = reals[col.X], reals[col.Y], reals[col.REACH], ints[col.FLAGS]
    left = np.int32(0)
    for row in range(count):
        near[row] = _is_near(xs[row] - (x + WIDTH // 2), reaches[row] + WIDTH // 2, width)
    for row in range(count):
        left = np.int32(left + near[row])
    for row in range(count if left > MANY else 0):
        near[row] &= _is_near(ys[row] - (y + HEIGHT // 2), reaches[row] + HEIGHT // 2, height)
    for row in range(count if ever & col.FIXED else 0):
        near[row] |= flags[row] & col.FIXED != 0


@kernel
def find_near(
    reals: Reals,
    ints: Ints,
    count: int,
    ever: int,
    side: int,
    view_x: int,
    view_y: int,
    world_width: int,
    world_height: int,
    near: Bytes,
    found: Ints,
) -> tuple[int, bool]:
    """Put rows in `found[0]`, and in `found[1]` keys that sort them front first.

    Return how many there are, and whether they are sorted already.
    """
    _mark_near(reals, ints, count, ever, (view_x, view_y, world_width, world_height), near)
    elsewhere = col.FIXED if side else col.FIXED | col.JOINED  # Fixed to the other screen.
    total, in_order, last_key = 0, True, -(1 << 62)
    for first in range((count - 1) & -RUN, -1, -RUN):  # Newest first, which is often in order.
        waiting = vec.to_bits(vec.load(near, first, RUN) != 0)
        while waiting:
            last = 63 - leading_zeros(waiting)
            waiting ^= 1 << last
            row = np.uint64(first + last)
            flags = ints[col.FLAGS, row]
            if flags & col.VISIBLE and flags & (col.FIXED | col.JOINED) != elsewhere:
                key = (ints[col.DEPTH, row] << 42) - ints[col.SERIAL, row]
                found[0, np.uint64(total)], found[1, np.uint64(total)] = row, key
                total, in_order, last_key = total + 1, in_order & (key > last_key), key
    return total, in_order
