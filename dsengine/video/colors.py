"""From inks to colours, and from colours to the frame.

Colours are looked up only for the pixels that show, so cycling a palette costs nothing.
"""

from typing import Any

import numpy as np

from dsengine.jit import inline
from dsengine.video import vector as vec
from dsengine.video.registers import OPAQUE, PALETTE_SIZE
from dsengine.video.state import BG_PAGE, OBJ_PAGE, State
from dsengine.video.vector import LANES, Vector

Channels = tuple[Vector, Vector, Vector]  # Red, green and blue, each from 0 to 63.

MOST_PERMUTES = 8 if LANES == 64 else 5  # Past this many, reading memory pixel by pixel is quicker.
RUN = 16


@inline
def load_palette(state: State) -> None:
    """Take the frame's own copy of the palette."""
    state.colors_used[BG_PAGE] = state.colors_used[OBJ_PAGE] = 0
    for index in range(0, PALETTE_SIZE, LANES):
        colors = vec.load(state.palette, index, LANES)
        vec.store(state.colors, index, colors)
        vec.store(state.color_bytes, index, vec.astype(colors, np.uint8))
        vec.store(state.color_bytes, PALETTE_SIZE + index, vec.astype(colors >> 8, np.uint8))
        if vec.any_of(colors != 0):
            state.colors_used[index >> 8] = (index & 255) + LANES


@inline
def write_color(state: State, index: int, color: int) -> None:
    """Change one entry of that copy."""
    state.colors[index] = color
    state.color_bytes[index] = color
    state.color_bytes[PALETTE_SIZE + index] = color >> 8
    state.colors_used[index >> 8] = max(state.colors_used[index >> 8], (index & 255) + 1)


@inline
def look_up(state: State, low: Vector, high: Vector, extended: bool) -> Channels:
    """Turn inks into colours. Without `extended`, all of them are in the two ordinary palettes."""
    if not vec.any_of(low | high != 0):
        low = vec.full(LANES, state.color_bytes[0], np.uint8)
        high = vec.full(LANES, state.color_bytes[PALETTE_SIZE], np.uint8)
    elif extended or state.colors_used[0] + state.colors_used[1] > MOST_PERMUTES * LANES:
        vec.store(state.line_colors, 0, vec.reinterpret(vec.interleave(low, high), np.uint16))
        _gather_colors(state)
        colors = vec.load(state.line_colors, 0, LANES)
        low, high = vec.astype(colors, np.uint8), vec.astype(colors >> 8, np.uint8)
    else:
        low, high = _permute_colors(state, low, high)
    red, green, blue = low, low >> 5 | high << 3, high >> 2
    return (red & 31) << 1, (green & 31) << 1, (blue & 31) << 1


@inline
def _permute_colors(state: State, indices: Vector, pages: Vector) -> tuple[Vector, Vector]:
    """Hold LANES palette entries in a register, and let every pixel pick from them at once."""
    low = high = vec.full(LANES, 0, np.uint8)
    for page in range(2):
        on_page, offsets = pages == page, indices
        for start in range(256 * page, 256 * page + state.colors_used[page], LANES):
            here = on_page & (offsets < LANES)
            lows = vec.load(state.color_bytes, start, LANES)
            highs = vec.load(state.color_bytes, PALETTE_SIZE + start, LANES)
            low = vec.where(here, vec.permute(lows, offsets), low)
            high = vec.where(here, vec.permute(highs, offsets), high)
            offsets = offsets - LANES
    return low, high


@inline
def _gather_colors(state: State) -> None:
    for start in range(0, LANES, RUN):
        inks = vec.load(state.line_colors, start, RUN)
        direct = inks >= OPAQUE
        colors = vec.gather(state.colors, vec.where(direct, 0, inks), np.uint16)
        vec.store(state.line_colors, start, vec.where(direct, inks, colors))


@inline
def write_pixels(frame: Any, at: int, channels: Channels) -> None:
    """Widen colours to 8 bits, and store them as RGBA from pixel `at` on."""
    red, green, blue = channels
    red, green, blue = red << 2 | red >> 4, green << 2 | green >> 4, blue << 2 | blue >> 4
    alpha = vec.full(LANES, 255, np.uint8)
    vec.store(
        frame, 4 * at, vec.interleave(vec.interleave(red, blue), vec.interleave(green, alpha))
    )
