"""Words over the water: a banner at each turn of the game, and a line of advice."""

from collections.abc import Iterable

import dsengine as ds
from lanternwake.rules import Cue, Event, Game, Reef
from lanternwake.rules.game import time_bonus, wake_bonus
from lanternwake.rules.reef import FLARE_COST, LOW_AIR
from lanternwake.view.hints import Hints
from lanternwake.view.theme import AMBER, CREAM, FOAM, OUTLINE, write

ADVICE_PERIOD = 20
TIP_FRAMES = 240
WIDEST_LINE = 250  # A key with a long name wraps a hint.
CALM = (CREAM, OUTLINE)
URGENT = ("#ffffff", "#ce1029")  # Red letters would be lost on green water.


class Coach:
    """Chooses the line of advice. On the first wave, it teaches one thing at a time."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._done: set[Cue] = set()
        self._has_swum = False
        self._tip_frames = 0

    def remember(self, cue: Cue) -> None:
        """Note what the player has done, so as not to teach it."""
        self._done.add(cue)

    def keys(self) -> str:
        """The controls that a player needs first."""
        return self._hints.fill("{swim}: swim   {chime}: chime")

    def advice(self, reef: Reef) -> tuple[str, tuple[str, str]]:
        """The words, and their colour and outline."""
        if reef.air <= LOW_AIR:
            return "Air low! Light a lamp or catch a bubble", URGENT
        if any(lamp.threat for lamp in reef.lamps):
            return "A snuffer is putting out a lamp!", URGENT
        return self._lesson(reef) if reef.wave.number == 1 else "", CALM

    def _lesson(self, reef: Reef) -> str:
        self._has_swum |= reef.wick.swimming
        if not self._has_swum or reef.frames < 90:
            return self.keys()
        if Cue.SHATTER not in self._done and any(
            creature.within(reef.wick, 120, 192) for creature in reef.creatures
        ):
            return f"Glass hurts! {self._hints['chime']} shatters it"
        if Cue.LAMP_LIT not in self._done:
            lacking = min(lamp.need - lamp.promised for lamp in reef.lamps) - len(reef.wake)
            if Cue.GATHER not in self._done:
                return "Swim close to the little glimmers"
            if lacking > 0:
                return f"A lamp needs {lacking} more glimmer{'s' * (lacking > 1)}"
            return "Lead your glimmers to a dark lamp"
        tips = (
            "Light every lamp. A long wake scores more",
            f"{self._hints['dart']}: dart safely through danger",
            f"{self._hints['flare']}: burn {FLARE_COST} glimmers to dazzle glass",
        )
        tip = self._tip_frames // TIP_FRAMES
        self._tip_frames += ADVICE_PERIOD
        return tips[tip] if tip < len(tips) else ""


class Captions:
    """The labels of the bottom screen."""

    def __init__(self, screen: ds.Screen, game: Game, coach: Coach | None) -> None:
        self._game = game
        self._coach = coach
        self._frame = 0
        self._banner_ends = 0
        self._advice = write(screen, "", 22)
        self._banner = (
            write(screen, "", 42, FOAM),
            write(screen, "", 54, AMBER, scale=2),
            write(screen, "", 76),
        )
        self._advice.wrap = self._banner[2].wrap = WIDEST_LINE

    def show(self, *, visible: bool) -> None:
        """Hide the words while a menu is up, or bring them back."""
        for label in (self._advice, *self._banner):
            label.visible = visible

    def update(self, events: Iterable[Event]) -> None:
        """Let one frame pass."""
        game, coach = self._game, self._coach
        for event in events:
            self._announce(event.cue)
            if coach:
                coach.remember(event.cue)
        if self._frame == self._banner_ends:
            self._raise_banner("", "", "", 0)
        if coach and self._frame % ADVICE_PERIOD == 0:
            under_way = game.phase in ("forming", "diving")
            advice = coach.advice(game.reef) if under_way else ("", CALM)
            self._advice.text, (self._advice.color, self._advice.outline) = advice
        self._frame += 1

    def _announce(self, cue: Cue) -> None:
        game, reef = self._game, self._game.reef
        turn = f"Diver {game.diver.number + 1}" if len(game.divers) > 1 else ""
        match cue:
            case Cue.REFORM if reef.frames == 0:
                wave = " · ".join(filter(None, (turn, f"Wave {reef.wave.number}")))
                self._raise_banner(wave, reef.wave.water.name, reef.wave.water.motto, 140)
            case Cue.REFORM if turn:
                self._raise_banner("", turn, self._coach.keys() if self._coach else "", 100)
            case Cue.HULL_LOST if turn and not game.diver.hulls:
                self._raise_banner("", f"{turn} is out", "", 90)
            case Cue.HULL_LOST if reef.air <= 0:
                self._raise_banner("", "Out of air", "", 90)
            case Cue.EXTRA_HULL if not reef.won:
                self._raise_banner("An extra hull!", "", "", 100)
            case Cue.WAVE_WON:
                bonuses = f"Swift dive  {time_bonus(reef):5}\nSpare wake  {wake_bonus(reef):5}"
                self._raise_banner(f"Wave {reef.wave.number}", "The reef is lit!", bonuses, 600)
            case Cue.GAME_OVER:
                self._raise_banner("", "Game over", "", 600)

    def _raise_banner(self, above: str, title: str, below: str, frames: int) -> None:
        for label, text in zip(self._banner, (above, title, below), strict=True):
            label.text = text
        self._banner_ends = self._frame + frames
