"""Keeps the window alive, and says why it waits, while the first start compiles the engine."""

import time
from typing import TYPE_CHECKING

import numpy as np
from numba.core import event

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.tools.lettering import notice

if TYPE_CHECKING:
    from dsengine.window.display import Display

REDRAW_SECONDS = 0.25


class WaitingNotice(event.Listener):  # type: ignore[misc]
    """Tends the window when asked, and between the compiler's passes. Closing it ends the run."""

    def __init__(self, display: "Display") -> None:
        self._display = display
        self._due = 0.0
        self._redraws = 0

    def tend(self) -> None:
        """Answer the desktop and redraw the notice, if it is time to."""
        if time.perf_counter() < self._due:
            return
        self._display.dispatch_events()
        if self._display.has_exit:
            raise SystemExit(0)
        self._redraws += 1
        pixels = np.zeros((2 * HEIGHT, WIDTH, 4), np.uint8)
        heading = "Compiling the engine" + "." * (self._redraws % 4)
        notice(pixels[:HEIGHT], [heading, "This happens only once."])
        self._display.show([pixels])
        self._due = time.perf_counter() + REDRAW_SECONDS

    def on_start(self, _event: event.Event) -> None:
        self.tend()

    on_end = on_start
