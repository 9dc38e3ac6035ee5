"""Which sprites touch which."""

from collections.abc import Iterable

import numpy as np

from dsengine.errors import DsError
from dsengine.stage.group import Group
from dsengine.stage.overlap import find_pairs
from dsengine.stage.sprite import Sprite


def collisions(
    ones: Iterable[Sprite], twos: Iterable[Sprite] | None = None, *, exact: bool = True
) -> list[tuple[Sprite, Sprite]]:
    """Every pair of a sprite of `ones` and one of `twos` whose solid pixels overlap.

    Without `exact`, boxes are compared. Without `twos`, each pair within `ones` is given once.
    Pairs come in the order of `ones`, then of `twos`. A `Group` is quicker than a list.
    """
    first = _as_group(ones)
    second = first if twos is None else _as_group(twos)
    one_rows, two_rows = first._table_rows(), second._table_rows()
    cast, count = first._cast, len(two_rows)
    if cast is None or not count or not len(one_rows):
        return []
    if second._cast is not cast:
        raise DsError("cannot collide sprites of different screens: each has a world of its own.")
    world = cast.table.world
    search = (
        cast.bodies(one_rows),
        cast.bodies(two_rows),
        cast.atlas.bytes.array,
        world.width,
        world.height,
        bool(exact),
        np.empty(8 << count.bit_length(), np.int64),
        np.empty((count, 3), np.int64),
    )
    pairs = np.empty(len(one_rows) + count, np.int64)
    while (found := find_pairs(*search, pairs)) > len(pairs):
        pairs = np.empty(found, np.int64)
    left, right = first._sprites, second._sprites
    return [
        (left[pair // count], right[pair % count])
        for pair in sorted(pairs[:found].tolist())
        if left[pair // count] is not right[pair % count]
        and (twos is not None or pair // count < pair % count)
    ]


def _as_group(sprites: Iterable[Sprite]) -> Group:
    if isinstance(sprites, Group):
        return sprites
    return Group(sprite for sprite in sprites if sprite.alive)
