"""Draws a frame line by line, as the hardware does, making the HBlank writes in between."""

from typing import Any

import numpy as np

from dsengine.jit import inline, kernel
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.affine_layers import advance_points, load_point
from dsengine.video.backgrounds import background_lines, configure_layers
from dsengine.video.colors import load_palette, write_color
from dsengine.video.mixing import mix_line
from dsengine.video.registers import SCREEN_HEIGHT
from dsengine.video.sprites import MOSAIC, apply_sprite_mosaic, clear_line, draw_sprites
from dsengine.video.state import MARGIN, State
from dsengine.video.windows import (
    allow_everything,
    apply_windows,
    pass_window_edges,
    start_windows,
)

LINE, ADDRESS, VALUE = range(3)  # The columns of `hblank`.


@kernel
def compose(states: Any, hblank: Any, frame: Any) -> None:
    """Draw `states[0]` into a frame of RGBA."""
    state = states[0]
    vec.store(state.live, 0, vec.load(state.regs, 0, 64))
    _read_display(state)
    load_palette(state)
    start_windows(state)
    for coordinate in range(4):
        load_point(state, 0, coordinate)

    row = sprites_until = 0
    reconfigure = True
    for y in range(SCREEN_HEIGHT):
        if y == sprites_until:  # The hardware prepares sprites before the line's writes.
            sprites_until = _sprites_last_until(hblank, row, y)
            draw_sprites(state, y, sprites_until)
        while row < len(hblank) and hblank[row, LINE] <= y:
            reconfigure |= _write(
                state, y, np.int64(hblank[row, ADDRESS]), np.int64(hblank[row, VALUE])
            )
            row += 1
        if reconfigure:
            _read_display(state)
            configure_layers(state)
            allow_everything(state)
            reconfigure = False

        pass_window_edges(state, y)
        if state.display & reg.USE_WINDOWS:
            apply_windows(state, y)
        marks = np.int64(state.marks[MARGIN + y]) if state.display & reg.SHOW_OBJ else 0
        if marks & MOSAIC:
            apply_sprite_mosaic(state, y)
        mix_line(state, frame, y, background_lines(state, y), marks)
        clear_line(state, y)  # Cheapest now, while it is in the cache.
        advance_points(state, y)


@inline
def _read_display(state: State) -> None:
    display = state.live[reg.DISPCNT] | np.int64(state.live[reg.DISPCNT_HIGH]) << 16
    state.display = display if state.main else display & reg.SUB_ENGINE_BITS


@inline
def _write(state: State, y: int, address: int, value: int) -> bool:
    """Make one HBlank write. Return whether it may have changed how the layers are set up."""
    color = (address - reg.PALETTE_ADDRESS) >> 1
    if 0 <= color < reg.PALETTE_SIZE:
        write_color(state, color, value)
    register = (address - reg.REGISTER_ADDRESS) >> 1
    if not 0 <= register < reg.REGISTER_COUNT:
        return False
    state.live[register] = value
    which, offset = (register - reg.BGX) >> 3, (register - reg.BGX) & 7
    if 0 <= which < 2 and offset < 4:
        load_point(state, y, 2 * which + (offset >> 1))
    return register < reg.BGHOFS or register == reg.MOSAIC


@inline
def _sprites_last_until(hblank: Any, first_row: int, y: int) -> int:
    """Return the line after the next write that could change how sprites are drawn."""
    for row in range(first_row, len(hblank)):
        register = (hblank[row, ADDRESS] - reg.REGISTER_ADDRESS) >> 1
        if register in (reg.DISPCNT, reg.DISPCNT_HIGH, reg.MOSAIC):
            return int(min(max(hblank[row, LINE], y) + 1, SCREEN_HEIGHT))
    return SCREEN_HEIGHT
