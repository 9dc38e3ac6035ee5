"""How light the sea is: brighter with each lamp, and in dark water, only near the lights."""

import dsengine as ds
from lanternwake.rules import Reef
from lanternwake.rules.space import Body, across
from lanternwake.view.sea import GLOW
from lanternwake.view.theme import MIDDLE

DUSK = -0.2  # The shade of a reef with no lamp lit.
NIGHT = -0.5625
EASING = 0.005
LANTERN_RADIUS = 62
LAMP_RADIUS = 54


class Lighting:
    """Sets a screen's shade, leaving the layers in `spared` as they are."""

    def __init__(self, screen: ds.Screen, reef: Reef, *spared: ds.Layer) -> None:
        self._screen = screen
        self._reef = reef
        self._dark = reef.wave.water.dark
        self._spared = spared
        self._shade = self._target()
        self._pools = [screen.window(hide=["effects"]) for _ in range(2 * self._dark)]
        self._circles: list[tuple[int, int, int] | None] = [None, None]
        self.dim(on=False)

    def dim(self, *, on: bool) -> None:
        """Darken everything but the text, so that a menu can be read over it."""
        screen = self._screen
        for pool in self._pools:
            pool.hide = () if on else ("effects",)
        if on:
            screen.spare_from_shade(screen.text_layer)
        elif self._dark:
            screen.spare_from_shade(screen.text_layer, *self._spared)
        else:
            screen.spare_from_shade(screen.text_layer, "sprites", *self._spared)
        screen.opacity = 0 if on else GLOW  # The hardware never shades what is translucent.
        screen.shade = -0.75 if on else self._shade

    def update(self, center: float) -> None:
        """Light the view whose middle is at x = `center` in the world."""
        self._shade += max(-EASING, min(self._target() - self._shade, EASING))
        self._screen.shade = round(self._shade * 16) / 16
        if self._dark:
            reef = self._reef
            self._light(0, reef.wick, center, LANTERN_RADIUS + 2 * min(len(reef.wake), 14))
            lit = [lamp for lamp in reef.lamps if lamp.lit]
            lamp = min(lit, key=lambda it: abs(across(center, it.x)), default=reef.wick)
            self._light(1, lamp, center, LAMP_RADIUS if lit else 0)

    def _target(self) -> float:
        reef = self._reef
        unlit = 1 - reef.lamps_lit / len(reef.lamps)
        return NIGHT * (0.6 + 0.4 * unlit) if self._dark and unlit else DUSK * unlit

    def _light(self, pool: int, body: Body, center: float, radius: int) -> None:
        x = round(across(center, body.x))
        circle = (x + MIDDLE, int(body.y), radius) if abs(x) < MIDDLE + radius else (0, 0, 0)
        if circle != self._circles[pool]:
            self._circles[pool] = circle
            self._pools[pool].circle(*circle)
