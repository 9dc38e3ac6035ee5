"""Cuts a picture of any size into parts that the hardware can show, or into fragments."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.oam import SPRITE_SIZES

LARGEST_PART = 64
# A turned part is drawn in a box twice its size. A box over 64 lines tall would show at both the
# top and the bottom of the screen, because the hardware's y has only 8 bits.
LARGEST_TURNED_PART = 32

# The cuts that turned sprites choose from, by the greatest scale that each has room for.
ZOOMS = (1.41, 2.0, 2.8, 4.0, 5.6, 8.0)

Spans = list[tuple[int, int]]


class Cut(NamedTuple):
    """How to cut: into a `grid` of fragments or not, with room to turn at `zoom` or not."""

    grid: tuple[int, int] | None = None
    zoom: float = 0
    scatter: float = 0


WHOLE_CUTS = {zoom: Cut(None, zoom) for zoom in (0, *ZOOMS)}  # Without fragments, by zoom.


class Plan(NamedTuple):
    """Parts of one hardware size. Each column's and row's span lies `inset` into its part."""

    shape: int
    size: int
    columns: Spans
    rows: Spans
    inset: tuple[int, int]


def even_spans(length: int, count: int) -> Spans:
    """Split a length as evenly as it can be, and the same from either end.

    >>> even_spans(10, 4)
    [(0, 3), (3, 5), (5, 7), (7, 10)]
    """
    near = [(2 * step * length + count) // (2 * count) for step in range(count + 1)]
    edges = [
        edge if 2 * step <= count else length - near[count - step] for step, edge in enumerate(near)
    ]
    return list(itertools.pairwise(edges))


def _spans(length: int, count: int, cut: Cut) -> Spans:
    largest = LARGEST_PART
    if cut.zoom:
        diagonal = 2 * LARGEST_TURNED_PART / cut.zoom
        largest = min(LARGEST_TURNED_PART, int(diagonal / math.sqrt(2)))
    if cut.grid:
        # Rounding from both ends can make one span a pixel longer than the rest.
        needed = 1 if length <= largest else -(-length // (largest - 1))
        return even_spans(length, min(length, max(count, needed)))
    # Turned parts land on whole pixels, so they overlap to hide the seams.
    overlap = 2 if cut.zoom else 0
    starts = range(0, max(1, length - overlap), largest - overlap)
    return [(start, min(length, start + largest)) for start in starts]


@functools.lru_cache(maxsize=512)
def plan(width: int, height: int, cut: Cut) -> Plan:
    """Choose the spans of a cut, and the smallest hardware size that holds each of them."""
    across, down = cut.grid or (1, 1)
    columns, rows = _spans(width, across, cut), _spans(height, down, cut)
    wide, tall = (max(end - start for start, end in spans) for spans in (columns, rows))
    radius = math.hypot(wide, tall) * cut.zoom / 2
    _, shape, size = min(
        (part_width * part_height, shape, size)
        for shape, sizes in enumerate(SPRITE_SIZES)
        for size, (part_width, part_height) in enumerate(sizes)
        if part_width >= max(wide, radius) and part_height >= max(tall, radius)
    )
    part_width, part_height = SPRITE_SIZES[shape][size]
    inset = ((part_width - wide) // 2, (part_height - tall) // 2) if cut.zoom else (0, 0)
    return Plan(shape, size, columns, rows, inset)


def headings(plan: Plan, scatter: float) -> NDArray[np.float64]:
    """`[axis, row, column]`: how fast each fragment flies, where the outermost's speed is 1."""
    rows, columns = len(plan.rows), len(plan.columns)
    row, column = np.indices((rows, columns))
    even = (2 * column - (columns - 1) + 1j * (2 * row - (rows - 1))) / max(
        rows - 1, columns - 1, 1
    )
    # Opposite pieces stray alike, so that the burst stays centred. Steps of the golden angle
    # look random, and need no seed.
    pair = abs(2 * (row * columns + column) - (rows * columns - 1)) // 2
    strayed = even * (1 + scatter * np.exp(2.4j * pair))
    return np.array([strayed.real, strayed.imag])


def _sources(spans: Spans, inset: int, size: int) -> NDArray[np.int64]:
    """For each part and each of its pixels along one axis, the picture's pixel; -1 for none."""
    starts, ends = np.array(spans).T[:, :, None]
    pixels = starts - inset + np.arange(size)
    return np.where((pixels >= starts) & (pixels < ends), pixels, -1)


def cut_parts(frames: NDArray[np.uint8], plan: Plan) -> NDArray[np.uint8]:
    """Return `parts[frame, row, column]`, each the bytes of one hardware sprite in tile order."""
    width, height = SPRITE_SIZES[plan.shape][plan.size]
    padded = np.zeros(np.add(frames.shape, (0, 1, 1)), np.uint8)  # Pixel -1 is transparent.
    padded[:, :-1, :-1] = frames
    parts = padded.take(_sources(plan.rows, plan.inset[1], height), axis=1)
    parts = parts.take(_sources(plan.columns, plan.inset[0], width), axis=3)
    rows, columns = len(plan.rows), len(plan.columns)
    tiles = parts.reshape(len(frames), rows, height // 8, 8, columns, width // 8, 8)
    return tiles.transpose(0, 1, 4, 2, 5, 3, 6).reshape(len(frames), rows, columns, -1)
