"""The DS's 15-bit colour: five bits each of red, green and blue, with red lowest."""

import functools
import numbers

# A 15-bit word, a CSS name or "#rrggbb", or (red, green, blue) from 0 to 255.
Color = int | str | tuple[int, int, int]


class Entry(int):
    """A place in a palette. To draw with one is to use whatever colour is there."""

    def __add__(self, step: int) -> "Entry":
        if not isinstance(step, numbers.Integral):
            return NotImplemented
        return Entry(int(self) + step)

    def __repr__(self) -> str:
        return f"Entry({int(self)})"

    __str__ = int.__repr__


def rgb(red: int, green: int, blue: int) -> int:
    """Cut 8-bit channels down to a 15-bit colour.

    >>> hex(rgb(255, 0, 255))
    '0x7c1f'
    """
    if not all(0 <= channel <= 255 for channel in (red, green, blue)):
        raise ValueError(f"colour channels run from 0 to 255, not ({red}, {green}, {blue})")
    return int(red) >> 3 | int(green) >> 3 << 5 | int(blue) >> 3 << 10


def channels(color: Color) -> tuple[int, int, int]:
    """Widen a colour to 8-bit red, green and blue.

    >>> channels(0x7C1F)
    (255, 0, 255)
    """
    word = to_word(color)
    red, green, blue = (word >> shift & 31 for shift in (0, 5, 10))
    return red << 3 | red >> 2, green << 3 | green >> 2, blue << 3 | blue >> 2


def to_word(color: Color) -> int:
    """Return any spelling of a colour as its 15-bit word.

    >>> to_word("red"), to_word("#00ff00"), to_word((0, 0, 255))
    (31, 992, 31744)
    """
    if isinstance(color, str):
        return _named(color)
    if isinstance(color, tuple) and len(color) == 3:
        return rgb(*color)
    if not isinstance(color, numbers.Integral) or isinstance(color, (bool, Entry)):
        raise TypeError(f"{color!r} is not a colour. Use 'gold', '#rrggbb' or (red, green, blue).")
    if not 0 <= color <= 0x7FFF:
        raise ValueError(f"{color:#x} is not a 15-bit colour. Write 24-bit ones as '#rrggbb'.")
    return int(color)


@functools.lru_cache(maxsize=1024)
def _named(name: str) -> int:
    from PIL import ImageColor

    try:
        return rgb(*ImageColor.getrgb(name.strip())[:3])
    except ValueError:
        import difflib

        near = [*difflib.get_close_matches(name.lower(), ImageColor.colormap, n=1), "gold"][0]
        raise ValueError(
            f"{name!r} is not a colour. Use a name such as {near!r}, or '#rrggbb'."
        ) from None
