"""Checks on arguments, so that a slip raises at the line that made it and not frames later."""

import math
from collections.abc import Iterable, Mapping
from typing import Any


def number(value: Any, name: str) -> float:
    """Return a finite number as a float."""
    try:
        if math.isfinite(value):
            return float(value)
    except TypeError:
        raise TypeError(f"{name} is one number, not {value!r}") from None
    raise ValueError(f"{name} is a finite number, not {value!r}")


def whole(value: Any, name: str, least: int = 1) -> int:
    """Return a whole number, which may be written as a float.

    >>> whole(60 / 2, "frames")
    30
    """
    if number(value, name) % 1 or value < least:
        hint = ", and there are 60 to a second" if "frame" in name else ""
        raise ValueError(f"{name} is a whole number, at least {least}{hint}: not {value!r}")
    return int(value)


def spread(given: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return `*arguments`, or the items of a list or generator that was given in their place.

    >>> spread((1, 2)) == spread(([1, 2],))
    True
    """
    if len(given) == 1 and isinstance(given[0], Iterable):
        return given if isinstance(given[0], (str, Mapping)) else tuple(given[0])
    return given
