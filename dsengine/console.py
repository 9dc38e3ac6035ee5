"""Two screens, sound, input and the current scene, stepped a frame at a time with no window."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from dsengine.audio import Mixer
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.input import Action, Button, Controls, Devices, InputFrame, Pad, Point
from dsengine.input.sources import is_key, source_name
from dsengine.kit import Random
from dsengine.scene import Scene, SceneSource
from dsengine.stage import Screen
from dsengine.timers import Timers
from dsengine.video.state import aligned_bytes

__all__ = ["Console", "Scene"]

Actions = Action | Iterable[Action]


class Console:
    """Plays a scene, which is started at once. The same seed and input give the same game.

    >>> class Counter(Scene):
    ...     presses = 0
    ...     def update(self, pad):
    ...         self.presses += pad.pressed(Button.A)
    >>> console = Console(Counter)
    >>> console.step(frames=10, hold=Button.A)
    >>> console.scene.presses, console.frame_count
    (1, 10)
    """

    scene: Scene

    def __init__(
        self, scene: SceneSource, *, seed: int = 0, controls: Controls | None = None
    ) -> None:
        self.seed = seed
        self.controls = Controls() if controls is None else controls
        self.pixels = aligned_bytes(2 * HEIGHT * WIDTH * 4).reshape(2 * HEIGHT, WIDTH, 4)
        self.top = Screen("top", self.pixels[:HEIGHT])
        self.bottom = Screen("bottom", self.pixels[HEIGHT:])
        self.audio = Mixer()
        self.random = Random(seed)
        self.pads = tuple(Pad(self.controls.bits) for _ in range(self.controls.players))
        self.devices = Devices(self.controls)
        self.timers = Timers()
        self.watches: dict[str, object] = {}
        self.frame_count = 0
        self.finished = False
        self.next_scene: SceneSource | None = scene
        self._idle = InputFrame((0,) * self.controls.players)
        self._settled: InputFrame | None = self._idle  # Latching this again would change nothing.
        self._latched = self._idle
        self._keys: list[str] = []
        self._change_scene(first=True)

    def step(
        self,
        frames: int = 1,
        *,
        hold: Actions | Mapping[int, Actions] | None = None,
        keys: str | Iterable[str] | None = None,
        touch: Point | None = None,
    ) -> None:
        """Play some frames, or until the scene quits, without drawing them.

        `hold` is the first player's buttons and named actions, or `{player: those}`. `keys` is
        sources such as "space" or "pad:a", which go through the bindings as a player's would.
        `touch` is the stylus's (x, y). Whatever is left out is up.
        """
        if frames.__class__ is Button:
            raise TypeError("step's first argument is a number of frames. Write step(hold=button).")
        if hold is None and keys is None and touch is None and not self._keys:
            for _ in range(frames):
                self.advance(self._idle)
            return
        held = self._held_bits(hold, touch)
        steady = InputFrame(held, touch)
        for _ in range(frames):
            if keys is None and not self._keys:
                self.advance(steady)
            else:
                self._hold_keys(keys or ())
                typed = self.devices.poll()
                both = tuple(a | b for a, b in zip(held, typed.held, strict=True))
                self.advance(typed._replace(held=both, touch=touch))

    def tap(
        self, action: Actions | None = None, *, keys: str | None = None, touch: Point | None = None
    ) -> None:
        """Press and let go, which takes two frames."""
        self.step(hold=action, keys=keys, touch=touch)
        self.step()

    def frame(self) -> NDArray[np.uint8]:
        """Draw both screens and return a copy to keep: RGBA, uint8[384, 256, 4]."""
        return self.render().copy()

    def render(self) -> NDArray[np.uint8]:
        """Draw both screens and return `pixels` itself, which the next drawing overwrites."""
        self.top.render()
        self.bottom.render()
        return self.pixels

    def advance(self, given: InputFrame) -> None:
        """Play one frame: input, timers, the scene's update, motion, sound, then any switch."""
        if self.finished:
            return
        if given is not self._settled:
            self._latch(given)
        self.timers.advance()
        self.scene.update(self.pads[0])
        self.top.advance()
        self.bottom.advance()
        self.audio.advance()
        self.frame_count += 1
        if self.next_scene is not None:
            self._change_scene()

    def _latch(self, given: InputFrame) -> None:
        for pad, held in zip(self.pads, given.held, strict=True):
            pad.latch(held)
        self.pads[0].touch = given.touch
        if given.captured is not None and self.devices.on_capture is not None:
            callback, self.devices.on_capture = self.devices.on_capture, None
            callback(given.captured)
        if given.focus_lost:
            self.scene.focus_lost()
        uneventful = given.captured is None and not given.focus_lost
        self._settled = given if uneventful and given is self._latched else None
        self._latched = given

    def _change_scene(self, *, first: bool = False) -> None:
        while (source := self.next_scene) is not None:
            self.next_scene = None
            if not first:
                self._end_scene()
            first = False
            scene = source() if callable(source) else source
            if not isinstance(scene, Scene):
                raise TypeError(f"expected a Scene, its class or a function making one: {source!r}")
            scene.console, scene.top, scene.bottom = self, self.top, self.bottom
            scene.audio, scene.random, scene.pads = self.audio, self.random, self.pads
            self.scene = scene
            scene.start()

    def _end_scene(self) -> None:
        self.scene.leave()
        self.top.reset()
        self.bottom.reset()
        self.audio.stop_loops()
        self.timers.clear()
        self.watches.clear()
        self.devices.on_capture = None

    def _held_bits(
        self, hold: Actions | Mapping[int, Actions] | None, touch: Point | None
    ) -> tuple[int, ...]:
        bits, held = self.controls.bits, list(self._idle.held)
        if touch is not None:
            if not (0 <= touch[0] < WIDTH and 0 <= touch[1] < HEIGHT):
                raise ValueError(f"the stylus reaches from (0, 0) to (255, 191), not {touch}")
            held[0] = bits[Button.TOUCH]
        if isinstance(hold, (Button, str)):
            held[0] |= bits[hold]
            return tuple(held)
        for player, actions in hold.items() if isinstance(hold, Mapping) else [(0, hold or ())]:
            if not 0 <= player < len(held):
                raise ValueError(f"the controls have players 0 to {len(held) - 1}, not {player}")
            for action in [actions] if isinstance(actions, (Button, str)) else actions:
                held[player] |= bits[action]
        return tuple(held)

    def _hold_keys(self, keys: str | Iterable[str]) -> None:
        down = [source_name(key) for key in ([keys] if isinstance(keys, str) else keys)]
        for source in self._keys:
            if source not in down:
                self.devices.release(source, None if is_key(source) else 0)
        for source in down:
            self.devices.press(source, None if is_key(source) else 0)
        self._keys = down
