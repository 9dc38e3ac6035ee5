"""Giving the colours of many pictures their entries in one palette.

Pictures arrive as codes: a 15-bit colour that still needs an entry, or `FIXED + entry` for a
pixel whose entry is settled. `CLEAR` is thus entry 0.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.convert.images import CLEAR, Bytes, Picture, Words
from dsengine.errors import LimitError
from dsengine.palette import PALETTE_SIZE, Palette

FIXED = CLEAR
CODE_COUNT = FIXED + PALETTE_SIZE


class Art(NamedTuple):
    """A picture on its way into a palette. At 4 bits, `by_tile` gives each tile its own bank."""

    picture: Picture
    codes: Words
    bpp: int = 8
    by_tile: bool = False


def distinct(codes: Words) -> NDArray[np.intp]:
    """Return the different codes of an array, in the order first met."""
    flat = codes.ravel()
    first = np.full(CODE_COUNT, flat.size, np.int32)
    np.minimum.at(first, flat, np.arange(flat.size, dtype=np.int32))
    found = np.flatnonzero(first < flat.size)
    return found[np.argsort(first[found])]


def entry_lookup(palette: Palette, entries: slice = slice(None)) -> NDArray[np.int16]:
    """Return the entry for every code, or -1. Colours match only the ordinary ones of `entries`."""
    lookup = np.full(CODE_COUNT, -1, np.int16)
    lookup[FIXED:] = np.arange(PALETTE_SIZE)
    ordinary = np.arange(PALETTE_SIZE)[entries][(palette.used & ~palette.reserved)[entries]]
    for entry in ordinary[::-1].tolist():  # Backwards, so that the first of two equal ones wins.
        lookup[palette.colors[entry]] = entry
    return lookup


def used_length(palette: Palette) -> int:
    """Return how many entries a palette has, up to and with the last one in use."""
    return int(np.flatnonzero(palette.used)[-1]) + 1


def add_colors(palette: Palette, entries: NDArray[np.intp], colors: NDArray[np.intp]) -> None:
    """Put colours in the first of some free entries."""
    palette.colors[entries[: len(colors)]] = colors
    palette.used[entries[: len(colors)]] = True


def share(
    name: str, palette: Palette, arts: Sequence[Art], *, size: int = PALETTE_SIZE, remedy: str
) -> list[Bytes]:
    """Add each picture's new colours, as first met, to the first `size` entries of a palette.

    Returns the pictures as entries. If they do not fit, the palette is left as it was.
    """
    lookup = entry_lookup(palette, slice(size))
    free = np.flatnonzero(~palette.used[:size])
    brought: list[tuple[Path, NDArray[np.intp]]] = []
    count = 0
    pictures = []
    for art in arts:
        entries = lookup.take(art.codes)
        if entries.min() < 0:
            new = distinct(art.codes[entries < 0])
            brought.append((art.picture.path, new))
            # Past the end of the palette the counting goes on, for the sake of the message.
            lookup[new] = free[count : count + len(new)] if count + len(new) <= len(free) else 0
            count += len(new)
            entries = lookup.take(art.codes)
        pictures.append(entries.astype(np.uint8))
    if count > len(free):
        largest = sorted(brought, key=lambda it: -len(it[1]))
        shares = [f"{path} brings {len(new)}" for path, new in largest[:10]]
        if len(largest) > 10:
            shares.append(f"{len(largest) - 10} more files bring the rest")
        raise LimitError(
            f"palette {name!r} needs {count + size - 1 - len(free)} colours, and its {size} "
            f"entries hold {size - 1} beside the transparent one: {', '.join(shares)}. {remedy}"
        )
    if brought:
        add_colors(palette, free, np.concatenate([new for _, new in brought]))
    return pictures
