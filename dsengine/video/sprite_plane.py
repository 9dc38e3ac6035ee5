"""The merged sprite layer and the OBJ window, which are drawn ahead of the lines that show them.

A pixel has a palette index in the sprite plane, 0 if transparent, and in the flag plane a priority
and the flags below. Those are kept as their difference from the first sprite's, so the flag plane
is left alone for as long as the sprites are alike.
"""

from typing import Any

import numpy as np

from dsengine.jit import as_int, inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH
from dsengine.video.state import (
    FLAG_PLANE,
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
BITMAP = 16  # The index is the sprite's alpha.
OWN_INK = 32  # The ink is in `own_inks`: a direct colour, or one from an extended palette.
FLAGGED = 64  # In a line's marks, which have no priority: the flag plane has been written.

MOSAIC_RUN = 32


@inline
def begin_sprite(state: State, flags: int) -> None:
    """Call this before painting each sprite."""
    if flags & VISIBLE:
        state.usual_flags = state.usual_flags or flags & (VISIBLE | TAG_PRIORITY)
        state.flagged |= FLAGGED * (flags != state.usual_flags)


@inline
def mark_lines(state: State, y: int, flags: int) -> None:
    """Note that a sprite is on 8 lines from `y`."""
    marks = vec.load(state.marks, MARGIN + y, 8)
    vec.store(state.marks, MARGIN + y, marks | (flags & ~TAG_PRIORITY | state.flagged))


@inline
def overlay(plane: Any, at: int, painted: Mask, pixels: Vector) -> None:
    """Replace some pixels of a block that is 8 lines tall."""
    behind = vec.load_rows(plane, at, PLANE_STRIDE, pixels)
    vec.store_rows(plane, at, PLANE_STRIDE, vec.where(painted, pixels, behind))


@inline
def paint(state: State, at: int, painted: Mask, indices: Vector, flags: int) -> None:
    """Give some pixels of a block their indices and a sprite's flags."""
    overlay(state.planes, at, painted, indices)
    if state.flagged and flags & VISIBLE:
        difference = indices & 0 | flags ^ state.usual_flags
        overlay(state.planes, at + FLAG_PLANE - SPRITE_PLANE, painted, difference)


@routine
def clear_lines(state: State, top: int, bottom: int) -> None:
    """Empty those lines of the planes that a sprite has touched."""
    for y in range(top, bottom):
        marks, empty = state.marks[(MARGIN + y) & 255], vec.full(256, 0, np.uint8)
        state.marks[(MARGIN + y) & 255] = 0
        if marks & VISIBLE:
            vec.store(state.planes, SPRITE_PLANE + y * PLANE_STRIDE, empty)
        if marks & FLAGGED:
            vec.store(state.planes, FLAG_PLANE + y * PLANE_STRIDE, empty)
        if marks & WINDOW:
            vec.store(state.planes, WINDOW_PLANE + y * PLANE_STRIDE, empty)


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
            flags_at = at + FLAG_PLANE - SPRITE_PLANE
            flags = vec.load(state.planes, flags_at, MOSAIC_RUN) ^ state.usual_flags
            if not vec.any_of(flags & MOSAIC != 0):
                continue
            offsets = vec.arange(MOSAIC_RUN, np.int32) + x
            offsets = vec.astype(offsets - block_start(offsets, width), np.uint8)
            for offset in range(1, width):  # Each block's second pixel, then each one's third...
                held = vec.load(state.planes, flags_at - 1, MOSAIC_RUN) ^ state.usual_flags
                keeps = (offsets == offset) & (held & flags & MOSAIC != 0)
                keeps = keeps & (flags & TAG_PRIORITY >= held & TAG_PRIORITY)
                _take_from_left(state.planes, at, keeps)
                _take_from_left(state.planes, flags_at, keeps)
                _take_from_left(state.own_inks, at, keeps)


@inline
def _take_from_left(plane: Any, at: int, keeps: Mask) -> None:
    left, here = vec.load(plane, at - 1, MOSAIC_RUN), vec.load(plane, at, MOSAIC_RUN)
    vec.store(plane, at, vec.where(keeps, left, here))
