"""Labels: text that stays on the screen, all on one layer that is redrawn when any changes."""

import math
import textwrap
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dsengine.stage import raster
from dsengine.stage.colors import Ink
from dsengine.stage.font import GLYPH_WIDTH, font
from dsengine.stage.layers import MAP_OFFSETS, MAPS, TILE_BYTES, Layer, LayerStack, Setting, Value
from dsengine.stage.sprite import Removed
from dsengine.stage.world import HEIGHT, WIDTH
from dsengine.video import registers as reg

Align = Literal["left", "center", "right"]
HALVES_LEFT_OF_X = {"left": 0, "center": 1, "right": 2}

AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
TEXT_DEPTH = -100
CELLS = WIDTH * HEIGHT // 64


def write(
    bitmap: NDArray[np.uint8], text: str, x: float, y: float, ink: int, align: Align, scale: int
) -> None:
    """Draw lines of text, each aligned on `x`."""
    if align not in HALVES_LEFT_OF_X:
        raise ValueError(f"align is 'left', 'center' or 'right', not {align!r}")
    letters, halves = font(), HALVES_LEFT_OF_X[align]
    left, top = math.floor(x), math.floor(y)
    raster.draw_text(bitmap, letters.dots, letters.glyphs(text), left, top, halves, int(scale), ink)


class _Look(Setting[Value]):
    def __set__(self, label: "Label", value: Value) -> None:
        layer, looks = label._layer, label.__dict__
        layer.labels  # noqa: B018  (Raises if it was removed.)
        if self._name not in looks or looks[self._name] != value:
            looks[self._name] = value
            layer.stale = True


class Label:
    """Made by `Screen.text`. A letter is 6 pixels wide and a line is 10 tall, times `scale`.

    `x` and `y` are on the screen. `text` is anything that `str` takes. `shadow` is a second
    colour, drawn a pixel down and to the right, and `outline` is one drawn all round. With `wrap`,
    lines break between words so as to be no wider than that many pixels.
    """

    text = _Look[object]()
    x = _Look[float]()
    y = _Look[float]()
    color = _Look[Ink]()
    shadow = _Look[Ink]()
    outline = _Look[Ink]()
    wrap = _Look[int | None]()
    align = _Look[Align]()
    scale = _Look[int]()
    visible = _Look[bool]()

    def __init__(self, layer: "TextLayer") -> None:
        self._layer = layer
        self.visible = True

    @property
    def width(self) -> int:
        """The width of its longest line, in pixels."""
        longest = max(len(font().glyphs(line)) for line in self._lines().split("\n"))
        return longest * GLYPH_WIDTH * self.scale

    @property
    def alive(self) -> bool:
        """False once it is removed or its scene has ended."""
        return not isinstance(self._layer, Removed)

    def remove(self) -> None:
        """Take it off the screen. Removing it again does nothing."""
        if self.alive:
            self._layer.labels.remove(self)
            self._layer.stale = True
            gone: Any = Removed(f"the text {self.text!r}")
            self._layer = gone

    def _lines(self) -> str:
        text, wrap = str(self.__dict__["text"]), self.__dict__["wrap"]
        if wrap is None:
            return text
        letters = max(1, int(wrap) // (GLYPH_WIDTH * int(self.scale)))
        return "\n".join(textwrap.fill(line, letters) for line in text.split("\n"))

    def _draw(self, bitmap: NDArray[np.uint8]) -> None:
        looks, ink = self.__dict__, self._layer._stack.colors.ink
        if looks["visible"]:
            text, x, y = self._lines(), looks["x"], looks["y"]
            align, scale = looks["align"], looks["scale"]
            if looks["shadow"] is not None:
                write(bitmap, text, x + 1, y + 1, ink(looks["shadow"]), align, scale)
            if looks["outline"] is not None:
                for dx, dy in AROUND:
                    write(bitmap, text, x + dx, y + dy, ink(looks["outline"]), align, scale)
            write(bitmap, text, x, y, ink(looks["color"]), align, scale)


class TextLayer(Layer):
    """A tile for each cell of the screen, which leaves both bitmap layers free for the game."""

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack, "the text", depth=TEXT_DEPTH, affine=False)
        stack.check_room(self.name, affine=False)
        self.labels: list[Label] = []
        self.stale = True
        self._bitmap = np.zeros((HEIGHT, WIDTH), np.uint8)
        self._words = self._bitmap.view(np.uint64)
        stack.add(self)

    def remove(self) -> None:
        for label in self.labels.copy():
            label.remove()
        super().remove()

    def _control(self) -> int:
        return super()._control() | reg.BG_8BIT

    def _install(self) -> None:
        stack, tiles, entries = (
            self._stack,
            self.number * TILE_BYTES,
            MAPS + MAP_OFFSETS[self.number],
        )
        self._tiles = stack.vram[tiles : tiles + self._bitmap.size].view(np.uint64)
        stack.vram[entries : entries + 2 * CELLS].view(np.uint16)[:] = np.arange(CELLS)
        scroll = reg.BGHOFS + reg.SCROLL_STRIDE * self.number
        stack.regs[scroll] = stack.regs[scroll + 1] = 0
        self.stale = True

    def _commit(self) -> None:
        if self.stale:
            self._bitmap.fill(0)
            for label in self.labels:
                label._draw(self._bitmap)
            raster.to_tile_rows(self._words, self._tiles)
            self.stale = False
