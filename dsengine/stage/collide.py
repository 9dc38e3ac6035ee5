"""Which sprites touch which."""

from collections.abc import Iterable

from dsengine.stage.group import Group
from dsengine.stage.sprite import Sprite

Sprites = Sprite | Iterable[Sprite]


def collisions(
    ones: Sprites, twos: Sprites | None = None, *, exact: bool = True
) -> list[tuple[Sprite, Sprite]]:
    """Every pair of a sprite of `ones` and one of `twos` whose solid pixels overlap.

    Without `exact`, boxes are compared. Without `twos`, each pair within `ones` is given once.
    Pairs come in the order of `ones`, then of `twos`. A `Group` is quicker than a list.
    """
    first = _as_group(ones)
    second = first if twos is None else _as_group(twos)
    one_rows, two_rows = first._table_rows(), second._table_rows()
    if not (first._cast and second._cast and len(one_rows) and len(two_rows)):
        return []
    find, owner = first._cast.contacts.find, second._cast.contacts
    pairs: Iterable[tuple[int, int]]
    if len(one_rows) > len(two_rows):  # Filing a sprite is quicker than searching for one.
        pairs = sorted(zip(*find(two_rows, one_rows, owner, exact=exact)[::-1], strict=True))
    else:
        pairs = zip(*find(one_rows, two_rows, owner, exact=exact, once=twos is None), strict=True)
    lefts, rights = first._sprites, second._sprites
    return [(lefts[one], rights[two]) for one, two in pairs]


def _as_group(sprites: Sprites) -> Group:
    if isinstance(sprites, Group):
        return sprites
    if isinstance(sprites, Sprite):
        sprites = [sprites]
    return Group(sprite for sprite in sprites if sprite.alive)
