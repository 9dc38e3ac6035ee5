"""Runs the overlap kernels on one screen's sprites, in working space that is kept for reuse."""

import numpy as np

from dsengine.errors import DsError
from dsengine.stage import grid
from dsengine.stage.atlas import Atlas
from dsengine.stage.overlap import Views, covers, find_pairs
from dsengine.stage.table import Bytes, Ints, Reals, SpriteTable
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
        if len(twos) > self._room:
            self._make_room(1 << len(twos).bit_length())
        starts = self._starts[: (1 << len(twos).bit_length()) + 2]
        work = self._boxes, self._filed, starts, self._pairs
        found = find_pairs(*self._scene(), ones, twos, bool(exact), once, *work)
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

    def _make_room(self, boxes: int) -> None:
        self._room = boxes
        self._boxes, self._filed = np.zeros((2, grid.FIELDS, boxes + grid.RUN + 8), np.int64)
        self._starts = np.zeros(2 * boxes + 2, np.int64)
