"""A game in progress: pads to the rules, and the rules' events to the screens and speakers."""

from collections.abc import Iterator, Sequence
from functools import partial

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.controls import read_helm
from lanternwake.rules import Autopilot, Cue, Event, Game, Helm
from lanternwake.rules.space import across
from lanternwake.scenes.best_scores import after_game
from lanternwake.scenes.controls_page import ControlsPage
from lanternwake.scenes.menu import IntentReader
from lanternwake.scenes.page import Attract
from lanternwake.scenes.pause import PauseMenu
from lanternwake.view.captions import Captions, Coach
from lanternwake.view.chart_table import ChartTable
from lanternwake.view.hints import Hints
from lanternwake.view.reef_view import ReefView
from lanternwake.view.theme import write

FADE_FRAMES = 16
EARSHOT = 190
HEARD_ANYWHERE = frozenset({Cue.LAMP_WARNING, Cue.LAMP_OUT, Cue.LAMP_LIT})
DEMONSTRATION_FRAMES = 30 * 60


def endless_play(cabinet: Cabinet) -> ds.Scene:
    """One game after another, with no menus between."""
    return Play(cabinet, partial(endless_play, cabinet))


class Play(ds.Scene):
    """It can be left for a page of settings and started again, and is then still paused."""

    def __init__(self, cabinet: Cabinet, then: ds.SceneSource, *, players: int = 1) -> None:
        self.cabinet = cabinet
        self.then = then
        self.paused = False
        self._players = players
        self._pilot = Autopilot() if cabinet.autopilot else None

    def start(self) -> None:
        cabinet = self.cabinet
        if not self.paused:
            self.game = self._new_game()
            players = range(self._players) if self._players > 1 else [None]
            self._coaches = [Coach(Hints(self.console, player)) for player in players]
        cabinet.settings.apply(self.audio)
        self.audio.play_music(cabinet.sounds.music("dive"))
        self.pause_menu: PauseMenu | None = None
        self._building: Iterator[None] | None = self._build_screens()

    def update(self, pad: ds.Pad) -> None:
        self.cabinet.stats.note_frame(self.top, self.bottom)
        if self.pause_menu is not None:
            self.pause_menu.update()
            return
        self.paused |= pad.pressed("escape") or any(it.pressed("pause") for it in self.pads)
        if pad.pressed("controls"):
            self.paused = True
            self.switch(ControlsPage(self.cabinet, self))
        else:
            self._play_frame()

    def focus_lost(self) -> None:
        self.paused = True

    def state_hash(self) -> str:
        return self.game.state_hash()

    def _new_game(self) -> Game:
        seed = self.random.stream("games").randint(0, 2**31)
        game = Game(seed=seed, players=self._players, wave=self.cabinet.wave)
        self.cabinet.stats.game = game
        self.cabinet.unsigned = list(game.divers) if self.cabinet.ranked else []
        return game

    def _play_frame(self) -> None:
        if self._building is not None:
            next(self._building, None)
        elif self.paused:
            self._open_menu()
        else:
            self._run_rules()

    def _run_rules(self) -> None:
        game = self.game
        events = game.update(self._helm())
        if game.phase == "over":
            self._end()
        elif game.reef is not self.view.reef:
            self._building = self._build_reef(events)
        else:
            if game.leaving_in == FADE_FRAMES:
                self.bottom.fade(-1, FADE_FRAMES)
            self._show(events)

    def _build_screens(self) -> Iterator[None]:
        cabinet = self.cabinet
        self._table = ChartTable(
            self.top, cabinet.art, self.game, best=cabinet.scores.best, rivals=cabinet.unsigned
        )
        self.top.brightness = -1
        yield
        self._table.update()
        self.top.fade(0, FADE_FRAMES)
        yield from self._build_reef([])

    def _build_reef(self, events: Sequence[Event]) -> Iterator[None]:
        """Fill the bottom screen in the dark, a step to each frame, so that none runs long."""
        screen = self.bottom
        screen.reset()
        screen.brightness, screen.paused = -1, True
        yield
        self._enter_reef()
        yield
        yield from self.view.populate()
        self._show(events)
        screen.paused = False
        screen.fade(0, FADE_FRAMES)
        self._building = None

    def _helm(self) -> Helm:
        if self._pilot is not None:
            return self._pilot.steer(self.game.reef)
        return read_helm(self.pads if self._players == 1 else [self.pads[self.game.diver.number]])

    def _enter_reef(self) -> None:
        cabinet, game = self.cabinet, self.game
        random, flash = self.random.stream("effects"), cabinet.settings.flash_strength
        self.view = ReefView(self.bottom, cabinet.art, game.reef, random=random, flash=flash)
        self.captions = Captions(self.bottom, game, self._coach())

    def _coach(self) -> Coach | None:
        return self._coaches[self.game.diver.number]

    def _show(self, events: Sequence[Event]) -> None:
        self.view.update(events, diving=self.game.phase == "diving")
        self.captions.update(events)
        self._table.update()
        heard = set()  # The same sound twice on one frame would only be twice as loud.
        for cue, subject, _, step in events:
            offset = across(self.view.center, subject.x)
            if cue not in heard and (abs(offset) < EARSHOT or cue in HEARD_ANYWHERE):
                heard.add(cue)
                pan = max(-0.8, min(offset / EARSHOT, 0.8))
                self.cabinet.sounds.play(self.audio, cue, pan=pan, step=step)

    def _open_menu(self) -> None:
        self.pause_menu = PauseMenu(self, self.cabinet, resume=self._resume, abandon=self._end)
        self.top.brightness = self.bottom.brightness = 0
        self._freeze(frozen=True)

    def _resume(self) -> None:
        assert self.pause_menu is not None
        self.pause_menu.remove()
        self.pause_menu, self.paused = None, False
        self._freeze(frozen=False)

    def _freeze(self, *, frozen: bool) -> None:
        self.top.paused = self.bottom.paused = frozen
        self.view.lighting.dim(on=frozen)
        self.captions.show(visible=not frozen)

    def _end(self) -> None:
        self.switch(after_game(self.cabinet, self.then))


class Demonstration(Play):
    """The autopilot plays a little of one of the first waves, as part of the attract loop."""

    def __init__(self, cabinet: Cabinet, then: ds.SceneSource, attract: Attract) -> None:
        super().__init__(cabinet, then)
        self._pilot = Autopilot()
        self._attract = attract
        self._intents = IntentReader()

    def start(self) -> None:
        super().start()
        self.after(DEMONSTRATION_FRAMES, self._end)

    def update(self, pad: ds.Pad) -> None:
        self._play_frame()
        self._attract.interrupt(self, self._intents.read(self.pads))

    def focus_lost(self) -> None:
        """There is no game to lose."""

    def _new_game(self) -> Game:
        random = self.random.stream("demonstrations")
        return Game(seed=random.randint(0, 2**31), wave=random.randint(1, 4))

    def _enter_reef(self) -> None:
        super()._enter_reef()
        write(self.bottom, "Demonstration · Press Enter or Start", 22)

    def _coach(self) -> None:
        return None

    def _end(self) -> None:
        self.switch(self.then)
