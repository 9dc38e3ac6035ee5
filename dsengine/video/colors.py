"""From inks to RGBA. Only the pixels that show are looked up, so palette cycling is free."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from dsengine.jit import inline, routine
from dsengine.video import vector as vec
from dsengine.video.registers import OPAQUE, PALETTE_SIZE
from dsengine.video.state import Pixels, State
from dsengine.video.vector import TABLE, WIDE, Vector

# One instruction looks a whole vector of pixels up in one table, and the palettes are cut into
# such tables. Black ones cost nothing. Past this many, it is quicker to go pixel by pixel.
MOST_TABLES = 8
TABLE_SHIFT = TABLE.bit_length() - 1
RUN = 32
RUN_BYTES = 4 * RUN
GREEN, BLUE = PALETTE_SIZE, 2 * PALETTE_SIZE  # In `channels`.
ALPHA = 0xFF000000

Rgb = tuple[Vector, Vector, Vector]


@inline
def to_rgba(color: Vector) -> Vector:
    """Double each 5-bit channel, then widen it to 8 bits by repeating its top two."""
    spread = (color & 0x001F) << 3 | (color & 0x03E0) << 6 | (color & 0x7C00) << 9
    return spread | spread >> 6 & 0x030303 | ALPHA


@inline
def load_palette(state: State) -> None:
    """Start a frame's own copy of the palette."""
    state.tables = state.table_count = state.extended_loaded = 0
    for index in range(0, PALETTE_SIZE, TABLE):
        colors = vec.load(state.palette, index, TABLE)
        rgba = to_rgba(vec.astype(colors, np.uint32))
        vec.store(state.rgba, index, rgba)
        for channel in range(3):
            levels = vec.astype(rgba >> 8 * channel, np.uint8)
            vec.store(state.channels, channel * PALETTE_SIZE + index, levels)
        if vec.any_of(colors != 0):
            _use_table(state, index)


@inline
def _use_table(state: State, index: int) -> None:
    state.table_count += ~state.tables >> (index >> TABLE_SHIFT) & 1
    state.tables |= 1 << (index >> TABLE_SHIFT)


@inline
def write_color(state: State, index: int, color: int) -> None:
    """Change one entry of that copy."""
    rgba = state.rgba[index] = to_rgba(color)
    for channel in range(3):
        state.channels[channel * PALETTE_SIZE + index] = rgba >> 8 * channel
    _use_table(state, index)


@inline
def _load_extended_palettes(state: State) -> None:
    state.extended_loaded = True
    for index in range(0, state.extended_palettes.size, RUN):
        colors = vec.astype(vec.load(state.extended_palettes, index, RUN), np.uint32)
        vec.store(state.rgba, PALETTE_SIZE + index, to_rgba(colors))


@inline
def fill_backdrop(state: State, pixels: Pixels, start: int, size: int) -> None:
    """Give `size` pixels from `start` on the backdrop's colour."""
    backdrop = vec.full(RUN, state.rgba[0], np.uint32)
    for at in range(start, start + size, RUN):
        vec.store(pixels, 4 * at, backdrop)


@inline
def _look_up_table(state: State, tables: int, indices: Vector, wanted: Vector, found: Rgb) -> Rgb:
    """Add the pixels that belong to the lowest of some tables to those found so far."""
    first = trailing_zeros(tables) << TABLE_SHIFT
    here = wanted == first | first >> 8
    return (
        vec.where(here, vec.permute(state.channels, first, indices), found[0]),
        vec.where(here, vec.permute(state.channels, GREEN + first, indices), found[1]),
        vec.where(here, vec.permute(state.channels, BLUE + first, indices), found[2]),
    )


@inline
def _look_up_tables(state: State, pixels: Pixels, start: int, size: int) -> None:
    """Look a vector of pixels up in each table in turn, and keep what belongs to it."""
    tables, black = state.tables or 1, vec.full(WIDE, 0, np.uint8)
    for at in range(0, size, WIDE):
        indices, pages = vec.load(state.low, at, WIDE), vec.load(state.high, at, WIDE)
        wanted = indices & -TABLE | pages  # The page is 0 or 1.
        # Taking the first outside the loop spares it a blend.
        found = _look_up_table(state, tables, indices, wanted, (black, black, black))
        waiting = tables & tables - 1
        while waiting:
            found = _look_up_table(state, waiting, indices, wanted, found)
            waiting &= waiting - 1
        red, green, blue = found
        alpha = vec.full(WIDE, 255, np.uint8)
        vec.store(pixels, 4 * (start + at), vec.interleave_channels(red, green, blue, alpha))


@inline
def _inks(state: State, at: int) -> Vector:
    low, high = vec.load(state.low, at, RUN), vec.load(state.high, at, RUN)
    return vec.reinterpret(vec.interleave(low, high), np.uint16)


@inline
def _look_up_any(state: State, pixels: Pixels, start: int, size: int, extended: bool) -> None:
    """Look pixels up one by one, in passes: positions, their colours, then direct colours."""
    for at in range(0, size, RUN):
        inks = _inks(state, at)
        vec.store(state.words, at, vec.where(inks >= OPAQUE, 0, inks))
    for at in range(0, size, RUN):
        if vec.any_of(vec.load(state.low, at, RUN) != 0):
            for lane in range(RUN):
                position = state.words[np.uint64(at + lane)]
                vec.store(pixels, 4 * (start + at + lane), vec.load(state.rgba, position, 1))
        else:
            fill_backdrop(state, pixels, start + at, RUN)
    for at in range(0, size * extended, RUN):
        inks = _inks(state, at)
        if vec.any_of(inks >= OPAQUE):
            found = vec.reinterpret(vec.load(pixels, 4 * (start + at), RUN_BYTES), np.uint32)
            direct = to_rgba(vec.astype(inks, np.uint32))
            vec.store(pixels, 4 * (start + at), vec.where(inks >= OPAQUE, direct, found))


@routine
def look_up_colors(state: State, pixels: Pixels, start: int, size: int, extended: bool) -> None:
    """Turn a band's inks into `size` pixels from `start` on.

    Unless the band is `extended`, it has no direct colours and no extended palettes.
    """
    if extended or state.table_count > MOST_TABLES:
        if extended and not state.extended_loaded:
            _load_extended_palettes(state)
        _look_up_any(state, pixels, start, size, extended)
    else:
        _look_up_tables(state, pixels, start, size)
