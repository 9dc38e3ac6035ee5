"""Seeded randomness that comes out the same everywhere."""

import math
import random
from bisect import bisect
from collections.abc import Mapping, MutableSequence, Sequence
from itertools import accumulate
from typing import TypeVar

T = TypeVar("T")


class Random:
    """A stream of random numbers that depends on its seed alone.

    Python promises that only `random()` keeps its sequence from one version to the next, so
    everything here is built on that and on exact arithmetic.

    >>> Random(42).randint(1, 6)
    4
    """

    __slots__ = ("_source", "_streams", "seed")

    def __init__(self, seed: int | str = 0) -> None:
        self.seed = seed
        # Python drops a number's sign, which would make -1 and 1 the same game.
        self._source = random.Random(seed if isinstance(seed, int) and seed >= 0 else str(seed))
        self._streams: dict[str, Random] = {}

    def stream(self, name: str) -> "Random":
        """Return the stream of that name. Drawing from one stream never changes another."""
        if name not in self._streams:
            self._streams[name] = Random(f"{self.seed}/{name!r}")
        return self._streams[name]

    def random(self) -> float:
        """Return a number from 0 up to, but not including, 1."""
        return self._source.random()

    def uniform(self, low: float, high: float) -> float:
        """Return a number between `low` and `high`."""
        return low + (high - low) * self._source.random()

    def randint(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        low, high = math.ceil(low), math.floor(high)
        if high < low:
            raise ValueError(f"there is no whole number from {low} to {high}")
        return low + int((high - low + 1) * self._source.random())

    def chance(self, probability: float) -> bool:
        """Return True with this probability, from 0 (never) to 1 (always)."""
        return self._source.random() < probability

    def sign(self) -> int:
        """Return -1 or 1."""
        return -1 if self._source.random() < 0.5 else 1

    def choice(self, options: Sequence[T]) -> T:
        """Return one of `options`."""
        if len(options) == 0:
            raise ValueError("there is nothing to choose from")
        return options[int(len(options) * self._source.random())]

    def weighted(self, weights: Mapping[T, float]) -> T:
        """Return one of the keys, each as likely as its weight says."""
        totals = list(accumulate(weights.values()))
        if not totals or totals[-1] <= 0 or min(weights.values()) < 0:
            raise ValueError("weights are 0 or more, and at least one is above 0")
        return list(weights)[bisect(totals, totals[-1] * self._source.random())]

    def shuffle(self, items: MutableSequence[T]) -> None:
        """Put `items` in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.randint(0, last)
            items[last], items[other] = items[other], items[last]
