"""Which backgrounds there are, in what order, and the inks of each on a line."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video.affine_layers import (
    AFFINE,
    BITMAP_8BIT,
    BITMAP_DIRECT,
    MAP_16BIT,
    affine_line,
)
from dsengine.video.registers import SCREEN_WIDTH, field
from dsengine.video.state import BG_EXT_PAGE, HIGH_BYTES, LAYER_INKS, NO_INK, State
from dsengine.video.text_layers import text_line

TAG_PRIORITY = reg.bits(6, 7)  # A pixel's tag is its priority and the bit of its layer.

NONE, TEXT, EXTENDED, LARGE = range(4, 8)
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


@routine
def configure_layers(state: State) -> None:
    """List the enabled backgrounds from back to front, with their registers decoded."""
    state.layer_count = state.extended = 0
    for place in range(15, -1, -1):
        priority, number = place >> 2, place & 3
        control = np.int64(state.live[reg.BGCNT + number])
        kind = KINDS[field(state.display, reg.BG_MODE), number]
        shown = state.display & reg.SHOW_BG0 << number
        if shown and kind != NONE and field(control, reg.BG_PRIORITY) == priority:
            _add_layer(state, number, kind, control)


@inline
def _add_layer(state: State, number: int, kind: int, control: int) -> None:
    layer = state.layers[state.layer_count]
    state.layer_count += 1
    layer.number = number
    layer.control = control
    layer.tag = reg.pack(TAG_PRIORITY, field(control, reg.BG_PRIORITY)) | reg.LAYER_BG0 << number
    layer.inks = number * LAYER_INKS
    layer.strip_row = -1

    layer.tiles = field(state.display, reg.TILE_BASE) * reg.BASE_BYTES
    layer.tiles += field(control, reg.BG_TILE_BLOCK) * reg.TILE_BLOCK_BYTES
    layer.map = field(state.display, reg.MAP_BASE) * reg.BASE_BYTES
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

    layer.page = 0  # Or else the first page of its extended palette.
    has_banks = kind == MAP_16BIT or (kind == TEXT and control & reg.BG_8BIT != 0)
    if has_banks and state.display & reg.BG_EXT_PALETTES:
        slot = number | 2 if control & reg.BG_EXT_SLOT else number
        layer.page = BG_EXT_PAGE + 16 * slot
    state.extended |= layer.page != 0 or kind == BITMAP_DIRECT

    mosaic = np.int64(state.live[reg.MOSAIC]) if control & reg.BG_MOSAIC else 0
    layer.mosaic_width = field(mosaic, reg.MOSAIC_BG_WIDTH) + 1
    layer.mosaic_height = field(mosaic, reg.MOSAIC_BG_HEIGHT) + 1


@inline
def background_lines(state: State, y: int) -> int:
    """Put each background's inks for a line in `inks`. Return how many are not blank."""
    count = 0
    for place in range(state.layer_count):
        layer = state.layers[place & 3]
        line = y - y % layer.mosaic_height if layer.mosaic_height > 1 else y
        is_text = layer.kind == TEXT
        start = text_line(state, layer, line) if is_text else affine_line(state, layer, line)
        if start == NO_INK:
            continue
        if layer.mosaic_width > 1:
            _apply_mosaic(state, start, layer.mosaic_width)
            layer.strip_row = -1  # The strip no longer holds what is in the map.
        has_high_bytes = layer.page != 0 or layer.kind == BITMAP_DIRECT
        state.line_low[count & 3] = start
        state.line_high[count & 3] = start + HIGH_BYTES if has_high_bytes else NO_INK
        state.line_tag[count & 3] = layer.tag
        count += 1
    return count


@routine
def _apply_mosaic(state: State, start: int, width: int) -> None:
    for first in (start, start + HIGH_BYTES):
        for x in range(first, first + SCREEN_WIDTH, width):
            for offset in range(width):
                state.inks[x + offset] = state.inks[x]
