"""Picks out the sprites that may be in view, however large their world is."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.jit import inline, routine
from dsengine.stage import table as col
from dsengine.stage.table import Bytes, Ints, Reals
from dsengine.video import vector as vec

RUN = 64  # Rows that go by at once when none is near. `near` is a whole number of these.
MANY = 256  # With more left than this, it pays to rule out those above and below the view too.
LEAST_KEY = -(1 << 62)

# The lists in `found`: the rows that are near, keys that sort them front first, the order of those
# keys when they were last sorted, and the rows in that order.
ROWS, KEYS, ORDER, SORTED = range(4)
LISTS = 4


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
    left = 0
    for row in range(count):
        near[row] = _is_near(xs[row] - (x + WIDTH // 2), reaches[row] + WIDTH // 2, width)
    for first in range(0, count, RUN):
        left += vec.count_of(vec.load(near, first, RUN) != 0)
    for row in range(count if left > MANY else 0):
        near[row] &= _is_near(ys[row] - (y + HEIGHT // 2), reaches[row] + HEIGHT // 2, height)
    for row in range(count if ever & col.FIXED else 0):
        near[row] |= flags[row] & col.FIXED != 0


@inline
def _arrange(found: Ints, count: int) -> bool:
    """Put the rows in the last ORDER. Return whether their keys then rise."""
    last_key = LEAST_KEY
    for index in range(count):
        place = np.uint64(found[ORDER, index])
        if place >= np.uint64(count) or found[KEYS, place] <= last_key:
            return False
        found[SORTED, index], last_key = found[ROWS, place], found[KEYS, place]
    return True


@routine
def find_near(
    reals: Reals,
    ints: Ints,
    count: int,
    ever: int,
    side: int,
    view: tuple[int, ...],
    near: Bytes,
    found: Ints,
) -> tuple[int, bool]:
    """Fill `found`. Return how many rows it has, and whether they could be SORTED."""
    _mark_near(reals, ints, count, ever, view, near)
    elsewhere = col.FIXED if side else col.FIXED | col.JOINED  # Fixed to the other screen.
    total, in_order, last_key = 0, True, LEAST_KEY
    for first in range((count - 1) & -RUN, -1, -RUN):  # Newest first, which is often in order.
        waiting = vec.to_bits(vec.load(near, first, RUN) != 0)
        while waiting:
            last = 63 - leading_zeros(waiting)
            waiting ^= 1 << last
            row = np.uint64(first + last)
            flags = ints[col.FLAGS, row]
            if flags & col.VISIBLE and flags & (col.FIXED | col.JOINED) != elsewhere:
                key = (ints[col.DEPTH, row] << 42) - ints[col.SERIAL, row]
                at = np.uint64(total)
                found[ROWS, at], found[KEYS, at], found[SORTED, at] = row, key, row
                total, in_order, last_key = total + 1, in_order & (key > last_key), key
    return total, in_order or _arrange(found, total)
