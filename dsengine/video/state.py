"""One record holds an engine's memory and the compositor's workspace, so a call passes one pointer.

Between a layer and the screen, a pixel is an *ink*: 16 bits, often kept as a low and a high byte.
0 is transparent. With bit 15 set it is a direct colour, and otherwise a position in `colors`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsengine.video.registers import PALETTE_SIZE, REGISTER_COUNT, SCREEN_HEIGHT, SCREEN_WIDTH

State = Any  # A record of STATE.
Layer = Any  # A record of LAYER.
Sprite = Any  # A record of SPRITE.

KIB = 1024
CACHE_LINE = 64

# `colors` is in pages of 256, so the high byte of an ink names a palette.
BG_PAGE, OBJ_PAGE, BG_EXT_PAGE, OBJ_EXT_PAGE, PAGE_COUNT = 0, 1, 2, 66, 82

# `inks` has, for each background, 8 rows of low bytes and 8 of high. Then comes a row of zeros.
INK_STRIDE = 576
HIGH_BYTES = 8 * INK_STRIDE
LAYER_INKS = 2 * HIGH_BYTES
NO_INK = 4 * LAYER_INKS

# `planes` has three pictures of the screen, with margins so that tiles need no clipping.
MARGIN = 8
PLANE_STRIDE = SCREEN_WIDTH + 32
PLANE_SIZE = (SCREEN_HEIGHT + 2 * MARGIN + 1) * PLANE_STRIDE
SPRITE_PLANE = MARGIN * PLANE_STRIDE + 32
WINDOW_PLANE = SPRITE_PLANE + PLANE_SIZE
INK_PLANE = WINDOW_PLANE + PLANE_SIZE


def _numbers(names: str) -> list[tuple[str, type]]:
    return [(name, np.int64) for name in names.split()]


# An enabled background. See `backgrounds.configure_layers`, and `text_layers` for the strip.
LAYER = np.dtype(
    _numbers("number kind control tag width height tiles map page inks mosaic_width mosaic_height")
    + _numbers("strip_row strip_origin strip_start strip_end strip_blank")
)

# An OAM entry, decoded. `pitch` is the bytes from one row of tiles, or of a bitmap, to the next.
SPRITE = np.dtype(
    _numbers("flags x y width height box_width box_height matrix flip_x flip_y")
    + _numbers("address pitch depth bank")
)

# Arrays come first, in whole cache lines, so that vectors do not straddle two.
STATE = np.dtype(
    [
        # The engine's memory, which drawing never changes.
        ("bg_vram", np.uint8, 512 * KIB),
        ("obj_vram", np.uint8, 256 * KIB),
        ("palette", np.uint16, PALETTE_SIZE),
        ("oam", np.uint16, 512),
        ("regs", np.uint16, 64),
        # Two pages for the palette as HBlank writes have left it, then the extended palettes.
        ("colors", np.uint16, PAGE_COUNT * 256),
        ("color_bytes", np.uint8, 2 * PALETTE_SIZE),  # Those two pages: low bytes, then high.
        ("live", np.uint16, 64),  # `regs`, as HBlank writes have left them.
        ("inks", np.uint8, NO_INK + SCREEN_WIDTH),
        ("planes", np.uint16, 3 * PLANE_SIZE),
        ("marks", np.uint8, 256),  # From MARGIN on: the flags of all the sprites on each line.
        ("allowed", np.uint8, SCREEN_WIDTH),  # This line's window masks.
        ("line_colors", np.uint16, SCREEN_WIDTH),
        ("points", np.int32, 4 * (SCREEN_HEIGHT + 4)),  # BG2's x, y and BG3's x, y on each line.
        ("queue", np.uint8, 4 * 128),  # The sprites of each priority.
        ("queue_length", np.int64, 4),
        ("sprites", SPRITE, 128),
        ("layers", LAYER, 4),  # From back to front.
        ("line_low", np.int64, 4),  # For each background with pixels on this line: where in `inks`,
        ("line_high", np.int64, 4),
        ("line_tag", np.uint8, 8),  # and its tag.
        ("colors_used", np.int64, 2),  # From here on, each of the two pages is all black.
        ("in_window_x", np.int64, 2),
        ("in_window_y", np.int64, 2),
        *_numbers("display layer_count extended main bg_vram_mask obj_vram_mask"),
    ]
)


def aligned_bytes(size: int) -> NDArray[np.uint8]:
    """Return zeros that start on a cache line."""
    block = np.zeros(size + CACHE_LINE, np.uint8)
    start = -block.ctypes.data % CACHE_LINE
    return block[start : start + size]


def new_state(main: bool) -> NDArray[Any]:
    """Return an array of one STATE."""
    state = aligned_bytes(STATE.itemsize).view(STATE)
    state["main"] = bool(main)
    state["bg_vram_mask"] = (512 if main else 128) * KIB - 1
    state["obj_vram_mask"] = (256 if main else 128) * KIB - 1
    return state


def memory(state: NDArray[Any], name: str) -> NDArray[Any]:
    """Return a view of one of the engine's arrays, by its name in a snapshot."""
    found: NDArray[Any]
    match name:
        case "bg_ext_palette":
            found = state["colors"].reshape(-1, 256)[BG_EXT_PAGE:OBJ_EXT_PAGE].reshape(4, 16, 256)
        case "obj_ext_palette":
            found = state["colors"].reshape(-1, 256)[OBJ_EXT_PAGE:]
        case "bg_vram" | "obj_vram":
            found = state[name][0, : state[f"{name}_mask"][0] + 1]
        case "regs":
            found = state[name][0, :REGISTER_COUNT]
        case _:
            found = state[name][0]
    return found
