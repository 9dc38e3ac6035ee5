"""Notices when Linux's input devices change, and lists the joysticks without holding up a frame."""

import contextlib
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyglet

NODES = Path("/dev/input")


class JoystickWatch:
    """Listing opens every input device, which can take many frames, so a thread does it."""

    def __init__(self) -> None:
        self._listed = self._seen = _last_change()
        self._lister = ThreadPoolExecutor(1)
        self._listing: Future[list[Any]] | None = None

    def poll(self) -> list[Any] | None:
        """Return the joysticks, if there is a new list of them."""
        if self._listing is not None:
            if not self._listing.done():
                return None
            listing, self._listing = self._listing, None
            return None if listing.exception() else listing.result()
        before, self._seen = self._seen, _last_change()
        # A new node cannot be opened until it has its permissions, so it is left for one poll.
        if before == self._seen != self._listed:
            self._listed = self._seen
            self._listing = self._lister.submit(pyglet.input.get_joysticks)
        return None

    def close(self) -> None:
        """Wait for any listing to end."""
        self._lister.shutdown()


def _last_change() -> int | None:
    with contextlib.suppress(OSError):
        return NODES.stat().st_mtime_ns
    return None
