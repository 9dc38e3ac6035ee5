"""Whole-screen flashes, kept gentle and never more than three to a second."""

import dsengine as ds

FLASH_GAP = 21  # Frames. Four flashes then span more than a second.
FLASH_FRAMES = 10


class Flashes:
    """`strength` runs from 0, for none, to 1."""

    def __init__(self, screen: ds.Screen, strength: float) -> None:
        self._screen = screen
        self._strength = strength
        self._wait = 0

    def flash(self, brightness: float) -> None:
        """Flash, unless the last one was too recent or a fade is under way."""
        screen = self._screen
        if self._strength and not self._wait and not screen.fading:
            self._wait = FLASH_GAP
            screen.brightness = brightness * self._strength
            screen.fade(0, FLASH_FRAMES)

    def update(self) -> None:
        """Let one frame pass."""
        self._wait = max(0, self._wait - 1)
