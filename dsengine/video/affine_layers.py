"""Backgrounds that rotate and scale: affine, extended and large."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH, signed
from dsengine.video.state import HIGH_BYTES, NO_INK, Layer, State
from dsengine.video.vector import LANES, Vector

AFFINE, MAP_16BIT, BITMAP_8BIT, BITMAP_DIRECT = range(4)
ONE = 256  # In a matrix.
BANK_SHIFT = 12  # Of MAP_BANK.
RUN = 16  # Pixels sampled at once.


@inline
def load_point(state: State, y: int, coordinate: int) -> None:
    """Set BG2's x or y (0, 1) or BG3's (2, 3) from its register."""
    register = reg.BGX + reg.AFFINE_STRIDE * (coordinate >> 1) + 2 * (coordinate & 1)
    word = state.live[register] | np.int64(state.live[register + 1]) << 16
    state.points[4 * y + coordinate] = signed(word, reg.COORDINATE)


@inline
def advance_points(state: State, y: int) -> None:
    """Work out the next line's running points. Earlier ones are kept, for mosaic."""
    for coordinate in range(4):
        which = coordinate >> 1
        register = reg.BGPB + reg.AFFINE_STRIDE * which + 2 * (coordinate & 1)  # PB or PD.
        shown = state.display & reg.SHOW_BG0 << 2 + which != 0
        step = np.int16(state.live[register]) * shown
        state.points[4 * y + 4 + coordinate] = state.points[4 * y + coordinate] + step


@routine
def affine_line(state: State, layer: Layer, y: int) -> int:
    """Return where a line starts in `inks`, or NO_INK if it is blank."""
    which = layer.number & 1
    pa = signed(np.int64(state.live[reg.BGPA + reg.AFFINE_STRIDE * which]), reg.MATRIX_ELEMENT)
    pc = signed(np.int64(state.live[reg.BGPC + reg.AFFINE_STRIDE * which]), reg.MATRIX_ELEMENT)
    rx = np.int64(state.points[4 * y + 2 * which])
    ry = np.int64(state.points[4 * y + 2 * which + 1])
    # A point is outside the layer if it has any of these bits.
    beyond_x, beyond_y = (0, 0) if layer.control & reg.BG_WRAP else (-layer.width, -layer.height)
    if layer.kind == BITMAP_8BIT and pa == ONE and pc == 0:
        return NO_INK if ry >> 8 & beyond_y else _copy_row(state, layer, rx >> 8, ry >> 8, beyond_x)

    across = vec.arange(RUN, np.int32)
    for x in range(0, SCREEN_WIDTH, RUN):
        u = (across * pa + (rx + x * pa)) >> 8
        v = (across * pc + (ry + x * pc)) >> 8
        inside = (u & beyond_x | v & beyond_y) == 0
        inks = vec.full(RUN, 0, np.uint16)
        if vec.any_of(inside):
            inks = vec.where(inside, _sample(state, layer, u, v), inks)
        vec.store(state.inks, layer.inks + x, vec.astype(inks, np.uint8))
        vec.store(state.inks, layer.inks + x + HIGH_BYTES, vec.astype(inks >> 8, np.uint8))
    return int(layer.inks)


@inline
def _sample(state: State, layer: Layer, u: Vector, v: Vector) -> Vector:
    """Return the inks at points of a layer, wrapping them onto it."""
    vram, wrap = state.bg_vram, state.bg_vram_mask
    u, v = u & layer.width - 1, v & layer.height - 1
    pages = vec.full(RUN, 0, np.uint16)
    if layer.kind == BITMAP_DIRECT:
        colors = vec.gather(vram, ((v * layer.width + u) * 2 + layer.map) & wrap, np.uint16)
        return vec.where(colors >= reg.OPAQUE, colors, 0)
    if layer.kind == BITMAP_8BIT:
        address = v * layer.width + u + layer.map
    else:
        cell = (v >> 3) * (layer.width >> 3) + (u >> 3)
        if layer.kind == AFFINE:
            entry = vec.astype(vec.gather(vram, (cell + layer.map) & wrap, np.uint8), np.int32)
        else:
            entry = vec.astype(vec.gather(vram, (cell * 2 + layer.map) & wrap, np.uint16), np.int32)
        u = vec.where(entry & reg.MAP_FLIP_X != 0, u ^ 7, u)
        v = vec.where(entry & reg.MAP_FLIP_Y != 0, v ^ 7, v)
        address = (entry & reg.MAP_TILE) * 64 + (v & 7) * 8 + (u & 7) + layer.tiles
        if layer.page:
            pages = (vec.astype(entry, np.uint16) >> BANK_SHIFT) + layer.page
    indices = vec.astype(vec.gather(vram, address & wrap, np.uint8), np.uint16)
    return vec.where(indices != 0, indices | pages << 8, 0)


@inline
def _copy_row(state: State, layer: Layer, u: int, v: int, beyond_x: int) -> int:
    """A bitmap that is neither turned nor scaled needs no sampling."""
    row = layer.map + (v & layer.height - 1) * layer.width
    skipped = u & LANES - 1  # Starting this much early keeps each vector all inside or all outside.
    seen = vec.full(LANES, 0, np.uint8)
    for x in range(0, skipped + SCREEN_WIDTH, LANES):
        column = u - skipped + x
        address = (row + (column & layer.width - 1)) & state.bg_vram_mask
        indices = vec.load(state.bg_vram, address, LANES) & -(column & beyond_x == 0)
        vec.store(state.inks, layer.inks + x, indices)
        seen = seen | indices
    return int(layer.inks + skipped) if vec.any_of(seen != 0) else NO_INK
