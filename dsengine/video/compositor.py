"""Draws a frame from top to bottom in bands of lines, making the HBlank writes between them."""

from typing import Any

import numpy as np

from dsengine.jit import as_int, inline, kernel
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.backgrounds import configure_layers, prepare_backgrounds
from dsengine.video.colors import fill_backdrop, load_palette, look_up_colors, write_color
from dsengine.video.effects import apply_brightness, apply_effects, may_blend, may_fade
from dsengine.video.ordering import pick_layers
from dsengine.video.registers import SCREEN_HEIGHT, SCREEN_WIDTH
from dsengine.video.sampling import advance_points, load_point
from dsengine.video.sprite_plane import OWN_INK, VISIBLE, clear_lines, finish_sprites
from dsengine.video.sprites import draw_sprites
from dsengine.video.state import BAND_LINES, BEHIND, FRONT, State
from dsengine.video.windows import apply_windows, start_windows

LINE, ADDRESS, VALUE = range(3)  # The columns of `hblank`.

# For each register, the bits that `draw_sprites` depends on.
SPRITE_BITS = np.zeros(reg.REGISTER_COUNT, np.int64)
SPRITE_BITS[reg.DISPCNT] = reg.SHOW_OBJ | reg.OBJ_TILES_1D | reg.OBJ_BITMAP_1D | reg.OBJ_BITMAP_WIDE
SPRITE_BITS[reg.DISPCNT_HIGH] = (
    reg.OBJ_TILE_BOUNDARY | reg.OBJ_BITMAP_BOUNDARY | reg.OBJ_EXT_PALETTES
) >> 16
SPRITE_BITS[reg.MOSAIC] = reg.MOSAIC_OBJ_HEIGHT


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
            sprites_until = _sprites_last_until(state, hblank, row, top)
            draw_sprites(state, top, sprites_until)
        changed = top == 0
        while row < len(hblank) and hblank[row, LINE] <= top:
            address, value = as_int(hblank[row, ADDRESS]), as_int(hblank[row, VALUE])
            changed |= _write(state, top, address, value)
            row += 1
        if changed:
            _read_display(state)
            configure_layers(state, top == 0)
        bottom = min(top + BAND_LINES, sprites_until)
        if row < len(hblank):
            bottom = min(bottom, hblank[row, LINE])

        advance_points(state, top, bottom)
        apply_windows(state, top, bottom)
        marks = finish_sprites(state, top, bottom)
        extended = prepare_backgrounds(state, top, bottom) or marks & OWN_INK != 0
        start, size = top * SCREEN_WIDTH, (bottom - top) * SCREEN_WIDTH
        blending = may_blend(state, marks)
        has_effects = blending or may_fade(state)
        if state.shown_count or marks & VISIBLE or has_effects:
            plain = not (extended or has_effects or state.display & reg.USE_WINDOWS)
            pick_layers(state, FRONT, top, bottom, marks, plain)
            look_up_colors(state, frame, start, size, extended)
        else:
            fill_backdrop(state, frame, start, size)
        if blending:
            pick_layers(state, BEHIND, top, bottom, marks, False)
            look_up_colors(state, state.behind[:], 0, size, extended)
        if has_effects:
            apply_effects(state, frame, top, size, blending)
        apply_brightness(state, frame, top, size)
        clear_lines(state, top, bottom)  # Cheapest now, while they are in the cache.
        top = bottom


@inline
def _read_display(state: State) -> None:
    display = state.live[reg.DISPCNT] | as_int(state.live[reg.DISPCNT_HIGH]) << 16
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
def _sprites_last_until(state: State, hblank: Any, first_row: int, y: int) -> int:
    """Return the line after the next write that changes how sprites are prepared."""
    for row in range(first_row, len(hblank)):
        register = (hblank[row, ADDRESS] - reg.REGISTER_ADDRESS) >> 1
        if not 0 <= register < reg.REGISTER_COUNT:
            continue
        if (hblank[row, VALUE] ^ state.live[register]) & SPRITE_BITS[register]:
            return int(min(max(hblank[row, LINE], y) + 1, SCREEN_HEIGHT))
    return SCREEN_HEIGHT
