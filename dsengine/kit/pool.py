"""A bag of live things that may change while it is being walked."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Generic, TypeVar

from dsengine.errors import LimitError

T = TypeVar("T")


class Pool(Generic[T]):
    """Holds objects by identity. Removing one moves the last into its place, in constant time.

    A loop visits, once each, the items that were there when it began and are there still.

    >>> pool = Pool(["ant", "bee", "cat"])
    >>> for name in pool:
    ...     if name == "ant":
    ...         pool.remove(name)
    >>> list(pool)
    ['cat', 'bee']
    """

    __slots__ = ("_items", "_places", "capacity")

    def __init__(self, items: Iterable[T] = (), *, capacity: int | None = None) -> None:
        self.capacity = capacity
        self._items: list[T] = []
        self._places: dict[int, int] = {}
        for item in items:
            self.add(item)

    @property
    def full(self) -> bool:
        """Whether `add` would raise for lack of room."""
        return self.capacity is not None and len(self._items) >= self.capacity

    def add(self, item: T) -> T:
        """Put `item` in, and return it."""
        if id(item) in self._places:
            raise ValueError(f"{item!r} is already in the pool")
        if self.full:
            raise LimitError(
                f"cannot add {item!r}: the pool holds at most {self.capacity}. "
                "Check `pool.full` first, or raise its capacity."
            )
        self._places[id(item)] = len(self._items)
        self._items.append(item)
        return item

    def remove(self, item: T) -> None:
        """Take `item` out. It is an error if it is not in."""
        if not self.discard(item):
            raise ValueError(f"{item!r} is not in the pool")

    def discard(self, item: T) -> bool:
        """Take `item` out if it is in, and say whether it was."""
        place = self._places.pop(id(item), None)
        if place is None:
            return False
        last = self._items.pop()
        if last is not item:
            self._items[place] = last
            self._places[id(last)] = place
        return True

    def clear(self) -> None:
        """Take everything out."""
        self._items.clear()
        self._places.clear()

    def __iter__(self) -> Iterator[T]:
        places = self._places
        return (item for item in self._items.copy() if id(item) in places)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, place: int) -> T:
        return self._items[place]

    def __contains__(self, item: object) -> bool:
        return id(item) in self._places

    def __reduce__(self) -> tuple[object, ...]:
        # A copy's items have new identities, so its places must be worked out again.
        return partial(Pool, capacity=self.capacity), (), self._items

    def __setstate__(self, items: list[T]) -> None:
        for item in items:
            self.add(item)

    def __repr__(self) -> str:
        return f"Pool({self._items!r})"
