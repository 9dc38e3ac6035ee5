"""Labels: text that stays on the screen, all on one layer that is redrawn when any changes."""

import math
import textwrap
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dsengine.checks import number, whole
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.stage import raster
from dsengine.stage.colors import Ink
from dsengine.stage.font import GLYPH_WIDTH, font
from dsengine.stage.layers import MAP_OFFSETS, MAPS, TILE_BYTES, Layer, LayerStack
from dsengine.stage.settings import Kept, Removed, Value, check_present
from dsengine.video import registers as reg

Align = Literal["left", "center", "right"]
HALVES_LEFT_OF_X = {"left": 0, "center": 1, "right": 2}

AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
TEXT_DEPTH = -100
CELLS = WIDTH * HEIGHT // 64


def _halves(align: Align) -> int:
    if align not in HALVES_LEFT_OF_X:
        raise ValueError(f"align is 'left', 'center' or 'right', not {align!r}")
    return HALVES_LEFT_OF_X[align]


def write(
    bitmap: NDArray[np.uint8], text: str, x: float, y: float, ink: int, align: Align, scale: int
) -> None:
    """Draw lines of text, each aligned on `x`."""
    letters, halves = font(), _halves(align)
    left, top = math.floor(x), math.floor(y)
    raster.draw_text(bitmap, letters.dots, letters.glyphs(text), left, top, halves, int(scale), ink)


class _Look(Kept[Value]):
    def __init__(self, check: Callable[["Label", Value], object] | None = None) -> None:
        self._check = check

    def __set__(self, label: "Label", value: Value) -> None:
        check_present(label._layer)
        old = label._values.get(self._name, self)
        if old != value or type(old) is not type(value):
            if self._check:
                self._check(label, value)
            label._values[self._name] = value
            label._layer.stale = True


class _Text(Kept[object]):
    """Compared as it reads, because a list may have changed and an array has no one `!=`."""

    def __set__(self, label: "Label", value: object) -> None:
        check_present(label._layer)
        label._values["text"], shown = value, str(value)
        if shown != label._shown:
            label._shown = shown
            label._layer.stale = True


def _check_ink(label: "Label", ink: Ink) -> int:
    return label._layer._stack.colors.ink(ink)


class Label:
    """Made by `Screen.text`. A letter is 6 pixels wide and a line is 10 tall, times `scale`.

    `x` and `y` are on the screen. `text` is anything that `str` takes. `shadow` is a second
    colour, drawn a pixel down and to the right, and `outline` is one drawn all round. With `wrap`,
    lines break between words so as to be no wider than that many pixels. `visible` hides it.
    """

    __slots__ = ("_layer", "_shown", "_values")

    text = _Text()
    visible = _Look[bool]()
    x = _Look[float](lambda _, x: number(x, "x"))
    y = _Look[float](lambda _, y: number(y, "y"))
    color, shadow, outline = _Look(_check_ink), _Look(_check_ink), _Look(_check_ink)
    align = _Look[Align](lambda _, align: _halves(align))
    scale = _Look[int](lambda _, scale: whole(scale, "a text's scale"))
    wrap = _Look[int | None](lambda _, wrap: wrap is None or number(wrap, "wrap"))

    def __init__(self, layer: "TextLayer") -> None:
        self._layer = layer
        self._values: dict[str, Any] = {}
        self._shown = ""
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
        text, wrap = self._shown, self._values["wrap"]
        if wrap is None:
            return text
        letters = max(1, int(wrap) // (GLYPH_WIDTH * int(self.scale)))
        return "\n".join(textwrap.fill(line, letters) for line in text.split("\n"))

    def _draw(self, bitmap: NDArray[np.uint8]) -> None:
        looks, ink = self._values, self._layer._stack.colors.ink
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

    __slots__ = ("_bitmap", "_tiles", "_words", "labels", "stale")

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack, "the text", depth=TEXT_DEPTH, affine=False)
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
        stack = self._stack
        tiles, entries = self.number * TILE_BYTES, MAPS + MAP_OFFSETS[self.number]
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
