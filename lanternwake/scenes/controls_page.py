"""Rebinding each player's keys and gamepad. Nothing changes until it is confirmed."""

import re
from functools import partial

import dsengine as ds
from lanternwake.controls import ACTIONS
from lanternwake.scenes.menu import Intent
from lanternwake.scenes.page import FOOTER_TOP, Page
from lanternwake.view.theme import AMBER, CREAM, FOAM, ROSE, SLATE, write

BUTTONS = ("Confirm", "Cancel", "Defaults")
FIRST_ROW, LAST_ROW = -1, len(ACTIONS)  # The choice of player, and the buttons.
ROWS_Y, ROW_PITCH, BUTTONS_Y, BUTTON_PITCH = 47, 12, 149, 64
USAGE = "{choose}: change   {back}: cancel"
PATIENCE = 5 * 60  # A pad has no Escape, so a wait for a press also ends by itself.
RESERVED = re.compile(r"f\d+|pause")  # The window's keys.


class ControlsPage(Page):
    water = 3

    def lay_out(self) -> None:
        self.draft = self.cabinet.controls.copy()
        self._player = self._button = 0
        self._row = 0
        self._waiting: ds.Timer | None = None
        self._clashed: set[tuple[int, str]] = set()
        screen = self.bottom
        write(self.top, "Controls", 16, AMBER, scale=2)
        write(self.top, "A lone diver can use either set", 42)
        self._whose = write(screen, "", 20)
        write(screen, f"{'':12}{'KEY':<11}{'GAMEPAD':<12}", 35, FOAM)
        self._rows = [write(screen, "", ROWS_Y + ROW_PITCH * row) for row in range(len(ACTIONS))]
        self._buttons = [
            write(screen, "", BUTTONS_Y, x=BUTTON_PITCH * (it + 1)) for it in range(len(BUTTONS))
        ]
        self.say(USAGE)
        self._show()

    def respond(self, intent: Intent) -> None:
        if self._waiting or not any(intent):
            return
        if intent.touch:
            self._point_at(*intent.touch)
            intent = Intent(choose=intent.touch[1] < FOOTER_TOP)
        if intent.back:
            self.go_back()
        elif intent.choose and self._row == LAST_ROW:
            (self._confirm, self.go_back, self._restore)[self._button]()
        elif intent.choose and self._row != FIRST_ROW:
            self.sound("menu_choose")
            self.capture(self._bind)
            self._waiting = self.after(PATIENCE, partial(self._bind, "escape"))
            self.say("Press a {key}, or {give_up} to skip", AMBER)
        else:
            self._move(intent)
        self._show()

    def _point_at(self, x: int, y: int) -> None:
        self._row = max(FIRST_ROW, min((y - ROWS_Y + 2) // ROW_PITCH, LAST_ROW))
        self._button = max(0, min(round(x / BUTTON_PITCH) - 1, len(BUTTONS) - 1))

    def _move(self, intent: Intent) -> None:
        self.sound("menu_move")
        if intent.dy:
            self._row = (self._row + intent.dy - FIRST_ROW) % (len(ACTIONS) + 2) + FIRST_ROW
        elif self._row == LAST_ROW:
            self._button = (self._button + intent.dx) % len(BUTTONS)
        elif intent.dx or intent.choose:
            self._player = 1 - self._player

    def _bind(self, source: str) -> None:
        assert self._waiting is not None
        self._waiting.cancel()
        self._waiting = None
        self.capture(None)
        action, player, label = ACTIONS[self._row], self._player, ds.source_label(source)
        if source == "escape":
            self.say(USAGE)
        elif RESERVED.fullmatch(source):
            self.say(f"{label} belongs to the window", ROSE)
        else:
            self._clashed = {*self.draft.clashes(source, player=player)}
            self._clashed.discard((player, action))
            self.draft.rebind(action, source, player=player)
            self.say(USAGE)
            for owner, lost in self._clashed:
                now = self.draft.label(lost, player=owner, gamepad=not ds.is_key(source))
                whose = "" if owner == player else f"diver {owner + 1} "
                self.say(f"Clash: {whose}{lost.removeprefix('swim_')} is now {now}", ROSE)
        self.sound("menu_choose")
        self._show()

    def _restore(self) -> None:
        self.sound("menu_choose")
        self.draft.reset()
        self._clashed = set()
        self.say("Defaults restored. Confirm to keep", AMBER)

    def _confirm(self) -> None:
        self.cabinet.controls.adopt(self.draft)
        self.sound("menu_choose")
        self.switch(self.then)

    def _show(self) -> None:
        player = self._player
        self._whose.text = f"←  Diver {player + 1}  →"
        self._whose.color = CREAM if self._row == FIRST_ROW else SLATE
        for row, (action, label) in enumerate(zip(ACTIONS, self._rows, strict=True)):
            here = row == self._row
            key, pad = (self.draft.label(action, player=player, gamepad=it) for it in (False, True))
            if here and self._waiting:
                key = pad = "..."
            name = action.replace("_", " ").capitalize()
            label.text = f"{'→' * here:2}{name:<12}{key:<11.10}{pad:<12.12}  "
            label.color = CREAM if here else ROSE if (player, action) in self._clashed else SLATE
        for place, (text, label) in enumerate(zip(BUTTONS, self._buttons, strict=True)):
            here = (self._row, self._button) == (LAST_ROW, place)
            label.text, label.color = (f"→{text}←", CREAM) if here else (text, SLATE)
