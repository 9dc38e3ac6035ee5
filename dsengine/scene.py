"""The class that a game's title page, play field or menu is made from."""

import copy
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from dsengine.hooks import warn_of_slips

if TYPE_CHECKING:
    from dsengine.audio import Mixer
    from dsengine.console import Console
    from dsengine.input import Pad
    from dsengine.kit import Random
    from dsengine.stage import Screen
    from dsengine.timers import Timer

HOOKS = ("start", "update", "leave", "focus_lost", "state_hash")


class _NotYet:
    """Explains an attribute that is read before the console has set it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, scene: object, owner: type) -> NoReturn:
        raise AttributeError(
            f"{owner.__name__} has no `{self._name}` until it starts. Move this from `__init__` to "
            "`start`. To start a scene, hand it to ds.run, ds.Console or `switch`."
        )


class Scene:
    """One part of a game. Override `start` and `update`, and the other hooks as needed.

    The attributes below are set just before `start`. An `__init__` of your own can take whatever
    arguments it likes, and need not call this class's.
    """

    console: "Console"
    top: "Screen"
    bottom: "Screen"
    audio: "Mixer"
    random: "Random"
    pads: "tuple[Pad, ...]"  # One for each player of the console's `Controls`.

    if not TYPE_CHECKING:
        console, top, bottom, audio, random, pads = (_NotYet() for _ in range(6))

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        warn_of_slips(cls, Scene, HOOKS)

    def start(self) -> None:
        """Hook: fill the screens, which are empty."""

    def update(self, pad: "Pad") -> None:
        """Hook: play one frame, a 60th of a second. `pad` is the first player's."""

    def leave(self) -> None:
        """Hook: the scene is giving way to another, or the run is ending. Its sprites remain."""

    def focus_lost(self) -> None:
        """Hook: the player has turned to another window, so a pause menu may be due.

        This frame is played; the window then rests until the player is back.
        """

    def state_hash(self) -> int | str:
        """Hook: sum up the game's state, so that a replay can tell where it diverges.

        Leave out whatever depends on drawing, sound, the clock or saved scores. Any text will
        do, such as `repr((self.score, self.x))`, but not `hash()` of a string, which differs
        from run to run. By default, it covers `self.random` and where each sprite is.
        """
        places = zlib.crc32(self.top.digest() + b"/" + self.bottom.digest())
        return f"{places} {copy.deepcopy(self.random).random()}"

    def after(self, frames: int, callback: Callable[[], object]) -> "Timer":
        """Call back once, before the `update` that is `frames` frames from now."""
        return self.console.timers.add(frames, callback)

    def every(self, frames: int, callback: Callable[[], object]) -> "Timer":
        """Call back every `frames` frames, until the timer is cancelled or the scene ends."""
        return self.console.timers.add(frames, callback, repeat=True)

    def switch(self, scene: "SceneSource") -> None:
        """Give way to another scene when this frame ends.

        Both screens are emptied, and this scene's timers, watches and looping sounds end.
        """
        self.console.next_scene = scene

    def quit(self) -> None:
        """End the run when this frame ends."""
        self.console.finished = True

    def watch(self, name: str, value: object) -> None:
        """Show a value in the inspector. A function is called whenever the inspector is drawn."""
        self.console.watches[name] = value

    def capture(self, callback: Callable[[str], object] | None) -> None:
        """Hand the next key, pad button or stick direction to `callback`, for a controls screen.

        That press drives no action, and even Escape is handed over, as "escape". None cancels.
        """
        self.console.devices.on_capture = callback


# A scene, its class, or any function that makes one.
SceneSource = Scene | Callable[[], Scene]
