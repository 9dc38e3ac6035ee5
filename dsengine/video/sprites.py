"""Paints sprites on the sprite plane, from back to front, in blocks that are 8 lines tall."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from dsengine.jit import inline, routine
from dsengine.oam import OAM_SLOTS
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.attributes import Sprite, as_plain, read_matrix, read_sprite, select_sprites
from dsengine.video.registers import SCREEN_WIDTH
from dsengine.video.sprite_plane import (
    BITMAP,
    MOSAIC,
    OWN_INK,
    VISIBLE,
    WINDOW,
    begin_sprite,
    clear_lines,
    mark_lines,
    overlay,
    paint,
)
from dsengine.video.state import (
    MARGIN,
    OBJ_EXT_PAGE,
    PLANE_STRIDE,
    SPRITE_PLANE,
    TEXELS,
    WINDOW_PLANE,
    State,
    live_field,
)
from dsengine.video.tiles import add_bank, block_start, unpack_tile
from dsengine.video.vector import Vector

ENTRY_PRIORITY = reg.OBJ_PRIORITY << 32  # In an OAM entry read as one 64-bit word.


@routine
def draw_sprites(state: State, top: int, bottom: int) -> None:
    """Fill the planes for lines `top` to `bottom` - 1."""
    clear_lines(state, top, bottom)
    state.usual_flags = state.flagged = 0
    if not state.display & reg.SHOW_OBJ:
        return
    mosaic = reg.OBJ_MOSAIC
    if select_sprites(state, 0, mosaic, mosaic) | select_sprites(state, 64, mosaic, mosaic):
        _flag_covered_pixels(state, top, bottom)
    for turn in range(7, -1, -1):
        priority, first = turn >> 1, 64 * (turn & 1)
        waiting = select_sprites(state, first, ENTRY_PRIORITY, reg.pack(ENTRY_PRIORITY, priority))
        while waiting:
            last = 63 - leading_zeros(waiting)
            waiting ^= 1 << last
            sprite = read_sprite(state, first + last)
            if sprite.flags & (MOSAIC | OWN_INK) or (sprite.flags and sprite.matrix >= 0):
                _draw_sampled(state, sprite, top, bottom, False)
            elif sprite.flags and sprite.depth == 8 and not sprite.flip_x | sprite.flip_y:
                _draw_tiles(state, as_plain(sprite), top, bottom)
            elif sprite.flags:
                _draw_tiles(state, sprite, top, bottom)


@routine
def _flag_covered_pixels(state: State, top: int, bottom: int) -> None:
    """For mosaic, a transparent pixel takes its flags from the last sprite that covers it."""
    for first in range(0, OAM_SLOTS, 64):
        shown = select_sprites(state, first, 0, 0)
        for number in range(64):
            sprite = read_sprite(state, first + number)
            if shown >> number & 1 and sprite.flags & VISIBLE:
                _draw_sampled(state, sprite, top, bottom, True)


@inline
def _start_row(state: State, sprite: Sprite, j: int, top: int, bottom: int) -> int:
    """Mark the lines of the blocks at row `j` of a box. Return where they start, or 0 if unseen."""
    y = ((sprite.y + j + MARGIN) & 255) - MARGIN
    if y + 8 <= top or y >= bottom:
        return 0
    mark_lines(state, y, sprite.flags)
    plane = WINDOW_PLANE if sprite.flags & WINDOW else SPRITE_PLANE
    return int(plane + y * PLANE_STRIDE + sprite.x)


@inline
def _columns(sprite: Sprite) -> tuple[int, int]:
    """Return the part of a box's width that has blocks on the screen."""
    return max(0, -sprite.x) & -8, min(sprite.width << sprite.doubled, SCREEN_WIDTH - sprite.x)


@inline
def _paint(state: State, sprite: Sprite, at: int, inks: Vector) -> None:
    painted, flags = inks != 0, sprite.flags
    if flags & OWN_INK:
        overlay(state.own_inks, at, painted, inks)
        inks = vec.full(64, sprite.bank if flags & BITMAP else 1, np.uint16)
    paint(state, at, painted, vec.astype(inks, np.uint8), flags)


@inline
def _tile(state: State, sprite: Sprite, u: int, v: int) -> Vector:
    """Return the indices of the tile that starts at a texel."""
    vram, wrap = state.obj_vram, state.obj_vram_mask
    address = sprite.address + (v >> 3) * sprite.pitch + u * sprite.depth
    first_half = vec.load(vram, address & wrap, 32)
    if sprite.depth == 4:
        return add_bank(unpack_tile(first_half), vec.full(64, 16 * sprite.bank, np.uint8))
    return vec.concatenate(first_half, vec.load(vram, (address + 32) & wrap, 32))


@inline
def _tile_rows(state: State, sprite: Sprite, i: int, j: int) -> Vector:
    """Return the 8 rows that an ordinary sprite shows at a point of its box."""
    u, v = i ^ (sprite.width - 8) * sprite.flip_x, j ^ (sprite.height - 8) * sprite.flip_y
    tile = _tile(state, sprite, u, v)
    rows = vec.reinterpret(vec.mirror(tile) if sprite.flip_x else tile, np.uint64)
    return vec.mirror(rows) if sprite.flip_y else rows


@inline
def _draw_tiles(state: State, sprite: Sprite, top: int, bottom: int) -> None:
    """Draw an ordinary sprite, whose tiles go to the screen as they are, two at a time."""
    begin_sprite(state, sprite.flags)
    left, right = _columns(sprite)
    for j in range(0, sprite.height, 8):
        row, i = _start_row(state, sprite, j, top, bottom), left
        while row and i < right:
            rows = _tile_rows(state, sprite, i, j)
            if i + 8 < right:
                pair = vec.interleave(rows, _tile_rows(state, sprite, i + 8, j))
                _paint_rows(state, sprite, row + i, pair)
            else:
                _paint_rows(state, sprite, row + i, rows)
            i += 16


@inline
def _paint_rows(state: State, sprite: Sprite, at: int, rows: Vector) -> None:
    indices = vec.reinterpret(rows, np.uint8)
    paint(state, at, indices != 0, indices, sprite.flags)


@inline
def _load_texels(state: State, sprite: Sprite) -> None:
    """Put a sprite's inks in `texels`, so that sampling need not know how they are stored."""
    if sprite.flags & BITMAP:
        for v in range(sprite.height):
            for u in range(0, sprite.width, 8):
                address = (sprite.address + v * sprite.pitch + 2 * u) & state.obj_vram_mask
                colors = vec.reinterpret(vec.load(state.obj_vram, address, 16), np.uint16)
                inks = vec.where(colors >= reg.OPAQUE, colors, 0)
                vec.store(state.texels, TEXELS + 64 * v + u, inks)
        return
    page = OBJ_EXT_PAGE + sprite.bank if sprite.flags & OWN_INK else 0
    for v in range(0, sprite.height, 8):
        for u in range(0, sprite.width, 8):
            indices = vec.astype(_tile(state, sprite, u, v), np.uint16)
            inks = vec.where(indices != 0, indices | page << 8, 0)
            vec.store_rows(state.texels, TEXELS + 64 * v + u, 64, inks)


@inline
def _box_lines(state: State, sprite: Sprite, j: int) -> Vector:
    """Return which line of its box each pixel of a block shows, after vertical mosaic."""
    lines = (vec.arange(64, np.int32) >> 3) + j
    if not sprite.flags & MOSAIC:
        return lines
    y = (lines + sprite.y) & 255
    lines = lines - y + block_start(y, live_field(state, reg.MOSAIC, reg.MOSAIC_OBJ_HEIGHT) + 1)
    return vec.where(lines < 0, 0, lines)


@routine
def _draw_sampled(state: State, sprite: Sprite, top: int, bottom: int, blank: bool) -> None:
    """Draw any sprite texel by texel. `blank` gives all that it covers its flags but no colour."""
    begin_sprite(state, sprite.flags)
    pa, pb, pc, pd, center_u, center_v = read_matrix(state, sprite)
    left, right = _columns(sprite)
    loaded = False
    across = (vec.arange(64, np.int32) & 7) - (sprite.width << sprite.doubled) // 2
    for j in range(0, sprite.height << sprite.doubled, 8):
        row = _start_row(state, sprite, j, top, bottom)
        if not row:
            continue
        down = _box_lines(state, sprite, j) - (sprite.height << sprite.doubled) // 2
        row_u, row_v = across * pa + down * pb + center_u, across * pc + down * pd + center_v

        count = 0  # Of the blocks in this row that the sprite covers any of.
        for i in range(left, right, 8):
            u = vec.astype((row_u + i * pa) >> 8, np.uint16)
            v = vec.astype((row_v + i * pc) >> 8, np.uint16)
            covered = (u & -sprite.width | v & -sprite.height) == 0
            vec.store(state.words, 64 * count, vec.where(covered, v * 64 + u + TEXELS, 0))
            state.blocks[count & 15] = row + i
            count += vec.any_of(covered)
        if count and not blank:
            if not loaded:
                _load_texels(state, sprite)
                loaded = True
            for block in range(count):
                for lane in range(64):
                    at = 64 * (block & 15) + lane
                    state.words[at] = state.texels[state.words[at]]
        for block in range(count):
            at, inks = state.blocks[block & 15], vec.load(state.words, 64 * block, 64)
            if blank:
                paint(state, at, inks != 0, vec.full(64, 0, np.uint8), sprite.flags)
            else:
                _paint(state, sprite, at, inks)
