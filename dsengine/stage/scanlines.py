"""Collects a frame's per-line values and turns them into the hardware's HBlank writes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.dimensions import HEIGHT
from dsengine.jit import kernel
from dsengine.video import Engine
from dsengine.video.registers import DISPCNT, REGISTER_ADDRESS

Lines = NDArray[np.int64]

# More than every layer, both windows and the backdrop can ask for together.
MOST_TRACKS = 32


def per_line(values: ArrayLike, what: str) -> Lines:
    """A whole number for each of the 192 lines, rounded down."""
    lines = np.asarray(values)
    if lines.shape != (HEIGHT,):
        raise ValueError(f"{what} needs one value for each of {HEIGHT} lines, not {lines.shape}")
    return (np.floor(lines) if lines.dtype.kind == "f" else lines).astype(np.int64)


def register_address(register: int) -> int:
    """Where an HBlank write reaches a register."""
    return REGISTER_ADDRESS + 2 * register


@kernel
def _list_changes(tracks: Lines, heads: Lines, count: int, writes: NDArray[np.int32]) -> int:
    found = 0
    for line in range(HEIGHT):
        for track in range(count):
            if line == 0 or tracks[track, line] != tracks[track, line - 1]:
                writes[found, 0], writes[found, 1] = line, heads[track, 0]
                writes[found, 2] = (tracks[track, line] + heads[track, 1]) & 0xFFFF
                found += 1
    return found


class Scanlines:
    """Tracks are added afresh for each frame. Only a value that changes costs a write."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tracks = np.zeros((MOST_TRACKS, HEIGHT), np.int64)
        self._heads = np.zeros((MOST_TRACKS, 2), np.int64)
        self._head = self._heads.reshape(-1).data
        self._writes = np.zeros((MOST_TRACKS * HEIGHT, 3), np.int32)
        self._count = 0
        self._written = 0
        self._hidden: Lines | None = None

    def add(self, address: int, values: Lines, offset: int = 0) -> None:
        """Write `values[line] + offset` to an address before each line."""
        self._tracks[self._count] = values
        self._head[2 * self._count], self._head[2 * self._count + 1] = address, offset
        self._count += 1

    def hide(self, layer: int, lines: NDArray[np.bool_]) -> None:
        """Clear a layer's bit of DISPCNT on some lines."""
        self._hidden = lines * layer | (0 if self._hidden is None else self._hidden)

    def commit(self) -> None:
        """Hand this frame's writes to the hardware."""
        if self._hidden is not None:
            self.add(register_address(DISPCNT), int(self._engine.regs[DISPCNT]) & ~self._hidden)
            self._hidden = None
        if self._count or self._written:
            written = _list_changes(self._tracks, self._heads, self._count, self._writes)
            if written != self._written:
                self._engine.hblank = self._writes[:written]
            self._count, self._written = 0, written
