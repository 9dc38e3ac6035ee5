"""pyglet's own Controller and Joystick classes, on devices that exist only in memory."""

import os
import threading

import pyglet
import pytest

from dsengine import Button, Controls
from dsengine.input import Devices
from dsengine.window import plugging
from dsengine.window.gamepads import Gamepads

try:
    from pyglet.input import base
except Exception as error:
    pytest.skip(f"pyglet.input needs system libraries: {error}", allow_module_level=True)
from pyglet.input.controller import Relation


class Device(base.Device):
    def __init__(self, name, node=None):
        super().__init__(None, name)
        self._filename = node
        self.buttons = [base.Button(str(index)) for index in range(2)]
        self.x, self.y, self.z = (base.AbsoluteAxis(axis, 0, 200) for axis in "xyz")

    def get_controls(self):
        return [*self.buttons, self.x, self.y, self.z]


def gamepad(name="pad"):
    mapping = {"a": Relation("button", 0), "leftshoulder": Relation("button", 1)}
    axes = ("leftx", "lefty", "righttrigger")
    mapping |= {axis: Relation("axis", index) for index, axis in enumerate(axes)}
    return base.Controller(Device(name), mapping)


class Manager(base.ControllerManager):
    def __init__(self):
        self.controllers, self.joysticks = [], []

    def get_controllers(self):
        return self.controllers


@pytest.fixture
def manager(monkeypatch):
    made = Manager()
    monkeypatch.setattr(pyglet.input, "ControllerManager", lambda: made)
    monkeypatch.setattr(pyglet.input, "get_joysticks", lambda: made.joysticks)
    return made


def started(*players):
    devices = Devices(Controls(*players))
    gamepads = Gamepads(devices)
    gamepads.start()
    return devices, gamepads


def test_buttons_sticks_and_triggers_reach_the_game(manager):
    manager.controllers.append(pad := gamepad())
    devices, _ = started({"r": "pad:r2"})
    pad.device.buttons[0].value = pad.device.buttons[1].value = True
    pad.device.x.value, pad.device.y.value, pad.device.z.value = 200, 1, 190
    assert devices.poll().held == (Button.A | Button.L | Button.R | Button.RIGHT | Button.UP,)
    pad.device.buttons[0].value = False
    pad.device.x.value, pad.device.y.value, pad.device.z.value = 110, 90, 10
    assert devices.poll().held == (Button.L,)


def test_a_gamepad_that_is_plugged_back_in_has_its_player_again(manager):
    manager.controllers += [first := gamepad(), second := gamepad()]
    devices, _ = started({}, {})
    first.device.buttons[0].value = second.device.buttons[0].value = True
    assert devices.poll().held == (Button.A, Button.A)
    manager.dispatch_event("on_disconnect", first)
    assert devices.poll().held == (0, Button.A)
    manager.dispatch_event("on_connect", again := gamepad())
    again.device.buttons[1].value = True
    assert devices.poll().held == (Button.L, Button.A)


def test_a_plain_joystick_is_found_later_and_a_gamepad_is_not_counted_twice(manager):
    manager.controllers.append(gamepad("pad"))
    devices, gamepads = started({}, {})
    manager.joysticks += [base.Joystick(Device("pad")), stick := base.Joystick(Device("stick"))]
    gamepads.find_joysticks()
    stick.device.buttons[1].value, stick.device.y.value = True, 200
    assert devices.poll().held == (0, Button.B | Button.DOWN)


def test_a_gamepad_that_will_not_open_is_passed_over(manager):
    def refuse(*_):
        raise OSError("No space left on device")

    manager.controllers += [broken := gamepad(), working := gamepad()]
    broken.device.open = refuse
    devices, _ = started({}, {})
    working.device.buttons[0].value = True
    assert devices.poll().held == (Button.A, 0)


def test_joysticks_come_and_go_in_play_without_a_wait_or_a_dropped_button(
    manager, monkeypatch, tmp_path
):
    def listing():
        listers.append(threading.current_thread())
        return [base.Joystick(Device("stick", node)) for node in nodes]

    def settle(change):
        os.utime(tmp_path, (change, change))
        for _ in range(5):
            gamepads.follow_joysticks()
            gamepads._watch._lister.submit(int).result()
        return [it.device for it in gamepads._joysticks]

    nodes, listers = ["event1"], []
    monkeypatch.setattr(plugging, "NODES", tmp_path)
    monkeypatch.setattr(pyglet.input, "get_joysticks", listing)
    devices, gamepads = started({}, {})
    gamepads._joysticks[0].device.buttons[0].value = True
    nodes.append("event2")
    first, second = settle(1)
    second.buttons[1].value = True
    assert devices.poll().held == (Button.A, Button.B)
    nodes.remove("event1")
    first.close()
    assert settle(2) == settle(2) == [second]
    assert devices.poll().held == (0, Button.B)
    assert [it is threading.main_thread() for it in listers] == [True, False, False]
    gamepads.close()
