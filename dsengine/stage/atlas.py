"""Every sprite picture that a screen has used, cut up and ready to copy into video memory."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from dsengine.assets import Animation, Sheet
from dsengine.color import Color, to_word
from dsengine.oam import SPRITE_SIZES
from dsengine.stage.colors import Colors
from dsengine.stage.cutting import Cut, cut_parts, headings, plan
from dsengine.video.registers import OBJ_SHAPE, OBJ_SIZE, pack

# Fields of a picture, which is one frame under one cut. MASK is where the uncut frame starts.
FIRST_PART, PART_COUNT, MASK = range(3)
PICTURE_FIELDS = 3

PART = np.dtype(
    [
        *((name, np.int64) for name in ("source", "width", "height")),
        ("shape_and_size", np.int64),  # As in the first two words of an OAM entry.
        ("center_x", np.int64),  # From the picture's centre, in half pixels.
        ("center_y", np.int64),
        ("away_x", np.float64),  # How it flies as a fragment, in 256ths of the outermost one's way.
        ("away_y", np.float64),
        ("block", np.int64, 2),  # Where it is in each screen's video memory, or -1.
    ]
)
Part = Any  # A record of it.


class Shelf:
    """An array that is added to at its end, in constant time on average."""

    def __init__(self, dtype: DTypeLike, *fields: int) -> None:
        self.array: NDArray[Any] = np.zeros((64, *fields), dtype)
        self._count = 0

    def extend(self, items: NDArray[Any]) -> int:
        """Add items, and return where they start."""
        start, self._count = self._count, self._count + len(items)
        if self._count > len(self.array):
            grown = np.zeros((2 * self._count, *self.array.shape[1:]), self.array.dtype)
            grown[:start] = self.array[:start]
            self.array = grown
        self.array[start : self._count] = items
        return start


class Atlas:
    """Cuts each sheet once for each way that it is shown, however many sprites share it."""

    def __init__(self, colors: Colors) -> None:
        self.bytes = Shelf(np.uint8)
        self.pictures = Shelf(np.int64, PICTURE_FIELDS)
        self.parts = Shelf(PART)
        self.timeline = Shelf(np.int64)
        self._colors = colors
        self._frames: dict[Sheet, tuple[NDArray[np.uint8], int]] = {}
        self._cuts: dict[tuple[Sheet, Cut], tuple[int, float]] = {}
        self._runs: dict[Animation | int, tuple[int, int]] = {}
        self._recolored: dict[tuple[Sheet, frozenset[tuple[Color, Color]]], Sheet] = {}

    def picture(self, sheet: Sheet, cut: Cut) -> tuple[int, float]:
        """The picture of a sheet's first frame, which the others follow, and how far any reach."""
        found = self._cuts.get((sheet, cut))
        if found is None:
            reach = math.inf if cut.grid else max(sheet.width, sheet.height) * (1 + cut.zoom)
            found = self._cuts[sheet, cut] = self._add(sheet, cut), reach
        return found

    def run(self, shown: Animation | int) -> tuple[int, int]:
        """The start and length in the timeline of an animation, or of one still frame."""
        run = self._runs.get(shown)
        if run is None:
            if isinstance(shown, Animation):
                ticks = np.repeat(shown.frames, shown.durations)
            else:
                ticks = np.array([shown])
            run = self._runs[shown] = self.timeline.extend(ticks), len(ticks)
        return run

    def recolored(self, sheet: Sheet, swaps: Mapping[Color, Color]) -> Sheet:
        """The same sheet with some colours replaced."""
        key = sheet, frozenset(swaps.items())
        if key not in self._recolored:
            frames, _ = self._adopted(sheet)
            palette = self._colors.palette
            swapped = frames.copy()
            for old, new in swaps.items():
                pixels = (sheet.palette.colors == to_word(old))[sheet.pixels] & (frames > 0)
                if not pixels.any():
                    raise ValueError(f"cannot recolour {sheet.name!r}: it has no {old!r} in it")
                swapped[pixels] = self._colors.ink(new)
            self._recolored[key] = Sheet(sheet.name, swapped, palette, sheet.animations)
        return self._recolored[key]

    def _adopted(self, sheet: Sheet) -> tuple[NDArray[np.uint8], int]:
        if sheet not in self._frames:
            frames = self._colors.adopt(sheet.pixels, sheet.palette)
            self._frames[sheet] = frames, self.bytes.extend(frames.ravel())
        return self._frames[sheet]

    def _add(self, sheet: Sheet, cut: Cut) -> int:
        frames, mask = self._adopted(sheet)
        layout = plan(sheet.width, sheet.height, cut)
        width, height = SPRITE_SIZES[layout.shape][layout.size]
        pixels = cut_parts(frames, layout)
        frame, row, column = np.nonzero(pixels.any(axis=3))  # Blank parts take no slot.

        parts = np.zeros(len(frame), PART)
        source = self.bytes.extend(pixels[frame, row, column].ravel())
        parts["source"] = source + np.arange(len(frame)) * width * height
        parts["shape_and_size"] = pack(OBJ_SHAPE, layout.shape) | pack(OBJ_SIZE, layout.size) << 16
        parts["width"], parts["height"], parts["block"] = width, height, -1
        away = headings(layout, cut.scatter)[:, row, column]
        parts["away_x"], parts["away_y"] = np.rint(away * 256)
        for center, place, spans, inset, slack in (
            ("center_x", column, layout.columns, layout.inset[0], width - sheet.width),
            ("center_y", row, layout.rows, layout.inset[1], height - sheet.height),
        ):
            parts[center] = 2 * (np.array(spans)[place, 0] - inset) + slack

        counts = np.bincount(frame, minlength=len(frames))
        pictures = np.zeros((PICTURE_FIELDS, len(frames)), np.int64)
        pictures[FIRST_PART] = self.parts.extend(parts) + np.cumsum(counts) - counts
        pictures[PART_COUNT] = counts
        pictures[MASK] = mask + np.arange(len(frames)) * sheet.width * sheet.height
        return self.pictures.extend(pictures.T)
