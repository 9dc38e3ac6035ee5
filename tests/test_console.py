import numpy as np
import pytest

import dsengine as ds
from dsengine import Button

DOT = ds.Sheet("dot", np.ones((1, 8, 8), np.uint8), ds.Palette())


class Script(ds.Scene):
    """Runs the functions that it is given, and logs the hooks."""

    def __init__(self, start=None, update=None):
        self.log = []
        self._start, self._update = start, update

    def start(self):
        self.log.append("start")
        if self._start:
            self._start(self)

    def update(self, pad):
        self.log.append("update")
        if self._update:
            self._update(self, pad)

    def leave(self):
        self.log.append("leave")


def watching(read, **arguments):
    seen = []
    return ds.Console(Script(update=lambda s, pad: seen.append(read(s, pad))), **arguments), seen


@pytest.mark.parametrize("source", [Script, Script(), lambda: Script()])
def test_a_class_an_instance_or_a_factory_starts_at_once(source):
    assert ds.Console(source).scene.log == ["start"]


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match="expected a Scene"):
        ds.Console(lambda: 3)


def test_a_step_is_timers_then_update_then_motion_and_sound():
    def start(scene):
        scene.dot = scene.top.sprite(DOT, vx=1)
        scene.after(1, lambda: scene.log.append("timer"))

    console = ds.Console(Script(start, lambda scene, pad: scene.log.append(scene.dot.x)))
    console.step()
    assert console.scene.log == ["start", "timer", "update", 0]
    assert (console.scene.dot.x, console.audio.frame, console.frame_count) == (1, 1, 1)


def test_holding_across_two_calls_is_one_press_and_then_one_release():
    console, seen = watching(lambda s, pad: pad.pressed(Button.A) - pad.released(Button.A))
    console.step(2, hold=Button.A)
    console.step(3, hold=Button.A)
    console.step(3)
    console.tap(Button.A)
    console.step()
    assert seen == [1, 0, 0, 0, 0, -1, 0, 0, 1, -1, 0]


def test_hold_takes_actions_buttons_and_players():
    console, seen = watching(
        lambda s, pad: (pad.held("fire"), pad.dx, s.pads[1].held("fire")),
        controls=ds.Controls({"fire": "f"}, {"fire": "g"}),
    )
    console.step(hold="fire")
    console.step(hold=["fire", Button.LEFT])
    console.step(hold={1: "fire"})
    console.step(keys=["g", "right"])
    console.step()
    assert seen == [(1, 0, 0), (1, -1, 0), (0, 0, 1), (0, 1, 1), (0, 0, 0)]
    with pytest.raises(ValueError, match="players 0 to 1, not 2"):
        console.step(hold={2: "fire"})


def test_the_stylus_has_a_place_and_a_button():
    console, seen = watching(lambda s, pad: (pad.touch, pad.pressed(Button.TOUCH)))
    console.step(touch=(0, 0))
    console.step(touch=(255, 191))
    console.step()
    assert seen == [((0, 0), True), ((255, 191), False), (None, False)]
    with pytest.raises(ValueError, match="stylus reaches"):
        console.step(touch=(0, 192))


def test_a_captured_key_is_rebound_without_firing_anything():
    controls = ds.Controls({"fire": "f"})
    console, seen = watching(lambda s, pad: pad.held("fire") or pad.held("a"), controls=controls)
    console.scene.capture(lambda source: controls.rebind("fire", source))
    console.step(2, keys="space")
    console.step()
    console.step(keys="f")
    console.step(keys="space")
    assert seen == [False, False, False, False, True]


def test_timers_fire_on_their_frames_until_cancelled():
    console, fired = ds.Console(ds.Scene), []
    once = console.scene.after(4, lambda: fired.append("once"))
    repeating = console.scene.every(3, lambda: fired.append(console.frame_count + 1))
    console.step(9)
    assert (fired, once.active, repeating.active) == ([3, "once", 6, 9], False, True)
    repeating.cancel()
    console.step(9)
    assert len(fired) == 4


def test_a_bad_timer_is_refused_when_it_is_set():
    scene = ds.Console(ds.Scene).scene
    with pytest.raises(ValueError, match="at least 1, and there are 60 to a second"):
        scene.every(0, print)
    with pytest.raises(TypeError, match="needs a function"):
        scene.after(1, None)


def test_switching_frees_what_the_old_scene_made():
    beep = ds.Sound.square("A4", 1)

    def start(scene):
        scene.dot = scene.bottom.sprite(DOT)
        scene.hum, scene.ping = scene.audio.play(beep, loop=True), scene.audio.play(beep)
        scene.tune = scene.audio.play_music(beep)
        scene.timer = scene.every(2, lambda: scene.log.append("timer"))
        scene.watch("x", 1)

    old, new = Script(start, lambda scene, pad: scene.switch(new)), Script()
    console = ds.Console(old)
    console.step(3)
    assert (old.log, new.log) == (["start", "update", "leave"], ["start", "update", "update"])
    assert not any([old.dot.alive, old.timer.active, old.hum.playing, console.watches])
    assert old.ping.playing
    assert old.tune.playing
    assert console.bottom.stats.sprites == 0


def test_the_press_that_switches_is_not_a_press_in_the_new_scene():
    presses = []
    new = Script(update=lambda scene, pad: presses.append(pad.pressed(Button.START)))
    ds.Console(Script(update=lambda scene, pad: scene.switch(new))).step(3, hold=Button.START)
    assert presses == [False, False]


def test_a_scene_may_switch_as_it_starts():
    new = Script()
    assert ds.Console(Script(lambda scene: scene.switch(new))).scene is new


def test_quitting_ends_the_steps():
    console = ds.Console(Script(lambda scene: scene.after(3, scene.quit)))
    console.step(10)
    assert (console.finished, console.frame_count) == (True, 3)


def test_consoles_with_one_seed_agree_and_do_not_disturb_each_other():
    runs = [watching(lambda s, pad: s.random.random(), seed=seed) for seed in (1, 1, 2)]
    for _ in range(3):
        for console, _seen in runs:
            console.step()
    assert runs[0][1] == runs[1][1] != runs[2][1]


def test_the_default_state_hash_follows_the_randomness_without_drawing_on_it():
    scene = ds.Console(ds.Scene, seed=5).scene
    before = scene.state_hash()
    assert scene.random.random() == ds.Random(5).random()
    assert scene.state_hash() != before


def test_the_default_state_hash_follows_the_sprites_but_not_drawing():
    console = ds.Console(ds.Scene)
    console.bottom.sprite(DOT, vx=0.25)
    before = console.scene.state_hash()
    console.render()
    assert console.scene.state_hash() == before
    console.step()
    assert console.scene.state_hash() != before


def test_a_frame_is_both_screens_and_is_the_callers_to_keep():
    console = ds.Console(ds.Scene)
    console.top.backdrop, console.bottom.backdrop = "red", "blue"
    frame = console.frame()
    console.top.backdrop = "black"
    assert console.render() is console.pixels
    assert frame.shape == (384, 256, 4)
    assert (frame[:192] >> 2 == (62, 0, 0, 63)).all()
    assert (frame[192:] >> 2 == (0, 0, 62, 63)).all()
