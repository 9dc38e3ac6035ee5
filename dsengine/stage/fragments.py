"""One effect that runs both ways: a sprite's picture flying apart, or together."""

import functools
from typing import TYPE_CHECKING, TypedDict

from dsengine.checks import number, whole
from dsengine.stage.cutting import WHOLE_CUTS, Cut
from dsengine.stage.table import BIRTH, FLAGS, SHATTERED, SPREAD, SPREAD_RATE
from dsengine.stage.world import UNIT

if TYPE_CHECKING:
    from dsengine.stage.sprite import Sprite


class Burst(TypedDict, total=False):
    """The options of `Sprite.explode` and `Sprite.implode`."""

    frames: int
    speed: float
    grid: int | tuple[int, int]
    scatter: float


def plan_burst(
    cut: Cut,
    *,
    frames: int = 40,
    speed: float = 2,
    grid: int | tuple[int, int] = 4,
    scatter: float = 0,
) -> tuple[int, int, Cut]:
    """A burst's frames, its speed in units, and the cut that a sprite changes to for it."""
    across, down = grid if isinstance(grid, (tuple, list)) else (grid, grid)
    return _plan(cut.zoom, frames, number(speed, "speed"), across, down, scatter)


@functools.lru_cache(maxsize=64)  # A game has a few kinds of burst, and sets them off often.
def _plan(
    zoom: float, frames: int, speed: float, across: int, down: int, scatter: float
) -> tuple[int, int, Cut]:
    if not 0 <= scatter <= 0.9:
        raise ValueError(f"scatter runs from 0 to 0.9, not {scatter}")
    pieces = Cut((whole(across, "grid"), whole(down, "grid")), zoom, round(scatter, 1))
    return whole(frames, "frames"), round(speed * UNIT), pieces


class Fragments:
    """Made by `Sprite.explode` and `Sprite.implode`.

    The pieces are not sprites of their own. One sprite is cut along a grid, and each piece is
    drawn out from its place in proportion to how far it is from the centre.

    - `done`: whether it has ended.
    - `sprite`: what the pieces are drawn around. Give an explosion's a velocity to make it drift.
    """

    __slots__ = ("_inward", "done", "ends_at", "sprite")

    def __init__(self, sprite: "Sprite", frames: int, rate: int, cut: Cut, *, inward: bool) -> None:
        table, row = sprite._table, sprite._row
        self.sprite = sprite
        self.done = False
        self.ends_at = table.now + frames
        self._inward = inward
        sprite._cast.begin(row, self)
        sprite._recut(sprite._sheet, cut)
        table.real[SPREAD][row] = rate * frames if inward else 0
        table.real[SPREAD_RATE][row] = -rate if inward else rate
        table.int[BIRTH][row] = table.now
        table.int[FLAGS][row] |= SHATTERED

    def finish(self) -> None:
        """End now: an explosion vanishes, and an imploding sprite is whole."""
        if self.done:
            return
        self.done = True
        sprite = self.sprite
        if self._inward:
            del sprite._cast.fragments[sprite._row]
            sprite._table.int[FLAGS][sprite._row] &= ~SHATTERED
            sprite._recut(sprite._sheet, WHOLE_CUTS[sprite._cut.zoom])
        else:
            sprite.remove()
