"""Tiles, for text layers and sprites alike. All 64 pixels of one make a vector."""

import numpy as np

from dsengine.jit import inline
from dsengine.video import vector as vec
from dsengine.video.vector import Vector


@inline
def read_tile(first_half: Vector, second_half: Vector, is_8bit: int, bank: int) -> Vector:
    """Turn 64 bytes into palette indices. A 4-bit tile is the first 32, and takes a bank."""
    if is_8bit:
        return vec.concatenate(first_half, second_half)
    pairs = vec.astype(first_half, np.uint16)
    indices = vec.reinterpret((pairs | pairs << 4) & 0x0F0F, np.uint8)
    return vec.where(indices != 0, indices | 16 * bank, 0)


@inline
def flip_x(tile: Vector, flipped: int) -> Vector:
    """Mirror a tile if asked, without a branch: flips follow no pattern that can be predicted."""
    return tile ^ (tile ^ vec.mirror(tile)) & -(flipped != 0)


@inline
def row_order(top: int, stride: int, flipped: int) -> tuple[int, int]:
    """Return where a tile's first row goes and the step to the next, which flips it vertically."""
    upside_down = flipped != 0
    return top + 7 * stride * upside_down, stride - 2 * stride * upside_down
