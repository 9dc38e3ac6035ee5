"""What backgrounds and sprites share: tiles, flips and mosaic blocks."""

import numpy as np

from dsengine.jit import inline
from dsengine.video import vector as vec
from dsengine.video.vector import Vector

ONE = 256  # In a matrix.


@inline
def unpack_tile(packed: Vector) -> Vector:
    """Turn the 32 bytes of a 4-bit tile into 64 indices."""
    pairs = vec.astype(packed, np.uint16)
    return vec.reinterpret((pairs | pairs << 4) & 0x0F0F, np.uint8)


@inline
def add_bank(indices: Vector, first_index: Vector) -> Vector:
    """Move 4-bit indices into their palette bank. Index 0 of every bank stays transparent."""
    return vec.where(indices != 0, indices | first_index, 0)


@inline
def block_start(positions: Vector, size: int) -> Vector:
    """Round positions from 0 to 255 down to the start of their mosaic blocks."""
    return (positions * (0xFFFF // size + 1) >> 16) * size  # Vectors have no quick division.
