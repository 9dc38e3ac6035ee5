"""Brings the colours of any art, and of text and drawing, into one of a screen's palettes."""

import numpy as np
from numpy.typing import NDArray

from dsengine.color import Color, Entry, to_word
from dsengine.palette import PALETTE_SIZE, Cycle, Palette

# What to draw with: a colour, a palette entry, a cycle (its first entry), or None for transparent.
Ink = Color | Entry | Cycle | None


class Colors:
    """Takes entries of `palette` as they are needed."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self._reserved = palette.reserved.data
        self._inks: dict[Color, int] = {}
        self._lookups: dict[Palette, NDArray[np.uint8]] = {}

    def ink(self, ink: Ink) -> int:
        """The entry that draws in a colour."""
        if ink is None:
            return 0
        if isinstance(ink, Cycle):
            if ink._palette is not self.palette:
                raise ValueError(
                    "text and canvases cycle with their own screen's background_palette"
                )
            return ink.start
        if isinstance(ink, Entry):
            return range(PALETTE_SIZE)[ink]
        if not isinstance(ink, str):
            ink = to_word(ink)
        index = self._inks.get(ink, 0)
        if self._reserved[index]:  # Not looked up yet, or since taken over by a cycle.
            index = self._inks[ink] = int(self.palette.add(ink, near=PALETTE_SIZE - 1))
        return index

    def adopt(self, pixels: NDArray[np.uint8], source: Palette) -> NDArray[np.uint8]:
        """Return the same picture in this palette's entries, and start the cycles that it uses."""
        if source is self.palette:
            return pixels
        lookup = self._lookups.setdefault(source, np.zeros(PALETTE_SIZE, np.uint8))
        # The first art keeps its own numbering where it can, so that its entries can be cycled.
        keeps_numbers = next(iter(self._lookups)) is source
        needed = np.bincount(pixels.ravel(), minlength=PALETTE_SIZE).astype(np.bool_)
        needed[0] = False
        for cycle in source.cycles:
            span = slice(cycle.start, cycle.start + cycle.count)
            if needed[span].any() and not lookup[cycle.start]:
                lookup[span] = self.palette.copy_cycle(cycle).start + np.arange(cycle.count)
        for index in np.flatnonzero(needed & (lookup == 0)).tolist():
            if source.reserved[index]:
                lookup[index] = self.palette.reserve([source[index]], near=index)
            elif keeps_numbers and not self.palette.used[index]:
                self.palette[index] = source[index]
                lookup[index] = index
            else:
                lookup[index] = self.palette.add(source[index], near=index)
        return lookup.take(pixels)
