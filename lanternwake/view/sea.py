"""The scenery of one water: its gradient, its two layers, and how light it is."""

import math

import numpy as np

import dsengine as ds
from lanternwake.view.art import Art

GRADIENTS = (
    ("#4acece", "#29a5bd", "#187ba5", "#185a8c"),
    ("#5aad7b", "#298463", "#185a52", "#103942"),
    ("#4a94de", "#316bc6", "#214a9c", "#182963"),
    ("#291039", "#4a184a", "#7b294a", "#b54a39"),
    ("#080821", "#101039", "#181852", "#29216b"),
)
GLOW = 0.625  # How much of its light a halo adds to the water.
RIPPLE_LINES = 96  # The length of one ripple down the screen.


class Sea:
    """Fills a screen with water number `water`, counting from 1."""

    def __init__(self, screen: ds.Screen, art: Art, water: int) -> None:
        screen.backdrop = ds.gradient(*GRADIENTS[water - 1])
        screen.additive, screen.opacity = True, GLOW
        self._far = screen.background(art[f"far_{water}"], depth=110, parallax=1 / 3)
        screen.background(art[f"near_{water}"], depth=100)
        lines = np.arange(screen.height + RIPPLE_LINES)
        self._ripple = np.rint(2 * np.sin(lines * math.tau / RIPPLE_LINES)).astype(int)
        self._frames = 0

    def update(self) -> None:
        """Let the far layer waver."""
        if self._frames % 3 == 0:
            start = self._frames // 3 % RIPPLE_LINES
            self._far.shift_lines(x=self._ripple[start : start + ds.Screen.height])
        self._frames += 1
