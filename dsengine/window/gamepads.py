"""Gamepads and plain joysticks, feeding `Devices`. The game goes on without any that fail."""

import contextlib
import itertools
from types import MappingProxyType
from typing import Any

import pyglet

from dsengine.input import Devices
from dsengine.window.plugging import JoystickWatch

_RENAMED = MappingProxyType(
    {
        "leftshoulder": "l",
        "rightshoulder": "r",
        "lefttrigger": "l2",
        "righttrigger": "r2",
        "leftstick": "l3",
        "rightstick": "r3",
    }
)


class Gamepads:
    """Each device takes the lowest free number, so one that is plugged back in has its player."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._listeners: dict[Any, _Listener] = {}  # pyglet holds handlers only weakly.
        self._joysticks: list[Any] = []
        self._manager: Any = None
        self._watch = JoystickWatch()

    def start(self) -> None:
        """Open what is plugged in, and listen for gamepads that come and go."""
        # Where there are no device nodes, and on some Macs, even listing them raises.
        with contextlib.suppress(Exception):
            self._manager = pyglet.input.ControllerManager()
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)
        self.find_joysticks()

    def find_joysticks(self) -> None:
        """Look afresh for plain joysticks, whose coming and going pyglet does not report."""
        while self._joysticks:
            self.on_disconnect(self._joysticks.pop())
        with contextlib.suppress(Exception):
            self._add_joysticks(pyglet.input.get_joysticks())

    def follow_joysticks(self, _seconds: float = 0) -> None:
        """On Linux, take in those that have come or gone, leaving the rest as they are held."""
        if (found := self._watch.poll()) is None:
            return
        # pyglet closes a device when it is unplugged.
        for gone in [it for it in self._joysticks if not it.device.is_open]:
            self._joysticks.remove(gone)
            self.on_disconnect(gone)
        known = {it.device._filename for it in self._joysticks}
        self._add_joysticks([it for it in found if it.device._filename not in known])

    def close(self) -> None:
        """Close every device."""
        self._watch.close()
        if self._manager is not None:
            self._manager.remove_handlers(self)
        for device in list(self._listeners):
            self.on_disconnect(device)

    def on_connect(self, device: Any) -> None:
        if device not in self._listeners:
            with contextlib.suppress(Exception):
                device.open()
                self._listeners[device] = _Listener(self._devices, self._free_number())
                device.push_handlers(self._listeners[device])

    def on_disconnect(self, device: Any) -> None:
        if device in self._listeners:
            self._devices.unplug(self._listeners.pop(device).number)
            with contextlib.suppress(Exception):
                device.pop_handlers()
                device.close()

    def _add_joysticks(self, found: list[Any]) -> None:
        gamepads = {it.device.name for it in self._listeners if it not in self._joysticks}
        for joystick in found:
            if joystick.device.name not in gamepads:
                self._joysticks.append(joystick)
                self.on_connect(joystick)

    def _free_number(self) -> int:
        taken = {listener.number for listener in self._listeners.values()}
        return next(number for number in itertools.count() if number not in taken)


class _Listener:
    """One device's events."""

    def __init__(self, devices: Devices, number: int) -> None:
        self._devices = devices
        self.number = number

    def on_button_press(self, _device: object, name: str) -> None:
        self._devices.press(f"pad:{_RENAMED.get(name, name)}", self.number)

    def on_button_release(self, _device: object, name: str) -> None:
        self._devices.release(f"pad:{_RENAMED.get(name, name)}", self.number)

    def on_trigger_motion(self, _device: object, name: str, amount: float) -> None:
        self._devices.push(f"pad:{_RENAMED[name]}", amount, self.number)

    def on_dpad_motion(self, _device: object, vector: Any) -> None:
        self._lean("pad", vector.x, vector.y)

    def on_stick_motion(self, _device: object, name: str, vector: Any) -> None:
        self._lean("stick" if name == "leftstick" else "rstick", vector.x, vector.y)

    def on_joybutton_press(self, _device: object, index: int) -> None:
        self._devices.press(f"joy:{index}", self.number)

    def on_joybutton_release(self, _device: object, index: int) -> None:
        self._devices.release(f"joy:{index}", self.number)

    def on_joyaxis_motion(self, joystick: Any, axis: str, _value: float) -> None:
        if axis in ("x", "y"):
            self._lean("stick", joystick.x, -joystick.y)  # Here alone, down is positive.

    def on_joyhat_motion(self, _device: object, x: float, y: float) -> None:
        self._lean("pad", x, y)

    def _lean(self, part: str, x: float, y: float) -> None:
        for way, amount in (("left", -x), ("right", x), ("up", y), ("down", -y)):
            self._devices.push(f"{part}:{way}", amount, self.number)
