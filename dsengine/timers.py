"""Callbacks that are due after a number of frames."""

from collections.abc import Callable

from dsengine.checks import whole


class Timer:
    """A call that is waiting for its frame. `active` is false once it is over or cancelled."""

    def __init__(self, callback: Callable[[], object], period: int | None) -> None:
        self.callback = callback
        self.period = period
        self.active = True

    def cancel(self) -> None:
        """Make no more calls."""
        self.active = False


class Timers:
    """Timers by the frame on which they are due, so that waiting costs nothing.

    >>> timers = Timers()
    >>> _ = timers.add(2, lambda: print("ring"))
    >>> timers.advance()
    >>> timers.advance()
    ring
    """

    def __init__(self) -> None:
        self.now = 0
        self._due: dict[int, list[Timer]] = {}

    def add(self, frames: int, callback: Callable[[], object], *, repeat: bool = False) -> Timer:
        """Call back `frames` frames from now and, with `repeat`, as often again."""
        frames = whole(frames, "a timer's wait in frames")
        if not callable(callback):
            raise TypeError(
                f"a timer needs a function, not {callback!r}. Write self.spawn, not self.spawn()."
            )
        timer = Timer(callback, frames if repeat else None)
        self._due.setdefault(self.now + frames, []).append(timer)
        return timer

    def advance(self) -> None:
        """Let one frame pass, making its calls in the order in which they were set."""
        self.now += 1
        if self.now not in self._due:
            return
        for timer in self._due.pop(self.now):
            if timer.active:
                if timer.period is None:
                    timer.active = False
                else:
                    self._due.setdefault(self.now + timer.period, []).append(timer)
                timer.callback()

    def clear(self) -> None:
        """Cancel every timer."""
        for timers in self._due.values():
            for timer in timers:
                timer.cancel()
        self._due.clear()
