"""What a game sees of its players: buttons, named actions and the stylus, one frame at a time."""

import enum
from collections.abc import Iterable
from typing import NamedTuple

from dsengine.errors import UnknownNameError


class Button(enum.IntFlag):
    """The DS's buttons, with the bits that libnds gives them. Combine them with `|`."""

    A = 1 << 0
    B = 1 << 1
    SELECT = 1 << 2
    START = 1 << 3
    RIGHT = 1 << 4
    LEFT = 1 << 5
    UP = 1 << 6
    DOWN = 1 << 7
    R = 1 << 8
    L = 1 << 9
    X = 1 << 10
    Y = 1 << 11
    TOUCH = 1 << 12  # The stylus is on the bottom screen.


# A button, or the name of an action in the game's `Controls`. A button's name is in lower case.
Action = Button | str
Point = tuple[int, int]

BUTTON_NAMES = tuple(name.lower() for name in Button.__members__)
_RIGHT, _LEFT, _UP, _DOWN = map(int, (Button.RIGHT, Button.LEFT, Button.UP, Button.DOWN))


class InputFrame(NamedTuple):
    """All that reaches a game from outside in one frame, and so all that a replay must hold."""

    held: tuple[int, ...]  # Each player's actions, as `ActionBits`.
    touch: Point | None = None
    captured: str | None = None  # The answer to `Scene.capture`.
    focus_lost: bool = False


class ActionBits(dict[Action, int]):
    """The bit of each button and action, as a plain int: arithmetic on flags is slow."""

    def __init__(self, actions: Iterable[str] = ()) -> None:
        self.names = tuple(dict.fromkeys([*BUTTON_NAMES, *actions]))
        super().__init__((name, 1 << bit) for bit, name in enumerate(self.names))

    def __missing__(self, action: Action) -> int:
        if not isinstance(action, Button):
            raise UnknownNameError("action", action, self.names)
        self[action] = int(action)
        return int(action)


class Pad:
    """One player's input on this frame.

    `dx` and `dy` are -1, 0 or 1 from the d-pad, with down positive. `touch` is the stylus's
    (x, y) on the bottom screen, or None while it is lifted; only the first player has it.
    Given several buttons, as in `Button.A | Button.START`, each test asks about any of them.

    >>> pad = Pad()
    >>> pad.latch(Button.A | Button.LEFT)
    >>> pad.pressed(Button.A), pad.dx
    (True, -1)
    >>> pad.latch(Button.A)
    >>> pad.pressed(Button.A), pad.held(Button.A), pad.released(Button.LEFT)
    (False, True, True)
    """

    __slots__ = ("_before", "_bits", "_now", "dx", "dy", "touch")

    def __init__(self, bits: ActionBits | None = None) -> None:
        self._bits = ActionBits() if bits is None else bits
        self._now = self._before = 0
        self.dx = self.dy = 0
        self.touch: Point | None = None

    def held(self, action: Action) -> bool:
        """Whether it is down."""
        return self._now & self._bits[action] != 0

    def pressed(self, action: Action) -> bool:
        """Whether it went down on this frame."""
        return self._now & ~self._before & self._bits[action] != 0

    def released(self, action: Action) -> bool:
        """Whether it came up on this frame."""
        return self._before & ~self._now & self._bits[action] != 0

    def latch(self, held: int) -> None:
        """Begin a new frame with these bits down. The console calls this."""
        self._before = self._now
        if held != self._now:
            self._now = held = int(held)
            self.dx = bool(held & _RIGHT) - bool(held & _LEFT)
            self.dy = bool(held & _DOWN) - bool(held & _UP)
