"""Turns presses, stick movements and the stylus, as they happen, into one `InputFrame` a step."""

from collections.abc import Callable

from dsengine.input.controls import Controls
from dsengine.input.pad import Button, InputFrame, Point

# A stick must come back past a nearer mark to let go, so that it cannot flutter at the edge.
STICK_PRESS = 0.5
STICK_RELEASE = 0.35

_TOUCH = int(Button.TOUCH)


class Devices:
    """The keyboard, the gamepads and the stylus. No tap is lost, however short.

    Gamepads are numbered from 0 and dealt to the players in turn, so a lone player has them all.

    >>> devices = Devices(Controls())
    >>> devices.press("enter"); devices.release("enter")
    >>> devices.poll().held == (Button.START,), devices.poll().held == (0,)
    (True, True)
    """

    def __init__(self, controls: Controls) -> None:
        # While this is set, the next press drives no action and is reported for it instead.
        self.on_capture: Callable[[str], object] | None = None
        self._controls = controls
        # What a source drives is settled as it goes down, so rebinding it fires nothing.
        self._down: dict[tuple[str, int | None], tuple[int, ...]] = {}
        self._taps = [0] * controls.players
        self._last = (0,) * controls.players
        self._stylus: Point | None = None
        self._stylus_down = False
        self._captured: str | None = None
        self._focus_lost = False
        self._on_gamepad: dict[int | None, bool] = {}

    def using_gamepad(self, player: int | None = None) -> bool:
        """Whether a player's latest press, or anyone's, was on a gamepad.

        It is for wording hints. A replay does not hold it, so play must not depend on it.
        """
        return self._on_gamepad.get(player, False)

    def press(self, source: str, gamepad: int | None = None) -> None:
        """A source went down. `gamepad` says on which one, unless it is a key."""
        if (source, gamepad) in self._down:
            return
        players = range(self._controls.players)
        drives = [0 for _ in players]
        if self.on_capture is not None:
            self._captured = self._captured or source
        else:
            for player in players if gamepad is None else [gamepad % len(players)]:
                drives[player] = self._controls.bits_driven_by(source, player)
                self._taps[player] |= drives[player] & ~self._held(player)
        self._down[source, gamepad] = tuple(drives)
        for whose in (None, *(player for player in players if drives[player])):
            self._on_gamepad[whose] = gamepad is not None

    def release(self, source: str, gamepad: int | None = None) -> None:
        """A source came up."""
        self._down.pop((source, gamepad), None)

    def push(self, source: str, amount: float, gamepad: int) -> None:
        """A stick or trigger is now this far, from 0 to 1, in a source's direction."""
        if amount >= STICK_PRESS:
            self.press(source, gamepad)
        elif amount < STICK_RELEASE:
            self.release(source, gamepad)

    def unplug(self, gamepad: int) -> None:
        """Let go of everything on one gamepad."""
        self._down = {key: drives for key, drives in self._down.items() if key[1] != gamepad}

    def touch(self, point: Point | None) -> None:
        """The stylus is at a point on the bottom screen, or lifted."""
        if point is not None:
            self._stylus = point
            if not self._stylus_down:
                self._taps[0] |= _TOUCH
        self._stylus_down = point is not None

    def release_all(self) -> None:
        """Let go of everything."""
        self._down.clear()
        self._stylus_down = False

    def lose_focus(self) -> None:
        """Let go of everything, since no release will be heard, and tell the scene."""
        self.release_all()
        self._focus_lost = True

    def poll(self) -> InputFrame:
        """Return the input for the next step."""
        held = []
        for player, taps in enumerate(self._taps):
            # What came up and went down again since the last step is up now and down next time.
            self._taps[player] = again = taps & self._last[player]
            held.append((self._held(player) | taps) & ~again)
        self._last = tuple(held)
        touch = self._stylus if held[0] & _TOUCH else None
        frame = InputFrame(self._last, touch, self._captured, self._focus_lost)
        self._captured, self._focus_lost = None, False
        return frame

    def _held(self, player: int) -> int:
        held = _TOUCH if self._stylus_down and player == 0 else 0
        for drives in self._down.values():
            held |= drives[player]
        return held
