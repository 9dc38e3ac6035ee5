"""Whether a map's decoded picture still holds, found by comparing VRAM with a copy of it."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.maps import entry_bytes, has_8bit_tiles
from dsengine.video.state import AFFINE, COPY_BYTES, LARGEST_MAP, Layer, State

RUN = 256  # The bytes of the smallest map.
AFFINE_TILES = 256


@routine
def has_map_changed(state: State, layer: Layer) -> bool:
    """Whether a layer's map, or a tile that it may use, differs from when this was last asked."""
    copy = layer.number * COPY_BYTES
    size = (layer.width * layer.height >> 6) * entry_bytes(layer)
    changed = _update_copy(state, layer.map, size, copy) | (layer.copy_key != layer.picture_key)
    if changed:
        layer.copy_key = layer.picture_key
        count = AFFINE_TILES if layer.kind == AFFINE else _tile_bound(state, copy, size)
        layer.tile_bytes = count * (64 if has_8bit_tiles(layer) else 32)
    return bool(_update_copy(state, layer.tiles, layer.tile_bytes, copy + LARGEST_MAP) | changed)


@inline
def _update_copy(state: State, start: int, size: int, copy: int) -> bool:
    changed = False
    for at in range(0, size, RUN):
        now = vec.load(state.bg_memory, (start + at) & state.bg_vram_mask, RUN)
        if vec.any_of(now != vec.load(state.copies, copy + at, RUN)):
            vec.store(state.copies, copy + at, now)
            changed = True
    return changed


@inline
def _tile_bound(state: State, copy: int, size: int) -> int:
    """A power of two that is above every tile number in a map."""
    bits = vec.full(32, 0, np.uint16)
    for at in range(copy, copy + size, 64):
        bits = bits | vec.reinterpret(vec.load(state.copies, at, 64), np.uint16)
    bound = 1
    while vec.any_of(bits & reg.MAP_TILE >= bound):
        bound *= 2
    return bound
