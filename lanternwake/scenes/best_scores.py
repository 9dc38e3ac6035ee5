"""The table of best scores, and entering one's initials in it."""

from functools import partial

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.rules import Diver
from lanternwake.saves import LETTERS, PLACES, Entry
from lanternwake.scenes.menu import Intent
from lanternwake.scenes.page import FOOTER_TOP, Page
from lanternwake.view.theme import AMBER, CREAM, FOAM, MINT, SLATE, write

DEAF_FRAMES = 30  # Whoever was still chiming as the game ended must not enter a letter by it.
FIRST_X, PITCH = 97, 32  # Of the three letters.
LETTER_TOP, LETTER_BOTTOM = 88, 120


def after_game(cabinet: Cabinet, then: ds.SceneSource) -> ds.Scene:
    """Ask each diver who has earned a place for initials, and go on to `then`."""
    if diver := cabinet.next_to_sign():
        return Initials(cabinet, partial(after_game, cabinet, then), diver)
    return then() if callable(then) else then


class BestScoresPage(Page):
    heading = "Best scores"
    water = 3
    newest: Entry | None = None

    def lay_out(self) -> None:
        entries = self.cabinet.scores.entries
        write(self.bottom, f"{'':7}{'SCORE':>10}{'WAVE':>7}", 44, FOAM)
        for place in range(PLACES):
            entry = entries[place] if place < len(entries) else None
            initials, score, wave = entry or ("---", "-", "-")
            color = SLATE if entry is None else MINT if entry == self.newest else CREAM
            line = f"{place + 1}   {initials}{score:>10}{wave:>7}"
            write(self.bottom, line, 58 + 13 * place, color)
        if not self.attract:
            self.say("{choose}: carry on")


class Initials(Page):
    heading = "Well dived!"
    water = 5

    def __init__(self, cabinet: Cabinet, then: ds.SceneSource, diver: Diver) -> None:
        super().__init__(cabinet, then)
        self._diver = diver
        self._letters = [0, 0, 0]
        self._place = 0

    def lay_out(self) -> None:
        diver = self._diver
        write(self.top, f"Diver {diver.number + 1}, wave {diver.reef.wave.number}", 22, FOAM)
        write(self.top, diver.score, 38, AMBER, scale=3)
        write(self.bottom, "Sign the log with your initials", 48)
        self._labels = [
            write(self.bottom, "", 90, x=FIRST_X + PITCH * it, scale=4) for it in range(3)
        ]
        self._arrows = [write(self.bottom, it, y, AMBER) for it, y in (("↑", 76), ("↓", 124))]
        self.say("↑ ↓: letter   {choose}: next")
        self._show()

    def respond(self, intent: Intent) -> None:
        if self.frames < DEAF_FRAMES or not any(intent):
            return
        if intent.touch:
            intent = self._touched(*intent.touch)
        if intent.choose and self._place == 2:
            self.sound("menu_choose")
            table = BestScoresPage(self.cabinet, self.then)
            table.newest = self._save()
            self.switch(table)
            return
        self.sound("menu_move")
        self._letters[self._place] = (self._letters[self._place] - intent.dy) % len(LETTERS)
        self._place = max(0, min(self._place + intent.dx + intent.choose - intent.back, 2))
        self._show()

    def leave(self) -> None:
        if self._diver in self.cabinet.unsigned:  # The window is closing.
            self._save()

    def _save(self) -> Entry:
        initials = "".join(LETTERS[letter] for letter in self._letters)
        return self.cabinet.sign(self._diver, initials)

    def _touched(self, x: int, y: int) -> Intent:
        """A touch above or below a letter turns it, and one on the footer moves on."""
        if y >= FOOTER_TOP:
            return Intent(choose=True)
        self._place = max(0, min(round((x - FIRST_X) / PITCH), 2))
        return Intent(dy=(y > LETTER_BOTTOM) - (y < LETTER_TOP))

    def _show(self) -> None:
        for place, label in enumerate(self._labels):
            label.text = LETTERS[self._letters[place]]
            label.color = CREAM if place == self._place else SLATE
        for arrow in self._arrows:
            arrow.x = self._labels[self._place].x - 1
