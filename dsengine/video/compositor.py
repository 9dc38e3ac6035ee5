"""Draws a frame from top to bottom in bands of lines, making the HBlank writes between them."""

from typing import Any

import numpy as np

from dsengine.jit import inline, kernel
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.backgrounds import configure_layers, prepare_backgrounds
from dsengine.video.colors import fill_backdrop, load_palette, look_up_colors, write_color
from dsengine.video.effects import may_blend, may_fade, write_band
from dsengine.video.ordering import pick_layers
from dsengine.video.registers import SCREEN_HEIGHT, SCREEN_WIDTH
from dsengine.video.sampling import advance_points, load_point
from dsengine.video.sprites import (
    MOSAIC,
    OWN_INK,
    VISIBLE,
    apply_sprite_mosaic,
    clear_lines,
    draw_sprites,
)
from dsengine.video.state import BAND_LINES, BEHIND, FRONT, MARGIN, State
from dsengine.video.windows import apply_windows, pass_lines, start_windows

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

    top = row = sprites_until = 0
    while top < SCREEN_HEIGHT:
        if top == sprites_until:  # The hardware prepares sprites before the line's writes.
            sprites_until = _sprites_last_until(hblank, row, top)
            draw_sprites(state, top, sprites_until)
        changed = top == 0
        while row < len(hblank) and hblank[row, LINE] <= top:
            address, value = np.int64(hblank[row, ADDRESS]), np.int64(hblank[row, VALUE])
            changed |= _write(state, top, address, value)
            row += 1
        if changed:
            _read_display(state)
            configure_layers(state, top == 0)
        bottom = min(top + BAND_LINES, sprites_until)
        if row < len(hblank):
            bottom = min(bottom, hblank[row, LINE])

        advance_points(state, top, bottom)
        marks = 0
        if state.display & reg.SHOW_OBJ:
            for y in range(top, bottom):
                marks |= state.marks[(MARGIN + y) & 255]
        if marks & MOSAIC:
            apply_sprite_mosaic(state, top, bottom)
        if state.display & reg.USE_WINDOWS:
            for y in range(top, bottom):
                apply_windows(state, y, (y - top) * SCREEN_WIDTH)
        else:
            pass_lines(state, top, bottom)

        extended = prepare_backgrounds(state, top, bottom) or marks & OWN_INK != 0
        size = (bottom - top) * SCREEN_WIDTH
        blending = False
        if state.shown_count or marks & VISIBLE:
            blending = may_blend(state, marks)
            plain = not (extended or blending or may_fade(state) or state.display & reg.USE_WINDOWS)
            for depth in range(FRONT, BEHIND * blending + 1, BEHIND):
                pick_layers(state, depth, top, bottom, marks, plain)
                look_up_colors(state, depth, size, extended)
        else:
            fill_backdrop(state, size)
        write_band(state, frame, top, bottom, blending)
        clear_lines(state, top, bottom)  # Cheapest now, while they are in the cache.
        top = bottom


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
