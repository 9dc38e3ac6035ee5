"""The top screen: the sonar, and beside it the scores and gauges."""

from collections.abc import Sequence

import dsengine as ds
from lanternwake.rules import Diver, Game
from lanternwake.rules.game import MOST_HULLS
from lanternwake.rules.reef import FLARE_COST, FULL_AIR, LOW_AIR
from lanternwake.rules.wick import DART_COOLDOWN
from lanternwake.view.art import Art
from lanternwake.view.sonar import CENTER, Sonar
from lanternwake.view.theme import ALARM, AMBER, BRASS, CREAM, FOAM, SLATE, UNLIT, blinking

LEFT, RIGHT = 192, 249  # Inside the plates.
BAR_WIDTH = RIGHT - LEFT - 1
REDRAW_PERIOD = 3  # A blip takes longer than this to move by a pixel.


class ScorePlate:
    """One diver's score, and the hulls under it."""

    def __init__(self, screen: ds.Screen, art: Art, diver: Diver, y: int) -> None:
        self._diver = diver
        self._score = screen.text("", RIGHT, y, align="right")
        self._hulls = [
            screen.sprite(art["icon_hull"], RIGHT - 9 - 9 * place, y + 9)
            for place in range(MOST_HULLS)
        ]

    def update(self, *, playing: bool) -> None:
        """Show the figures, dimmed while it is the other diver's turn."""
        self._score.text = self._diver.score
        self._score.color = CREAM if playing else SLATE
        for place, hull in enumerate(self._hulls):
            hull.visible = place < self._diver.hulls


class ChartTable:
    """Fills an empty screen, and then keeps up with a game. The `rivals` may beat the `best`."""

    def __init__(
        self, screen: ds.Screen, art: Art, game: Game, *, best: int, rivals: Sequence[Diver]
    ) -> None:
        self._game = game
        self._record = best
        self._rivals = rivals
        self._frame = 0
        self._standing: object = None
        screen.background(art["panel"])
        self._canvas = screen.canvas()
        self._sonar = Sonar(screen, self._canvas, art)

        alone = len(game.divers) == 1
        self._plates = []
        for diver, y in zip(game.divers, (21,) if alone else (7, 28), strict=False):
            self._plates.append(ScorePlate(screen, art, diver, y))
            self._caption("SCORE" if alone else f"{diver.number + 1}:", 9 if alone else y)
        for text, y in (("BEST", 54), ("LAMPS", 82), ("AIR", 101), ("DART", 121), ("WAKE", 148)):
            self._caption(text, y)
        screen.text("WAVE", CENTER + 1, CENTER - 16, color=BRASS, align="center")
        self._wave = screen.text("", CENTER + 1, CENTER - 4, color=CREAM, align="center", scale=2)
        self._best = screen.text("", RIGHT, 64, color=CREAM, align="right")
        self._lamps = screen.text("", RIGHT, 82, color=CREAM, align="right")
        self._wake = screen.text("", RIGHT, 157, color=AMBER, align="right", scale=2)
        self._flare = screen.text("FLARE", LEFT, 176, color=UNLIT)
        screen.sprite(art["icon_air"], RIGHT - 9, 100)
        screen.sprite(art["icon_glimmer"], LEFT + 8, 160)

    def update(self) -> None:
        """Let one frame pass."""
        if self._frame % REDRAW_PERIOD == 0:
            self._sonar.update(self._game.reef, self._frame)
        if self._frame % REDRAW_PERIOD == 1 or self._standing is None:
            self._draw_gauges()
            self._write_figures()
        self._frame += 1

    def _caption(self, text: str, y: int) -> None:
        self._canvas.text(text, LEFT, y, BRASS)

    def _draw_gauges(self) -> None:
        reef = self._game.reef
        gasping = reef.air <= LOW_AIR and blinking(self._frame)
        self._bar(110, reef.air / FULL_AIR, ALARM if gasping else FOAM)
        wait = reef.wick.dart_wait
        self._bar(130, 1 - wait / DART_COOLDOWN, SLATE if wait else AMBER)

    def _bar(self, y: int, share: float, color: str) -> None:
        bar = self._canvas.pixels[y : y + 6, LEFT : LEFT + BAR_WIDTH]
        bar[:] = self._canvas.ink(UNLIT)
        bar[:, : round(BAR_WIDTH * share)] = self._canvas.ink(color)

    def _write_figures(self) -> None:
        game, diver, reef = self._game, self._game.diver, self._game.reef
        standing = (reef, diver.score, diver.hulls, reef.lamps_lit, len(reef.wake))
        if standing == self._standing:
            return
        self._standing = standing
        for plate, owner in zip(self._plates, game.divers, strict=True):
            plate.update(playing=owner is diver)
        self._best.text = max([self._record, *(diver.score for diver in self._rivals)])
        self._wave.text = reef.wave.number
        self._lamps.text = f"{reef.lamps_lit}/{len(reef.lamps)}"
        self._wake.text = len(reef.wake)
        self._flare.color = AMBER if len(reef.wake) >= FLARE_COST else UNLIT
