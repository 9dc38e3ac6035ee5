"""Which layer is in front at each pixel, and which is just behind it."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH
from dsengine.video.sprite_plane import FLAGGED, OWN_INK, VISIBLE
from dsengine.video.state import (
    BACKDROP_TAG,
    BEHIND,
    FLAG_PLANE,
    FRONT,
    HIGH_BYTES,
    OBJ_PAGE,
    PICTURE_STRIDE,
    PLANE_STRIDE,
    SPRITE_PLANE,
    TAG_PRIORITY,
    State,
)
from dsengine.video.vector import WIDE


@routine
def pick_layers(state: State, depth: int, top: int, bottom: int, marks: int, plain: bool) -> None:
    """Fill `low`, `high` and `tags` for the FRONT or BEHIND. `marks` has the sprites' flags.

    A `plain` band has no windows, no colour effects, and only the ordinary palettes.
    """
    if plain:  # Passing a constant gives most frames a loop with all of that left out.
        _pick(state, FRONT, top, bottom, marks, True)
    else:
        _pick(state, depth, top, bottom, marks, False)


@inline
def _pick(state: State, depth: int, top: int, bottom: int, marks: int, plain: bool) -> None:
    memory, count, usual_flags = state.bg_memory, state.shown_count, state.usual_flags
    has_windows = not plain and state.display & reg.USE_WINDOWS != 0
    for at in range(0, (bottom - top) * SCREEN_WIDTH, WIDE):
        line, x = at >> 8, at & 255
        allowed = (
            vec.load(state.allowed, at, WIDE) if has_windows else vec.full(WIDE, 255, np.uint8)
        )
        if depth == BEHIND:
            allowed = allowed & (vec.load(state.tags, FRONT + at, WIDE) ^ 255)

        low = high = vec.full(WIDE, 0, np.uint8)
        tag = vec.full(WIDE, BACKDROP_TAG, np.uint8)
        for place in range(count):
            layer = state.shown[place & 3]
            address = layer.inks + line * PICTURE_STRIDE + x
            new_low, new_high = vec.load(memory, address, WIDE), vec.full(WIDE, 0, np.uint8)
            if not plain and layer.has_high_bytes:
                new_high = vec.load(memory, address + HIGH_BYTES, WIDE)
            shows = new_low | new_high != 0
            if not plain:
                shows = shows & (allowed & (layer.tag & ~TAG_PRIORITY) != 0)
            low, high = vec.where(shows, new_low, low), vec.where(shows, new_high, high)
            tag = vec.where(shows, layer.tag, tag)

        if marks & VISIBLE:
            address = (top + line) * PLANE_STRIDE + x
            indices = vec.load(state.planes, SPRITE_PLANE + address, WIDE)
            flags = vec.full(WIDE, usual_flags, np.uint8)
            if marks & FLAGGED:
                flags = flags ^ vec.load(state.planes, FLAG_PLANE + address, WIDE)
            priority = flags & TAG_PRIORITY
            shows = (indices != 0) & (priority <= tag) & (allowed & reg.LAYER_OBJ != 0)
            low, high = vec.where(shows, indices, low), vec.where(shows, OBJ_PAGE, high)
            tag = vec.where(shows, priority | reg.LAYER_OBJ, tag)
            if not plain and marks & OWN_INK:
                own = vec.split_bytes(vec.load(state.own_inks, SPRITE_PLANE + address, WIDE))
                shows = shows & (flags & OWN_INK != 0)
                low, high = vec.where(shows, own[0], low), vec.where(shows, own[1], high)

        vec.store(state.low, at, low)
        vec.store(state.high, at, high)
        if not plain:
            vec.store(state.tags, depth + at, tag)
