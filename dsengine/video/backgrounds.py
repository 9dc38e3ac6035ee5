"""Which backgrounds there are, in what order, and where each one's inks are for a band."""

import numpy as np

from dsengine.jit import as_int, inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.maps import text_band
from dsengine.video.registers import field
from dsengine.video.sampling import sample_band
from dsengine.video.staleness import has_map_changed
from dsengine.video.state import (
    AFFINE,
    BG_EXT_PAGE,
    BITMAP_8BIT,
    BITMAP_DIRECT,
    BLANK,
    LAYER_BYTES,
    MAP_16BIT,
    PICTURES,
    TAG_PRIORITY,
    TEXT,
    Layer,
    State,
)

NONE, EXTENDED, LARGE = range(-3, 0)
# By BG mode, then by layer.
KINDS = np.array(
    [
        (TEXT, TEXT, TEXT, TEXT),
        (TEXT, TEXT, TEXT, AFFINE),
        (TEXT, TEXT, AFFINE, AFFINE),
        (TEXT, TEXT, TEXT, EXTENDED),
        (TEXT, TEXT, AFFINE, EXTENDED),
        (TEXT, TEXT, EXTENDED, EXTENDED),
        (NONE, NONE, LARGE, NONE),
        (TEXT, TEXT, NONE, NONE),
    ]
)
TEXT_SIZES = ((256, 256), (512, 256), (256, 512), (512, 512))
SQUARE_SIZES = ((128, 128), (256, 256), (512, 512), (1024, 1024))
BITMAP_SIZES = ((128, 128), (256, 256), (512, 256), (512, 512))
LARGE_SIZES = ((512, 1024), (1024, 512), (512, 256), (512, 512))
PICTURE_BITS = reg.BG_MODE | reg.TILE_BASE | reg.MAP_BASE | reg.BG_EXT_PALETTES


@routine
def configure_layers(state: State, new_frame: bool) -> None:
    """List the enabled backgrounds from back to front, and decode their registers."""
    count = 0
    for number in range(3, -1, -1):
        layer = state.layers[number]
        layer.number = number
        if new_frame:
            layer.compared = False
        kind = KINDS[field(state.display, reg.BG_MODE), number]
        if kind == NONE or not state.display & reg.SHOW_BG0 << number:
            continue
        _decode(state, layer, kind)
        place = count
        while place and state.layers[state.order[place - 1]].tag < layer.tag:
            state.order[place] = state.order[place - 1]
            place -= 1
        state.order[place] = number
        count += 1
    state.layer_count = count


@inline
def _decode(state: State, layer: Layer, kind: int) -> None:
    display, number = state.display, layer.number
    control = layer.control = as_int(state.live[reg.BGCNT + number])
    layer.tag = reg.pack(TAG_PRIORITY, field(control, reg.BG_PRIORITY)) | reg.LAYER_BG0 << number
    layer.tiles = field(display, reg.TILE_BASE) * reg.BASE_BYTES
    layer.tiles += field(control, reg.BG_TILE_BLOCK) * reg.TILE_BLOCK_BYTES
    layer.map = field(display, reg.MAP_BASE) * reg.BASE_BYTES
    layer.map += field(control, reg.BG_MAP_BLOCK) * reg.MAP_BLOCK_BYTES
    sizes = SQUARE_SIZES
    if kind == TEXT:
        sizes = TEXT_SIZES
    elif kind == LARGE:
        kind, sizes, layer.map = BITMAP_8BIT, LARGE_SIZES, 0
    elif kind == EXTENDED and control & reg.BG_BITMAP:
        kind, sizes = BITMAP_DIRECT if control & reg.BG_DIRECT else BITMAP_8BIT, BITMAP_SIZES
        layer.map = field(control, reg.BG_MAP_BLOCK) * reg.BITMAP_BLOCK_BYTES
    elif kind == EXTENDED:
        kind = MAP_16BIT
    layer.kind = kind
    layer.width, layer.height = sizes[field(control, reg.BG_SIZE)]

    layer.page = 0
    has_banks = kind == MAP_16BIT or (kind == TEXT and control & reg.BG_8BIT != 0)
    if has_banks and display & reg.BG_EXT_PALETTES:
        slot = number | 2 if control & reg.BG_EXT_SLOT else number
        layer.page = BG_EXT_PAGE + 16 * slot
    layer.has_high_bytes = layer.page != 0 or kind == BITMAP_DIRECT

    mosaic = as_int(state.live[reg.MOSAIC]) if control & reg.BG_MOSAIC else 0
    layer.mosaic_width = field(mosaic, reg.MOSAIC_BG_WIDTH) + 1
    layer.mosaic_height = field(mosaic, reg.MOSAIC_BG_HEIGHT) + 1

    # What has been decoded of the map stays good until these bits change, or its memory does.
    key = (display & PICTURE_BITS) << 16 | control & ~reg.BG_PRIORITY
    is_stale = key != layer.picture_key
    layer.picture, layer.picture_key = PICTURES + number * LAYER_BYTES, key
    if kind < BITMAP_8BIT and not layer.compared:  # Memory changes only between frames.
        layer.compared = True
        is_stale |= has_map_changed(state, layer)
    if is_stale:
        layer.picture_whole = False
        vec.store(layer.decoded, 0, vec.full(128, 0, np.uint16))


@inline
def prepare_backgrounds(state: State, top: int, bottom: int) -> bool:
    """Fill `shown` for a band. Return whether any of its inks have high bytes."""
    count, any_high_bytes = 0, False
    for place in range(state.layer_count):
        layer = state.layers[state.order[place & 3] & 3]
        if layer.kind == TEXT and layer.mosaic_width * layer.mosaic_height == 1:
            inks = text_band(state, layer, top, bottom)
        else:
            inks = sample_band(state, layer, top, bottom)
        if inks != BLANK:
            shown = state.shown[count & 3]
            shown.inks, shown.tag, shown.has_high_bytes = inks, layer.tag, layer.has_high_bytes
            any_high_bytes |= layer.has_high_bytes != 0
            count += 1
    state.shown_count = count
    return any_high_bytes
