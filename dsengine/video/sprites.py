"""The sprite layer and the OBJ window, drawn ahead of the lines that show them.

A pixel of the sprite plane has a palette index in its low byte, 0 if transparent, and in its high
byte a priority and the flags below. Sprites are painted from back to front, 8x8 pixels at a time.
"""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.oam import OAM_SLOTS, SPRITE_SIZES
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH, field, signed
from dsengine.video.state import (
    INK_PLANE,
    MARGIN,
    OBJ_EXT_PAGE,
    PLANE_STRIDE,
    SPRITE_PLANE,
    TAG_PRIORITY,
    TEXELS,
    WINDOW_PLANE,
    Sprite,
    State,
)
from dsengine.video.tiles import ONE, add_bank, block_start, mirror_rows, unpack_tile
from dsengine.video.vector import Mask, Vector

VISIBLE = 1
WINDOW = 2
MOSAIC = 4
TRANSLUCENT = 8
BITMAP = 16  # The low byte is the sprite's alpha.
OWN_INK = 32  # The ink is in the ink plane: a direct colour, or one from an extended palette.

SIZES = np.array((*SPRITE_SIZES, ((8, 8),) * 4))  # The fourth shape is prohibited.
MOSAIC_RUN = 32


@routine
def draw_sprites(state: State, top: int, bottom: int) -> None:
    """Fill the planes for lines `top` to `bottom` - 1."""
    clear_lines(state, top, bottom)
    if not state.display & reg.SHOW_OBJ:
        return
    # Queue the sprites by priority, from back to front.
    for priority in range(4):
        state.queue_length[priority] = 0
    any_mosaic = False
    for number in range(OAM_SLOTS - 1, -1, -1):
        if _decode(state, number):
            flags = state.sprites[number].flags
            priority = field(flags, TAG_PRIORITY)
            state.queue[priority * OAM_SLOTS + state.queue_length[priority]] = number
            state.queue_length[priority] += 1
            any_mosaic |= flags & MOSAIC != 0
    if any_mosaic:
        # A transparent pixel takes its flags from the last sprite that covers it.
        for number in range(OAM_SLOTS):
            if state.sprites[number].flags & VISIBLE:
                _draw_sampled(state, state.sprites[number], top, bottom, True)
    for priority in range(3, -1, -1):
        for place in range(state.queue_length[priority]):
            sprite = state.sprites[state.queue[priority * OAM_SLOTS + place]]
            if sprite.matrix >= 0 or sprite.flags & (MOSAIC | OWN_INK):
                _draw_sampled(state, sprite, top, bottom, False)
            else:
                _draw_tiles(state, sprite, top, bottom)


@routine
def clear_lines(state: State, top: int, bottom: int) -> None:
    """Empty those lines of the planes that a sprite has touched."""
    for y in range(top, bottom):
        marks = state.marks[(MARGIN + y) & 255]
        state.marks[(MARGIN + y) & 255] = 0
        if marks & VISIBLE:
            vec.store(state.planes, SPRITE_PLANE + y * PLANE_STRIDE, vec.full(256, 0, np.uint16))
        if marks & WINDOW:
            vec.store(state.planes, WINDOW_PLANE + y * PLANE_STRIDE, vec.full(256, 0, np.uint16))


@inline
def _decode(state: State, number: int) -> bool:
    """Turn an OAM entry into a SPRITE record. Return whether there is anything to draw."""
    sprite, display = state.sprites[number], state.display
    a0 = np.int64(state.oam[4 * number])
    a1 = np.int64(state.oam[4 * number + 1])
    a2 = np.int64(state.oam[4 * number + 2])
    sprite.flags = 0
    if a0 & (reg.OBJ_AFFINE | reg.OBJ_HIDDEN) == reg.OBJ_HIDDEN:
        return False
    shape, size = field(a0, reg.OBJ_SHAPE), field(a1, reg.OBJ_SIZE)
    width, height = SIZES[shape, size, 0], SIZES[shape, size, 1]
    doubled = field(a0, reg.OBJ_DOUBLE)
    sprite.x, sprite.y = signed(a1, reg.OBJ_X), field(a0, reg.OBJ_Y)
    sprite.width, sprite.height = width, height
    sprite.box_width, sprite.box_height = width << doubled, height << doubled
    sprite.matrix = field(a1, reg.OBJ_MATRIX) if a0 & reg.OBJ_AFFINE else -1
    sprite.flip_x, sprite.flip_y = field(a1, reg.OBJ_FLIP_X), field(a1, reg.OBJ_FLIP_Y)
    sprite.bank = field(a2, reg.OBJ_BANK)

    mode, tile = field(a0, reg.OBJ_MODE), field(a2, reg.OBJ_TILE)
    flags = VISIBLE | reg.pack(TAG_PRIORITY, field(a2, reg.OBJ_PRIORITY))
    flags |= MOSAIC * field(a0, reg.OBJ_MOSAIC) | TRANSLUCENT * (mode == reg.MODE_TRANSLUCENT)
    if mode == reg.MODE_BITMAP:
        flags |= BITMAP | OWN_INK
        sprite.depth = 16
        is_1d, is_wide = display & reg.OBJ_BITMAP_1D, display & reg.OBJ_BITMAP_WIDE
        if not a2 & reg.OBJ_ALPHA or (is_1d and is_wide):
            return False
        if is_1d:
            sprite.address = tile * (128 << field(display, reg.OBJ_BITMAP_BOUNDARY))
            sprite.pitch = 2 * width
        elif is_wide:
            sprite.address, sprite.pitch = (tile & 31) * 16 + (tile >> 5) * 4096, 512
        else:
            sprite.address, sprite.pitch = (tile & 15) * 16 + (tile >> 4) * 2048, 256
    else:
        sprite.depth = 4 << field(a0, reg.OBJ_8BIT)
        if display & reg.OBJ_EXT_PALETTES and a0 & reg.OBJ_8BIT:
            flags |= OWN_INK
        if display & reg.OBJ_TILES_1D:
            sprite.address = tile * (32 << field(display, reg.OBJ_TILE_BOUNDARY))
            sprite.pitch = width * sprite.depth
        else:
            sprite.address, sprite.pitch = tile * 32, 1024
    sprite.flags = WINDOW if mode == reg.MODE_WINDOW else flags
    return True


@inline
def _start_row(state: State, sprite: Sprite, j: int, top: int, bottom: int) -> int:
    """Mark the lines of the blocks at row `j` of a box. Return where they start, or 0 if unseen."""
    y = ((sprite.y + j + MARGIN) & 255) - MARGIN
    if y + 8 <= top or y >= bottom:
        return 0
    vec.store(state.marks, MARGIN + y, vec.load(state.marks, MARGIN + y, 8) | sprite.flags)
    plane = WINDOW_PLANE if sprite.flags & WINDOW else SPRITE_PLANE
    return int(plane + y * PLANE_STRIDE + sprite.x)


@inline
def _columns(sprite: Sprite) -> tuple[int, int]:
    """Return the part of a box's width that has blocks on the screen."""
    return max(0, -sprite.x) & -8, min(sprite.box_width, SCREEN_WIDTH - sprite.x)


@inline
def _overlay(state: State, at: int, painted: Mask, pixels: Vector) -> None:
    behind = vec.load_tile(state.planes, at, PLANE_STRIDE)
    vec.store_tile(state.planes, at, PLANE_STRIDE, vec.where(painted, pixels, behind))


@inline
def _paint(state: State, sprite: Sprite, flags: int, at: int, inks: Vector) -> None:
    painted = inks != 0
    if flags & OWN_INK:
        _overlay(state, at + INK_PLANE - SPRITE_PLANE, painted, inks)
        inks = vec.full(64, sprite.bank if flags & BITMAP else 1, np.uint16)
    _overlay(state, at, painted, inks | flags << 8)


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
def _draw_tiles(state: State, sprite: Sprite, top: int, bottom: int) -> None:
    """Draw an ordinary sprite, whose tiles go to the screen as they are."""
    flip_i, flip_j = (sprite.width - 8) * sprite.flip_x, (sprite.height - 8) * sprite.flip_y
    flip_x = vec.full(8, sprite.flip_x, np.uint64) != 0
    flip_y = vec.full(8, sprite.flip_y, np.uint64) != 0
    flags, (left, right) = sprite.flags << 8, _columns(sprite)
    for j in range(0, sprite.height, 8):
        row, i = _start_row(state, sprite, j, top, bottom), left
        while row and i < right:
            rows = vec.reinterpret(_tile(state, sprite, i ^ flip_i, j ^ flip_j), np.uint64)
            rows = vec.where(flip_y, vec.mirror(rows), rows)
            indices = vec.astype(mirror_rows(rows, flip_x), np.uint16)
            _overlay(state, row + i, indices != 0, indices | flags)
            i += 8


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
            vec.store_tile(state.texels, TEXELS + 64 * v + u, 64, inks)


@inline
def _matrix(state: State, sprite: Sprite) -> tuple[int, int, int, int, int, int]:
    """Return PA to PD, and the texel at the centre of the box. A flip is a matrix too."""
    center_u, center_v = sprite.width * ONE // 2, sprite.height * ONE // 2
    if sprite.matrix < 0:
        pa, pd = ONE - 2 * ONE * sprite.flip_x, ONE - 2 * ONE * sprite.flip_y
        return pa, 0, 0, pd, center_u - sprite.flip_x, center_v - sprite.flip_y
    oam, at = state.oam, 16 * (sprite.matrix & 31)
    pa, pb = np.int64(np.int16(oam[at + 3])), np.int64(np.int16(oam[at + 7]))
    pc, pd = np.int64(np.int16(oam[at + 11])), np.int64(np.int16(oam[at + 15]))
    return pa, pb, pc, pd, center_u, center_v


@routine
def _draw_sampled(state: State, sprite: Sprite, top: int, bottom: int, blank: bool) -> None:
    """Draw any sprite texel by texel. `blank` gives all that it covers its flags but no colour."""
    pa, pb, pc, pd, center_u, center_v = _matrix(state, sprite)
    flags, (left, right), loaded = sprite.flags, _columns(sprite), False
    mosaic = np.int64(state.live[reg.MOSAIC]) if flags & MOSAIC else 0
    mosaic_height = field(mosaic, reg.MOSAIC_OBJ_HEIGHT) + 1
    lanes = vec.arange(64, np.int32)
    across = (lanes & 7) - sprite.box_width // 2
    for j in range(0, sprite.box_height, 8):
        row = _start_row(state, sprite, j, top, bottom)
        if not row:
            continue
        down = (lanes >> 3) + j
        if mosaic_height > 1:
            y = (down + sprite.y) & 255
            down = down - (y - block_start(y, mosaic_height))
            down = vec.where(down < 0, 0, down)
        down = down - sprite.box_height // 2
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
                _overlay(state, at, inks != 0, vec.full(64, flags << 8, np.uint16))
            else:
                _paint(state, sprite, flags, at, inks)


@routine
def apply_sprite_mosaic(state: State, top: int, bottom: int) -> None:
    """Stretch pixels of the merged layer to the right."""
    width = field(np.int64(state.live[reg.MOSAIC]), reg.MOSAIC_OBJ_WIDTH) + 1
    for y in range(top, bottom):
        for x in range(0, SCREEN_WIDTH, MOSAIC_RUN):
            at = SPRITE_PLANE + y * PLANE_STRIDE + x
            flags = vec.load(state.planes, at, MOSAIC_RUN) >> 8
            if not vec.any_of(flags & MOSAIC != 0):
                continue
            offsets = vec.arange(MOSAIC_RUN, np.int32) + x
            offsets = vec.astype(offsets - block_start(offsets, width), np.uint16)
            for offset in range(1, width):  # Each block's second pixel, then each one's third...
                held = vec.load(state.planes, at - 1, MOSAIC_RUN) >> 8
                keeps = (offsets == offset) & (held & flags & MOSAIC != 0)
                keeps = keeps & (flags & TAG_PRIORITY >= held & TAG_PRIORITY)
                for place in (at, at + INK_PLANE - SPRITE_PLANE):
                    left = vec.load(state.planes, place - 1, MOSAIC_RUN)
                    here = vec.load(state.planes, place, MOSAIC_RUN)
                    vec.store(state.planes, place, vec.where(keeps, left, here))
