"""The table of best scores, and entering one's initials in it."""

from collections.abc import Sequence
from functools import partial

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.rules import Diver
from lanternwake.saves import LETTERS, MOST_POINTS, PLACES, Entry
from lanternwake.scenes.menu import Intent
from lanternwake.scenes.page import Page
from lanternwake.view.theme import AMBER, CREAM, FOAM, MINT, SLATE, write

DEAF_FRAMES = 30  # Whoever was still chiming as the game ended must not enter a letter by it.


def after_game(cabinet: Cabinet, divers: Sequence[Diver], then: ds.SceneSource) -> ds.Scene:
    """Ask each diver who has earned a place for initials, and go on to `then`."""
    for place, diver in enumerate(divers):
        if cabinet.ranked and cabinet.scores.qualifies(diver.score):
            return Initials(cabinet, partial(after_game, cabinet, divers[place + 1 :], then), diver)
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
            self.footer.text = "Enter: carry on"


class Initials(Page):
    heading = "Well dived!"
    water = 5

    def __init__(self, cabinet: Cabinet, then: ds.SceneSource, diver: Diver) -> None:
        super().__init__(cabinet, then)
        self._diver = diver
        self._letters = [0, 0, 0]
        self._place = 0
        self._saved = False

    def lay_out(self) -> None:
        diver = self._diver
        write(self.top, f"Diver {diver.number + 1}, wave {diver.reef.wave.number}", 22, FOAM)
        write(self.top, diver.score, 38, AMBER, scale=3)
        write(self.bottom, "Sign the log with your initials", 48)
        self._labels = [write(self.bottom, "", 90, x=97 + 32 * it, scale=4) for it in range(3)]
        self._arrows = [write(self.bottom, it, y, AMBER) for it, y in (("↑", 76), ("↓", 124))]
        self.footer.text = "↑ ↓: letter   Enter: next"
        self._show()

    def respond(self, intent: Intent) -> None:
        if self.frames < DEAF_FRAMES or not (
            intent.dx or intent.dy or intent.choose or intent.back
        ):
            return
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
        if not self._saved:  # The window is closing, and the score was fairly won.
            self._save()

    def _save(self) -> Entry:
        initials = "".join(LETTERS[letter] for letter in self._letters)
        entry = Entry(initials, min(self._diver.score, MOST_POINTS), self._diver.reef.wave.number)
        self.cabinet.scores.add(entry)
        self._saved = True
        return entry

    def _show(self) -> None:
        for place, label in enumerate(self._labels):
            label.text = LETTERS[self._letters[place]]
            label.color = CREAM if place == self._place else SLATE
        for arrow in self._arrows:
            arrow.x = self._labels[self._place].x - 1
