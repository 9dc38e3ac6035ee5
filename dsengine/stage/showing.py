"""One screen's view of a world's sprites, and the slots that those in it lease."""

import numpy as np

from dsengine.oam import OAM_SLOTS, SlotAllocator
from dsengine.stage import layout
from dsengine.stage.atlas import BLOCK
from dsengine.stage.cast import Cast
from dsengine.stage.table import FLAGS, IMPORTANCE, SHATTERED, TRANSLUCENT, Ints
from dsengine.stage.world import UNIT, Camera
from dsengine.video import Engine
from dsengine.video.registers import OBJ_HIDDEN


class Showing:
    """Each commit leases a slot for every piece in view, and deals them out front to back."""

    def __init__(self, cast: Cast, engine: Engine, camera: Camera) -> None:
        self.side = len(cast.showings)  # 1 for a screen that has joined another's world.
        cast.showings.append(self)
        cast.contacts.cameras.append(camera)
        self.slots = SlotAllocator()
        self.layer_depths = np.zeros(4, np.int64)
        self.ledger = np.zeros(layout.LEDGER_SIZE, np.int64)
        self.ledger[layout.SIDE] = self.side
        self.peak_slots = self.dropped = self.dropped_fragments = 0
        self._table, self._atlas, self._camera = cast.table, cast.atlas, camera
        self._oam, self._vram = engine.oam, engine.obj_vram
        self._oam[::4] = OBJ_HIDDEN
        self._report = self.ledger.data
        self._leases = 0
        self._leased = np.zeros(OAM_SLOTS, np.int64)  # The first `_leases`, in rising order.
        self._near = np.zeros(0, np.uint8)
        self._make_room(2 * OAM_SLOTS)

    def commit(self) -> bool:
        """Bring OAM up to date. Returns whether anything shown is translucent."""
        table, atlas, report = self._table, self._atlas, self._report
        if not table.count:
            return False
        found = self._gather()
        self.dropped = self.dropped_fragments = 0
        order = self._in_turn if report[layout.IN_ORDER] else self._keys[:found].argsort()
        if found != self._leases:
            budget = self.slots.size - len(self.slots) + self._leases
            if found > budget:
                order = self._most_important(order[:found], budget)
            self._lease(min(found, budget))
        self._order = order
        layout.place(
            self._pieces,
            order,
            self._leased,
            self._leases,
            table.ints,
            atlas.parts.array,
            atlas.bytes.array,
            self.layer_depths,
            self._oam,
            self._vram,
            self.ledger,
        )
        if report[layout.UNLOADED]:
            shown = order[: self._leases]
            blocks = atlas.parts.array[self._pieces[shown, layout.PART], BLOCK + self.side]
            self._count_dropped(shown[blocks < 0])
        return report[layout.ALL_FLAGS] & TRANSLUCENT != 0

    def slots_of(self, row: int) -> list[int]:
        """The slots that a row would be drawn in now."""
        self.commit()
        ours = self._pieces[self._order[: self._leases], layout.ROW] == row
        return list(self._leased[: self._leases][ours].tolist())

    def _gather(self) -> int:
        table, atlas, camera = self._table, self._atlas, self._camera
        if len(self._near) < table.count:
            self._near = np.zeros(table.reals.shape[1], np.uint8)
        found = layout.gather(
            table.reals,
            table.ints,
            table.count,
            table.now,
            atlas.timeline.array,
            atlas.pictures.array,
            atlas.parts.array,
            camera.travel_x // UNIT,
            camera.travel_y // UNIT,
            table.world.width,
            table.world.height,
            self._near,
            self._pieces,
            self._keys,
            self.ledger,
        )
        if found <= len(self._keys):
            return found
        self._make_room(2 * found)
        return self._gather()

    def _make_room(self, pieces: int) -> None:
        self._pieces = np.zeros((pieces, layout.PIECE_FIELDS), np.int64)
        self._keys = np.zeros(pieces, np.int64)
        self._order = self._in_turn = np.arange(pieces, dtype=np.int64)

    def _most_important(self, order: Ints, budget: int) -> Ints:
        rows, ints = self._pieces[:, layout.ROW].take(order), self._table.ints
        ranking = np.lexsort((-ints[IMPORTANCE].take(rows), ints[FLAGS].take(rows) & SHATTERED))
        self._count_dropped(order.take(ranking[budget:]))
        return order.take(np.sort(ranking[:budget]))

    def _count_dropped(self, pieces: Ints) -> None:
        flags = self._table.ints[FLAGS].take(self._pieces[:, layout.ROW].take(pieces))
        fragments = int(np.count_nonzero(flags & SHATTERED))
        self.dropped_fragments += fragments
        self.dropped += len(pieces) - fragments

    def _lease(self, wanted: int) -> None:
        leased, oam = self._leased.data, self._oam.data
        for index in range(wanted, self._leases):
            self.slots.free(leased[index])
            oam[4 * leased[index]] = OBJ_HIDDEN
        for index in range(self._leases, wanted):
            leased[index] = self.slots.allocate()
            if index and leased[index] < leased[index - 1]:  # The game gave back one of its own.
                self._leased[: index + 1].sort()
        self._leases = wanted
        self.peak_slots = max(self.peak_slots, len(self.slots))
