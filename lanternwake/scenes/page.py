"""What the scenes outside play share: a reef on the top screen, and a framed page below."""

import textwrap
from typing import NamedTuple

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.scenes.menu import Intent, IntentReader
from lanternwake.view.hints import Hints
from lanternwake.view.sea import Sea
from lanternwake.view.theme import AMBER, CREAM, SHADOW, SLATE, write
from lanternwake.view.vignette import Vignette

FADE_FRAMES = 10
FOOTER_TOP = 162
SHOWING_FRAMES = 7 * 60


class Attract(NamedTuple):
    """The ways out of a scene that is showing itself off."""

    play: ds.SceneSource
    title: ds.SceneSource

    def interrupt(self, scene: ds.Scene, intent: Intent) -> None:
        """Start begins a game, F3 and anything else a menu knows go back to the title."""
        if any(pad.pressed(ds.Button.START) for pad in scene.pads):
            scene.switch(self.play)
        elif any(intent) or scene.pads[0].pressed("controls"):
            scene.switch(self.title)


class Page(ds.Scene):
    """Override `lay_out` and `respond`. Going back leads to `then`."""

    heading = ""
    water = 1

    def __init__(
        self, cabinet: Cabinet, then: ds.SceneSource, attract: Attract | None = None
    ) -> None:
        self.cabinet = cabinet
        self.then = then
        self.attract = attract
        self.frames = 0
        self._intents = IntentReader()

    def start(self) -> None:
        cabinet = self.cabinet
        cabinet.settings.apply(self.audio)
        self.audio.play_music(cabinet.sounds.music("title"))
        self._sea = Sea(self.top, cabinet.art, self.water)
        self.vignette = Vignette(self.top, cabinet.art)
        self.bottom.background(cabinet.art["frame"])
        write(self.bottom, self.heading, 19, AMBER, scale=2)
        self.hints = Hints(self.console)
        self._footer = write(self.bottom, "", FOOTER_TOP + 5)
        self.say("Press Enter or Start to dive" if self.attract else "", CREAM)
        self._board: ds.Canvas | None = None
        self.lay_out()
        for screen in (self.top, self.bottom):
            screen.brightness = -1
            screen.fade(0, FADE_FRAMES)

    def update(self, pad: ds.Pad) -> None:
        self.frames += 1
        self._sea.update()
        self.vignette.update()
        if self._board is None and (notices := self.cabinet.take_notices()):
            self._pin_up(notices)
        intent = self._intents.read(self.pads)
        if self.attract:
            self.perform()
            self.attract.interrupt(self, intent)
        else:
            self.respond(intent)
        self._footer.text = self.hints.fill(self._footnote)

    def state_hash(self) -> str:
        return f"{type(self).__name__} {self.frames}"

    def lay_out(self) -> None:
        """Hook: add to the screens."""

    def respond(self, intent: Intent) -> None:
        """Hook: one frame with a player. By default, any button goes back."""
        if intent.back or intent.choose or intent.touch:
            self.go_back()

    def perform(self) -> None:
        """Hook: one frame of the attract loop. By default, it moves on after a while."""
        if self.frames == SHOWING_FRAMES:
            self.switch(self.then)

    def say(self, template: str, color: str = SLATE) -> None:
        """Put words in the footer. `Hints` fills in the controls, and follows the device in use."""
        self._footnote = template
        self._footer.text, self._footer.color = self.hints.fill(template), color

    def sound(self, name: str) -> None:
        """Play an effect."""
        self.cabinet.sounds.play(self.audio, name)

    def go_back(self) -> None:
        """Leave, with the sound that says so."""
        self.sound("menu_back")
        self.switch(self.then)

    def _pin_up(self, notices: list[str]) -> None:
        """They stay for as long as this page does."""
        lines = [line for notice in notices for line in textwrap.wrap(notice, 41)]
        top = self.top.height - 10 * len(lines) - 4
        self._board = self.top.canvas(depth=-50)
        self._board.rect(0, top, self.top.width, self.top.height, SHADOW)
        self._board.text("\n".join(lines), 5, top + 3, CREAM)
