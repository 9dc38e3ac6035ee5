"""Plays a session in the window: keys and mouse in, pictures and sound out, 60 times a second."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pyglet

from dsengine.session import Session
from dsengine.window.layout import Layout
from dsengine.window.opening import open_display
from dsengine.window.pacer import Pacer

if TYPE_CHECKING:
    from dsengine.input import Point

# Seconds between looks at the clock. pyglet's timers drift, so they never count the steps.
PLAYING_TICK = 1 / 240
RESTING_TICK = 1 / 10
JOYSTICK_TICK = 1 / 2


class Player:
    """Making one opens the window. It handles the window's events from `play` onwards."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._display = open_display(f"{session.title} (F1: keys)", session.options.scale)
        self._cleanup = contextlib.ExitStack()
        self._cleanup.callback(self._display.close)
        self._pacer = Pacer()
        self._focused = True
        self._resting = False
        self._touching = False
        self._stale = True
        self._fullscreen_key: str | None = None
        if session.options.fullscreen:
            self._display.switch_fullscreen()

    @contextlib.contextmanager
    def waiting_for_compiler(self) -> Iterator[Callable[[], None]]:
        """If anything is compiled within the block, say so and keep answering the desktop.

        It yields what to call while another process compiles.
        """
        from numba.core.event import install_listener

        from dsengine.window.waiting import WaitingNotice

        notice = WaitingNotice(self._display)
        with install_listener("numba:run_pass", notice):
            yield notice.tend

    def play(self) -> None:
        """Run until the session is over or the window is closed."""
        from dsengine.tools.toolbox import Toolbox
        from dsengine.window.gamepads import Gamepads
        from dsengine.window.speakers import Speakers

        console, options = self._session.console, self._session.options
        self._devices = console.devices
        self._tools = Toolbox(console, title=self._session.title, folder=options.captures)
        self._cleanup.callback(self._tools.close)
        self._speakers = None if options.mute else Speakers(console.audio)
        if self._speakers is not None:
            self._cleanup.callback(self._speakers.close)
        self._gamepads = None if options.no_pads else Gamepads(self._devices)
        if self._gamepads is not None:
            self._gamepads.start()
            self._cleanup.callback(self._gamepads.close)
            self._cleanup.callback(pyglet.clock.unschedule, self._gamepads.follow_joysticks)
            pyglet.clock.schedule_interval(self._gamepads.follow_joysticks, JOYSTICK_TICK)
        self._display.push_handlers(self)
        self._cleanup.callback(pyglet.clock.unschedule, self._tick)
        pyglet.clock.schedule_interval(self._tick, PLAYING_TICK)
        self._last_tick = time.perf_counter()
        pyglet.app.run(None)

    def close(self) -> None:
        """Close the window and the devices, and wait for any capture that is being written."""
        self._cleanup.close()

    def _tick(self, _seconds: float = 0) -> None:
        now = time.perf_counter()
        passed, self._last_tick = now - self._last_tick, now
        if not self._resting:
            self._step(self._pacer.steps(passed))
        if self._tools.update(now) or self._stale:
            self.on_draw()
        if self._session.over:
            pyglet.app.exit()

    def _step(self, count: int) -> None:
        for left in reversed(range(count)):
            if self._session.over:
                break
            began = time.perf_counter()
            self._session.step()
            if self._speakers is not None:
                self._speakers.update()
            if not left or self._session.over:
                self._session.console.render()
            self._tools.note_frame(time.perf_counter() - began, drawn=not left)
            self._stale = True

    def _settle(self) -> None:
        """Rest or play, and lay the window out, as the tools and the focus now require."""
        tools = self._tools
        layout = Layout(tools.side_by_side, tools.inspector.page is not None)
        if layout != self._display.layout:
            self._display.arrange(layout)
        resting = tools.paused or tools.helping or not self._focused
        if resting != self._resting:
            self._resting = resting
            pyglet.clock.unschedule(self._tick)
            pyglet.clock.schedule_interval(self._tick, RESTING_TICK if resting else PLAYING_TICK)
            if self._speakers is not None:
                (self._speakers.pause if resting else self._speakers.resume)()
            if self._gamepads is not None and not resting:
                self._gamepads.find_joysticks()
            self._last_tick = time.perf_counter()
        self.on_draw()

    def on_draw(self) -> None:
        self._display.show(self._tools.pictures())
        self._stale = False

    def on_expose(self) -> None:
        self._stale = True

    def on_resize(self, _width: int, _height: int) -> None:
        self._stale = True

    def on_close(self) -> bool:
        self._session.stop()
        pyglet.app.exit()
        return True

    def on_activate(self) -> None:
        if not self._focused:
            self._focused = True
            self._settle()

    def on_deactivate(self) -> None:
        self._display.forget_keys()
        self._touching = False
        if self._session.options.replay is None:
            self._devices.lose_focus()
            if not self._resting:
                self._step(1)  # So that a game's pause menu shows while the window rests.
            self._focused = False
            self._settle()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self.on_activate()
        name, tools = self._display.key_name(symbol), self._tools
        wanted = self._devices.on_capture is not None or self._session.console.controls.uses(name)
        if tools.helping:
            tools.helping = False
        elif wanted:
            self._devices.press(name)
            return True
        elif self._display.is_shortcut(modifiers):
            return True
        elif name == "f11" or (name == "escape" and self._display.fullscreen):
            self._fullscreen_key = name
        elif name == "escape":
            return self.on_close()
        elif name == "f6":
            tools.paused = True
            self._step(1)
        elif not tools.press(name):
            return True
        self._settle()
        return True

    def on_key_release(self, symbol: int, _modifiers: int) -> None:
        name = self._display.key_name(symbol)
        self._devices.release(name)
        # X11 makes a new window, which would miss the release of any key that is down.
        if name == self._fullscreen_key:
            self._fullscreen_key = None
            self._devices.release_all()
            self._display.switch_fullscreen()

    def on_mouse_press(self, x: float, y: float, button: int, _modifiers: int) -> None:
        self.on_activate()
        if button == pyglet.window.mouse.LEFT:
            point = self._stylus(x, y)
            self._touching = point is not None
            self._devices.touch(point)

    def on_mouse_drag(self, x: float, y: float, *_details: float) -> None:
        if self._touching:
            self._devices.touch(self._stylus(x, y, clamp=True))

    def on_mouse_release(self, _x: float, _y: float, button: int, _modifiers: int) -> None:
        if button == pyglet.window.mouse.LEFT:
            self._touching = False
            self._devices.touch(None)

    def _stylus(self, x: float, y: float, *, clamp: bool = False) -> "Point | None":
        return self._display.placement.stylus(x, self._display.height - 1 - y, clamp=clamp)
