"""Volume, music, mute and the strength of flashes."""

from functools import partial

from lanternwake.saves import SETTINGS
from lanternwake.scenes.menu import Choice, Intent, Menu
from lanternwake.scenes.page import Page


class SettingsPage(Page):
    heading = "Settings"
    water = 2

    def lay_out(self) -> None:
        choices = [
            Choice(self._line(name), partial(self._nudge, name, 1), partial(self._nudge, name))
            for name in self.cabinet.settings.values
        ]
        choices.append(Choice("Done", self.go_back))
        self.menu = Menu(self, self.cabinet, choices, y=56, pitch=20)
        self.say("← →: change   {back}: done")

    def respond(self, intent: Intent) -> None:
        if intent.back:
            self.go_back()
        else:
            self.menu.update(intent)

    def leave(self) -> None:
        self.cabinet.settings.save()

    def _nudge(self, name: str, step: int) -> None:
        cabinet = self.cabinet
        cabinet.settings.nudge(name, step)
        cabinet.settings.apply(self.audio)
        self.menu.labels[self.menu.place].text = self._line(name)

    def _line(self, name: str) -> str:
        value, words = self.cabinet.settings.values[name], SETTINGS[name].words
        shown = words[value] if words else ("|" * value).ljust(SETTINGS[name].highest, "·")
        return f"{name.capitalize():<10}{shown:>10}"
