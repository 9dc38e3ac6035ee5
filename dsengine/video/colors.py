"""From inks to RGBA. Only the pixels that show are looked up, so palette cycling is free."""

import functools
from collections.abc import Callable

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import vector as vec
from dsengine.video.registers import OBJ_PALETTE, OPAQUE, PALETTE_SIZE
from dsengine.video.state import Pixels, State
from dsengine.video.vector import LANES, Mask, Vector

# Palettes that are black past one of these sizes are held in registers, where an instruction looks
# up a whole vector of pixels. Beyond that, it is quicker to read memory pixel by pixel.
SMALL, LARGE = (128, 256) if LANES == 64 else (32, 32)
RUN = 32
RUN_BYTES = 4 * RUN
ALPHA = 0xFF000000


@inline
def to_rgba(color: Vector) -> Vector:
    """Double each 5-bit channel, then widen it to 8 bits by repeating its top two."""
    spread = (color & 0x001F) << 3 | (color & 0x03E0) << 6 | (color & 0x7C00) << 9
    return spread | spread >> 6 & 0x030303 | ALPHA


@inline
def load_palette(state: State) -> None:
    """Start a frame's own copy of the palette."""
    state.colors_used = state.extended_loaded = 0
    for index in range(0, PALETTE_SIZE, RUN):
        colors = vec.load(state.palette, index, RUN)
        rgba = to_rgba(vec.astype(colors, np.uint32))
        vec.store(state.rgba, index, rgba)
        for channel in range(3):
            levels = vec.astype(rgba >> 8 * channel, np.uint8)
            vec.store(state.channels, channel * PALETTE_SIZE + index, levels)
        if vec.any_of(colors != 0):
            state.colors_used = max(state.colors_used, (index & 255) + RUN)


@inline
def write_color(state: State, index: int, color: int) -> None:
    """Change one entry of that copy."""
    rgba = state.rgba[index] = to_rgba(color)
    for channel in range(3):
        state.channels[channel * PALETTE_SIZE + index] = rgba >> 8 * channel
    state.colors_used = max(state.colors_used, (index & 255) + 1)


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


@functools.cache
def _held_look_up(held: int) -> Callable[[State, Pixels, int, int], None]:
    """Make a look-up that holds so many entries of each palette in registers."""

    @inline
    def channel(state: State, table: int, indices: Vector, is_sprite: Mask) -> Vector:
        of_background = vec.permute(state.channels, table, held, indices)
        of_sprite = vec.permute(state.channels, table + OBJ_PALETTE, held, indices)
        return vec.where(indices <= held - 1, vec.where(is_sprite, of_sprite, of_background), 0)

    @inline
    def look_up(state: State, pixels: Pixels, start: int, size: int) -> None:
        for at in range(0, size, LANES):
            indices = vec.load(state.low, at, LANES)
            is_sprite = vec.load(state.high, at, LANES) != 0
            red = channel(state, 0, indices, is_sprite)
            green = channel(state, PALETTE_SIZE, indices, is_sprite)
            blue = channel(state, 2 * PALETTE_SIZE, indices, is_sprite)
            red_green = vec.reinterpret(vec.interleave(red, green), np.uint16)
            blue_alpha = vec.astype(blue, np.uint16) | 0xFF00
            vec.store(pixels, 4 * (start + at), vec.interleave(red_green, blue_alpha))

    return look_up


_look_up_small, _look_up_large = _held_look_up(SMALL), _held_look_up(LARGE)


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
    if extended or state.colors_used > LARGE:
        if extended and not state.extended_loaded:
            _load_extended_palettes(state)
        _look_up_any(state, pixels, start, size, extended)
    elif state.colors_used > SMALL:
        _look_up_large(state, pixels, start, size)
    else:
        _look_up_small(state, pixels, start, size)
