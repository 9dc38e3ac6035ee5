"""What an OAM entry means."""

from typing import NamedTuple

import numpy as np

from dsengine.jit import as_int, inline
from dsengine.oam import SPRITE_SIZES
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import field, signed
from dsengine.video.sprite_plane import (
    BITMAP,
    MOSAIC,
    OWN_INK,
    TRANSLUCENT,
    VISIBLE,
    WINDOW,
)
from dsengine.video.state import (
    TAG_PRIORITY,
    State,
)
from dsengine.video.tiles import ONE

SIZES = np.array((*SPRITE_SIZES, ((8, 8),) * 4))  # The fourth shape is prohibited.


class Sprite(NamedTuple):
    """An OAM entry, decoded."""

    flags: int  # As in the sprite plane; 0 if there is nothing to draw.
    x: int
    y: int
    width: int
    height: int
    doubled: int  # 1 if its box is twice its size.
    matrix: int  # Or -1.
    flip_x: int
    flip_y: int
    address: int
    pitch: int  # The bytes from one row of tiles, or of a bitmap, to the next.
    depth: int  # The bits in a texel.
    bank: int  # Or a bitmap's alpha.


@inline
def select_sprites(state: State, first: int, mask: int, value: int) -> int:
    """Return a bit for each of 64 entries that is not hidden and has `entry & mask == value`."""
    entries = vec.reinterpret(vec.load(state.oam, 4 * first, 256), np.uint64)
    shown = entries & (reg.OBJ_AFFINE | reg.OBJ_HIDDEN) != reg.OBJ_HIDDEN
    return int(vec.to_bits(shown & (entries & mask == value)))


@inline
def read_sprite(state: State, number: int) -> Sprite:
    """Decode an entry that is not hidden."""
    display, at = state.display, 4 * (number & 127)
    a0, a1, a2 = as_int(state.oam[at]), as_int(state.oam[at + 1]), as_int(state.oam[at + 2])
    shape, size = field(a0, reg.OBJ_SHAPE), field(a1, reg.OBJ_SIZE)
    width, height = SIZES[shape, size, 0], SIZES[shape, size, 1]
    mode, tile = field(a0, reg.OBJ_MODE), field(a2, reg.OBJ_TILE)
    flags = VISIBLE | reg.pack(TAG_PRIORITY, field(a2, reg.OBJ_PRIORITY))
    flags |= MOSAIC * field(a0, reg.OBJ_MOSAIC) | TRANSLUCENT * (mode == reg.MODE_TRANSLUCENT)

    if mode == reg.MODE_BITMAP:
        is_1d, is_wide = display & reg.OBJ_BITMAP_1D, display & reg.OBJ_BITMAP_WIDE
        is_skipped = not a2 & reg.OBJ_ALPHA or (is_1d and is_wide)
        depth, flags = 16, 0 if is_skipped else flags | BITMAP | OWN_INK
        if is_1d:
            address, pitch = tile * (128 << field(display, reg.OBJ_BITMAP_BOUNDARY)), 2 * width
        elif is_wide:
            address, pitch = (tile & 31) * 16 + (tile >> 5) * 4096, 512
        else:
            address, pitch = (tile & 15) * 16 + (tile >> 4) * 2048, 256
    else:
        depth = 4 << field(a0, reg.OBJ_8BIT)
        if mode == reg.MODE_WINDOW:
            flags = WINDOW
        elif display & reg.OBJ_EXT_PALETTES and depth == 8:
            flags |= OWN_INK
        if display & reg.OBJ_TILES_1D:
            address, pitch = tile * (32 << field(display, reg.OBJ_TILE_BOUNDARY)), width * depth
        else:
            address, pitch = tile * 32, 1024

    return Sprite(
        flags=flags,
        x=signed(a1, reg.OBJ_X),
        y=field(a0, reg.OBJ_Y),
        width=width,
        height=height,
        doubled=field(a0, reg.OBJ_DOUBLE),
        matrix=field(a1, reg.OBJ_MATRIX) if a0 & reg.OBJ_AFFINE else -1,
        flip_x=field(a1, reg.OBJ_FLIP_X),
        flip_y=field(a1, reg.OBJ_FLIP_Y),
        address=address,
        pitch=pitch,
        depth=depth,
        bank=field(a2, reg.OBJ_BANK),
    )


@inline
def as_plain(sprite: Sprite) -> Sprite:
    """An 8-bit sprite that is not turned or flipped, with the constants that the compiler needs."""
    flags, x, y, width, height = sprite[:5]
    return Sprite(flags, x, y, width, height, 0, -1, 0, 0, sprite.address, sprite.pitch, 8, 0)


@inline
def read_matrix(state: State, sprite: Sprite) -> tuple[int, int, int, int, int, int]:
    """Return PA to PD, and the texel at the centre of the box. A flip is a matrix too."""
    center_u, center_v = sprite.width * ONE // 2, sprite.height * ONE // 2
    if sprite.matrix < 0:
        pa, pd = ONE - 2 * ONE * sprite.flip_x, ONE - 2 * ONE * sprite.flip_y
        return pa, 0, 0, pd, center_u - sprite.flip_x, center_v - sprite.flip_y
    oam, at = state.oam, 16 * (sprite.matrix & 31)
    pa, pb = as_int(np.int16(oam[at + 3])), as_int(np.int16(oam[at + 7]))
    pc, pd = as_int(np.int16(oam[at + 11])), as_int(np.int16(oam[at + 15]))
    return pa, pb, pc, pd, center_u, center_v
