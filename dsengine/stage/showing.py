"""One screen's view of a world's sprites, and the slots that those in it lease."""

import numpy as np

from dsengine.oam import OAM_SLOTS, SlotAllocator
from dsengine.stage import culling
from dsengine.stage.cast import Cast
from dsengine.stage.layout import (
    ANY_TRANSLUCENT,
    BLOCK_BYTES,
    LEDGER,
    MEMORY_SHORT,
    SLOTS_SHORT,
    UNSORTED,
    place,
)
from dsengine.stage.table import FLAGS, IMPORTANCE, SHATTERED, Ints
from dsengine.stage.world import UNIT, Camera
from dsengine.video import Engine
from dsengine.video.registers import OBJ_HIDDEN


class ScreenSlots(SlotAllocator):
    """An allocator that also leases its lowest free slots to the sprites, all at once."""

    def __init__(self, is_own: Ints) -> None:
        super().__init__()
        self.peak = 0
        self.end = 0  # Of the lease; -1 if it has to be worked out again.
        self._own, self._is_own = 0, is_own  # The game's, as bits and as the kernel reads them.

    def allocate(self) -> int:
        slot = super().allocate()
        self._own |= 1 << slot
        self._is_own[slot], self.end = True, -1
        return slot

    def free(self, slot: int) -> None:
        super().free(slot)
        self._own &= ~(1 << int(slot))
        self._is_own[slot], self.end = False, -1

    def lease_below(self, end: int) -> None:
        """End the last lease, and take every free slot below `end`."""
        self.end = end
        self._used = used = self._own | (1 << end) - 1
        if used.bit_count() > self.peak:
            self.peak = used.bit_count()


class Showing:
    """Each commit leases a slot for every piece in view, and deals them out front to back."""

    def __init__(self, cast: Cast, engine: Engine, camera: Camera) -> None:
        self.side = len(cast.showings)  # 1 for a screen that has joined another's world.
        cast.showings.append(self)
        cast.contacts.cameras.append(camera)
        self._ledgers = np.zeros(1, LEDGER)
        self.ledger = self._ledgers[0]
        self.ledger["side"] = self.side
        self.slots = ScreenSlots(self.ledger["is_own"])
        self._table, self._atlas, self._camera = cast.table, cast.atlas, camera
        self._oam, self._vram = engine.oam, engine.obj_vram
        self._oam[::4] = OBJ_HIDDEN
        self._room = 0

    def commit(self) -> bool:
        """Bring OAM up to date. Returns whether anything shown is translucent."""
        if not self._table.count:
            return False
        news = self._place()
        if news & UNSORTED:
            order = self._keys[: self.ledger["near_count"]].argsort()
            self._order[: len(order)] = order
            news = self._place()
        if news & (SLOTS_SHORT | MEMORY_SHORT):
            news = self._make_do(news)
        return news & ANY_TRANSLUCENT != 0

    def slots_of(self, row: int) -> list[int]:
        """The slots that a row would be drawn in now."""
        self.commit()
        leased = self._leased()
        return list(leased[self.ledger["rows"][leased] == row].tolist())

    def bytes_shown(self) -> int:
        """How much video memory the pictures in view take."""
        parts = self._atlas.parts.array[np.unique(self.ledger["parts"][self._leased()])]
        return int(np.maximum(parts["width"] * parts["height"], BLOCK_BYTES).sum())

    def _leased(self) -> Ints:
        return np.flatnonzero(self.ledger["is_own"][: self.ledger["end"]] == 0)

    def _place(self, rationed: bool = False) -> int:
        table, atlas, camera = self._table, self._atlas, self._camera
        if table.count > self._room:
            self._make_room(2 * table.count)
        end, news = place.call(
            table.reals,
            table.ints,
            table.count,
            table.flags_ever,
            table.now,
            atlas.timeline.array,
            atlas.pictures.array,
            atlas.parts.array,
            atlas.bytes.array,
            camera.travel_x // UNIT,
            camera.travel_y // UNIT,
            table.world.width,
            table.world.height,
            self._near,
            self._found,
            self._shares,
            rationed,
            self._oam,
            self._vram,
            self._ledgers,
        )
        if end != self.slots.end:
            self.slots.lease_below(end)
        return news

    def _make_do(self, news: int) -> int:
        """Place the rows again: by importance, and then if need be into emptied memory."""
        self._ration(self._found[culling.SORTED, : self.ledger["near_count"]])
        if news & SLOTS_SHORT:
            news = self._place(rationed=True)
        if news & MEMORY_SHORT:
            self._atlas.parts.array["block"][:, self.side] = -1
            self.ledger["next_block"] = 0
            news = self._place(rationed=True)
        return news

    def _make_room(self, rows: int) -> None:
        self._room = rows
        self._near = np.zeros(rows + culling.RUN, np.uint8)
        self._found = np.zeros((culling.LISTS, rows), np.int64)
        self._keys, self._order = self._found[culling.KEYS], self._found[culling.ORDER]
        self._shares = np.zeros(rows, np.int64)

    def _ration(self, rows: Ints) -> None:
        """Cut the rows' shares down to the slots there are: fragments first, then by importance."""
        ints, free = self._table.ints, OAM_SLOTS - int(self.ledger["is_own"].sum())
        ranking = np.lexsort((-ints[IMPORTANCE].take(rows), ints[FLAGS].take(rows) & SHATTERED))
        wanted = self._shares[ranking]
        self._shares[ranking] = free - (wanted.cumsum() - wanted)
