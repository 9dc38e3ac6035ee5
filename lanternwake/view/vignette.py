"""A scene for the menus: the Wick leads its wake round and round a lit lamp."""

import math

import dsengine as ds
from lanternwake.rules.fixtures import Kelp
from lanternwake.rules.space import SEABED, sine
from lanternwake.view.art import Art
from lanternwake.view.seabed import plant_kelp

LAP_FRAMES = 640
GLIMMERS = 9


class Vignette:
    """Adds to a screen that already has its sea."""

    def __init__(self, screen: ds.Screen, art: Art) -> None:
        self._lamp = (
            screen.sprite(art["lamp"], 120, SEABED - 40, depth=4, animation="lit"),
            screen.sprite(art["halo"], 104, SEABED - 56, depth=8, translucent=True),
        )
        for x in (30, 222):
            plant_kelp(screen, art, Kelp(x, tall=False))
        self._wick = screen.sprite(art["wick"], animation="swim")
        self._wake = [
            screen.sprite(art["glimmer"], depth=2, animation="happy") for _ in range(GLIMMERS)
        ]
        self._frames = 0
        self.update()

    def show(self, *, visible: bool) -> None:
        """Show or hide all but the kelp."""
        for sprite in (self._wick, *self._wake, *self._lamp):
            sprite.visible = visible

    def update(self) -> None:
        """Swim on for one frame."""
        self._frames += 1
        self._wick.center = _place(self._frames)
        self._wick.flip_x = sine(self._frames / LAP_FRAMES + 0.25) < 0
        for place, glimmer in enumerate(self._wake):
            glimmer.center = _place(self._frames - 22 - 12 * place)


def _place(frames: int) -> tuple[float, float]:
    angle = math.tau * frames / LAP_FRAMES
    return 128 + 96 * math.sin(angle), 112 + 22 * math.sin(2 * angle)
