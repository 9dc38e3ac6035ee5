"""What to convert and how: the description that options, manifests and PAGfx.ini all fill in."""

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from dsengine.assets import Animation
from dsengine.color import to_word
from dsengine.convert.images import NO_KEY

SHARED = "shared"
_SIZE = r"([1-9][0-9]{0,4})\s*[xX]\s*([1-9][0-9]{0,4})"


class ImageSettings(NamedTuple):
    """How one image is converted. `transparent` is a 15-bit colour, or None for the usual rule."""

    frame: tuple[int, int] | None = None
    background: bool = False
    bpp: int = 8
    palette: str = SHARED
    transparent: int | None = None
    cycles: tuple[str, ...] = ()
    animations: Mapping[str, Animation] = MappingProxyType({})


class CycleSettings(NamedTuple):
    """`length` entries from `start`, or from anywhere free. No `colors` means the pinned ones."""

    name: str
    start: int | None
    length: int
    colors: tuple[int, ...]
    period: int
    reverse: bool


class PaletteSettings(NamedTuple):
    """How one palette is filled. `file` pins its first entries."""

    file: Path | None = None
    quantize: bool = False
    dither: bool = False
    cycles: tuple[CycleSettings, ...] = ()


class Entry(NamedTuple):
    """An image or a Tiled map, and the name that it gets in the pack."""

    name: str
    path: Path
    settings: ImageSettings
    is_strip: bool = False  # PAGfx stacks a sprite's frames without saying how tall they are.


class Job(NamedTuple):
    """What a set of inputs asks for."""

    entries: list[Entry]
    palettes: dict[str, PaletteSettings]
    notes: list[str]
    pack_name: str | None = None


def file_entry(path: Path, settings: ImageSettings) -> Entry:
    """Name an entry after its file, whose name may give a frame size: `walk.16x24.png`."""
    if sized := re.fullmatch(rf"(.+)\.({_SIZE})", path.stem):
        return Entry(sized[1], path, settings._replace(frame=parse_size(sized[2])))
    return Entry(path.stem, path, settings)


def parse_size(text: str) -> tuple[int, int]:
    """Read a width and a height.

    >>> parse_size("16x24")
    (16, 24)
    """
    if not (match := re.fullmatch(_SIZE, text.strip())):
        raise ValueError(f"{text!r} is not a size. Write the width and height, as in 16x24.")
    return int(match[1]), int(match[2])


def parse_color(text: str) -> int:
    """Read a colour's name, or its hex digits with or without the `#`."""
    return to_word(re.sub(r"^(?:0x)?([0-9a-f]{6})$", r"#\1", text.strip().lower()))


def parse_key(text: str) -> int:
    """Read a transparent colour, or `none`."""
    return NO_KEY if text.strip().lower() == "none" else parse_color(text)
