import pytest

from dsengine import Button, Controls, DsError
from dsengine.input import Devices, Pad


def play(devices, pad):
    pad.latch(devices.poll().held[0])
    return pad


@pytest.fixture
def devices():
    return Devices(Controls())


def test_buttons_have_the_bits_of_the_hardware():
    order = [
        "A",
        "B",
        "SELECT",
        "START",
        "RIGHT",
        "LEFT",
        "UP",
        "DOWN",
        "R",
        "L",
        "X",
        "Y",
        "TOUCH",
    ]
    assert [Button[name] for name in order] == [1 << bit for bit in range(13)]


def test_a_press_is_pressed_once_held_throughout_and_released_once():
    pad, seen = Pad(), []
    for held in (0, Button.A, Button.A, 0, 0):
        pad.latch(held)
        seen.append((pad.pressed(Button.A), pad.held(Button.A), pad.released(Button.A)))
    assert seen == [(0, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)]


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        (Button.RIGHT, (1, 0)),
        (Button.LEFT | Button.UP, (-1, -1)),
        (Button.DOWN, (0, 1)),
        (Button.LEFT | Button.RIGHT, (0, 0)),
    ],
)
def test_the_d_pad_gives_a_direction(held, expected):
    pad = Pad()
    pad.latch(held)
    assert (pad.dx, pad.dy) == expected


def test_several_buttons_mean_any_of_them():
    pad = Pad()
    pad.latch(Button.START)
    assert pad.pressed(Button.A | Button.START)
    assert not pad.pressed(Button.A | Button.B)


def test_a_misspelt_action_gets_a_suggestion():
    with pytest.raises(DsError, match="Did you mean 'jump'"):
        Pad(Controls({"jump": "space"}).bits).held("jmup")


def test_a_tap_between_two_steps_is_seen(devices):
    pad = Pad()
    devices.press("space")
    devices.release("space")
    assert play(devices, pad).pressed(Button.A)
    assert play(devices, pad).released(Button.A)


def test_letting_go_and_pressing_again_between_two_steps_is_a_second_press(devices):
    pad = Pad()
    devices.press("space")
    play(devices, pad)
    devices.release("space")
    devices.press("space")
    assert play(devices, pad).released(Button.A)
    assert play(devices, pad).pressed(Button.A)


def test_a_button_stays_down_while_either_of_its_keys_is(devices):
    pad = Pad()
    devices.press("space")
    play(devices, pad)
    devices.press("x")
    devices.release("space")
    assert play(devices, pad).held(Button.A)
    assert not pad.pressed(Button.A)
    devices.release("x")
    assert play(devices, pad).released(Button.A)


def test_a_stick_has_a_dead_zone_and_does_not_flutter_at_its_edge(devices):
    pad, seen = Pad(), []
    for amount in (0.1, 0.45, 0.55, 0.45, 0.55, 0.3):
        devices.push("stick:right", amount, 0)
        seen.append(play(devices, pad).dx)
    assert seen == [0, 0, 1, 1, 1, 0]


def test_unplugging_lets_go_of_that_gamepad_alone(devices):
    devices.press("pad:a", 0)
    devices.press("pad:b", 1)
    assert devices.poll().held == (Button.A | Button.B,)
    devices.unplug(0)
    assert devices.poll().held == (Button.B,)


def test_each_player_has_a_gamepad_and_keys_of_their_own():
    devices = Devices(Controls({}, {"up": "i"}))
    devices.press("pad:a", 1)
    devices.press("i")
    devices.press("left")
    assert devices.poll().held == (Button.LEFT, Button.A | Button.UP)


def test_a_click_between_two_steps_touches_for_one_frame(devices):
    devices.touch((3, 4))
    devices.touch(None)
    assert devices.poll()[:2] == ((Button.TOUCH,), (3, 4))
    assert devices.poll()[:2] == ((0,), None)


def test_losing_focus_lets_go_and_is_reported_once(devices):
    devices.press("left")
    devices.poll()
    devices.lose_focus()
    assert devices.poll() == ((0,), None, None, True)
    assert not devices.poll().focus_lost


def test_each_players_latest_device_is_known():
    devices = Devices(Controls({"jump": ["space", "pad:a"]}, {"jump": ["f", "pad:a"]}))
    devices.press("pad:a", 1)
    assert [devices.using_gamepad(it) for it in (None, 0, 1)] == [True, False, True]
    devices.press("space")
    assert [devices.using_gamepad(it) for it in (None, 0, 1)] == [False, False, True]
