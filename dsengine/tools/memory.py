"""Reads pictures back out of video memory, as palette entries, for the inspector."""

import numpy as np
from numpy.typing import NDArray

from dsengine.oam import OAM_SLOTS, SPRITE_SIZES
from dsengine.video import Engine
from dsengine.video import registers as reg

THUMBNAIL = 16
TILE_BYTES = 64  # The stage keeps every picture as 8-bit tiles, and a sprite's in 1D order.

Entries = NDArray[np.uint8]


def shown_slots(engine: Engine) -> NDArray[np.bool_]:
    """Which OAM entries draw something."""
    shown: NDArray[np.bool_] = engine.oam[::4] & (reg.OBJ_AFFINE | reg.OBJ_HIDDEN) != reg.OBJ_HIDDEN
    return shown


def slot_thumbnails(engine: Engine) -> Entries:
    """Each slot's picture, centred in a square and shrunk if it must be; blank if it is hidden."""
    start, width, height = (column[:, None, None] for column in _slot_pictures(engine))
    stride = np.maximum(np.maximum(width, height) // THUMBNAIL, 1)
    from_middle = np.arange(THUMBNAIL) - THUMBNAIL // 2
    x, y = from_middle * stride + width // 2, from_middle[:, None] * stride + height // 2
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height) & shown_slots(engine)[:, None, None]
    address = (start + y // 8 * width * 8 + y % 8 * 8) + (x // 8 * TILE_BYTES + x % 8)
    pictures: Entries = engine.obj_vram.take(address, mode="wrap") * inside
    return pictures


def sprite_tiles(engine: Engine) -> Entries:
    """The tiles of the sprites in view, in the order of their addresses."""
    used = np.zeros(len(engine.obj_vram) // TILE_BYTES, np.bool_)
    for start, width, height in _slot_pictures(engine).T[shown_slots(engine)].tolist():
        used[start // TILE_BYTES : (start + width * height) // TILE_BYTES] = True
    return engine.obj_vram.reshape(-1, 8, 8)[used]


def background_tiles(engine: Engine) -> Entries:
    """The tiles that the maps of the visible layers use, layer by layer."""
    display, memory = _display_control(engine), engine.bg_vram
    first_extended = {3: 3, 5: 2}.get(reg.field(display, reg.BG_MODE), 4)
    found = [np.zeros((0, 8, 8), np.uint8)]
    for layer in range(4):
        control, extended = int(engine.regs[reg.BGCNT + layer]), layer >= first_extended
        if not display & reg.SHOW_BG0 << layer or (extended and control & reg.BG_BITMAP):
            continue
        size = reg.field(control, reg.BG_SIZE)
        cells = (16 << size) ** 2 if extended else 1024 << size.bit_count()
        start = reg.field(display, reg.MAP_BASE) * reg.BASE_BYTES
        start += reg.field(control, reg.BG_MAP_BLOCK) * reg.MAP_BLOCK_BYTES
        entries = memory[start : start + 2 * cells].view(np.uint16)
        first = reg.field(display, reg.TILE_BASE) * reg.BASE_BYTES
        first += reg.field(control, reg.BG_TILE_BLOCK) * reg.TILE_BLOCK_BYTES
        numbers = first // TILE_BYTES + np.flatnonzero(np.bincount(entries & reg.MAP_TILE))
        found.append(memory.reshape(-1, 8, 8).take(numbers, axis=0, mode="wrap"))
    tiles = np.concatenate(found)
    return tiles[tiles.any(axis=(1, 2))]  # The text layer has a tile for every cell, mostly blank.


def _slot_pictures(engine: Engine) -> NDArray[np.int32]:
    """Rows of the address, the width and the height of each slot's picture."""
    first, second, third, _ = engine.oam.reshape(OAM_SLOTS, 4).T.astype(np.int32)
    shape, size = np.minimum(first >> 14, 2), second >> 14
    width, height = np.array(SPRITE_SIZES)[shape, size].T
    boundary = 32 << reg.field(_display_control(engine), reg.OBJ_TILE_BOUNDARY)
    return np.array([(third & reg.OBJ_TILE) * boundary, width, height], np.int32)


def _display_control(engine: Engine) -> int:
    return int(engine.regs[reg.DISPCNT]) | int(engine.regs[reg.DISPCNT_HIGH]) << 16
