"""Text backgrounds.

A row of tiles is decoded once, into a *strip* that serves eight lines. The strip has room to
grow at both ends, so a scroll that changes on every line only moves where a line starts.
"""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import field
from dsengine.video.state import HIGH_BYTES, INK_STRIDE, NO_INK, Layer, State
from dsengine.video.tiles import flip_x, read_tile, row_order
from dsengine.video.vector import Vector

LINE_TILES = 33  # A line that starts inside a tile touches this many.
SLACK = 16  # Room for tiles at each end of a new strip.


@inline
def text_line(state: State, layer: Layer, y: int) -> int:
    """Return where a line starts in `inks`, or NO_INK if it is blank."""
    scroll = reg.SCROLL_STRIDE * (layer.number & 3)
    u = np.int64(state.live[reg.BGHOFS + scroll])
    v = (y + state.live[reg.BGVOFS + scroll]) & (layer.height - 1)
    first = ((u >> 3) - layer.strip_origin) & (layer.width // 8 - 1)
    if v >> 3 != layer.strip_row or first >= 2 * SLACK:
        _start_strip(state, layer, u >> 3, v >> 3)
        first = SLACK
    if layer.strip_blank:
        return NO_INK
    if first < layer.strip_start or first + LINE_TILES > layer.strip_end:
        _extend_strip(state, layer, first)
    return int(layer.inks + (v & 7) * INK_STRIDE + 8 * first + (u & 7))


@inline
def _entry_address(state: State, layer: Layer, column: int) -> int:
    row, pages_across = layer.strip_row, layer.width >> 8
    page = (column >> 5 & pages_across - 1) + (row >> 5) * pages_across
    address = layer.map + page * reg.MAP_BLOCK_BYTES + (row & 31) * 64 + (column & 31) * 2
    return int(address & state.bg_vram_mask)


@inline
def _entry_tile(state: State, layer: Layer, entry: int) -> Vector:
    is_8bit = layer.control & reg.BG_8BIT
    address = layer.tiles + field(entry, reg.MAP_TILE) * (64 if is_8bit else 32)
    first_half = vec.load(state.bg_vram, address & state.bg_vram_mask, 32)
    second_half = vec.load(state.bg_vram, (address + 32) & state.bg_vram_mask, 32)
    return read_tile(first_half, second_half, is_8bit, field(entry, reg.MAP_BANK))


@inline
def _entry(state: State, address: int) -> int:
    return int(vec.first(vec.reinterpret(vec.load(state.bg_vram, address, 2), np.uint16)))


@routine
def _start_strip(state: State, layer: Layer, column: int, row: int) -> None:
    layer.strip_row = row
    layer.strip_origin = column - SLACK
    layer.strip_start = layer.strip_end = SLACK
    # Most rows of a layer of lettering repeat one empty tile, and need no decoding.
    left, right = _entry_address(state, layer, 0), _entry_address(state, layer, 32)
    entries = vec.concatenate(vec.load(state.bg_vram, left, 64), vec.load(state.bg_vram, right, 64))
    entry = _entry(state, left)
    varies = vec.any_of(vec.reinterpret(entries, np.uint16) != entry)
    layer.strip_blank = not (varies or vec.any_of(_entry_tile(state, layer, entry) != 0))


@routine
def _extend_strip(state: State, layer: Layer, first: int) -> None:
    """Decode the tiles that a line starting at tile `first` of the strip still lacks."""
    if first < layer.strip_start:
        start, end = first, layer.strip_start
    else:
        start, end = layer.strip_end, first + LINE_TILES
    layer.strip_start = min(layer.strip_start, start)
    layer.strip_end = max(layer.strip_end, end)
    for place in range(start, end):
        entry = _entry(state, _entry_address(state, layer, layer.strip_origin + place))
        tile = flip_x(_entry_tile(state, layer, entry), entry & reg.MAP_FLIP_X)
        top, step = row_order(layer.inks + 8 * place, INK_STRIDE, entry & reg.MAP_FLIP_Y)
        vec.store_tile(state.inks, top, step, tile)
        if layer.page:
            pages = vec.where(tile == 0, tile, layer.page + field(entry, reg.MAP_BANK))
            vec.store_tile(state.inks, top + HIGH_BYTES, step, pages)
