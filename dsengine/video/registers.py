"""The names of the video registers, and of the fields in them, in map entries and in OAM.

A register is an index into `Engine.regs`. A field is a mask: test a one-bit field with `&`, read
a wider one with `field`, and build a word with `pack`. All of it works in kernels too.

>>> control = pack(BG_PRIORITY, 2) | pack(BG_MAP_BLOCK, 31) | BG_8BIT
>>> hex(control), field(control, BG_MAP_BLOCK)
('0x1f82', 31)
"""

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.jit import inline


def bits(first: int, last: int | None = None) -> int:
    """Return the mask of bits `first` to `last` inclusive, or of one bit."""
    return (2 << (first if last is None else last)) - (1 << first)


@inline
def field(word: int, mask: int) -> int:
    """Read a field of a word."""
    return (word & mask) // (mask & -mask)


@inline
def signed(word: int, mask: int) -> int:
    """Read a two's complement field that starts at bit 0."""
    sign = (mask + 1) >> 1
    return ((word & mask) ^ sign) - sign


@inline
def pack(mask: int, value: int) -> int:
    """Move a value into a field, dropping the bits that do not fit."""
    return value * (mask & -mask) & mask


SCREEN_WIDTH = WIDTH
SCREEN_HEIGHT = HEIGHT

# An HBlank row writes `regs[i]` at REGISTER_ADDRESS + 2*i, `palette[i]` at PALETTE_ADDRESS + 2*i.
REGISTER_ADDRESS = 0x04000000
PALETTE_ADDRESS = 0x05000000
REGISTER_COUNT = 56
PALETTE_SIZE = 512
OBJ_PALETTE = 256  # Where the sprites' colours start.

# Registers.
DISPCNT = 0x00 // 2
DISPCNT_HIGH = 0x02 // 2
BGCNT = 0x08 // 2  # + layer
BGHOFS = 0x10 // 2  # + SCROLL_STRIDE * layer
BGVOFS = 0x12 // 2
SCROLL_STRIDE = 2
BGPA = 0x20 // 2  # + AFFINE_STRIDE * (layer - 2)
BGPB = 0x22 // 2
BGPC = 0x24 // 2
BGPD = 0x26 // 2
BGX = 0x28 // 2  # Two halfwords, the low one first.
BGY = 0x2C // 2
AFFINE_STRIDE = 8
WINH = 0x40 // 2  # + window
WINV = 0x44 // 2  # + window
WININ = 0x48 // 2
WINOUT = 0x4A // 2
MOSAIC = 0x4C // 2
BLDCNT = 0x50 // 2
BLDALPHA = 0x52 // 2
BLDY = 0x54 // 2
MASTER_BRIGHT = 0x6C // 2

# DISPCNT, as one 32-bit word: DISPCNT_HIGH holds bits 16 and up.
BG_MODE = bits(0, 2)
OBJ_TILES_1D = bits(4)
OBJ_BITMAP_WIDE = bits(5)
OBJ_BITMAP_1D = bits(6)
FORCED_BLANK = bits(7)
SHOW_BG0 = bits(8)  # << layer
SHOW_OBJ = bits(12)
SHOW_LAYERS = bits(8, 12)
USE_WINDOW0 = bits(13)  # << window
USE_OBJ_WINDOW = bits(15)
USE_WINDOWS = bits(13, 15)
DISPLAY_MODE = bits(16, 17)  # 0 off, 1 normal
OBJ_TILE_BOUNDARY = bits(20, 21)  # 32 << value bytes
OBJ_BITMAP_BOUNDARY = bits(22)  # 128 << value bytes
TILE_BASE = bits(24, 26)
MAP_BASE = bits(27, 29)
BG_EXT_PALETTES = bits(30)
OBJ_EXT_PALETTES = bits(31)
SUB_ENGINE_BITS = 0xC0B1FFF7

# BGCNT.
BG_PRIORITY = bits(0, 1)
BG_TILE_BLOCK = bits(2, 5)
BG_DIRECT = bits(2)  # Of a bitmap.
BG_MOSAIC = bits(6)
BG_8BIT = bits(7)  # Of a text layer.
BG_BITMAP = bits(7)  # Of an extended layer.
BG_MAP_BLOCK = bits(8, 12)  # Of a bitmap, in units of BITMAP_BLOCK_BYTES.
BG_EXT_SLOT = bits(13)  # Of BG0 and BG1.
BG_WRAP = bits(13)  # Of BG2 and BG3.
BG_SIZE = bits(14, 15)
BG_WIDE = bits(14)  # A text layer's size, bit by bit.
BG_TALL = bits(15)
BASE_BYTES = 0x10000
TILE_BLOCK_BYTES = 0x4000
BITMAP_BLOCK_BYTES = 0x4000
MAP_BLOCK_BYTES = 0x800

# Matrix elements and BGX, BGY: signed, with 8 fraction bits.
MATRIX_ELEMENT = bits(0, 15)
COORDINATE = bits(0, 27)

# A 16-bit map entry.
MAP_TILE = bits(0, 9)
MAP_FLIP_X = bits(10)
MAP_FLIP_Y = bits(11)
MAP_BANK = bits(12, 15)

# A direct-colour pixel.
OPAQUE = bits(15)

# A set of layers, as in window masks and blend targets.
LAYER_BG0 = bits(0)  # << layer
LAYER_OBJ = bits(4)
LAYER_BACKDROP = bits(5)
ALLOW_EFFECTS = bits(5)  # In a window mask.

# WINH and WINV; WININ; WINOUT.
WINDOW_END = bits(0, 7)
WINDOW_START = bits(8, 15)
INSIDE_WINDOW0 = bits(0, 5)
INSIDE_WINDOW1 = bits(8, 13)
OUTSIDE_WINDOWS = bits(0, 5)
INSIDE_OBJ_WINDOW = bits(8, 13)

# MOSAIC: each is the block's size less 1.
MOSAIC_BG_WIDTH = bits(0, 3)
MOSAIC_BG_HEIGHT = bits(4, 7)
MOSAIC_OBJ_WIDTH = bits(8, 11)
MOSAIC_OBJ_HEIGHT = bits(12, 15)

# BLDCNT; BLDALPHA; BLDY. Weights are sixteenths.
FIRST_TARGETS = bits(0, 5)
EFFECT = bits(6, 7)
SECOND_TARGETS = bits(8, 13)
EFFECT_NONE, EFFECT_BLEND, EFFECT_BRIGHTEN, EFFECT_DARKEN = range(4)
EVA = bits(0, 4)
EVB = bits(8, 12)
EVY = bits(0, 4)

# MASTER_BRIGHT.
BRIGHT_FACTOR = bits(0, 4)
BRIGHT_MODE = bits(14, 15)
BRIGHT_UP, BRIGHT_DOWN = 1, 2

# OAM: sprite s has attributes 0 to 2 at oam[4*s:], and matrix m is oam[16*m + 3 : 16*m + 16 : 4].
# Attribute 0.
OBJ_Y = bits(0, 7)
OBJ_AFFINE = bits(8)
OBJ_DOUBLE = bits(9)  # With OBJ_AFFINE.
OBJ_HIDDEN = bits(9)  # Without OBJ_AFFINE.
OBJ_MODE = bits(10, 11)
MODE_NORMAL, MODE_TRANSLUCENT, MODE_WINDOW, MODE_BITMAP = range(4)
OBJ_MOSAIC = bits(12)
OBJ_8BIT = bits(13)
OBJ_SHAPE = bits(14, 15)
# Attribute 1.
OBJ_X = bits(0, 8)
OBJ_MATRIX = bits(9, 13)
OBJ_FLIP_X = bits(12)
OBJ_FLIP_Y = bits(13)
OBJ_SIZE = bits(14, 15)
# Attribute 2.
OBJ_TILE = bits(0, 9)
OBJ_PRIORITY = bits(10, 11)
OBJ_BANK = bits(12, 15)
OBJ_ALPHA = bits(12, 15)  # Of a bitmap sprite.
