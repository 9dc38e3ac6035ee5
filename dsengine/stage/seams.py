"""Cuts new tiles where a map meets itself across a seam that is not on the hardware's grid."""

import math

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import ENTRY_FLIP_X, ENTRY_TILE, TILE
from dsengine.stage.scanlines import Lines
from dsengine.tiles import flipped, merge, to_tiles


def clear_scrolls(cells: int, lap: int, view: int, shifts: Lines | None) -> tuple[float, float]:
    """Along one axis, the scrolls between which no copy that is off the grid is near the view."""
    if lap % TILE == 0:
        return -math.inf, math.inf
    least, most = _reach(shifts)
    previous_end = min(cells * TILE - lap, 0)
    return previous_end + TILE - least, lap - TILE - most - view


def cells_shown(scroll: int, view: int, shifts: Lines | None) -> range:
    """Along one axis, the cells that a view reaches."""
    least, most = _reach(shifts)
    return range((scroll + least) // TILE, (scroll + most + view - 1) // TILE + 1)


def recut(
    tiles: NDArray[np.uint8],
    entries: NDArray[np.uint16],
    shown: tuple[range, range],
    laps: tuple[int, int],
) -> tuple[NDArray[np.uint8], NDArray[np.uint16]]:
    """Tiles and entries for some (columns, rows) of a map that comes round every `laps` pixels."""
    xs, ys = map(_pixels, shown, entries.shape[::-1], laps)
    (columns, across), (rows, down) = (
        np.unique(it // TILE, return_inverse=True) for it in (xs, ys)
    )
    used = entries[np.ix_(rows, columns)]
    blocks = tiles[used & ENTRY_TILE]
    for flip in (1, 2):
        mirrored = used & flip * ENTRY_FLIP_X != 0
        blocks[mirrored] = flipped(blocks[mirrored], flip)
    blocks[rows < 0] = blocks[:, columns < 0] = 0
    picture = blocks.swapaxes(1, 2).reshape(len(rows) * TILE, -1)
    pieces = to_tiles(picture[down * TILE + ys % TILE][:, across * TILE + xs % TILE])
    merged = merge(pieces, flips=())
    return pieces[merged.kept], merged.entries().reshape(len(shown[1]), -1)


def _reach(shifts: Lines | None) -> tuple[int, int]:
    return (0, 0) if shifts is None else (int(shifts.min()), int(shifts.max()))


def _pixels(shown: range, cells: int, lap: int) -> NDArray[np.int64]:
    """Along one axis, the map's pixel for each that is shown; -1 for none."""
    wanted = np.arange(shown.start * TILE, shown.stop * TILE)
    if lap:
        wanted %= lap
    return np.where((wanted >= 0) & (wanted < cells * TILE), wanted, -1)
