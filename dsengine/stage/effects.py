"""What applies to a whole screen: brightness, fades, blending, shade, mosaic and windows."""

from collections.abc import Iterable
from numbers import Real

import numpy as np

from dsengine.checks import number, spread, whole
from dsengine.color import Color, channels, to_word
from dsengine.dimensions import HEIGHT
from dsengine.errors import LimitError
from dsengine.stage.layers import LayerStack, check_one_effect
from dsengine.stage.scanlines import Lines, per_line
from dsengine.stage.settings import Setting
from dsengine.stage.windows import EVERYTHING, Hideable, Hideables, Region, Window, layer_bits
from dsengine.video import registers as reg

WINDOWS = 2


def gradient(*colors: Color | Iterable[Color]) -> Lines:
    """A colour for each line, running evenly through `colors` from top to bottom.

    >>> gradient("black", "red")[[0, 96, 191]].tolist()
    [0, 16, 31]
    """
    listed = spread(colors)
    if len(listed) == 3 and all(isinstance(each, Real) for each in listed):
        listed = colors  # Three numbers together may be one (red, green, blue), so stay together.
    if not listed:
        raise ValueError("a gradient needs colours, as in ds.gradient('navy', 'gold')")
    stops = np.array([channels(color) for color in listed]).T >> 3
    places = np.linspace(0, HEIGHT - 1, len(listed))
    red, green, blue = [np.interp(np.arange(HEIGHT), places, stop).round() for stop in stops]
    return np.array(red + green * 32 + blue * 1024, np.int64)


class _Range(Setting[float]):
    def __init__(self, least: float, most: float) -> None:
        self._least, self._most = least, most

    def _checked(self, holder: "Effects", value: float) -> float:
        if not self._least - 1e-9 <= number(value, self._name) <= self._most + 1e-9:
            raise ValueError(f"{self._name} runs from {self._least} to {self._most}, not {value}")
        return value


class _Shade(_Range):
    def _checked(self, holder: "Effects", value: float) -> float:
        stack, shaded = holder._stack, bool(super()._checked(holder, value))
        check_one_effect(translucent=any(it.translucent for it in stack.layers), shaded=shaded)
        stack.shaded = shaded
        return value


def _sixteenths(amount: float) -> int:
    return round(abs(amount) * 16)


class Effects:
    """A screen's colour effects, whose amounts go in sixteenths.

    - `opacity`: how much of a translucent sprite or layer shows, from 0 to 1.
    - `additive`: translucent things add their light, and take none away.
    - `shade`: darkens (to -1) or lightens (to 1) wherever no window hides "effects".
    - `mosaic`: the size of the blocks of things that have `mosaic` set, from 1 to 16.
    """

    __slots__ = (
        *("_backdrop", "_brightness", "_fade_left", "_fade_to", "_sprite_window", "_stack"),
        *("_unshaded", "_values", "_windows"),
    )

    opacity = _Range(0, 1)
    additive = Setting[bool]()
    shade = _Shade(-1, 1)
    mosaic = _Range(1, 16)

    def _remove_windows(self) -> None:
        for region in (*self._windows, self._sprite_window):
            if region:
                region.remove()

    def _reset_effects(self, stack: LayerStack) -> None:
        self._stack = stack
        self._values: dict[str, object] = {}
        self.opacity, self.additive, self.shade, self.mosaic = 0.5, False, 0, 1
        self.brightness = 0
        self._backdrop: Lines | None = None
        self._windows: list[Window] = []
        self._sprite_window: Region | None = None
        self._unshaded: tuple[Hideable, ...] = ()

    @property
    def brightness(self) -> float:
        """From -1 (black) through 0 to 1 (white), over everything. Setting it ends a fade."""
        return self._brightness

    @brightness.setter
    def brightness(self, value: float) -> None:
        self._fade_left = 0
        self._set_brightness(value)

    def fade(self, to: float, frames: int = 30) -> None:
        """Take `brightness` evenly to a new value."""
        frames = whole(frames, "frames", 0)
        start, self.brightness = self._brightness, to
        if frames > 0:
            self._set_brightness(start)
            self._fade_to, self._fade_left = to, frames

    @property
    def fading(self) -> bool:
        """Whether a fade is under way."""
        return self._fade_left > 0

    @property
    def backdrop(self) -> int | Lines:
        """The colour behind everything, or a colour for each line, as `ds.gradient` gives."""
        return self._stack.colors.palette[0] if self._backdrop is None else self._backdrop

    @backdrop.setter
    def backdrop(self, color: Color | list[Color] | Lines) -> None:
        if isinstance(color, np.ndarray):
            self._backdrop = per_line(color, "a backdrop") & 0x7FFF
        elif isinstance(color, list):
            self._backdrop = per_line([to_word(each) for each in color], "a backdrop")
        else:
            self._stack.colors.palette[0] = color
            self._backdrop = None

    def spare_from_shade(self, *things: Hideables) -> None:
        """Have `shade` leave some layers, or "sprites", as they are."""
        listed = spread(things)
        layer_bits(listed)
        self._unshaded = listed
        self._stack.changed = True

    def window(self, *, hide: Hideables = (), only_inside: Hideables = ()) -> Window:
        """Add one of the two windows; then give it a shape. The older wins where they overlap."""
        self._windows = [window for window in self._windows if window.alive]
        if len(self._windows) == WINDOWS:
            raise LimitError(
                f"cannot add a window: a screen has {WINDOWS}. Remove one, or use sprite_window()."
            )
        self._windows.append(Window(self._stack, hide, only_inside))
        return self._windows[-1]

    def sprite_window(self, *, hide: Hideables = (), only_inside: Hideables = ()) -> Region:
        """Make a window of the shapes of all sprites that have `is_window` set."""
        if self._sprite_window:
            self._sprite_window.remove()
        self._sprite_window = Region(self._stack, hide, only_inside)
        return self._sprite_window

    def _set_brightness(self, value: float) -> None:
        if not abs(value) <= 1 + 1e-9:
            raise ValueError(f"brightness runs from -1 to 1, not {value}")
        self._brightness = value
        mode = reg.pack(reg.BRIGHT_MODE, reg.BRIGHT_UP if value > 0 else reg.BRIGHT_DOWN)
        self._stack.regs[reg.MASTER_BRIGHT] = mode | _sixteenths(value) if value else 0

    def _advance_fade(self) -> None:
        self._fade_left -= 1
        remaining = self._fade_left / (self._fade_left + 1)
        self._set_brightness(self._fade_to + (self._brightness - self._fade_to) * remaining)

    def _write_blending(self, translucent_sprites: bool) -> None:
        regs = self._stack.regs
        translucent = layer_bits(layer for layer in self._stack.layers if layer.translucent)
        effect, targets = reg.EFFECT_NONE, 0
        if translucent:
            effect, targets = reg.EFFECT_BLEND, translucent
        elif self.shade:
            effect = reg.EFFECT_BRIGHTEN if self.shade > 0 else reg.EFFECT_DARKEN
            targets = reg.FIRST_TARGETS & ~layer_bits(self._unshaded)
        # Blending costs time, so there are no second targets unless something needs them.
        behind = reg.SECOND_TARGETS if translucent or translucent_sprites else 0
        regs[reg.BLDCNT] = targets | reg.pack(reg.EFFECT, effect) | behind
        front = _sixteenths(self.opacity)
        regs[reg.BLDALPHA] = front | reg.pack(reg.EVB, 16 if self.additive else 16 - front)
        regs[reg.BLDY] = _sixteenths(self.shade)
        regs[reg.MOSAIC] = (round(self.mosaic) - 1) * 0x1111  # The same in all four fields.

    def _write_windows(self) -> int:
        """Write the windows' masks, and return their part of DISPCNT."""
        regs = self._stack.regs
        self._windows = [window for window in self._windows if window.alive]
        regions: dict[int, Region] = dict(enumerate(self._windows))
        if self._sprite_window and self._sprite_window.alive:
            regions[WINDOWS] = self._sprite_window
        confined = layer_bits(thing for region in regions.values() for thing in region.only_inside)
        outside = EVERYTHING & ~confined
        masks = [0] * (WINDOWS + 1)
        for place, region in regions.items():
            masks[place] = (outside | layer_bits(region.only_inside)) & ~layer_bits(region.hide)
        regs[reg.WININ] = masks[0] | reg.pack(reg.INSIDE_WINDOW1, masks[1])
        regs[reg.WINOUT] = outside | reg.pack(reg.INSIDE_OBJ_WINDOW, masks[WINDOWS])
        regs[reg.WINV] = regs[reg.WINV + 1] = HEIGHT  # Every line; the spans give the shape.
        return sum(reg.USE_WINDOW0 << place for place in regions)

    def _commit_lines(self) -> None:
        if self._windows:
            for place, window in enumerate(self._windows):
                window._commit(place)
        if self._backdrop is not None:
            self._stack.scanlines.add(reg.PALETTE_ADDRESS, self._backdrop)
        self._stack.scanlines.commit()
