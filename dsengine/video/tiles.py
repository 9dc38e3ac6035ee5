"""What backgrounds and sprites share: tiles, flips and mosaic blocks."""

import numpy as np

from dsengine.jit import inline
from dsengine.video import vector as vec
from dsengine.video.vector import Mask, Vector

ONE = 256  # In a matrix.


@inline
def read_tile(first_half: Vector, second_half: Vector, is_8bit: int, bank: int) -> Vector:
    """Turn 64 bytes into 8 rows of indices, a row to a lane. A 4-bit tile is the first 32."""
    if is_8bit:
        return vec.reinterpret(vec.concatenate(first_half, second_half), np.uint64)
    pairs = vec.astype(first_half, np.uint16)
    indices = vec.reinterpret((pairs | pairs << 4) & 0x0F0F, np.uint8)
    return vec.reinterpret(vec.where(indices != 0, indices | 16 * bank, 0), np.uint64)


@inline
def mirror_rows(rows: Vector, flipped: Mask) -> Vector:
    """Flip some of 8 rows from left to right, and return their 64 indices."""
    mirrored = vec.reinterpret(vec.mirror(vec.reinterpret(rows, np.uint8)), np.uint64)
    return vec.reinterpret(vec.where(flipped, mirrored, rows), np.uint8)


@inline
def block_start(positions: Vector, size: int) -> Vector:
    """Round positions from 0 to 255 down to the start of their mosaic blocks."""
    return (positions * (0xFFFF // size + 1) >> 16) * size  # Vectors have no quick division.
