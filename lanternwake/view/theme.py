"""The colours of text and drawing, chosen to match the art, and one way to write on a screen."""

from typing import Literal

import dsengine as ds

CREAM = "#ffef9c"
AMBER = "#ffc64a"
BRASS = "#de9429"
SHADOW = "#391829"
MINT = "#73efbd"
ROSE = "#ff84b5"
VIOLET = "#b594ff"
FOAM = "#a5e7f7"
SLATE = "#8ca5bd"
ALARM = "#ff5a4a"
UNLIT = "#31424a"

MIDDLE = 128


def write(
    screen: ds.Screen,
    text: object,
    y: float,
    color: str = CREAM,
    *,
    x: float = MIDDLE,
    align: Literal["left", "center", "right"] = "center",
    scale: int = 1,
) -> ds.Label:
    """Add a label with a shadow, centred on the screen unless told otherwise."""
    return screen.text(text, x, y, color=color, shadow=SHADOW, align=align, scale=scale)


def blinking(frame: int) -> bool:
    """On and off twice a second, which is slow enough for everyone's eyes."""
    return frame % 30 < 18
