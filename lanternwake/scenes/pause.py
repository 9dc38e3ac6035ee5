"""The menu that comes up over a paused game."""

from collections.abc import Callable

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.scenes.controls_page import ControlsPage
from lanternwake.scenes.menu import Choice, IntentReader, Menu
from lanternwake.scenes.page import Page
from lanternwake.scenes.settings_page import SettingsPage
from lanternwake.view.theme import AMBER, write


class PauseMenu:
    """Calls `resume` or `abandon` when the player has decided."""

    def __init__(
        self,
        scene: ds.Scene,
        cabinet: Cabinet,
        *,
        resume: Callable[[], None],
        abandon: Callable[[], None],
    ) -> None:
        self._scene = scene
        self._cabinet = cabinet
        self._resume = resume
        self._abandon = abandon
        self._intents = IntentReader()
        self.heading = write(scene.bottom, "", 44, AMBER, scale=2)
        self._menu: Menu | None = None
        self._offer()

    def update(self) -> None:
        """Let one frame pass."""
        assert self._menu is not None
        pads = self._scene.pads
        intent = self._intents.read(pads)
        # A pad's Start both pauses and chooses, and with the cursor on Resume, those agree.
        if not intent.choose and (intent.back or any(pad.pressed("pause") for pad in pads)):
            self._menu.choices[0].choose()
        elif pads[0].pressed("controls"):
            self._visit(ControlsPage)
        else:
            self._menu.update(intent)

    def remove(self) -> None:
        """Take it off the screen."""
        self.heading.remove()
        if self._menu:
            self._menu.remove()

    def _offer(self) -> None:
        self._ask(
            "Paused",
            Choice("Resume", self._resume),
            Choice("Settings", lambda: self._visit(SettingsPage)),
            Choice("Controls", lambda: self._visit(ControlsPage)),
            Choice("End the game", self._make_sure),
        )

    def _make_sure(self) -> None:
        self._ask(
            "End this game?",
            Choice("No, go back", self._offer),
            Choice("Yes, end it", self._abandon),
        )

    def _ask(self, heading: str, *choices: Choice) -> None:
        if self._menu:
            self._menu.remove()
        self.heading.text = heading
        self._menu = Menu(self._scene, self._cabinet, choices, y=80, pitch=16)

    def _visit(self, page: type[Page]) -> None:
        self._scene.switch(page(self._cabinet, self._scene))
