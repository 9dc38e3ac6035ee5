"""Runs every kernel once, so that none is compiled or loaded in the middle of a game."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

from dsengine.assets import Sheet
from dsengine.jit import has_cache, on_compile
from dsengine.palette import Palette
from dsengine.stage.effects import gradient
from dsengine.stage.screen import Screen
from dsengine.video.compositor import compose

# Two, side by side, since numba compiles one thing at a time.
COMPILING_PROGRAMS = (
    "from dsengine.stage.warming import use_stage; use_stage()",
    "from dsengine.video import warm_up; warm_up()",
)
POLL_SECONDS = 0.02


class _NotCachedError(Exception):
    """Calls off a compile before it has loaded the compiler."""


def warm_up(meanwhile: Callable[[], object] | None = None) -> None:
    """Compile the stage and the compositor, or load them from the cache.

    Other processes do the compiling, and `meanwhile` is called often until they have finished.
    """
    if has_cache(compose) and sys.executable and not getattr(sys, "frozen", False):
        with contextlib.suppress(_NotCachedError), on_compile(_call_off):
            use_stage().render()
            return
        _fill_cache(meanwhile)
    use_stage().render()


def _call_off() -> None:
    raise _NotCachedError


def _fill_cache(meanwhile: Callable[[], object] | None) -> None:
    """The compiler never gives back its 60 MB, so it runs in processes that end."""
    with contextlib.ExitStack() as cleanup:
        processes = []
        for program in COMPILING_PROGRAMS:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                stderr=subprocess.DEVNULL,  # If it fails, so will the compile that follows here.
            )
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
            processes.append(process)
        while any(process.poll() is None for process in processes):
            if meanwhile:
                meanwhile()
            time.sleep(POLL_SECONDS)


def use_stage() -> Screen:
    """Call each of the stage's kernels on a new screen, and return it."""
    screen = Screen()
    dot = Sheet("dot", np.ones((1, 1, 1), np.uint8), Palette())
    sprite, canvas = screen.sprite(dot), screen.canvas()
    sprite.touches(screen.sprite(dot, frame=sprite.frame))
    canvas.points([(0, 0)], "white")
    canvas.line(0, 0, 1, 1, "white")
    canvas.rect(0, 0, 1, 1, "white")
    canvas.circle(0, 0, 1, "white")
    canvas.stamp(dot, 0, 0)
    canvas.touches(sprite)
    screen.text("A")
    screen.backdrop = gradient("black", "white")
    screen.advance()
    screen.commit()
    return screen
