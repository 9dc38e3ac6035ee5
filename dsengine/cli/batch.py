"""What the converting commands share: they run for a tenth of a second, often under make."""

import atexit
import contextlib
import gc
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def batch_command() -> Iterator[None]:
    """Start and end quickly, and stop as tidily for `kill` as for Ctrl-C."""
    # The collector is spared its passes over numpy's modules, both while importing and at exit.
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)
    gc.disable()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
        gc.enable()
