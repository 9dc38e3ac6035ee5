"""Backgrounds that are read point by point: those that rotate and scale, and mosaic ones."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.maps import decode_whole_map, text_scroll
from dsengine.video.registers import SCREEN_WIDTH, signed
from dsengine.video.state import (
    BITMAP_8BIT,
    BITMAP_DIRECT,
    BLANK,
    HIGH_BYTES,
    PICTURE_STRIDE,
    SAMPLES,
    TEXT,
    Layer,
    State,
)
from dsengine.video.tiles import ONE, block_start
from dsengine.video.vector import LANES

RUN = 16  # Pixels sampled at once.


@inline
def load_point(state: State, y: int, coordinate: int) -> None:
    """Set BG2's x or y (0, 1) or BG3's (2, 3) from its register."""
    register = reg.BGX + reg.AFFINE_STRIDE * (coordinate >> 1) + 2 * (coordinate & 1)
    word = state.live[register] | np.int64(state.live[register + 1]) << 16
    state.points[4 * y + coordinate] = signed(word, reg.COORDINATE)


@inline
def advance_points(state: State, top: int, bottom: int) -> None:
    """Work out the running points down to line `bottom`. Earlier ones are kept, for mosaic."""
    for coordinate in range(4):
        which = coordinate >> 1
        register = reg.BGPB + reg.AFFINE_STRIDE * which + 2 * (coordinate & 1)  # PB or PD.
        shown = state.display & reg.SHOW_BG0 << 2 + which != 0
        state.steps[coordinate] = np.int16(state.live[register]) * shown
    point, step = vec.load(state.points, 4 * top, 4), vec.load(state.steps, 0, 4)
    for y in range(top, bottom):
        point = point + step
        vec.store(state.points, 4 * y + 4, point)


@inline
def _line(state: State, layer: Layer, y: int) -> tuple[int, int, int, int]:
    """Return the point at the left of a line, and the step from each pixel to the next."""
    if layer.mosaic_height > 1:
        y -= y % layer.mosaic_height
    if layer.kind == TEXT:
        u, v = text_scroll(state, layer)
        return u * ONE, (v + y) * ONE, ONE, 0
    which = layer.number & 1
    pa = np.int16(state.live[reg.BGPA + reg.AFFINE_STRIDE * which])
    pc = np.int16(state.live[reg.BGPC + reg.AFFINE_STRIDE * which])
    at = 4 * (y & 255) + 2 * which
    return np.int64(state.points[at]), np.int64(state.points[at + 1]), np.int64(pa), np.int64(pc)


@routine
def sample_band(state: State, layer: Layer, top: int, bottom: int) -> int:
    """Sample a band of a layer. Return where it starts in `bg_memory`, or BLANK."""
    memory, width, height = state.bg_memory, layer.width, layer.height
    is_direct, has_pages = layer.kind == BITMAP_DIRECT, layer.page != 0
    if is_direct or layer.kind == BITMAP_8BIT:
        source, stride, wrap = layer.map, width, state.bg_vram_mask
    else:
        decode_whole_map(state, layer)
        source, stride, wrap = layer.picture, PICTURE_STRIDE, -1
    # A point is outside the layer if it has any of these bits.
    repeats = layer.kind == TEXT or layer.control & reg.BG_WRAP != 0
    beyond_u, beyond_v = (0, 0) if repeats else (-width, -height)
    start = layer.picture + SAMPLES

    rx, ry, pa, pc = _line(state, layer, top)
    if pa == ONE and pc == 0 and layer.mosaic_width == 1 and not layer.has_high_bytes:
        # Neither turned nor scaled, so each line is a copy of part of a row.
        seen = vec.full(LANES, 0, np.uint8)
        for y in range(top, bottom):
            rx, ry, pa, pc = _line(state, layer, y)
            u, v = rx >> 8, ry >> 8
            row = source + (v & height - 1) * stride
            early = u & LANES - 1  # So that each vector is all inside the layer or all outside.
            for x in range(-early, SCREEN_WIDTH, LANES):
                inside = (u + x) & beyond_u | v & beyond_v == 0
                indices = vec.load(memory, (row + ((u + x) & width - 1)) & wrap, LANES) & -inside
                vec.store(memory, start + LANES + (y - top) * PICTURE_STRIDE + x, indices)
                seen = seen | indices
        return start + LANES if vec.any_of(seen != 0) else BLANK

    for x in range(0, SCREEN_WIDTH, RUN):
        columns = block_start(vec.arange(RUN, np.int32) + x, layer.mosaic_width)
        vec.store(state.across, x, columns * pa)
        vec.store(state.across, SCREEN_WIDTH + x, columns * pc)
    for y in range(top, bottom):
        rx, ry, pa, pc = _line(state, layer, y)
        for x in range(0, SCREEN_WIDTH, RUN):
            u = (vec.load(state.across, x, RUN) + rx) >> 8
            v = (vec.load(state.across, SCREEN_WIDTH + x, RUN) + ry) >> 8
            inside = (u & beyond_u | v & beyond_v) == 0
            texel = (v & height - 1) * stride + (u & width - 1)
            low = high = vec.full(RUN, 0, np.uint8)
            if not vec.any_of(inside):
                pass
            elif is_direct:
                low, high = vec.split_bytes(
                    vec.gather(memory, (texel * 2 + source) & wrap, np.uint16)
                )
                inside = inside & (high >= reg.OPAQUE >> 8)
            else:
                low = vec.gather(memory, (texel + source) & wrap, np.uint8)
                if has_pages:
                    high = vec.gather(memory, texel + (source + HIGH_BYTES), np.uint8)
            at = start + (y - top) * PICTURE_STRIDE + x
            vec.store(memory, at, vec.where(inside, low, 0))
            if is_direct or has_pages:
                vec.store(memory, at + HIGH_BYTES, vec.where(inside, high, 0))
    return int(start)
