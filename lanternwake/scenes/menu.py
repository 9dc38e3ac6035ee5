"""Reading menu input from every player's pad, and a list of choices with a cursor."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.rules.space import side
from lanternwake.view.theme import AMBER, CREAM, MIDDLE, SLATE, write

D_PAD = ds.Button.LEFT | ds.Button.RIGHT | ds.Button.UP | ds.Button.DOWN
CHOOSING = ds.Button.A | ds.Button.START


class Intent(NamedTuple):
    """What a player wants of a menu on this frame."""

    dx: int = 0
    dy: int = 0
    choose: bool = False
    back: bool = False
    touch: tuple[int, int] | None = None


class IntentReader:
    """A direction that is held repeats."""

    def __init__(self) -> None:
        self._way = 0, 0
        self._repeater = ds.Repeater()

    def read(self, pads: Sequence[ds.Pad]) -> Intent:
        """Call once a frame."""
        way = next(((pad.dx, pad.dy) for pad in pads if pad.dx or pad.dy), (0, 0))
        fresh = any(pad.pressed(D_PAD) for pad in pads)
        dx, dy = way if self._repeater.update(pressed=fresh, held=way == self._way) else (0, 0)
        self._way = way
        return Intent(
            dx,
            dy,
            choose=any(pad.pressed(CHOOSING) for pad in pads),
            back=any(pad.pressed(ds.Button.B) or pad.pressed("escape") for pad in pads),
            touch=pads[0].touch if pads[0].pressed(ds.Button.TOUCH) else None,
        )


class Choice(NamedTuple):
    """One line of a menu. `adjust` takes -1 or 1, from left or right, or a touch on that side."""

    text: str
    choose: Callable[[], object]
    adjust: Callable[[int], object] | None = None


class Menu:
    """Choices down the middle of the bottom screen, from `y`, `pitch` pixels apart."""

    def __init__(
        self, scene: ds.Scene, cabinet: Cabinet, choices: Sequence[Choice], *, y: int, pitch: int
    ) -> None:
        self.choices = choices
        self.place = 0
        self._y, self._pitch = y, pitch
        self._sound = partial(cabinet.sounds.play, scene.audio)
        self.labels = [
            write(scene.bottom, choice.text, y + pitch * place)
            for place, choice in enumerate(choices)
        ]
        self._arrows = [write(scene.bottom, arrow, y, AMBER) for arrow in "→←"]
        self.select(0)

    def select(self, place: int) -> None:
        """Move the cursor."""
        self.place = place % len(self.choices)
        chosen = self.labels[self.place]
        for label in self.labels:
            label.color = CREAM if label is chosen else SLATE
        for arrow, way in zip(self._arrows, (-1, 1), strict=True):
            arrow.x, arrow.y = MIDDLE + way * (chosen.width // 2 + 9), chosen.y

    def update(self, intent: Intent) -> None:
        """Move, adjust or choose."""
        touched = (intent.touch[1] - self._y + 3) // self._pitch if intent.touch else -1
        if tapped := 0 <= touched < len(self.choices):
            self.select(touched)
        choice = self.choices[self.place]
        if intent.touch and tapped and choice.adjust:
            choice.adjust(side(intent.touch[0] - MIDDLE))
            self._sound("menu_move")
        elif intent.choose or tapped:
            self._sound("menu_choose")
            choice.choose()
        elif intent.dy:
            self._sound("menu_move")
            self.select(self.place + intent.dy)
        elif intent.dx and choice.adjust:
            choice.adjust(intent.dx)
            self._sound("menu_move")

    def remove(self) -> None:
        """Take it off the screen."""
        for label in (*self.labels, *self._arrows):
            label.remove()
