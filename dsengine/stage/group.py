"""Many sprites handled at once, with their properties as arrays."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.errors import DsError
from dsengine.stage.arguments import SMALLEST_SCALE, check_scale
from dsengine.stage.settings import check_present
from dsengine.stage.sprite import Sprite
from dsengine.stage.table import (
    ANGLE,
    FIXED,
    FLAGS,
    SCALE_X,
    SCALE_Y,
    SPIN,
    VX,
    VY,
    Ints,
    Reals,
    X,
    Y,
)
from dsengine.stage.world import UNIT

if TYPE_CHECKING:
    from dsengine.stage.cast import Cast


class _Values(np.ndarray[Any, np.dtype[np.float64]]):
    """A copy of a group's property that writes back, so that `group.vx[fast] = 0` works."""

    source: "tuple[Group, _Column] | None" = None

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        if self.source:
            group, column = self.source
            column.__set__(group, self)


class _Column:
    def __init__(self, column: int) -> None:
        self._column = column

    def __get__(self, group: "Group", owner: type) -> NDArray[np.float64]:
        if group is None:
            return self
        values = self._read(group, group._take(self._column)).view(_Values)
        values.source = group, self
        return values

    def __set__(self, group: "Group", values: ArrayLike) -> None:
        if len(group):
            self._write(group, np.asarray(values, np.float64))

    def _read(self, group: "Group", stored: Reals) -> Reals:
        return stored

    def _write(self, group: "Group", values: Reals) -> None:
        group._put(self._column, values)


class _Position(_Column):
    def _read(self, group: "Group", stored: Reals) -> Reals:
        stored = np.rint(stored * UNIT)
        if group._cast:
            table = group._cast.table
            if size := table.world.width if self._column == X else table.world.height:
                fixed = table.flags_ever & FIXED and table.ints[FLAGS, group._table_rows()] & FIXED
                np.remainder(stored, size * UNIT, out=stored, where=fixed == 0)
        return stored / UNIT


class _Turn(_Column):
    def _read(self, group: "Group", stored: Reals) -> Reals:
        return stored % 360 if self._column == ANGLE else stored

    def _write(self, group: "Group", values: Reals) -> None:
        group._make_room(1)
        group._put(self._column, values)


class _Scale(_Column):
    def _write(self, group: "Group", values: Reals) -> None:
        check_scale(values.min())
        group._make_room(max(values.max(), 1))
        values = np.maximum(values, SMALLEST_SCALE)
        group._put(SCALE_X, values)
        group._put(SCALE_Y, values)


class Group:
    """Sprites of one screen. A removed sprite leaves by itself, even during a loop over them.

    `x`, `y`, `vx`, `vy`, `angle`, `spin` and `scale` are arrays with a value for each sprite,
    and each can be set to an array or to one number.
    """

    __slots__ = ("_cast", "_members", "_removals", "_rows", "_sprites", "_zoom")

    x, y, vx, vy = _Position(X), _Position(Y), _Column(VX), _Column(VY)
    angle, spin, scale = _Turn(ANGLE), _Turn(SPIN), _Scale(SCALE_X)

    def __init__(self, sprites: Iterable[Sprite] = ()) -> None:
        self._cast: Cast | None = None
        self._sprites: list[Sprite] = []
        self._members: set[Sprite] = set()
        self._rows: Ints | None = None
        self._removals = -1
        self._zoom = 0.0
        for sprite in sprites:
            self.add(sprite)

    def add(self, sprite: Sprite) -> Sprite:
        """Put a sprite in the group, and return it."""
        if len(self._sprites) % 256 == 255:
            self._living()  # So that a group that is only ever added to does not hoard the removed.
        if sprite._table is not (self._cast and self._cast.table):
            check_present(sprite._table)
            if len(self):
                raise DsError("a group's sprites must all be on one screen. Use one for each.")
            self._cast, self._removals = sprite._cast, -1
        if sprite not in self._members:
            self._members.add(sprite)
            self._sprites.append(sprite)
            self._rows, self._zoom = None, 0
        return sprite

    def discard(self, sprite: Sprite) -> None:
        """Take a sprite out of the group, if it is in it, and leave it in the world."""
        if sprite in self._members:
            self._members.remove(sprite)
            self._sprites.remove(sprite)
            self._rows = None

    def remove_all(self) -> None:
        """Remove every one of its sprites from the world."""
        for sprite in self:
            sprite.remove()

    def __len__(self) -> int:
        return len(self._living())

    def __getitem__(self, index: int) -> Sprite:
        return self._living()[index]

    def __iter__(self) -> Iterator[Sprite]:
        return (sprite for sprite in self._living().copy() if sprite.alive)

    def _living(self) -> list[Sprite]:
        if self._cast and self._removals != self._cast.table.removals:
            table = self._cast.table
            self._removals = table.removals
            living = [sprite for sprite in self._sprites if sprite._table is table]
            if len(living) < len(self._sprites):
                self._sprites, self._members, self._rows = living, set(living), None
        return self._sprites

    def _table_rows(self) -> Ints:
        sprites = self._living()
        if self._rows is None:
            self._rows = np.array([sprite._row for sprite in sprites], np.int64)
        return self._rows

    def _take(self, column: int) -> Reals:
        if self._cast is None:
            return np.zeros(0)
        stored: Reals = self._cast.table.reals[column].take(self._table_rows())
        return stored

    def _put(self, column: int, values: Reals) -> None:
        assert self._cast
        self._cast.table.reals[column][self._table_rows()] = values

    def _make_room(self, scale: float) -> None:
        if not scale <= self._zoom:
            for sprite in self._living():
                sprite._make_room(scale)
            self._zoom = min(sprite._cut.zoom for sprite in self._sprites)
