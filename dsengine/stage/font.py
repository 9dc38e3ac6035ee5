"""The built-in font: glyphs of 5x8 pixels in cells of 6x8, drawn in `font.txt`."""

import functools
import unicodedata
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

GLYPH_WIDTH = 6
GLYPH_HEIGHT = 8
LINE_HEIGHT = 10
MISSING = "□"
PLAIN_MARKS = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--"
)  # Curly quotes, dashes.


class Font:
    """`dots[glyph]` holds how many pixels a glyph has, then an x and a y for each."""

    def __init__(self) -> None:
        # The file has bands of glyphs, each under a line that names them.
        lines = Path(__file__).with_name("font.txt").read_text(encoding="utf-8").splitlines()
        self._glyphs = {chr(code): code for code in range(128)}
        self.dots: NDArray[np.uint8] = np.zeros((256, 1 + 2 * 5 * GLYPH_HEIGHT), np.uint8)
        for top in range(0, len(lines), GLYPH_HEIGHT + 1):
            names, *rows = lines[top : top + GLYPH_HEIGHT + 1]
            band = np.array([list(row) for row in rows]) == "#"
            for left in range(0, len(names), GLYPH_WIDTH):
                glyph = self._glyphs.setdefault(names[left], len(self._glyphs))
                dots = np.argwhere(band[:, left : left + GLYPH_WIDTH].T).ravel()
                self.dots[glyph, : 1 + len(dots)] = [len(dots) // 2, *dots]

    def glyphs(self, line: str) -> bytes:
        """A line's glyphs. Accents are left off, and other characters show as a box."""
        if line.isascii():
            return line.encode()
        letters = unicodedata.normalize("NFKD", line.translate(PLAIN_MARKS))
        return bytes(
            self._glyphs.get(letter, self._glyphs[MISSING])
            for letter in letters
            if not unicodedata.combining(letter)
        )


@functools.cache
def font() -> Font:
    """The one font, read when it is first needed."""
    return Font()
