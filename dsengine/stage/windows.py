"""Regions of a screen that hide some layers, inside themselves or outside."""

import math
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.stage.layers import Layer, LayerStack
from dsengine.stage.scanlines import per_line, register_address
from dsengine.stage.settings import Removed, Setting, check_present
from dsengine.video import registers as reg

# What a window can hide. "effects" is the screen's shade, and the translucency of layers.
Hideable = Layer | Literal["sprites", "effects"]
Hideables = Hideable | Iterable[Hideable]
NAMED = {"sprites": reg.LAYER_OBJ, "effects": reg.ALLOW_EFFECTS}
EVERYTHING = reg.OUTSIDE_WINDOWS


def layer_bits(things: Iterable[Hideable]) -> int:
    """The hardware's set of some layers."""
    bits = 0
    for thing in things:
        if isinstance(thing, Layer):
            bits |= reg.LAYER_BG0 << thing.number if thing.alive else 0
        elif thing in NAMED:
            bits |= NAMED[thing]
        else:
            raise ValueError(f"expected layers, 'sprites' or 'effects', not {thing!r}")
    return bits


class _Things(Setting[Any]):
    def _checked(self, holder: Any, value: Hideables) -> tuple[Any, ...]:
        things: tuple[Any, ...] = (value,) if isinstance(value, (str, Layer)) else tuple(value)
        layer_bits(things)
        return things


class Region:
    """`hide` is what does not show inside it. `only_inside` is what shows nowhere else."""

    __slots__ = ("_stack", "_values")

    hide, only_inside = _Things(), _Things()

    def __init__(self, stack: LayerStack, hide: Hideables, only_inside: Hideables) -> None:
        self._stack = stack
        self._values: dict[str, Any] = {}
        self.hide, self.only_inside = hide, only_inside

    @property
    def alive(self) -> bool:
        """False once it is removed or its scene has ended."""
        return not isinstance(self._stack, Removed)

    def remove(self) -> None:
        """Stop hiding anything."""
        if self.alive:
            self._stack.changed = True
            gone: Any = Removed("the window")
            self._stack = gone


class Window(Region):
    """Made by `Screen.window`: one span of pixels on each line, and empty until it has a shape.

    The hardware has 8 bits for an edge, so some shapes stop a pixel short of the right side.
    """

    __slots__ = ("_spans",)

    def __init__(self, stack: LayerStack, hide: Hideables, only_inside: Hideables) -> None:
        super().__init__(stack, hide, only_inside)
        self._spans = np.zeros(HEIGHT, np.int64)

    def rect(self, x: float, y: float, width: float, height: float) -> "Window":
        """Make it a rectangle."""
        lines = np.arange(HEIGHT) - math.floor(y)
        left = np.full(HEIGHT, math.floor(x))
        return self.spans(left, left + ((lines >= 0) & (lines < height)) * math.floor(width))

    def circle(self, x: float, y: float, radius: float) -> "Window":
        """Make it a disc about a point."""
        half = np.sqrt(np.maximum(max(radius, 0) ** 2 - (np.arange(0.5, HEIGHT) - y) ** 2, 0))
        return self.spans(x + 0.5 - half, x + 0.5 + half)

    def spans(self, left: ArrayLike, right: ArrayLike) -> "Window":
        """On each of the 192 lines, run from `left[line]` up to but not including `right[line]`."""
        check_present(self._stack)
        starts = np.maximum(per_line(left, "left"), 0)
        ends = np.minimum(per_line(right, "right"), WIDTH - (starts == 0))
        # An end of 256 is stored as 0, so it closes the span only as the next line begins, and
        # only if that line's end is stored as 0 too.
        open_ended = (ends == WIDTH) & (starts < WIDTH)
        closes_early = ~open_ended & (starts < ends)
        if (open_ended[:-1] & closes_early[1:]).any():
            ends -= open_ended
        self._spans = (starts * 256 + ends % 256) * (starts < ends)
        return self

    def _commit(self, number: int) -> None:
        self._stack.scanlines.add(register_address(reg.WINH + number), self._spans)
