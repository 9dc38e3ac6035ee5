"""Sixty steps a second, whatever the monitor's rate."""

from dsengine.dimensions import FPS

LONGEST_CATCH_UP = 0.1  # Seconds. After a longer stall, the game carries on from where it was.


class Pacer:
    """Turns the time that has passed into whole steps, and carries the rest over.

    >>> pacer = Pacer()
    >>> sum(pacer.steps(1 / 144) for _ in range(144))
    60
    """

    def __init__(self) -> None:
        # From half a step, jitter on a 60 Hz monitor does not alternate between 0 steps and 2.
        self._owed = 0.5

    def steps(self, seconds: float) -> int:
        """Return how many steps are due after `seconds` more."""
        self._owed += min(max(seconds, 0), LONGEST_CATCH_UP) * FPS
        due = int(self._owed)
        self._owed -= due
        return due
