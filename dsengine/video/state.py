"""One record holds an engine's memory and the compositor's workspace, so a call passes one pointer.

Between a layer and the screen, a pixel is an *ink*: 16 bits, often kept as a low and a high byte.
0 is transparent. With bit 15 set it is a direct colour, and otherwise a position in `rgba`.

An index that is masked though it cannot be out of range, as in `state.live[register & 63]`, spares
numba's test for a negative one.
"""

import ctypes
import mmap
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsengine.jit import as_int, inline
from dsengine.video.registers import (
    LAYER_BACKDROP,
    PALETTE_SIZE,
    REGISTER_COUNT,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    bits,
    field,
)

Pixels = Any  # An array of RGBA.
State = Any  # A record of STATE.
Layer = Any  # A record of LAYER.

KIB = 1024
CACHE_LINE = 64

# `rgba` is in pages of 256, so the high byte of an ink names a palette.
BG_PAGE, OBJ_PAGE, BG_EXT_PAGE, OBJ_EXT_PAGE, PAGE_COUNT = 0, 1, 2, 66, 82

# Lines are drawn in bands, which are small enough to stay in the fastest cache.
BAND_LINES = 8
BAND_SIZE = BAND_LINES * SCREEN_WIDTH

# `bg_memory` is VRAM, then the low bytes of inks for each background, then the high bytes.
# A background has a picture of its map, and below that a band of inks sampled from it.
PICTURES = 512 * KIB
PICTURE_STRIDE = 1024 + CACHE_LINE  # A power of two would crowd each column into one cache set.
SAMPLES = 1024 * PICTURE_STRIDE
LAYER_BYTES = SAMPLES + BAND_LINES * PICTURE_STRIDE
HIGH_BYTES = 4 * LAYER_BYTES
NO_INK = PICTURES + 1024  # In the padding of a row, so always zero.
BLANK = -1  # In place of an address in `bg_memory`: nothing to show.

# `copies` has, for each background, the map and then the tiles that its picture was decoded from.
LARGEST_MAP = 32 * KIB
COPY_BYTES = LARGEST_MAP + 64 * KIB

# `tags` has a priority and the bit of a layer for a band's front pixels, then for those behind.
FRONT, BEHIND = 0, BAND_SIZE
TAG_PRIORITY = bits(6, 7)
BACKDROP_TAG = TAG_PRIORITY | LAYER_BACKDROP

# `planes` has three pictures of the screen, with margins so that tiles need no clipping.
# `own_inks` is addressed like the first of them.
MARGIN = 8
PLANE_STRIDE = SCREEN_WIDTH + CACHE_LINE
PLANE_SIZE = (SCREEN_HEIGHT + 2 * MARGIN + 1) * PLANE_STRIDE
SPRITE_PLANE = MARGIN * PLANE_STRIDE + CACHE_LINE
FLAG_PLANE = SPRITE_PLANE + PLANE_SIZE
WINDOW_PLANE = FLAG_PLANE + PLANE_SIZE

# `texels` has a row of zeros, then the inks of one sprite in rows of 64.
TEXELS = 64


def _numbers(names: str) -> list[tuple[str, type]]:
    return [(name, np.int64) for name in names.split()]


# A background's registers, decoded. `page` is the first of its extended palette, or 0.
LAYER = np.dtype(
    [
        ("decoded", np.uint16, 128),  # For each row of tiles, a bit for each group in the picture.
        *_numbers("number kind control tag width height tiles map page has_high_bytes"),
        *_numbers("mosaic_width mosaic_height picture picture_key picture_whole"),
        *_numbers("copy_key tile_bytes compared"),
    ]
)
TEXT, AFFINE, MAP_16BIT, BITMAP_8BIT, BITMAP_DIRECT = range(5)  # Its kinds.

# A background that has something to show in this band, at `inks` in `bg_memory`.
SHOWN = np.dtype(_numbers("inks tag has_high_bytes"))

# Arrays come first, in whole cache lines, so that vectors do not straddle two.
STATE = np.dtype(
    [
        # The engine's memory, which drawing never changes, and what must be addressed with it.
        ("bg_memory", np.uint8, PICTURES + 2 * HIGH_BYTES),
        ("obj_vram", np.uint8, 256 * KIB),
        ("palette", np.uint16, PALETTE_SIZE),
        ("oam", np.uint16, 512),
        ("regs", np.uint16, 64),
        ("extended_palettes", np.uint16, (PAGE_COUNT - BG_EXT_PAGE, 256)),
        # The workspace.
        ("rgba", np.uint32, PAGE_COUNT * 256),  # All the palettes, as writes have left them.
        ("channels", np.uint8, 3 * PALETTE_SIZE),  # The first two pages again: red, green, blue.
        ("copies", np.uint8, 4 * COPY_BYTES),
        ("live", np.uint16, 64),  # `regs`, as HBlank writes have left them.
        ("planes", np.uint8, 3 * PLANE_SIZE),
        ("own_inks", np.uint16, PLANE_SIZE),
        ("marks", np.uint8, 256),  # From MARGIN on: the flags of all the sprites on each line.
        ("low", np.uint8, BAND_SIZE),  # The band's inks.
        ("high", np.uint8, BAND_SIZE),
        ("tags", np.uint8, 2 * BAND_SIZE),
        ("behind", np.uint8, (BAND_LINES, SCREEN_WIDTH, 4)),  # What the band blends with.
        ("eva", np.uint8, BAND_SIZE),
        ("evb", np.uint8, BAND_SIZE),
        ("run_blends", np.uint8, BAND_SIZE // 16),  # For each vector of pixels, whether any do.
        ("fades", np.uint8, BAND_SIZE),  # Whether the colour effect brightens or darkens a pixel.
        ("levels", np.uint8, 128),  # What a fade makes of 64 levels, in the longest TABLE.
        ("allowed", np.uint8, BAND_SIZE),  # The band's window masks.
        ("group", np.uint64, (8, 8)),  # Eight tiles on their way to a picture.
        ("across", np.int32, 2 * SCREEN_WIDTH),  # What each pixel adds to its line's x, then y.
        ("addresses", np.uint32, SCREEN_WIDTH),  # Where each pixel of a line is sampled.
        ("words", np.uint16, BAND_SIZE),  # Positions in a table, then what was found there.
        ("texels", np.uint16, TEXELS + 64 * 64),
        ("blocks", np.int64, 16),  # Where each block in `words` goes.
        ("points", np.int32, 4 * (SCREEN_HEIGHT + 4)),  # BG2's x, y and BG3's x, y on each line.
        ("layers", LAYER, 4),
        ("shown", SHOWN, 4),  # From back to front.
        ("order", np.int64, 4),  # The enabled backgrounds, from back to front.
        ("in_window_x", np.int64, 2),
        ("in_window_y", np.int64, 2),
        ("display", np.int64),  # DISPCNT as this engine sees it.
        ("tables", np.int64),  # A bit for each TABLE entries of `channels` that are not all black.
        ("table_count", np.int64),
        ("usual_flags", np.int64),  # What a zero in the flag plane stands for.
        ("flagged", np.int64),  # FLAGGED, once a sprite with other flags has been painted.
        *_numbers("layer_count shown_count extended_loaded main bg_vram_mask obj_vram_mask"),
    ]
)


@inline
def live_field(state: State, register: int, mask: int) -> int:
    """Read a field of a register, as HBlank writes have left it."""
    return field(as_int(state.live[register & 63]), mask)


def aligned_bytes(size: int, allocate: Callable[..., Any] = np.zeros) -> NDArray[np.uint8]:
    """Return bytes that start on a cache line."""
    block: NDArray[np.uint8] = allocate(size + CACHE_LINE, np.uint8)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(block.data)) % CACHE_LINE
    return block[start : start + size]


def new_state(main: bool) -> NDArray[Any]:
    """Return an array of one STATE."""
    # Half of it is seldom used. numpy would ask for huge pages, and so pay for all of it.
    state = np.frombuffer(mmap.mmap(-1, STATE.itemsize, access=mmap.ACCESS_COPY), STATE)
    state["main"] = bool(main)
    state["layers"]["copy_key"] = -1
    state["bg_vram_mask"] = (512 if main else 128) * KIB - 1
    state["obj_vram_mask"] = (256 if main else 128) * KIB - 1
    return state


def touch_pages(state: NDArray[Any]) -> None:
    """Take the page faults now and not in mid-game, but for the high bytes, which few games use."""
    pages = state.view(np.uint8)[:: mmap.PAGESIZE]
    pages[: (PICTURES + HIGH_BYTES) // mmap.PAGESIZE] |= 0
    pages[(PICTURES + 2 * HIGH_BYTES) // mmap.PAGESIZE :] |= 0


def memory(state: NDArray[Any], name: str) -> NDArray[Any]:
    """Return a view of one of the engine's arrays, by its name in a snapshot."""
    found: NDArray[Any]
    match name:
        case "bg_ext_palette":
            found = state["extended_palettes"][0, :64].reshape(4, 16, 256)
        case "obj_ext_palette":
            found = state["extended_palettes"][0, 64:]
        case "bg_vram":
            found = state["bg_memory"][0, : state["bg_vram_mask"][0] + 1]
        case "obj_vram":
            found = state[name][0, : state["obj_vram_mask"][0] + 1]
        case "regs":
            found = state[name][0, :REGISTER_COUNT]
        case _:
            found = state[name][0]
    return found
