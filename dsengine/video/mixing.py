"""One line from its layers: what is in front, colour effects, and master brightness."""

from typing import Any

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.backgrounds import TAG_PRIORITY
from dsengine.video.colors import Channels, look_up, write_pixels
from dsengine.video.registers import SCREEN_WIDTH, field
from dsengine.video.sprites import BITMAP, OWN_INK, TRANSLUCENT, VISIBLE
from dsengine.video.state import INK_PLANE, OBJ_PAGE, PLANE_STRIDE, SPRITE_PLANE, State
from dsengine.video.vector import LANES, Mask, Vector

WHITE = 63
WHOLE = 16  # Weights are sixteenths.
BACKDROP_TAG = TAG_PRIORITY | reg.LAYER_BACKDROP


@routine
def mix_line(state: State, frame: Any, y: int, backgrounds: int, marks: int) -> None:
    """Draw a line, given how many backgrounds are on it and the flags of its sprites."""
    control = np.int64(state.live[reg.BLDCNT])
    effect = field(control, reg.EFFECT)
    may_blend = effect == reg.EFFECT_BLEND or marks & (TRANSLUCENT | BITMAP) != 0
    extended = (state.extended | marks & OWN_INK) != 0
    is_on = state.display & reg.DISPLAY_MODE != 0
    is_white = not is_on or state.display & reg.FORCED_BLANK != 0
    brightness = np.int64(state.live[reg.MASTER_BRIGHT]) if is_on else 0
    factor = min(field(brightness, reg.BRIGHT_FACTOR), WHOLE)
    mode = field(brightness, reg.BRIGHT_MODE)
    for x in range(0, SCREEN_WIDTH, LANES):
        at = y * PLANE_STRIDE + x
        allowed = vec.load(state.allowed, x, LANES)
        low, high, tag = _front(state, x, at, backgrounds, marks, allowed)
        color = look_up(state, low, high, extended)
        if effect or may_blend:
            is_target = (tag & field(control, reg.FIRST_TARGETS) != 0) & (
                allowed & reg.ALLOW_EFFECTS != 0
            )
            plain = color
            if effect >= reg.EFFECT_BRIGHTEN:
                evy = min(field(np.int64(state.live[reg.BLDY]), reg.EVY), WHOLE)
                faded = _fade(color, evy, WHITE * evy * (effect == reg.EFFECT_BRIGHTEN) + 8)
                color = _choose(is_target, faded, color)
            if may_blend:
                pixels = vec.load(state.planes, SPRITE_PLANE + at, LANES)
                flags = vec.where(tag & reg.LAYER_OBJ != 0, vec.astype(pixels >> 8, np.uint8), 0)
                blends = flags & (TRANSLUCENT | BITMAP) != 0
                if effect == reg.EFFECT_BLEND:
                    blends = blends | is_target & (tag != BACKDROP_TAG)
                if vec.any_of(blends):
                    low, high, tag = _front(state, x, at, backgrounds, marks, allowed & (tag ^ 255))
                    blends = blends & (tag & field(control, reg.SECOND_TARGETS) != 0)
                    behind = look_up(state, low, high, extended)
                    weights = np.int64(state.live[reg.BLDALPHA])
                    alpha, is_bitmap = pixels & 15, flags & BITMAP != 0
                    eva = vec.where(is_bitmap, alpha + 1, min(field(weights, reg.EVA), WHOLE))
                    evb = vec.where(is_bitmap, alpha ^ 15, min(field(weights, reg.EVB), WHOLE))
                    blended = (
                        _blend(plain[0], eva, behind[0], evb),
                        _blend(plain[1], eva, behind[1], evb),
                        _blend(plain[2], eva, behind[2], evb),
                    )
                    color = _choose(blends, blended, color)
        if is_white:
            white = vec.full(LANES, WHITE, np.uint8)
            color = white, white, white
        if factor and mode in (reg.BRIGHT_UP, reg.BRIGHT_DOWN):
            color = _fade(color, factor, WHITE * factor * (mode == reg.BRIGHT_UP))
        write_pixels(frame, y * SCREEN_WIDTH + x, color)


@inline
def _front(
    state: State, x: int, at: int, backgrounds: int, marks: int, allowed: Vector
) -> tuple[Vector, Vector, Vector]:
    """Return the ink, low and high, and the tag of the frontmost of the allowed layers."""
    low = high = vec.full(LANES, 0, np.uint8)
    tag = vec.full(LANES, BACKDROP_TAG, np.uint8)
    for place in range(backgrounds):
        new_low = vec.load(state.inks, state.line_low[place & 3] + x, LANES)
        new_high = vec.load(state.inks, state.line_high[place & 3] + x, LANES)
        new_tag = vec.full(LANES, state.line_tag[place & 3], np.uint8)
        shows = (new_low | new_high != 0) & (allowed & new_tag != 0)
        low, high = vec.where(shows, new_low, low), vec.where(shows, new_high, high)
        tag = vec.where(shows, new_tag, tag)
    if marks & VISIBLE:
        pixels = vec.load(state.planes, SPRITE_PLANE + at, LANES)
        indices, flags = vec.astype(pixels, np.uint8), vec.astype(pixels >> 8, np.uint8)
        priority = flags & TAG_PRIORITY
        shows = (indices != 0) & (priority <= tag) & (allowed & reg.LAYER_OBJ != 0)
        low, high = vec.where(shows, indices, low), vec.where(shows, OBJ_PAGE, high)
        tag = vec.where(shows, priority | reg.LAYER_OBJ, tag)
        if marks & OWN_INK:
            inks = vec.load(state.planes, INK_PLANE + at, LANES)
            shows = shows & (flags & OWN_INK != 0)
            low = vec.where(shows, vec.astype(inks, np.uint8), low)
            high = vec.where(shows, vec.astype(inks >> 8, np.uint8), high)
    return low, high, tag


@inline
def _choose(mask: Mask, chosen: Channels, other: Channels) -> Channels:
    return (
        vec.where(mask, chosen[0], other[0]),
        vec.where(mask, chosen[1], other[1]),
        vec.where(mask, chosen[2], other[2]),
    )


@inline
def _blend(a: Vector, eva: Vector, b: Vector, evb: Vector) -> Vector:
    total = vec.astype(
        (vec.astype(a, np.uint16) * eva + vec.astype(b, np.uint16) * evb + 8) >> 4, np.uint8
    )
    return vec.where(total < WHITE, total, WHITE)


@inline
def _fade(color: Channels, amount: int, added: int) -> Channels:
    """Give up `amount` sixteenths of a colour, and add `added` sixteenths: white and rounding."""
    kept = WHOLE - amount
    return (
        vec.astype((vec.astype(color[0], np.uint16) * kept + added) >> 4, np.uint8),
        vec.astype((vec.astype(color[1], np.uint16) * kept + added) >> 4, np.uint8),
        vec.astype((vec.astype(color[2], np.uint16) * kept + added) >> 4, np.uint8),
    )
