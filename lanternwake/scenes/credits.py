"""What the game is made of."""

from lanternwake.scenes.page import Page
from lanternwake.view.theme import CREAM, FOAM, write

SECTIONS = (
    ("Game, art, music and sound", "The dsengine project"),
    ("Made with", "dsengine, on Python, NumPy,\nNumba, pyglet, Pillow and Mido"),
    ("Free to share and change", "MIT licence"),
)


class Credits(Page):
    heading = "Credits"
    water = 4

    def lay_out(self) -> None:
        self.top.sprite(self.cabinet.art["logo"], 24, 18)
        for (role, names), y in zip(SECTIONS, (50, 84, 128), strict=True):
            write(self.bottom, role, y, FOAM)
            write(self.bottom, names, y + 12, CREAM)
        self.say("Thank you for diving")
