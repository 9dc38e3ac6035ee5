"""A 256-colour palette that many pictures share, and the cycles that animate it."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dsengine.checks import whole
from dsengine.color import Color, Entry, to_word
from dsengine.errors import LimitError, UnknownNameError

PALETTE_SIZE = 256


def _words(colors: Iterable[Color]) -> list[int]:
    if isinstance(colors, str):
        raise TypeError(f"expected a list of colours, such as [{colors!r}]")
    return [to_word(color) for color in colors]


class Cycle:
    """Animates `count` entries from `start`, moving on every `period` frames.

    The entries show a window onto `colors`, which slides by one at each step: a range that
    rotates has as many colours as entries, and an entry that steps has a list of its own.
    """

    def __init__(
        self,
        palette: "Palette",
        start: int,
        count: int,
        colors: Sequence[int],
        *,
        period: int,
        reverse: bool,
        name: str,
    ) -> None:
        self.start = int(start)
        self.count = count
        self.colors = tuple(colors)
        self.period = whole(period, "a cycle's period in frames")
        self.reverse = reverse
        self.name = name
        self.paused = False
        self._palette = palette
        self._entries = palette.colors.data[start : start + count]
        self._loop = np.array(self.colors * 2, np.uint16).data
        self._wait = 0
        self._show(0)

    def pause(self) -> None:
        """Hold the colours as they are now."""
        self.paused = True

    def resume(self) -> None:
        """Carry on from where `pause` left off."""
        self.paused = False

    def stop(self) -> None:
        """End the cycle and put its first colours back. The entries stay reserved."""
        if self in self._palette.cycles:
            self._palette.cycles.remove(self)
            self._show(0)

    def advance(self) -> None:
        """Let one frame pass."""
        if self.paused:
            return
        self._wait += 1
        if self._wait >= self.period:
            self._wait = 0
            # A range moves its colours up, so its window slides down; a list is read in order.
            slides_down = (self.count > 1) != self.reverse
            self._show((self._offset + (-1 if slides_down else 1)) % len(self.colors))

    def _show(self, offset: int) -> None:
        self._offset = offset
        self._entries[:] = self._loop[offset : offset + self.count]


class Palette:
    """256 colours of 15 bits. Entry 0 is transparent, and never holds a picture's colour.

    >>> palette = Palette()
    >>> palette.add("red"), palette.add("blue"), palette.add("#ff0000")
    (Entry(1), Entry(2), Entry(1))
    """

    def __init__(self, memory: NDArray[np.uint16] | None = None) -> None:
        self.colors = np.zeros(PALETTE_SIZE, np.uint16) if memory is None else memory
        self.used = np.zeros(PALETTE_SIZE, np.bool_)
        self.reserved = np.zeros(PALETTE_SIZE, np.bool_)
        self.cycles: list[Cycle] = []
        self.used[0] = self.reserved[0] = True

    def __len__(self) -> int:
        """The number of entries in use, counting the transparent one."""
        return int(np.count_nonzero(self.used))

    def __getitem__(self, index: int) -> int:
        return int(self.colors[index])

    def __setitem__(self, index: int, color: Color) -> None:
        self.colors[index] = to_word(color)
        self.used[index] = True

    def find(self, color: Color) -> Entry | None:
        """Return the ordinary entry that holds a colour. Reserved entries never match."""
        matches = np.flatnonzero((self.colors == to_word(color)) & self.used & ~self.reserved)
        return Entry(matches[0]) if len(matches) else None

    def add(self, color: Color, *, near: int = 1) -> Entry:
        """Return the entry for a colour. A new one takes the first free entry from `near`."""
        index = self.find(color)
        if index is None:
            index = self._free_run(1, near)
            self[index] = color
        return index

    def reserve(self, colors: Sequence[Color], *, near: int = 1) -> Entry:
        """Put colours in consecutive entries that nothing else will share; return the first."""
        words = _words(colors)
        start = self._free_run(len(words), near)
        span = slice(start, start + len(words))
        self.colors[span] = words
        self.used[span] = self.reserved[span] = True
        return start

    def cycle(
        self, start: int, count: int, *, period: int = 1, reverse: bool = False, name: str = ""
    ) -> Cycle:
        """Move the colours of `count` entries up by one place every `period` frames.

        >>> palette = Palette()
        >>> cycle = palette.cycle(palette.reserve([10, 20, 30]), 3)
        >>> palette.advance()
        >>> palette.colors[1:4].tolist()
        [30, 10, 20]
        """
        self._check_cyclable(start, count)
        if not self.used[start : start + count].all():
            raise ValueError(
                f"cannot cycle entries {start} to {start + count - 1}: some hold no colour yet. "
                "Show the art that uses them first, or reserve() them."
            )
        colors = self.colors[start : start + count].tolist()
        return self._begin(
            Cycle(self, start, count, colors, period=period, reverse=reverse, name=name)
        )

    def step_through(
        self,
        index: int,
        colors: Iterable[Color],
        *,
        period: int = 1,
        reverse: bool = False,
        name: str = "",
    ) -> Cycle:
        """Show each colour in turn in one entry, for `period` frames each."""
        self._check_cyclable(index, 1)
        words = _words(colors)
        if not words:
            raise ValueError("cannot step through an empty list of colours")
        return self._begin(Cycle(self, index, 1, words, period=period, reverse=reverse, name=name))

    def copy_cycle(self, cycle: Cycle) -> Cycle:
        """Start another palette's cycle in this one, in the same entries if they are free."""
        start = self.reserve(cycle.colors[: cycle.count], near=cycle.start)
        return self._begin(
            Cycle(
                self,
                start,
                cycle.count,
                cycle.colors,
                period=cycle.period,
                reverse=cycle.reverse,
                name=cycle.name,
            )
        )

    def named_cycle(self, name: str) -> Cycle:
        """Return the running cycle that has this name."""
        for cycle in self.cycles:
            if cycle.name == name:
                return cycle
        raise UnknownNameError("cycle", name, (cycle.name for cycle in self.cycles if cycle.name))

    def advance(self) -> None:
        """Let one frame pass for every cycle."""
        for cycle in self.cycles:
            cycle.advance()

    def _begin(self, cycle: Cycle) -> Cycle:
        span = slice(cycle.start, cycle.start + cycle.count)
        self.used[span] = self.reserved[span] = True
        self.cycles.append(cycle)
        return cycle

    def _check_cyclable(self, start: int, count: int) -> None:
        asked = f"cannot cycle entries {start} to {start + count - 1}"
        if start < 1 or count < 1 or start + count > PALETTE_SIZE:
            raise ValueError(f"{asked}: only entries 1 to 255 hold colours")
        if any(start < it.start + it.count and it.start < start + count for it in self.cycles):
            raise ValueError(f"{asked}: another cycle has some of them. Stop it first.")

    def _free_run(self, count: int, near: int) -> Entry:
        used, run = self.used.tobytes(), bytes(count)
        start = used.find(run, near)
        if start < 0:
            start = used.rfind(run)
        if start < 0:
            raise LimitError(
                f"cannot add {count} more colour(s): {len(self)} of the palette's {PALETTE_SIZE} "
                "entries are in use. Draw with fewer colours, or quantize the art."
            )
        return Entry(start)
