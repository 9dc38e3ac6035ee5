"""Reading image files into arrays, the same way for every front end."""

import itertools
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from dsengine.assets import TILE
from dsengine.errors import BadFileError, DsError
from dsengine.palette import PALETTE_SIZE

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
MAX_FRAMES = 4096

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


def read_picture(path: Path) -> Picture:
    """Read an image, with every frame if it is an animated GIF or PNG."""
    # Naming the formats keeps Pillow from those that run other programs. It loads their
    # plugins in order, so the likeliest goes first.
    formats = list(dict.fromkeys([FORMATS.get(path.suffix.lower(), "PNG"), *FORMATS.values()]))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
            check_size(path, *image.size)
            if image.format in ("GIF", "PNG") and getattr(image, "is_animated", False):
                return _read_frames(path, image)
            return _read_single(path, image)
    except DsError:
        raise
    except Image.DecompressionBombError as error:
        raise BadFileError(
            path, f"is over the limit of {MAX_PIXELS:,} pixels. Split it."
        ) from error
    except UnidentifiedImageError as error:
        raise BadFileError(
            path, "is not a BMP, PNG, PCX, GIF, TGA or JPEG of a kind that can be read. "
            "Save it again as a PNG.",
        ) from error  # fmt: skip
    except Exception as error:  # Pillow's decoders raise many kinds of error on damaged files.
        if isinstance(error, OSError) and error.strerror:
            problem = f"cannot be read ({error.strerror}). Check the path."
        else:
            problem = f"is damaged, cut short or of a rare kind ({error}). Save it again as a PNG."
        raise BadFileError(path, problem) from error


def read_still(path: Path, notes: list[str]) -> Picture:
    """Read an image, keeping only the first frame of an animated one."""
    picture = read_picture(path)
    if not picture.durations:
        return picture
    notes.append(f"{path}: only the first of its {len(picture.durations)} frames is converted.")
    return Picture(path, picture.pixels[: picture.height // len(picture.durations)])


def note_partial_alpha(picture: Picture, notes: list[str]) -> None:
    """Say so if a picture has translucent pixels, which the 2D hardware shows as solid."""
    alphas = picture.alphas()
    if alphas.min() < 255 and ((alphas > 0) & (alphas < 255)).any():
        notes.append(f"{picture.path}: partly transparent pixels became solid.")


def check_size(path: Path, width: int, height: int) -> None:
    """Refuse a picture that is too large to convert, once padded to whole tiles."""
    if (width + -width % TILE) * (height + -height % TILE) > MAX_PIXELS:
        raise BadFileError(
            path, f"comes to {width}x{height}, over the limit of {MAX_PIXELS:,} pixels. Split it."
        )


def _read_frames(path: Path, image: Image.Image) -> Picture:
    frames: list[Bytes] = []
    durations = []
    for number in itertools.count():
        try:
            image.seek(number)
        except EOFError:
            break
        if number == MAX_FRAMES:
            raise BadFileError(path, f"is over the limit of {MAX_FRAMES} frames. Split it.")
        check_size(path, image.width, image.height * (number + 1))
        frames.append(np.asarray(image.convert("RGBA")))
        milliseconds = image.info.get("duration") or 100  # Browsers play a delay of 0 so.
        durations.append(max(1, round(milliseconds * 60 / 1000)))
    return Picture(path, np.concatenate(frames), durations=tuple(durations))


def _read_single(path: Path, image: Image.Image) -> Picture:
    layout = str(getattr(image, "tile", [()])[0][-1:])  # Pillow's raw mode, such as "P;4".
    stored = re.search(r";(16|[124])", layout)
    bits = int(stored[1]) if stored else 1 if image.mode == "1" else 8
    clear = image.info.get("transparency")
    if image.mode == "P":
        table = _color_table(image)
        if image.format == "GIF":
            bits = (len(table) - 1).bit_length()
        return _indexed(path, np.asarray(image), table, clear, bits)
    if image.mode in ("1", "L"):
        # Pillow stretches shallow greys to 0..255, but leaves a PNG's transparent one as it was.
        levels = 1 << bits if image.format == "PNG" or image.mode == "1" else PALETTE_SIZE
        step = 255 // (levels - 1)
        table = np.full((levels, 4), 255, np.uint8)
        table[:, :3] = np.arange(levels)[:, None] * step
        if isinstance(clear, int) and clear >= levels:
            clear //= step
        return _indexed(path, np.asarray(image.convert("L")) // step, table, clear, bits)
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
        grey = np.asarray(image)
        alpha = np.where(grey == clear, 0, 255)
        return Picture(path, np.dstack([*[grey >> 8] * 3, alpha]).astype(np.uint8))
    if bits == 16 and isinstance(clear, tuple):
        image.info["transparency"] = tuple(level >> 8 for level in clear)
    return Picture(path, np.asarray(image.convert("RGBA")))


def _color_table(image: Image.Image) -> Bytes:
    image.load()
    return np.frombuffer(image.im.getpalette("RGBA", "RGBA"), np.uint8).reshape(-1, 4)


def _indexed(path: Path, pixels: Bytes, colors: Bytes, clear: object, bits: int) -> Picture:
    table = np.zeros((PALETTE_SIZE, 4), np.uint8)
    table[:, 3] = 255
    table[: len(colors)] = colors
    if isinstance(clear, bytes):
        table[: len(clear), 3] = list(clear[:PALETTE_SIZE])
    elif isinstance(clear, int) and clear < PALETTE_SIZE:
        table[clear, 3] = 0
    return Picture(path, pixels, table, 1 if bits <= 1 else 4 if bits <= 4 else 8, len(colors))
