"""Makes a held button repeat, as menus need."""


class Repeater:
    """Fires on a press, then `after` frames later and `every` few frames while it stays held.

    A button that was already down, as when a menu comes up in mid-play, never fires.

    >>> repeater = Repeater(after=3, every=2)
    >>> [frame for frame in range(8) if repeater.update(pressed=frame == 0, held=True)]
    [0, 3, 5, 7]
    """

    def __init__(self, *, after: int = 20, every: int = 5) -> None:
        if after < 1 or every < 1:
            raise ValueError(f"after and every are 1 frame or more, not {after} and {every}")
        self._after, self._every = after, every
        self._wait: int | None = None

    def update(self, *, pressed: bool, held: bool) -> bool:
        """Let one frame pass, and say whether to act on it."""
        if pressed:
            self._wait = self._after
        elif not held or self._wait is None:
            self._wait = None
            return False
        elif self._wait > 1:
            self._wait -= 1
            return False
        else:
            self._wait = self._every
        return True
