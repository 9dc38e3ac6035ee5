"""Tile maps, decoded into pictures a *group* of eight tiles at a time, as a frame needs them.

A text layer's picture repeats the map to the right and below, so a band of it is read in place.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from dsengine.jit import as_int, inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH
from dsengine.video.state import (
    AFFINE,
    BLANK,
    HIGH_BYTES,
    PICTURE_STRIDE,
    TEXT,
    Layer,
    State,
)
from dsengine.video.tiles import add_bank, unpack_tile
from dsengine.video.vector import Vector

GROUP_WIDTH = 64
BANK_SHIFT = 12  # Of MAP_BANK.
EACH_BYTE = 0x0101010101010101


@inline
def entry_bytes(layer: Layer) -> int:
    """Return the size of one entry of a layer's map."""
    return 1 if layer.kind == AFFINE else 2


@inline
def has_8bit_tiles(layer: Layer) -> bool:
    """Only a text layer can have 4-bit ones."""
    return bool(layer.kind != TEXT or layer.control & reg.BG_8BIT != 0)


@inline
def text_scroll(state: State, layer: Layer) -> tuple[int, int]:
    """Return the point of a text layer that is at the top left of the screen."""
    offset = reg.SCROLL_STRIDE * (layer.number & 3)
    u, v = state.live[reg.BGHOFS + offset], state.live[reg.BGVOFS + offset]
    return u & layer.width - 1, v & layer.height - 1


@inline
def text_band(state: State, layer: Layer, top: int, bottom: int) -> int:
    """Return where a band of a text layer starts in `bg_memory`, or BLANK."""
    u, v = text_scroll(state, layer)
    first_row, last_row = (v + top) >> 3, (v + bottom - 1) >> 3  # A band touches no others.
    if _is_blank(state, layer, first_row) and _is_blank(state, layer, last_row):
        return BLANK
    groups = (2 << (u + SCREEN_WIDTH - 1) // GROUP_WIDTH) - (1 << u // GROUP_WIDTH)
    for row in range(first_row, last_row + 1):
        if groups & ~as_int(layer.decoded[row & 127]):
            _decode(state, layer, row, groups)
    return int(layer.picture + (v + top) * PICTURE_STRIDE + u)


@inline
def decode_whole_map(state: State, layer: Layer) -> None:
    """Complete a picture, so that it can be sampled like a bitmap."""
    if not layer.picture_whole:
        layer.picture_whole = True
        for row in range(layer.height >> 3):
            _decode(state, layer, row, (1 << layer.width // GROUP_WIDTH) - 1)


@inline
def _entry_address(state: State, layer: Layer, column: int, row: int) -> int:
    column, row = column & (layer.width >> 3) - 1, row & (layer.height >> 3) - 1
    if layer.kind == TEXT:
        page = (column >> 5) + (row >> 5) * (layer.width >> 8)
        offset = page * reg.MAP_BLOCK_BYTES + (row & 31) * 64 + (column & 31) * 2
    else:
        offset = (row * (layer.width >> 3) + column) * entry_bytes(layer)
    return int((layer.map + offset) & state.bg_vram_mask)


@inline
def _tile(state: State, tiles: int, wrap: int, is_8bit: bool, entry: int) -> Vector:
    if is_8bit:
        return vec.load(state.bg_memory, (tiles + 64 * (entry & reg.MAP_TILE)) & wrap, 64)
    return unpack_tile(vec.load(state.bg_memory, (tiles + 32 * (entry & reg.MAP_TILE)) & wrap, 32))


@inline
def _is_blank(state: State, layer: Layer, row: int) -> bool:
    """Whether a row repeats one empty tile, as most do on a layer of lettering."""
    if layer.decoded[row & 127]:
        return False  # It is ready to use anyway.
    left = vec.load(state.bg_memory, _entry_address(state, layer, 0, row), 64)
    right = vec.load(state.bg_memory, _entry_address(state, layer, 32, row), 64)
    entries = vec.reinterpret(vec.concatenate(left, right), np.uint16)
    entry = as_int(vec.lane(entries, 0))
    if vec.any_of(entries != entry):
        return False
    is_8bit = has_8bit_tiles(layer)
    return not vec.any_of(_tile(state, layer.tiles, state.bg_vram_mask, is_8bit, entry) != 0)


@routine
def _decode(state: State, layer: Layer, row: int, groups: int) -> None:
    """Put some groups of one row of tiles in the picture. `groups` has a bit for each."""
    missing = groups & ~as_int(layer.decoded[row & 127])
    layer.decoded[row & 127] |= groups
    if has_8bit_tiles(layer):
        _decode_groups(state, layer, row, missing, True)  # A constant makes a loop for each depth.
    else:
        _decode_groups(state, layer, row, missing, False)


@inline
def _decode_groups(state: State, layer: Layer, row: int, groups: int, is_8bit: bool) -> None:
    memory, wrap, tiles, page = state.bg_memory, state.bg_vram_mask, layer.tiles, layer.page
    while groups:
        group = trailing_zeros(groups)
        groups &= groups - 1
        address = _entry_address(state, layer, 8 * group, row)
        if layer.kind == AFFINE:
            entries = vec.astype(vec.load(memory, address, 8), np.uint16)
        else:
            entries = vec.reinterpret(vec.load(memory, address, 16), np.uint16)
        for place in range(8):
            entry = as_int(vec.lane(entries, place))
            vec.store(state.group, 8 * place, _tile(state, tiles, wrap, is_8bit, entry))
        lines = vec.transpose(state.group)
        if vec.any_of(entries & (reg.MAP_FLIP_X | reg.MAP_FLIP_Y) != 0):
            lines = _flipped(lines, vec.astype(entries, np.uint64))
        indices = vec.reinterpret(lines, np.uint8)
        banks = vec.astype(entries >> BANK_SHIFT, np.uint64) * EACH_BYTE
        banks = vec.repeat_row(vec.reinterpret(banks, np.uint8))
        start = layer.picture + 8 * row * PICTURE_STRIDE + group * GROUP_WIDTH
        if not is_8bit:
            indices = add_bank(indices, banks << 4)
        vec.store_rows(memory, start, PICTURE_STRIDE, indices)
        if is_8bit and page:
            pages = vec.where(indices != 0, banks + page, 0)
            vec.store_rows(memory, start + HIGH_BYTES, PICTURE_STRIDE, pages)


@inline
def _flipped(lines: Vector, entries: Vector) -> Vector:
    """Flip the tiles of a group that ask for it. Each lane is one line of one tile."""
    entries = vec.repeat_row(entries)
    lines = vec.where(entries & reg.MAP_FLIP_Y != 0, vec.reverse_rows(lines), lines)
    mirrored = vec.reinterpret(vec.mirror(vec.reinterpret(lines, np.uint8)), np.uint64)
    return vec.where(entries & reg.MAP_FLIP_X != 0, mirrored, lines)
