"""The last steps of a band: colour effects, blanking, master brightness, and RGBA."""

from typing import Any

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH, field
from dsengine.video.sprites import BITMAP, TRANSLUCENT
from dsengine.video.state import (
    BACKDROP_TAG,
    BEHIND,
    FRONT,
    HIGH,
    LOW,
    PLANE_STRIDE,
    SPRITE_PLANE,
    TAG,
    State,
)
from dsengine.video.vector import LANES, Mask, Vector

Channels = tuple[Vector, Vector, Vector]  # Red, green and blue, each from 0 to 63.

WHITE = 63
WHOLE = 16  # Weights are sixteenths.
HALF = 8  # Added to round a sum of sixteenths.


@inline
def may_blend(state: State, marks: int) -> bool:
    """Whether a band needs the layer behind the front one. `marks` has its sprites' flags."""
    control = np.int64(state.live[reg.BLDCNT])
    asked = field(control, reg.EFFECT) == reg.EFFECT_BLEND and control & reg.FIRST_TARGETS != 0
    return (asked or marks & (TRANSLUCENT | BITMAP) != 0) and control & reg.SECOND_TARGETS != 0


@inline
def may_fade(state: State) -> bool:
    """Whether the colour effect brightens or darkens."""
    return field(np.int64(state.live[reg.BLDCNT]), reg.EFFECT) >= reg.EFFECT_BRIGHTEN


@routine
def write_band(state: State, frame: Any, top: int, bottom: int, blending: bool) -> None:
    """Finish the colours in `band`, and write them to the frame."""
    is_on = state.display & reg.DISPLAY_MODE != 0
    is_white = not is_on or state.display & reg.FORCED_BLANK != 0
    has_effects = blending or may_fade(state)
    brightness = np.int64(state.live[reg.MASTER_BRIGHT])
    mode = field(brightness, reg.BRIGHT_MODE)
    factor = 0
    if is_on and mode in (reg.BRIGHT_UP, reg.BRIGHT_DOWN):
        factor = _weight(brightness, reg.BRIGHT_FACTOR)

    size, start = (bottom - top) * SCREEN_WIDTH, top * SCREEN_WIDTH
    if not (is_white or has_effects or factor):
        for at in range(0, size, LANES):
            _write_pixels(frame, start + at, _channels(state, FRONT + at))
        return
    for at in range(0, size, LANES):
        color = _channels(state, FRONT + at)
        if is_white:
            white = vec.full(LANES, WHITE, np.uint8)
            color = white, white, white
        elif has_effects:
            color = _apply_effects(state, top, at, color, blending)
        if factor:
            color = _fade(color, factor, WHITE * factor * (mode == reg.BRIGHT_UP))
        _write_pixels(frame, start + at, color)


@inline
def _apply_effects(state: State, top: int, at: int, front: Channels, blending: bool) -> Channels:
    control = np.int64(state.live[reg.BLDCNT])
    effect, color = field(control, reg.EFFECT), front
    tag = vec.load(state.band, FRONT + TAG + at, LANES)
    is_target = tag & field(control, reg.FIRST_TARGETS) != 0
    if state.display & reg.USE_WINDOWS:
        is_target = is_target & (vec.load(state.allowed, at, LANES) & reg.ALLOW_EFFECTS != 0)
    if effect >= reg.EFFECT_BRIGHTEN:
        evy = _weight(np.int64(state.live[reg.BLDY]), reg.EVY)
        faded = _fade(front, evy, WHITE * evy * (effect == reg.EFFECT_BRIGHTEN) + HALF)
        color = _choose(is_target, faded, front)
    if not blending:
        return color

    sprite_at = SPRITE_PLANE + (top + (at >> 8)) * PLANE_STRIDE + (at & 255)
    alpha, flags = vec.split_bytes(vec.load(state.planes, sprite_at, LANES))
    flags = vec.where(tag & reg.LAYER_OBJ != 0, flags, 0)
    blends = flags & (TRANSLUCENT | BITMAP) != 0
    if effect == reg.EFFECT_BLEND:
        blends = blends | is_target & (tag != BACKDROP_TAG)
    tag = vec.load(state.band, BEHIND + TAG + at, LANES)
    blends = blends & (tag & field(control, reg.SECOND_TARGETS) != 0)
    if not vec.any_of(blends):
        return color
    weights, is_bitmap = np.int64(state.live[reg.BLDALPHA]), flags & BITMAP != 0
    eva = vec.astype(vec.where(is_bitmap, alpha + 1, _weight(weights, reg.EVA)), np.uint16)
    evb = vec.astype(vec.where(is_bitmap, alpha ^ 15, _weight(weights, reg.EVB)), np.uint16)
    behind = _channels(state, BEHIND + at)
    red = _blend(front[0], eva, behind[0], evb)
    green = _blend(front[1], eva, behind[1], evb)
    blue = _blend(front[2], eva, behind[2], evb)
    return _choose(blends, (red, green, blue), color)


@inline
def _weight(word: int, mask: int) -> int:
    return min(field(word, mask), WHOLE)


@inline
def _channels(state: State, at: int) -> Channels:
    """Split 15-bit colours, doubling each channel."""
    low, high = vec.load(state.band, LOW + at, LANES), vec.load(state.band, HIGH + at, LANES)
    return (low & 31) << 1, ((low >> 5 | high << 3) & 31) << 1, (high >> 2 & 31) << 1


@inline
def _write_pixels(frame: Any, at: int, color: Channels) -> None:
    red, green, blue = color
    red, green, blue = red << 2 | red >> 4, green << 2 | green >> 4, blue << 2 | blue >> 4
    red_green = vec.reinterpret(vec.interleave(red, green), np.uint16)
    blue_alpha = vec.astype(blue, np.uint16) | 0xFF00
    vec.store(frame, 4 * at, vec.interleave(red_green, blue_alpha))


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
