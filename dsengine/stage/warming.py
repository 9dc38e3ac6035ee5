"""Runs every kernel once, so that none is compiled or loaded in the middle of a game."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator

import numpy as np

from dsengine.assets import Sheet
from dsengine.jit import on_compile
from dsengine.palette import Palette
from dsengine.stage.effects import gradient
from dsengine.stage.screen import Screen


def warm_up() -> None:
    """Compile the stage and the compositor, or load them from the cache."""
    screen = Screen()
    with (
        contextlib.ExitStack() as meanwhile,
        on_compile(lambda: meanwhile.enter_context(_compositor_compiling())),
    ):
        _use_stage(screen)
    screen.render()


@contextlib.contextmanager
def _compositor_compiling() -> Iterator[None]:
    """Have another process put it in the cache, since numba compiles one thing at a time."""
    if getattr(sys, "frozen", False) or not sys.executable:  # There is no Python to start.
        yield
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-c", "import dsengine.video as video; video.warm_up()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stderr=subprocess.DEVNULL,  # If it fails, so will the compile that then happens here.
    ) as process:
        try:
            yield
            process.wait()
        finally:
            process.kill()


def _use_stage(screen: Screen) -> None:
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
