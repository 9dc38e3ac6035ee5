"""Text and boxes drawn straight onto RGBA pixels, leaving the game's video memory alone."""

import functools
import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dsengine.stage.font import GLYPH_HEIGHT, GLYPH_WIDTH, LINE_HEIGHT, font
from dsengine.tools.captures import widened

Pixels = NDArray[np.uint8]
Rgb = tuple[int, int, int]

PAPER = (20, 22, 32)
INK = (230, 232, 240)
FAINT = (132, 140, 164)
ACCENT = (255, 200, 88)

_PADDING = 5


def word(color: Rgb) -> np.uint32:
    """A colour as one RGBA word."""
    return np.uint32(int.from_bytes(bytes([*color, 255]), sys.byteorder))


def words_of(pixels: Pixels) -> NDArray[np.uint32]:
    """A view of pixels with one word for each."""
    return pixels.view(np.uint32)[..., 0]


def color_words(colors: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """15-bit colours as RGBA words."""
    pixels = np.full((len(colors), 4), 255, np.uint8)
    pixels[:, :3] = widened(colors)
    return words_of(pixels)


def paint(area: Pixels, color: Rgb, where: NDArray[np.bool_] | bool = True) -> None:
    """Fill some pixels, or those of them that a mask picks."""
    np.copyto(words_of(area), word(color), where=where)


def write(pixels: Pixels, x: int, y: int, text: str, color: Rgb = INK) -> None:
    """Draw one line, cut off at the right and bottom edges."""
    mask = _line_mask(text[: pixels.shape[1] // GLYPH_WIDTH + 1])
    area = pixels[y : y + GLYPH_HEIGHT, x : x + mask.shape[1]]
    paint(area, color, mask[: area.shape[0], : area.shape[1]])


def notice(screen: Pixels, lines: Sequence[str], *, top: int | None = None) -> None:
    """Draw lines in a box in the middle of a screen, or at `top`. The first is the heading."""
    lines = lines[: (screen.shape[0] - 2 * _PADDING) // LINE_HEIGHT]
    width = min(max(map(len, lines)) * GLYPH_WIDTH + 2 * _PADDING, screen.shape[1])
    height = (len(lines) - 1) * LINE_HEIGHT + GLYPH_HEIGHT + 2 * _PADDING
    x, y = (screen.shape[1] - width) // 2, (screen.shape[0] - height) // 2 if top is None else top
    box = screen[y : y + height, x : x + width]
    paint(box, FAINT)
    paint(box[1:-1, 1:-1], PAPER)
    for row, line in enumerate(lines):
        write(box, _PADDING, _PADDING + row * LINE_HEIGHT, line, INK if row else ACCENT)


@functools.lru_cache(maxsize=128)
def _line_mask(text: str) -> NDArray[np.bool_]:
    return _glyph_masks()[:, list(font().glyphs(text))].reshape(GLYPH_HEIGHT, -1)


@functools.cache
def _glyph_masks() -> NDArray[np.bool_]:
    """Indexed by y, glyph and x."""
    masks = np.zeros((GLYPH_HEIGHT, len(font().dots), GLYPH_WIDTH), np.bool_)
    for glyph, dots in enumerate(font().dots):
        xs, ys = dots[1 : 1 + 2 * int(dots[0])].reshape(-1, 2).T
        masks[ys, glyph, xs] = True
    return masks
