"""Colour effects, blanking and master brightness, applied to a band of the frame in place.

The frame's 8-bit channels hold the hardware's 6-bit ones in their top bits, so nothing is lost.
"""

import numpy as np

from dsengine.jit import as_int, inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.colors import ALPHA
from dsengine.video.registers import SCREEN_WIDTH, field
from dsengine.video.sprite_plane import BITMAP, TRANSLUCENT
from dsengine.video.state import (
    BACKDROP_TAG,
    BEHIND,
    FLAG_PLANE,
    FRONT,
    PLANE_STRIDE,
    SPRITE_PLANE,
    Pixels,
    State,
    live_field,
)
from dsengine.video.vector import LANES, TABLE, Vector

WHITE = 63
WHOLE = 16  # Weights are sixteenths.
HALF = 8  # Added to round a sum of sixteenths.
RUN = LANES // 4  # The pixels in a vector of RGBA.


@inline
def may_blend(state: State, marks: int) -> bool:
    """Whether a band needs the layer behind the front one. `marks` has its sprites' flags."""
    control = as_int(state.live[reg.BLDCNT])
    asked = field(control, reg.EFFECT) == reg.EFFECT_BLEND and control & reg.FIRST_TARGETS != 0
    return bool((asked or marks & (TRANSLUCENT | BITMAP)) and control & reg.SECOND_TARGETS)


@inline
def may_fade(state: State) -> bool:
    """Whether the colour effect brightens or darkens."""
    return live_field(state, reg.BLDCNT, reg.EFFECT) >= reg.EFFECT_BRIGHTEN


@inline
def _weight(state: State, register: int, mask: int) -> int:
    return min(live_field(state, register, mask), WHOLE)


@inline
def _widen(levels: Vector) -> Vector:
    return levels * 65 >> 4  # levels << 2 | levels >> 4


@routine
def apply_effects(state: State, frame: Pixels, top: int, size: int, blending: bool) -> None:
    """Blend, brighten or darken the pixels that BLDCNT or their sprites ask for."""
    control = as_int(state.live[reg.BLDCNT])
    effect, has_windows = field(control, reg.EFFECT), state.display & reg.USE_WINDOWS
    eva, evb = _weight(state, reg.BLDALPHA, reg.EVA), _weight(state, reg.BLDALPHA, reg.EVB)
    for at in range(0, size, LANES):
        tag = vec.load(state.tags, FRONT + at, LANES)
        is_target = tag & field(control, reg.FIRST_TARGETS) != 0
        if has_windows:
            is_target = is_target & (vec.load(state.allowed, at, LANES) & reg.ALLOW_EFFECTS != 0)
        fades = vec.where(is_target, vec.full(LANES, 1, np.uint8), 0)
        if blending:
            address = (top + (at >> 8)) * PLANE_STRIDE + (at & 255)
            alpha = vec.load(state.planes, SPRITE_PLANE + address, LANES)
            flags = vec.load(state.planes, FLAG_PLANE + address, LANES) ^ state.usual_flags
            flags = vec.where(tag & reg.LAYER_OBJ != 0, flags, 0)
            blends, is_bitmap = flags & (TRANSLUCENT | BITMAP) != 0, flags & BITMAP != 0
            if effect == reg.EFFECT_BLEND:
                blends = blends | is_target & (tag != BACKDROP_TAG)
            behind = vec.load(state.tags, BEHIND + at, LANES)
            blends = blends & (behind & field(control, reg.SECOND_TARGETS) != 0)
            vec.store(state.eva, at, vec.where(blends, vec.where(is_bitmap, alpha + 1, eva), WHOLE))
            vec.store(state.evb, at, vec.where(blends, vec.where(is_bitmap, alpha ^ 15, evb), 0))
            state.run_blends[at // LANES] = vec.any_of(blends)
            fades = vec.where(blends, 0, fades)
        vec.store(state.fades, at, fades)

    if blending:
        _blend(state, frame, top * SCREEN_WIDTH, size)
    if effect >= reg.EFFECT_BRIGHTEN:
        evy = _weight(state, reg.BLDY, reg.EVY)
        added = WHITE * evy * (effect == reg.EFFECT_BRIGHTEN) + HALF
        _fade(state, frame, top * SCREEN_WIDTH, size, evy, added, False)


@inline
def _blend(state: State, frame: Pixels, start: int, size: int) -> None:
    """Each 16-bit lane is red and green, or blue and alpha. Its two bytes are worked on in turn."""
    for run in range(0, size, LANES):
        if not state.run_blends[np.uint64(run // LANES)]:
            continue
        for part in range(0, LANES, RUN):
            at = run + part
            a = vec.reinterpret(vec.load(frame, 4 * (start + at), LANES), np.uint16)
            b = vec.reinterpret(vec.load(state.behind, 4 * at, LANES), np.uint16)
            eva, evb = vec.load(state.eva, at, RUN), vec.load(state.evb, at, RUN)
            eva = vec.astype(vec.interleave(eva, eva), np.uint16)
            evb = vec.astype(vec.interleave(evb, evb), np.uint16)
            low = _weighted_sum(a >> 2 & 63, eva, b >> 2 & 63, evb)
            high = _weighted_sum(a >> 10, eva, b >> 10, evb)
            vec.store(frame, 4 * (start + at), vec.reinterpret(low | high << 8, np.uint32) | ALPHA)


@inline
def _weighted_sum(a: Vector, eva: Vector, b: Vector, evb: Vector) -> Vector:
    total = (a * eva + b * evb + HALF) >> 4
    return _widen(vec.where(total < WHITE, total, WHITE))


@routine
def _fade(
    state: State, frame: Pixels, start: int, size: int, amount: int, added: int, everywhere: bool
) -> None:
    """Take `amount` sixteenths of each channel away, and add `added` sixteenths of a step."""
    levels = (vec.arange(64, np.uint16) * (WHOLE - amount) + added) >> 4
    vec.store(state.levels, 0, vec.astype(_widen(levels), np.uint8))
    for at in range(0, size, RUN):
        channels = vec.load(frame, 4 * (start + at), LANES)
        before = vec.reinterpret(channels, np.uint32)
        steps = channels >> 2
        faded = vec.permute(state.levels, 0, steps)
        for first in range(TABLE, 64, TABLE):
            faded = vec.where(steps >= first, vec.permute(state.levels, first, steps), faded)
        after = vec.reinterpret(faded, np.uint32) | ALPHA
        if not everywhere:
            after = vec.where(vec.load(state.fades, at, RUN) != 0, after, before)
        vec.store(frame, 4 * (start + at), after)


@inline
def apply_brightness(state: State, frame: Pixels, top: int, size: int) -> None:
    """Apply blanking, then master brightness, which rounds down where the colour effect rounds."""
    mode = live_field(state, reg.MASTER_BRIGHT, reg.BRIGHT_MODE)
    is_on = state.display & reg.DISPLAY_MODE != 0
    amount = added = 0
    if is_on and reg.BRIGHT_UP <= mode <= reg.BRIGHT_DOWN:
        amount = _weight(state, reg.MASTER_BRIGHT, reg.BRIGHT_FACTOR)
        added = WHITE * amount * (mode == reg.BRIGHT_UP)
    if not is_on or state.display & reg.FORCED_BLANK:  # What is left of each channel is white.
        amount, added = WHOLE, added + WHITE * (WHOLE - amount)
    if amount:
        _fade(state, frame, top * SCREEN_WIDTH, size, amount, added, True)
