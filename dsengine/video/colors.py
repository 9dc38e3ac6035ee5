"""From inks to 15-bit colours. Only pixels that show are looked up, so palette cycling is free."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import vector as vec
from dsengine.video.registers import OBJ_PALETTE, OPAQUE, PALETTE_SIZE
from dsengine.video.state import BACKDROP_TAG, FRONT, HIGH, LOW, OBJ_PAGE, TAG, State
from dsengine.video.vector import LANES, Mask, Vector

# How much of each palette is worth holding in registers, where one instruction looks up a whole
# vector of pixels. For any more, it is quicker to read memory pixel by pixel.
HELD = 256 if LANES == 64 else 2 * LANES
RUN = 32
DIRECT = OPAQUE >> 8  # In the high byte of an ink.


@inline
def load_palette(state: State) -> None:
    """Take the frame's own copy of the palette."""
    state.colors_used = 0
    for index in range(0, PALETTE_SIZE, LANES):
        colors = vec.load(state.palette, index, LANES)
        low, high = vec.split_bytes(colors)
        vec.store(state.colors, index, colors)
        vec.store(state.color_bytes, index, low)
        vec.store(state.color_bytes, PALETTE_SIZE + index, high)
        if vec.any_of(colors != 0):
            state.colors_used = max(state.colors_used, (index & 255) + LANES)


@inline
def write_color(state: State, index: int, color: int) -> None:
    """Change one entry of that copy."""
    state.colors[index] = color
    state.color_bytes[index] = color
    state.color_bytes[PALETTE_SIZE + index] = color >> 8
    state.colors_used = max(state.colors_used, (index & 255) + 1)


@inline
def fill_backdrop(state: State, size: int) -> None:
    """Make a band that has nothing on it."""
    color = state.colors[0]
    for at in range(FRONT, FRONT + size, LANES):
        vec.store(state.band, LOW + at, vec.full(LANES, color, np.uint8))
        vec.store(state.band, HIGH + at, vec.full(LANES, color >> 8, np.uint8))
        vec.store(state.band, TAG + at, vec.full(LANES, BACKDROP_TAG, np.uint8))


@routine
def look_up_colors(state: State, depth: int, size: int, extended: bool) -> None:
    """Turn a band's inks into colours. Unless `extended`, all are in the ordinary palettes."""
    band = state.band
    if not extended and state.colors_used <= HELD:
        for at in range(depth, depth + size, LANES):
            indices = vec.load(band, LOW + at, LANES)
            is_sprite = vec.load(band, HIGH + at, LANES) == OBJ_PAGE
            low = _held_bytes(state, 0, indices, is_sprite)
            high = _held_bytes(state, PALETTE_SIZE, indices, is_sprite)
            vec.store(band, LOW + at, low)
            vec.store(band, HIGH + at, high)
        return
    for at in range(depth, depth + size, LANES):
        low, high = vec.load(band, LOW + at, LANES), vec.load(band, HIGH + at, LANES)
        vec.store(state.words, at - depth, vec.interleave(low, vec.where(high >= DIRECT, 0, high)))
    for at in range(0, size, RUN):
        if vec.any_of(vec.load(state.words, at, RUN) != 0):
            for lane in range(RUN):
                state.words[np.uint64(at + lane)] = state.colors[state.words[np.uint64(at + lane)]]
        else:
            vec.store(state.words, at, vec.full(RUN, state.colors[0], np.uint16))
    for at in range(depth, depth + size, LANES):
        low, high = vec.load(band, LOW + at, LANES), vec.load(band, HIGH + at, LANES)
        found_low, found_high = vec.split_bytes(vec.load(state.words, at - depth, LANES))
        vec.store(band, LOW + at, vec.where(high >= DIRECT, low, found_low))
        vec.store(band, HIGH + at, vec.where(high >= DIRECT, high, found_high))


@inline
def _held_bytes(state: State, start: int, indices: Vector, is_sprite: Mask) -> Vector:
    of_background = vec.permute(state.color_bytes, start, HELD, indices)
    of_sprite = vec.permute(state.color_bytes, start + OBJ_PALETTE, HELD, indices)
    return vec.where(indices <= HELD - 1, vec.where(is_sprite, of_sprite, of_background), 0)
