"""The merged sprite layer and the OBJ window, which are drawn ahead of the lines that show them.

A pixel of the sprite plane has a palette index in its low byte, 0 if transparent, and in its high
byte a priority and the flags below.
"""

import numpy as np

from dsengine.jit import as_int, inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH
from dsengine.video.state import (
    INK_PLANE,
    MARGIN,
    PLANE_STRIDE,
    SPRITE_PLANE,
    TAG_PRIORITY,
    WINDOW_PLANE,
    State,
    live_field,
)
from dsengine.video.tiles import block_start
from dsengine.video.vector import Mask, Vector

VISIBLE = 1
WINDOW = 2
MOSAIC = 4
TRANSLUCENT = 8
BITMAP = 16  # The low byte is the sprite's alpha.
OWN_INK = 32  # The ink is in the ink plane: a direct colour, or one from an extended palette.

MOSAIC_RUN = 32


@inline
def overlay(state: State, at: int, painted: Mask, pixels: Vector) -> None:
    """Paint some pixels of a block that is 8 lines tall."""
    behind = vec.load_rows(state.planes, at, PLANE_STRIDE, pixels)
    vec.store_rows(state.planes, at, PLANE_STRIDE, vec.where(painted, pixels, behind))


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
def finish_sprites(state: State, top: int, bottom: int) -> int:
    """Make a band of the layer ready to show. Return the flags of all the sprites on it."""
    if not state.display & reg.SHOW_OBJ:
        return 0
    lines = vec.where(
        vec.arange(8, np.uint8) < bottom - top, vec.load(state.marks, MARGIN + top, 8), 0
    )
    marks = as_int(vec.lane(vec.reinterpret(lines, np.uint64), 0))
    for shift in (32, 16, 8):
        marks |= marks >> shift
    if marks & MOSAIC:
        _apply_mosaic(state, top, bottom)
    return int(marks & 255)


@routine
def _apply_mosaic(state: State, top: int, bottom: int) -> None:
    """Stretch pixels of the merged layer to the right."""
    width = live_field(state, reg.MOSAIC, reg.MOSAIC_OBJ_WIDTH) + 1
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
