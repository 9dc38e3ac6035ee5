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
    NO_INK,
    PICTURE_STRIDE,
    SAMPLES,
    TEXT,
    Layer,
    State,
)
from dsengine.video.tiles import ONE, block_start
from dsengine.video.vector import LANES

RUN = 32  # Pixels sampled at once.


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


@inline
def _source(state: State, layer: Layer) -> tuple[int, int, int]:
    """Return where a layer's texels start, the texels in a row, and a mask for addresses."""
    if layer.kind >= BITMAP_8BIT:
        return layer.map, layer.width, state.bg_vram_mask
    return layer.picture, PICTURE_STRIDE, -1


@inline
def _beyond(layer: Layer) -> tuple[int, int]:
    """Return the bits of x, and of y, that put a point outside a layer."""
    repeats = layer.kind == TEXT or layer.control & reg.BG_WRAP != 0
    return (0, 0) if repeats else (-layer.width, -layer.height)


@routine
def sample_band(state: State, layer: Layer, top: int, bottom: int) -> int:
    """Sample a band of a layer. Return where it starts in `bg_memory`, or BLANK."""
    if layer.kind < BITMAP_8BIT:
        decode_whole_map(state, layer)
    _, _, pa, pc = _line(state, layer, top)
    if pa == ONE and pc == 0 and layer.mosaic_width == 1 and not layer.has_high_bytes:
        return _copy_rows(state, layer, top, bottom)
    for x in range(0, SCREEN_WIDTH, RUN):
        columns = block_start(vec.arange(RUN, np.int32) + x, layer.mosaic_width)
        vec.store(state.across, x, columns * pa)
        vec.store(state.across, SCREEN_WIDTH + x, columns * pc)
    start = layer.picture + SAMPLES
    for y in range(top, bottom):
        _sample_line(state, layer, y, start + (y - top) * PICTURE_STRIDE)
    return int(start)


@inline
def _copy_rows(state: State, layer: Layer, top: int, bottom: int) -> int:
    """In a layer that is neither turned nor scaled, each line is part of a row."""
    memory, start, last_u = state.bg_memory, layer.picture + SAMPLES + LANES, layer.width - 1
    (source, stride, wrap), (beyond_u, beyond_v) = _source(state, layer), _beyond(layer)
    seen = vec.full(LANES, 0, np.uint8)
    for y in range(top, bottom):
        rx, ry, _, _ = _line(state, layer, y)
        u, v = rx >> 8, ry >> 8
        row = source + (v & layer.height - 1) * stride
        early = u & LANES - 1  # So that each vector is all inside the layer or all outside.
        for x in range(-early, SCREEN_WIDTH, LANES):
            inside = (u + x) & beyond_u | v & beyond_v == 0
            indices = vec.load(memory, (row + ((u + x) & last_u)) & wrap, LANES) & -int(inside)
            vec.store(memory, start + (y - top) * PICTURE_STRIDE + x, indices)
            seen = seen | indices
    return int(start) if vec.any_of(seen != 0) else BLANK


@inline
def _sample_line(state: State, layer: Layer, y: int, start: int) -> None:
    """Work out every address with vectors, and only then fetch: that keeps the loads flowing."""
    memory, last_u, last_v = state.bg_memory, layer.width - 1, layer.height - 1
    (source, stride, wrap), (beyond_u, beyond_v) = _source(state, layer), _beyond(layer)
    is_direct = layer.kind == BITMAP_DIRECT
    rx, ry, _, _ = _line(state, layer, y)
    runs = 0  # A bit for each run that meets the layer.
    for x in range(0, SCREEN_WIDTH, RUN):
        u = (vec.load(state.across, x, RUN) + rx) >> 8
        v = (vec.load(state.across, SCREEN_WIDTH + x, RUN) + ry) >> 8
        inside = (u & beyond_u | v & beyond_v) == 0
        texel = (v & last_v) * stride + (u & last_u)
        address = ((texel << is_direct) + source) & wrap
        vec.store(state.addresses, x, vec.where(inside, address, NO_INK))
        runs |= vec.any_of(inside) << x // RUN

    for high in range(1 + layer.has_high_bytes):
        offset = np.uint64(high * (1 if is_direct else HIGH_BYTES))
        for x in range(0, SCREEN_WIDTH, RUN):
            at = start + high * HIGH_BYTES + x
            if runs >> x // RUN & 1:
                for lane in range(RUN):
                    memory[np.uint64(at + lane)] = memory[state.addresses[x + lane] + offset]
            else:
                vec.store(memory, at, vec.full(RUN, 0, np.uint8))
    if is_direct:
        for at in range(start, start + SCREEN_WIDTH, LANES):
            opaque = vec.load(memory, at + HIGH_BYTES, LANES) >= reg.OPAQUE >> 8
            for half in (at, at + HIGH_BYTES):
                vec.store(memory, half, vec.where(opaque, vec.load(memory, half, LANES), 0))
