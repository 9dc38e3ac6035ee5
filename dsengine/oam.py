"""Object attribute memory: the allocator of its 128 slots, and the shapes that a slot can show."""

import operator
from collections.abc import Iterator

from dsengine.errors import OutOfSlotsError

OAM_SLOTS = 128
OAM_MATRICES = 32

# (width, height) in pixels, by an entry's shape and then its size.
SPRITE_SIZES = (
    ((8, 8), (16, 16), (32, 32), (64, 64)),
    ((16, 8), (32, 8), (32, 16), (64, 32)),
    ((8, 16), (8, 32), (16, 32), (32, 64)),
)


class SlotAllocator:
    """Hands out the lowest free slot, in constant time.

    >>> slots = SlotAllocator()
    >>> slots.allocate(), slots.allocate(), slots.allocate()
    (0, 1, 2)
    >>> slots.free(1)
    >>> slots.allocate(), len(slots), 2 in slots
    (1, 3, True)
    """

    def __init__(self, size: int = OAM_SLOTS) -> None:
        if size < 1:
            raise ValueError(f"an allocator needs at least 1 slot, not {size}")
        self.size = size
        self._used = 0  # Bit n is set while slot n is in use.

    def allocate(self) -> int:
        """Take the lowest free slot, or raise `OutOfSlotsError`."""
        lowest_clear_bit = ~self._used & (self._used + 1)
        slot = lowest_clear_bit.bit_length() - 1
        if slot == self.size:
            raise OutOfSlotsError(
                f"cannot allocate a slot: all {self.size} are in use. Free one first."
            )
        self._used |= lowest_clear_bit
        return slot

    def free(self, slot: int) -> None:
        """Give a slot back. Raises `ValueError` if it is not in use."""
        slot = operator.index(slot)
        if not 0 <= slot < self.size:
            raise ValueError(f"cannot free slot {slot}: slots run from 0 to {self.size - 1}")
        if not self._used >> slot & 1:
            raise ValueError(f"cannot free slot {slot}: it is not in use. Was it freed twice?")
        self._used ^= 1 << slot

    def __len__(self) -> int:
        return self._used.bit_count()

    def __contains__(self, slot: int) -> bool:
        return slot >= 0 and bool(self._used >> operator.index(slot) & 1)

    def __iter__(self) -> Iterator[int]:
        return (slot for slot in range(self.size) if slot in self)
