"""An image as arrays, and its colours at 15 bits."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.errors import BadFileError
from dsengine.tiles import round_up

FORMATS = {
    ".bmp": "BMP",
    ".gif": "GIF",
    ".jpeg": "JPEG",
    ".jpg": "JPEG",
    ".pcx": "PCX",
    ".png": "PNG",
    ".tga": "TGA",
}
MAX_PIXELS = 4096 * 4096

MAGENTA = 0x7C1F
CLEAR = 0x8000  # Stands for a transparent pixel among 15-bit colours.
NO_KEY = -1  # As a transparent colour: only alpha is transparent.

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint16]


class Picture(NamedTuple):
    """An image: `pixels[y, x]` is RGBA, or with a `table` an index into its 256 RGBA rows.

    The frames of an animated file are stacked from the top, and each has one of `durations`.
    """

    path: Path
    pixels: Bytes
    table: Bytes | None = None
    depth: int = 32  # Bits a pixel as stored: 1, 4 or 8 for an indexed image.
    color_count: int = 0  # How many rows of the table the file holds.
    durations: tuple[int, ...] = ()

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    def rgba(self) -> Bytes:
        """Return every pixel's red, green, blue and alpha."""
        return self.pixels if self.table is None else self.table.take(self.pixels, axis=0)

    def used_entries(self) -> NDArray[np.intp]:
        """Return the indices that the pixels of an indexed image use, in order."""
        return np.flatnonzero(np.bincount(self.pixels.ravel()))

    def alphas(self) -> Bytes:
        """Return an array that holds each alpha value in use, and no other."""
        if self.table is None:
            return self.pixels[..., 3]
        alphas = self.table[:, 3]
        return alphas[:1] if alphas.min() == 255 else alphas[self.used_entries()]

    def words(self, key: int | None = None) -> Words:
        """Return 15-bit colours, with `CLEAR` for alpha 0 and for the colour `key`.

        Without a key, magenta is transparent unless some pixel has alpha 0.
        """
        if key is None:
            key = MAGENTA if self.alphas().all() else NO_KEY
        rgba = self.pixels if self.table is None else self.table
        words = to_words(rgba)
        words[(rgba[..., 3] == 0) | (words == key)] = CLEAR
        return words if self.table is None else words.take(self.pixels)


def to_words(rgb: Bytes) -> Words:
    """Cut the last axis of an array, red, green and blue, down to 15-bit colours."""
    red, green, blue = (rgb[..., channel].astype(np.uint16) >> 3 for channel in range(3))
    return (red | green << 5 | blue << 10).astype(np.uint16, copy=False)


def to_rgb(words: NDArray[np.integer[Any]]) -> Bytes:
    """Widen 15-bit colours to red, green and blue, along a new last axis."""
    levels = np.stack([words & 31, words >> 5 & 31, words >> 10 & 31], axis=-1)
    return (levels << 3 | levels >> 2).astype(np.uint8)


def note_partial_alpha(picture: Picture, notes: list[str]) -> None:
    """Say so if a picture has translucent pixels, which the 2D hardware shows as solid."""
    alphas = picture.alphas()
    if alphas.min() < 255 and ((alphas > 0) & (alphas < 255)).any():
        notes.append(f"{picture.path}: partly transparent pixels became solid.")


def check_size(path: Path, width: int, height: int) -> None:
    """Refuse a picture that is too large to convert, once padded to whole tiles."""
    if round_up(width) * round_up(height) > MAX_PIXELS:
        raise BadFileError(
            path, f"comes to {width}x{height}, over the limit of {MAX_PIXELS:,} pixels. Split it."
        )


def padding_note(path: object, before: tuple[int, int], after: tuple[int, int]) -> str:
    """Word the warning that a picture has grown from one width and height to another."""
    return "{}: padded from {}x{} to {}x{}.".format(path, *before, *after)
