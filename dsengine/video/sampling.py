"""Backgrounds that are read point by point: those that rotate and scale, and mosaic ones."""

import numpy as np

from dsengine.jit import as_int, inline, routine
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
from dsengine.video.vector import LANES, Vector

BG3PA = reg.BGPA + reg.AFFINE_STRIDE
SHOW_BG2 = reg.SHOW_BG0 << 2
DIRECT_BYTES = 2 * LANES  # In a vector of direct colours.
RUN = 32  # Pixels sampled at once.


@inline
def load_point(state: State, y: int, coordinate: int) -> None:
    """Set BG2's x or y (0, 1) or BG3's (2, 3) from its register."""
    register = reg.BGX + reg.AFFINE_STRIDE * (coordinate >> 1) + 2 * (coordinate & 1)
    word = state.live[register] | as_int(state.live[register + 1]) << 16
    state.points[4 * y + coordinate] = signed(word, reg.COORDINATE)


@inline
def advance_points(state: State, top: int, bottom: int) -> None:
    """Work out the running points down to line `bottom`. Earlier ones are kept, for mosaic."""
    bg2, bg3 = vec.load(state.live, reg.BGPA, 4), vec.load(state.live, BG3PA, 4)
    step = vec.reinterpret(vec.concatenate(bg2, bg3), np.int32) >> 16  # PB and PD of each.
    show = vec.where(vec.arange(4, np.int32) < 2, vec.full(4, SHOW_BG2, np.int32), SHOW_BG2 << 1)
    point, step = vec.load(state.points, 4 * top, 4), vec.where(show & state.display != 0, step, 0)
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
    return as_int(state.points[at]), as_int(state.points[at + 1]), as_int(pa), as_int(pc)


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
    if pa == ONE and pc == 0 and layer.mosaic_width == 1:
        return _copy_rows(state, layer, top, bottom)
    for x in range(0, SCREEN_WIDTH, RUN):
        columns = block_start(vec.arange(RUN, np.int32) + x, layer.mosaic_width)
        vec.store(state.across, x, columns * pa)
        vec.store(state.across, SCREEN_WIDTH + x, columns * pc)
    start = layer.picture + SAMPLES
    for y in range(top, bottom):
        # Finding every address first, and only then fetching, keeps the loads flowing.
        runs, at = _find_addresses(state, layer, y), start + (y - top) * PICTURE_STRIDE
        if layer.kind == BITMAP_DIRECT:
            _fetch_direct(state, at)
        else:
            for half in range(1 + layer.has_high_bytes):
                _fetch_bytes(state, runs, at, half * HIGH_BYTES)
    return int(start)


@inline
def _store_direct(state: State, at: int, colors: Vector) -> None:
    low, high = vec.split_bytes(vec.where(colors >= reg.OPAQUE, colors, 0))
    vec.store(state.bg_memory, at, low)
    vec.store(state.bg_memory, at + HIGH_BYTES, high)


@inline
def _copy_rows(state: State, layer: Layer, top: int, bottom: int) -> int:
    """In a layer that is neither turned nor scaled, each line is part of a row."""
    memory, start, last_u = state.bg_memory, layer.picture + SAMPLES + LANES, layer.width - 1
    (source, stride, wrap), (beyond_u, beyond_v) = _source(state, layer), _beyond(layer)
    is_direct, has_pages = layer.kind == BITMAP_DIRECT, layer.page != 0
    seen = vec.full(LANES, is_direct * 1, np.uint8)
    for y in range(top, bottom):
        rx, ry, _, _ = _line(state, layer, y)
        u, v = rx >> 8, ry >> 8
        row = (v & layer.height - 1) * stride
        early = u & LANES - 1  # So that each vector is all inside the layer or all outside.
        for x in range(-early, SCREEN_WIDTH, LANES):
            address = (source + (row + ((u + x) & last_u) << is_direct)) & wrap
            keep = 0 if (u + x) & beyond_u | v & beyond_v else -1
            at = start + (y - top) * PICTURE_STRIDE + x
            if is_direct:
                colors = vec.reinterpret(vec.load(memory, address, DIRECT_BYTES), np.uint16)
                _store_direct(state, at, colors & keep)
                continue
            indices = vec.load(memory, address, LANES) & keep
            vec.store(memory, at, indices)
            seen = seen | indices
            if has_pages:
                pages = vec.load(memory, address + HIGH_BYTES, LANES)
                vec.store(memory, at + HIGH_BYTES, pages & keep)
    return int(start) if vec.any_of(seen != 0) else BLANK


@inline
def _find_addresses(state: State, layer: Layer, y: int) -> int:
    """Fill `addresses` for a line. Return a bit for each run of it that meets the layer."""
    last_u, last_v, is_direct = layer.width - 1, layer.height - 1, layer.kind == BITMAP_DIRECT
    (source, stride, wrap), (beyond_u, beyond_v) = _source(state, layer), _beyond(layer)
    rx, ry, _, _ = _line(state, layer, y)
    runs = 0
    for x in range(0, SCREEN_WIDTH, RUN):
        u = (vec.load(state.across, x, RUN) + rx) >> 8
        v = (vec.load(state.across, SCREEN_WIDTH + x, RUN) + ry) >> 8
        texel = (v & last_v) * stride + (u & last_u)
        address, meets = ((texel << is_direct) + source) & wrap, True
        if beyond_u:
            inside = (u & beyond_u | v & beyond_v) == 0
            address, meets = vec.where(inside, address, NO_INK), vec.any_of(inside)
        vec.store(state.addresses, x, address)
        runs |= meets << x // RUN
    return runs


@inline
def _fetch_bytes(state: State, runs: int, start: int, offset: int) -> None:
    memory = state.bg_memory
    for x in range(0, SCREEN_WIDTH, RUN):
        if runs >> x // RUN & 1:
            for lane in range(RUN):
                address = state.addresses[np.uint64(x + lane)] + np.uint64(offset)
                memory[np.uint64(start + offset + x + lane)] = memory[address]
        else:
            vec.store(memory, start + offset + x, vec.full(RUN, 0, np.uint8))


@inline
def _fetch_direct(state: State, start: int) -> None:
    for x in range(SCREEN_WIDTH):
        vec.store(state.words, x, vec.load(state.bg_memory, state.addresses[x], 2))
    for x in range(0, SCREEN_WIDTH, LANES):
        _store_direct(state, start + x, vec.load(state.words, x, LANES))
