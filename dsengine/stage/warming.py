"""Runs every kernel once, so that none is compiled or loaded in the middle of a game."""

import numpy as np

from dsengine.assets import Sheet
from dsengine.palette import Palette
from dsengine.stage.effects import gradient
from dsengine.stage.screen import Screen


def warm_up() -> None:
    """Compile the stage and the compositor, or load them from the cache."""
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
    screen.render()
