"""Runs the overlap kernels on one screen's sprites, in working space that is kept for reuse."""

import numpy as np

from dsengine.errors import DsError
from dsengine.stage.atlas import Atlas
from dsengine.stage.overlap import NODE_FIELDS, Bytes, Views, covers, find_pairs
from dsengine.stage.table import Ints, Reals, SpriteTable
from dsengine.stage.world import UNIT, Camera


class Contacts:
    """Answers which rows of a sprite table touch."""

    def __init__(self, table: SpriteTable, atlas: Atlas) -> None:
        self._table, self._atlas = table, atlas
        self.cameras: list[Camera] = []
        self._pairs = np.zeros((2, 64), np.int64)
        self._make_room(64)

    def find(
        self, ones: Ints, twos: Ints, owner: "Contacts", *, exact: bool, once: bool = False
    ) -> list[list[int]]:
        """The places in `ones`, and those in `owner`'s rows `twos`, of the pairs that meet."""
        if owner is not self:
            raise DsError("cannot collide sprites of different screens: each has its own world.")
        if len(twos) > len(self._nodes):
            self._make_room(1 << len(twos).bit_length())
        heads = self._heads[: 2 << len(twos).bit_length()]
        found = find_pairs(
            *self._scene(), ones, twos, bool(exact), once, heads, self._nodes, self._pairs
        )
        if found > self._pairs.shape[1]:
            self._pairs = np.zeros((2, 2 * found), np.int64)
            return self.find(ones, twos, owner, exact=exact, once=once)
        places: list[list[int]] = self._pairs[:, :found].tolist()
        return places

    def covers(self, row: int, bitmap: Bytes, x: int, y: int) -> bool:
        """Whether a row lies on anything drawn in a bitmap at (x, y) in the world."""
        return covers(*self._scene(), row, bitmap, x, y)

    def _scene(self) -> tuple[Reals, Ints, Ints, Ints, Bytes, int, int, int, Views]:
        table, atlas = self._table, self._atlas
        first, last = self.cameras[0], self.cameras[-1]
        return (
            table.reals,
            table.ints,
            atlas.timeline.array,
            atlas.pictures.array,
            atlas.bytes.array,
            table.now,
            table.world.width,
            table.world.height,
            (first.travel_x // UNIT, first.travel_y // UNIT, last.travel_y // UNIT),
        )

    def _make_room(self, nodes: int) -> None:
        self._nodes = np.zeros((nodes, NODE_FIELDS), np.int64)
        self._heads = np.zeros(4 * nodes, np.int64)
