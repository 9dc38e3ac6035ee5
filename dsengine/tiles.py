"""Cutting pictures into 8x8 tiles, merging the tiles that repeat, and putting them back."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import ENTRY_FLIP_X, ENTRY_FLIP_Y, ENTRY_TILE, MAX_TILES, TILE, TileMap
from dsengine.errors import LimitError
from dsengine.palette import Palette

Scalar = TypeVar("Scalar", bound=np.generic)

FLIP_X, FLIP_Y, FLIP_BOTH = 1, 2, 3
ALL_FLIPS = (FLIP_X, FLIP_Y, FLIP_BOTH)
SCREENBLOCK = 32  # Map entries along each side of one block of a regular map.


class Merged(NamedTuple):
    """`kept` indexes the tiles that stay. Tile i is `kept[numbers[i]]`, flipped by `flips[i]`."""

    kept: NDArray[np.intp]
    numbers: NDArray[np.intp]
    flips: NDArray[np.intp]

    def entries(self) -> NDArray[np.uint16]:
        """Return each tile as an entry of a regular map."""
        return (self.numbers | self.flips * ENTRY_FLIP_X).astype(np.uint16)


def round_up(length: int, step: int = TILE) -> int:
    """Return the first multiple of `step` that is at least `length`.

    >>> round_up(8), round_up(9)
    (8, 16)
    """
    return length + -length % step


def pad(pixels: NDArray[Scalar], width: int = TILE, height: int = TILE) -> NDArray[Scalar]:
    """Add zeros at the right and the bottom, up to multiples of `width` and `height`."""
    *stack, rows, columns = pixels.shape
    if not (rows % height or columns % width):
        return pixels
    padded = np.zeros((*stack, round_up(rows, height), round_up(columns, width)), pixels.dtype)
    padded[..., :rows, :columns] = pixels
    return padded


def cut(pixels: NDArray[Scalar], width: int, height: int) -> NDArray[Scalar]:
    """Cut a picture, or each of a stack in turn, into blocks row by row, padding it first."""
    padded = pad(pixels, width, height)
    grid = padded.reshape(-1, height, padded.shape[-1] // width, width)
    return np.ascontiguousarray(grid.swapaxes(1, 2)).reshape(-1, height, width)


def join(blocks: NDArray[Scalar], columns: int) -> NDArray[Scalar]:
    """Lay blocks out in rows of `columns`: the reverse of `cut`."""
    _, height, width = blocks.shape
    return blocks.reshape(-1, columns, height, width).swapaxes(1, 2).reshape(-1, columns * width)


def to_tiles(pixels: NDArray[Scalar]) -> NDArray[Scalar]:
    """Return a picture's 8x8 tiles in the hardware's 1D order, which is row by row.

    >>> to_tiles(np.ones((9, 16), np.uint8)).shape
    (4, 8, 8)
    """
    return cut(pixels, TILE, TILE)


def flipped(tiles: NDArray[Scalar], flip: int) -> NDArray[Scalar]:
    """Return a view of tiles that are mirrored by `FLIP_X`, `FLIP_Y` or both."""
    return tiles[..., :: -1 if flip & FLIP_Y else 1, :: -1 if flip & FLIP_X else 1]


def merge(tiles: NDArray[Scalar], flips: Sequence[int] = ALL_FLIPS) -> Merged:
    """Keep the first of each set of equal tiles. `flips` are tried in order after no flip."""
    first_seen: dict[bytes, int] = {}
    firsts = [first_seen.setdefault(key, index) for index, key in enumerate(_keys(tiles))]
    distinct = list(first_seen.values())
    mirrors = [(flip, _keys(flipped(tiles[distinct], flip))) for flip in flips]
    kept: list[int] = []
    found: dict[bytes, int] = {}  # A kept tile's number, above two bits of flips.
    for position, (key, index) in enumerate(first_seen.items()):
        if key not in found:
            found[key] = number = len(kept) << 2
            kept.append(index)
            for flip, keys in mirrors:
                found.setdefault(keys[position], number | flip)
    matches = np.zeros(len(tiles), np.intp)
    matches[distinct] = [found[key] for key in first_seen]
    matches = matches[firsts]
    return Merged(np.array(kept, np.intp), matches >> 2, matches & FLIP_BOTH)


def check_tile_count(
    name: object, count: int, limit: int = MAX_TILES, *, blank: bool = False
) -> None:
    """Refuse a background whose tile numbers would not fit in its map's entries."""
    if count + blank > limit:
        added = f" ({count + 1} with the blank one)" if blank else ""
        raise LimitError(
            f"{name} has {count} different tiles{added}, and its map can number only {limit}. "
            "Repeat more of its 8x8 tiles, or split it into several backgrounds."
        )


def tile_map(name: str, pixels: NDArray[np.uint8], palette: Palette) -> TileMap:
    """Turn a picture of palette entries into a background, merging equal and flipped tiles."""
    height, width = pixels.shape
    tiles = to_tiles(pixels)
    merged = merge(tiles)
    check_tile_count(name, len(merged.kept))
    entries = merged.entries().reshape(-(-height // TILE), -1)
    return TileMap(name, tiles[merged.kept], entries, palette, width, height)


def map_pixels(background: TileMap) -> NDArray[np.uint8]:
    """Return the picture that a background shows: the reverse of `tile_map`."""
    entries = background.entries.ravel()
    variants = np.stack([flipped(background.tiles, flip) for flip in range(4)])
    flips = (entries & (ENTRY_FLIP_X | ENTRY_FLIP_Y)) // ENTRY_FLIP_X
    picture = join(variants[flips, entries & ENTRY_TILE], background.entries.shape[1])
    return picture[: background.height, : background.width]


def _keys(tiles: NDArray[Scalar]) -> list[bytes]:
    rows = np.ascontiguousarray(tiles).reshape(len(tiles), -1)
    keys: list[bytes] = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
    return keys
