"""Each short example is played with the keys that it shows, and its picture is compared."""

import math

import numpy as np


def test_hello(play, golden):
    console = play("01_hello", "Hello")
    console.step(frames=20, keys=["left", "down"])
    assert (console.scene.bee.x, console.scene.bee.y) == (82, 90)
    golden(console.frame(), "01_hello")


def test_slots(play, golden):
    console = play("02_slots", "Slots")
    console.step(frames=110, keys="space")
    golden(console.frame(), "02_slots")
    assert console.bottom.stats.slots == 128
    assert console.bottom.stats.dropped > 0
    assert console.scene.bee.slots
    console.step(frames=220, keys="z")
    assert (console.bottom.stats.slots, console.bottom.stats.dropped) == (1, 0)


def test_palette_cycling(play, golden):
    console = play("03_palette_cycling", "Cycling")
    console.tap(keys="space")
    before = console.frame()
    console.step(frames=13, keys="down")
    changed = (console.frame() != before).any(axis=2)
    assert not changed[60:130, 120:136].any()  # The paused waterfall.
    assert changed[155:170, 100:156].any()  # Its pool.
    golden(console.frame(), "03_palette_cycling")


def test_explode(play, golden):
    console = play("04_explode", "Teapots")
    whole = console.frame()
    console.step(frames=14, keys=["space", "z"])
    golden(console.frame(), "04_explode")
    console.tap(keys="space")
    console.tap(keys="z")
    console.step(frames=60)
    assert np.array_equal(console.frame(), whole)


def test_tile_map(play, golden):
    console = play("05_tile_map", "Garden")
    console.step(frames=60, keys="up")
    assert 301 <= console.scene.ladybird.y < 303  # The pond's edge is at 304, and it has a margin.
    console.step(frames=24, keys="down")
    console.step(frames=50, keys="right")
    assert console.scene.berries == 1
    golden(console.frame(), "05_tile_map")


def test_mode7(play, golden):
    console = play("06_mode7", "Flight")
    console.step(frames=50)
    console.step(frames=12, keys=["right", "up"])
    golden(console.frame(), "06_mode7")


def test_windows(play, golden):
    console = play("07_windows", "Torch")
    console.step(frames=8, keys=["right", "w"])
    golden(console.frame(), "07_windows")


def test_stylus(play, golden):
    console = play("08_stylus", "Sketch")
    for well, radius in ((0, 30), (2, 52), (4, 68), (6, 14)):
        console.step(touch=(well * 32 + 9, 180))
        console.step()
        for step in range(40):
            angle, reach = well + step / 14, radius + 9 * math.sin(step / 2.2)
            x, y = 128 + reach * math.cos(angle), 84 + reach * math.sin(angle)
            console.step(touch=(round(x), round(y)))
        console.step()
    golden(console.frame(), "08_stylus")
    console.tap(keys="z")
    assert not console.scene.paper.pixels.any()


def test_sound(play, golden):
    console = play("09_sound", "Chimes")
    console.audio.start_capture()
    console.step(frames=6, keys="space")
    left, right = console.audio.captured().T
    assert np.abs(np.fft.rfft(left, 48_000)).argmax() == 262  # Middle C, far to the left.
    assert not right.any()
    for key in ("enter", "right", "right", "right"):
        console.tap(keys=key)
    console.step(frames=3, touch=(170, 80))
    assert console.audio.music.name == "stroll"
    golden(console.frame(), "09_sound")
