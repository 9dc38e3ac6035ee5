"""The colours of text and drawing, chosen to match the art, and one way to write on a screen."""

import dsengine as ds

CREAM = "#ffef9c"
AMBER = "#ffc64a"
BRASS = "#de9429"
SHADOW = "#391829"
OUTLINE = "#101829"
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
    align: ds.Align = "center",
    scale: int = 1,
) -> ds.Label:
    """Add a label with an outline, which keeps it legible over the reef."""
    return screen.text(text, x, y, color=color, outline=OUTLINE, align=align, scale=scale)


def blinking(frame: int) -> bool:
    """On and off twice a second, which is slow enough for everyone's eyes."""
    return frame % 30 < 18
