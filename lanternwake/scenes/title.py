"""The title and its menu, and the attract loop that it starts when left alone."""

from functools import partial

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.scenes.best_scores import BestScoresPage
from lanternwake.scenes.controls_page import ControlsPage
from lanternwake.scenes.credits import Credits
from lanternwake.scenes.field_guide import FieldGuide
from lanternwake.scenes.menu import Choice, Intent, Menu
from lanternwake.scenes.page import Attract, Page
from lanternwake.scenes.play import Demonstration, Play
from lanternwake.scenes.settings_page import SettingsPage
from lanternwake.view.theme import write

ASSEMBLY_FRAMES = 100
IDLE_FRAMES = 15 * 60


def intro(cabinet: Cabinet) -> ds.Scene:
    """The first scene: the title, assembling out of shards."""
    return Title(cabinet, assemble=True)


class Title(Page):
    """`place` is where the menu's cursor starts."""

    def __init__(self, cabinet: Cabinet, *, assemble: bool = False, place: int = 0) -> None:
        super().__init__(cabinet, partial(Title, cabinet))
        self._assemble = assemble
        self._place = place
        self._idle = 0

    def lay_out(self) -> None:
        logo = self.top.sprite(self.cabinet.art["logo"], depth=-10)
        logo.center = 128, 42
        motto = write(self.top, "Lead the glimmers home", 70)
        if self._assemble:
            logo.implode(frames=ASSEMBLY_FRAMES, speed=2.2, grid=(26, 4), scatter=0.6)
            motto.visible = False
            self.sound("form")
            self.after(ASSEMBLY_FRAMES, lambda: setattr(motto, "visible", True))
            self.after(ASSEMBLY_FRAMES, lambda: self.sound("lamp_lit"))
        choices = [
            Choice("One diver", lambda: self.switch(self._play(1))),
            Choice("Two divers", lambda: self.switch(self._play(2))),
            Choice("Field guide", lambda: self._visit(FieldGuide)),
            Choice("Best scores", lambda: self._visit(BestScoresPage)),
            Choice("Settings", lambda: self._visit(SettingsPage)),
            Choice("Controls", lambda: self._visit(ControlsPage)),
            Choice("Credits", lambda: self._visit(Credits)),
            Choice("Quit", self.quit),
        ]
        self.menu = Menu(self, self.cabinet, choices, y=30, pitch=16)
        self.menu.select(self._place)
        self.say("{choose}: choose{shortcut}")

    def respond(self, intent: Intent) -> None:
        self._idle = 0 if any(intent) else self._idle + 1
        if self.pads[0].pressed("controls"):
            self._visit(ControlsPage)
        elif self.pads[0].pressed("escape"):
            # Twice to leave, since Escape is also the way back from every other page.
            if self.menu.place == len(self.menu.choices) - 1:
                self.quit()
            self.menu.select(-1)
        elif self._idle == IDLE_FRAMES:
            self.switch(self._attract_loop())
        else:
            self.menu.update(intent)

    def _play(self, players: int) -> ds.SceneSource:
        return partial(Play, self.cabinet, self.then, players=players)

    def _visit(self, page: type[Page]) -> None:
        self.switch(page(self.cabinet, partial(Title, self.cabinet, place=self.menu.place)))

    def _attract_loop(self) -> ds.SceneSource:
        cabinet, attract = self.cabinet, Attract(self._play(1), self.then)
        scores = partial(BestScoresPage, cabinet, partial(intro, cabinet), attract)
        return partial(
            FieldGuide, cabinet, partial(Demonstration, cabinet, scores, attract), attract
        )
