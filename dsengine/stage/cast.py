"""All the sprites of one screen, and the slots that those in view lease."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dsengine.oam import OAM_SLOTS, SlotAllocator
from dsengine.stage import layout
from dsengine.stage.atlas import BLOCK, Atlas
from dsengine.stage.colors import Colors
from dsengine.stage.contacts import Contacts
from dsengine.stage.table import FLAGS, IMPORTANCE, SHATTERED, TRANSLUCENT, Ints, SpriteTable
from dsengine.stage.world import UNIT, Camera
from dsengine.video import Engine
from dsengine.video.registers import OBJ_HIDDEN

if TYPE_CHECKING:
    from dsengine.stage.fragments import Fragments
    from dsengine.stage.sprite import Sprite


class Cast:
    """Each commit leases a slot for every piece in view, and deals them out front to back."""

    def __init__(self, engine: Engine, colors: Colors, camera: Camera) -> None:
        self.table = SpriteTable()
        self.atlas = Atlas(colors)
        self.contacts = Contacts(self.table, self.atlas)
        self.slots = SlotAllocator()
        self.sprites: dict[int, Sprite] = {}
        self.fragments: dict[int, Fragments] = {}
        self.layer_depths = np.zeros(4, np.int64)
        self.ledger = np.zeros(layout.LEDGER_SIZE, np.int64)
        self.leases = 0
        self.peak_slots = 0
        self.dropped = 0
        self.dropped_fragments = 0
        self._camera = camera
        self._oam, self._vram = engine.oam, engine.obj_vram
        self._oam[::4] = OBJ_HIDDEN
        self._report = self.ledger.data
        self._endings: dict[int, list[Fragments]] = {}
        self._leased = np.zeros(OAM_SLOTS, np.int64)  # The first `leases`, in rising order.
        self._near = np.zeros(0, np.uint8)
        self._order = np.zeros(0, np.int64)
        self._make_room(2 * OAM_SLOTS)

    def enrol(self, sprite: "Sprite") -> int:
        """Give a new sprite its row."""
        row = self.table.add()
        self.sprites[row] = sprite
        return row

    def dismiss(self, row: int) -> None:
        """Take back a removed sprite's row."""
        del self.sprites[row]
        self.table.remove(row)
        if fragments := self.fragments.pop(row, None):
            fragments.done = True

    def begin(self, row: int, fragments: "Fragments") -> None:
        """Start a row's fragments, in place of any that it has."""
        if earlier := self.fragments.get(row):
            earlier.done = True
        self.fragments[row] = fragments
        self._endings.setdefault(fragments.ends_at, []).append(fragments)

    def advance(self) -> None:
        """Let one frame pass."""
        self.table.advance()
        if self._endings:
            for fragments in self._endings.pop(self.table.now, ()):
                fragments.finish()

    def commit(self) -> bool:
        """Bring OAM up to date. Returns whether anything shown is translucent."""
        table, atlas = self.table, self.atlas
        if not table.count:
            return False
        found = self._gather()
        self.dropped = self.dropped_fragments = 0
        budget = self.slots.size - len(self.slots) + self.leases
        order = self._keys[:found].argsort(kind="stable")
        if found > budget:
            order = self._most_important(order, budget)
        if len(order) != self.leases:
            self._lease(len(order))
        self._order = order
        layout.place(
            self._pieces,
            order,
            self._leased,
            table.ints,
            atlas.parts.array,
            atlas.bytes.array,
            self.layer_depths,
            self._oam,
            self._vram,
            self.ledger,
        )
        if self._report[layout.UNLOADED]:
            self._count_dropped(
                order[atlas.parts.array[self._pieces[order, layout.PART], BLOCK] < 0]
            )
        return bool(self._report[layout.ALL_FLAGS] & TRANSLUCENT)

    def slots_of(self, row: int) -> tuple[int, ...]:
        """The slots that a row would be drawn in now."""
        self.commit()
        ours = self._pieces[self._order, layout.ROW] == row
        return tuple(self._leased[: self.leases][ours].tolist())

    def _gather(self) -> int:
        table, atlas, camera = self.table, self.atlas, self._camera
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
        )
        if found <= len(self._keys):
            return found
        self._make_room(2 * found)
        return self._gather()

    def _make_room(self, pieces: int) -> None:
        self._pieces = np.zeros((pieces, layout.PIECE_FIELDS), np.int64)
        self._keys = np.zeros(pieces, np.int64)

    def _most_important(self, order: Ints, budget: int) -> Ints:
        rows, ints = self._pieces[:, layout.ROW].take(order), self.table.ints
        ranking = np.lexsort((-ints[IMPORTANCE].take(rows), ints[FLAGS].take(rows) & SHATTERED))
        self._count_dropped(order.take(ranking[budget:]))
        return order.take(np.sort(ranking[:budget]))

    def _count_dropped(self, pieces: NDArray[np.intp]) -> None:
        flags = self.table.ints[FLAGS].take(self._pieces[:, layout.ROW].take(pieces))
        fragments = int(np.count_nonzero(flags & SHATTERED))
        self.dropped_fragments += fragments
        self.dropped += len(pieces) - fragments

    def _lease(self, wanted: int) -> None:
        leased, oam = self._leased.data, self._oam.data
        for index in range(wanted, self.leases):
            self.slots.free(leased[index])
            oam[4 * leased[index]] = OBJ_HIDDEN
        for index in range(self.leases, wanted):
            leased[index] = self.slots.allocate()
            if index and leased[index] < leased[index - 1]:  # The game gave back one of its own.
                self._leased[: index + 1].sort()
        self.leases = wanted
        self.peak_slots = max(self.peak_slots, len(self.slots))
