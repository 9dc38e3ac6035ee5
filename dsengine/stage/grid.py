"""A hashed grid of boxes, in which those near a place can be compared with it many at a time.

Boxes are filed by the cell of their top left corner. Cells side by side have buckets side by side,
and a bucket's boxes lie together, so each line of cells is one run of the `filed` columns.
"""

from typing import NamedTuple

import numpy as np

from dsengine.jit import inline
from dsengine.stage.table import Ints
from dsengine.video import vector as vec

Box = tuple[int, int, int, int]  # Left, top, width and height.

# Columns of `boxes`, which are in the order given, and of `filed`, which has RUN spare entries.
LEFT, TOP, WIDE, TALL = range(4)
BUCKET = PLACE = 4  # Where it is filed; where it was given.
FIELDS = 5

RUN = 16
SMALLEST_SHIFT = 6  # Cells of 64 pixels: one run usually takes in all that a search needs.


class Grid(NamedTuple):
    """`starts` has where each of a power of two of buckets starts, and two entries more."""

    filed: Ints
    starts: Ints
    shift: int
    widest: int
    tallest: int


@inline
def _bucket(column: int, line: int, starts: Ints) -> int:
    return (column + line * 7919) & (len(starts) - 3)


@inline
def file_boxes(boxes: Ints, count: int, filed: Ints, starts: Ints) -> Grid:
    """Sort boxes by bucket, by counting."""
    widest = tallest = 1
    for place in range(count):
        widest, tallest = max(widest, boxes[WIDE, place]), max(tallest, boxes[TALL, place])
    shift = SMALLEST_SHIFT
    while 1 << shift < max(widest, tallest):
        shift += 1
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for place in range(count):
        bucket = _bucket(boxes[LEFT, place] >> shift, boxes[TOP, place] >> shift, starts)
        boxes[BUCKET, place] = bucket
        starts[np.uint64(bucket + 2)] += 1
    total = 0
    for bucket in range(len(starts)):
        total = starts[bucket] = total + starts[bucket]
    for place in range(count):
        following = np.uint64(boxes[BUCKET, place] + 1)
        at = np.uint64(starts[following])
        starts[following] += 1
        for field in range(4):
            filed[field, at] = boxes[field, place]
        filed[PLACE, at] = place
    return Grid(filed, starts, shift, widest, tallest)


@inline
def lines_near(grid: Grid, box: Box) -> tuple[int, int]:
    """The first and last lines of cells in which a box may meet another."""
    return (box[1] - grid.tallest + 1) >> grid.shift, (box[1] + box[3] - 1) >> grid.shift


@inline
def run_near(grid: Grid, box: Box, line: int) -> tuple[int, int]:
    """Where the boxes that it may meet in one such line start and end, among others."""
    column = (box[0] - grid.widest + 1) >> grid.shift
    first, buckets = _bucket(column, line, grid.starts), len(grid.starts) - 2
    end = first + ((box[0] + box[2] - 1) >> grid.shift) - column + 1
    if end > buckets:  # It goes round the end, which is rare enough to look at them all.
        first, end = 0, buckets
    return grid.starts[np.uint64(first)], grid.starts[np.uint64(end)]


@inline
def meeting(grid: Grid, box: Box, start: int, end: int) -> int:
    """A bit for each of the next RUN boxes before `end` that overlaps a box."""
    filed, stride = grid.filed, grid.filed.shape[1]
    dx = vec.load(filed, LEFT * stride + start, RUN) - box[0]
    dy = vec.load(filed, TOP * stride + start, RUN) - box[1]
    across = (dx < box[2]) & (dx + vec.load(filed, WIDE * stride + start, RUN) >= 1)
    down = (dy < box[3]) & (dy + vec.load(filed, TALL * stride + start, RUN) >= 1)
    return int(vec.to_bits(across & down) & (1 << min(end - start, RUN)) - 1)
