"""The real window, on an X server of its own, with real key presses."""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image, ImageGrab

from dsengine.input.replay import Replay
from dsengine.window.opening import diagnose

GAME = """
import json, os
import dsengine as ds

class Probe(ds.Scene):
    def start(self):
        self.events = []
        self.top.backdrop = ds.gradient("red", "blue")
        self.bottom.text("The quick brown fox", x=1, y=1)

    def update(self, pad):
        for action in ("a", "left", "start", "one", "menu", "lctrl", "rctrl", "touch"):
            self.events += [f"+{action}"] * pad.pressed(action)
            self.events += [f"-{action}"] * pad.released(action)
        if pad.pressed("start"):
            self.capture(self.events.append)
        if pad.touch and list(pad.touch) not in self.events:
            self.events.append(list(pad.touch))
        with open("draft", "w") as file:
            json.dump([self.console.frame_count + 1, self.events], file)
        os.replace("draft", "state")

    def focus_lost(self):
        self.events.append("away")

    def state_hash(self):
        return repr(self.events)

menu = "escape" if "MENU" in os.environ else "m"
controls = ds.Controls({"one": "1", "menu": menu, "lctrl": "lctrl", "rctrl": "rctrl"})
ds.run(Probe, title="Probe", controls=controls)
"""


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Game:
    def __init__(self, folder, display):
        self.folder, self.display, self.process = folder, display, None
        (folder / "game.py").write_text(GAME)

    def launch(self, *flags, **environment):
        self.process = subprocess.Popen(
            [sys.executable, "game.py", *flags],
            cwd=self.folder,
            env=os.environ | {"DISPLAY": self.display} | environment,
            stderr=subprocess.PIPE,
            text=True,
        )

    def open(self, *flags, **environment):
        self.launch("--mute", *flags, **environment)
        until(lambda: (self.folder / "state").exists() or self.process.poll(), 200)
        assert self.process.poll() is None, self.process.stderr.read()
        self.focus()

    def ending(self):
        errors = self.process.communicate(timeout=200)[1]
        return self.process.returncode, errors

    def xdo(self, words):
        command = ["xdotool", *words.split()]
        environment = os.environ | {"DISPLAY": self.display}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def on_window(self, words):
        return self.xdo(f"search --name ^Probe {words}")

    def focus(self):
        self.on_window("windowfocus --sync")

    def state(self):
        return json.loads((self.folder / "state").read_text())

    def expect(self, *events):
        until(lambda: len(self.state()[1]) >= len(events))
        assert self.state()[1] == list(events)

    def box(self):
        fields = dict(
            line.split("=") for line in self.on_window("getwindowgeometry --shell").split()
        )
        return [int(fields.get(name, 0)) for name in ("X", "Y", "WIDTH", "HEIGHT")]

    def shows(self, frame, scale, corners):
        x, y, *_ = self.box()
        seen = np.asarray(ImageGrab.grab(xdisplay=self.display))[y:, x:]
        return all(
            np.array_equal(
                seen[top : top + 192 * scale, left : left + 256 * scale],
                screen.repeat(scale, 0).repeat(scale, 1),
            )
            for screen, (left, top) in zip(np.split(frame, 2), corners, strict=True)
        )

    def resting_frame(self):
        def unchanged():
            before = self.state()[0]
            time.sleep(0.25)
            return before == self.state()[0] and before

        return until(unchanged)


@pytest.fixture
def game(tmp_path, display):
    made = Game(tmp_path, display)
    yield made
    made.process.kill()
    made.process.communicate()


@pytest.mark.window
def test_keys_mouse_and_focus_reach_the_game_and_replay_exactly(game):
    game.open("--record", "run.replay")
    events = []
    steps = [
        ("key space", "+a", "-a"),
        ("keydown 1 keydown Shift_L keyup 1 keyup Shift_L", "+one", "-one"),
        ("key 105", "+rctrl", "-rctrl"),
        ("key Return", "+start", "-start"),
        ("key Escape", "escape"),
        ("mousemove 20 30 click 1 mousemove 21 461 mousedown 1", "+touch", [10, 30]),
        ("mousemove 900 10", [255, 0]),
        ("mouseup 1", "-touch"),
        ("keydown Left", "+left"),
        (f"windowfocus {game.xdo('search --maxdepth 0 --name .*')}", "away", "-left"),
    ]
    game.on_window("windowmove --sync %1 0 0")
    for words, *more in steps:
        game.xdo(words)
        events += more
        game.expect(*events)
    game.xdo("mousemove 1200 1000 keyup Left")
    game.resting_frame()
    game.focus()
    game.xdo("key Left")
    game.expect(*events, "+left", "-left")
    game.xdo("key Escape")
    assert game.ending()[0] == 0

    played = game.state()
    (game.folder / "state").unlink()
    game.launch("--headless", "--replay", "run.replay")
    assert (game.ending(), game.state()) == ((0, ""), played)


@pytest.mark.window
def test_the_picture_is_exact_at_every_size_and_layout(game):
    game.open()
    game.xdo("key F8")
    [path] = until(lambda: list(game.folder.glob("captures/*.png")))
    with Image.open(path) as image:
        frame = np.asarray(image)
    assert game.box()[2:] == [512, 784]
    until(lambda: game.shows(frame, 2, [(0, 0), (0, 400)]))
    game.xdo("key F4")
    until(lambda: game.shows(frame, 2, [(0, 0), (528, 0)]))
    game.on_window("windowsize %1 700 300")
    until(lambda: game.shows(frame, 1, [(90, 54), (354, 54)]))
    game.xdo("key F11")
    until(lambda: game.shows(frame, 2, [(120, 320), (648, 320)]))
    game.focus()
    game.xdo("key Escape")
    until(lambda: game.box()[2:] == [700, 300])
    game.focus()
    game.xdo("key Escape")
    assert game.ending()[0] == 0


@pytest.mark.window
def test_pause_and_single_step_and_a_game_that_takes_escape(game):
    game.open("--scale", "1", MENU="1")
    assert game.box()[2:] == [256, 392]
    game.xdo("key F5")
    paused_at = game.resting_frame()
    game.xdo("key Escape key F6 key F6")
    game.expect("+menu", "-menu")
    assert game.resting_frame() == paused_at + 2
    game.xdo("key F5")
    until(lambda: game.state()[0] > paused_at + 10)


@pytest.mark.window
def test_frames_ends_a_run_in_the_window_with_or_without_a_sound_card(game):
    game.launch("--frames", "20", "--screenshot", "last.png")
    status, errors = game.ending()
    assert (status, game.state()[0], "ALSA" in errors) == (0, 20, False)
    assert (game.folder / "last.png").exists()


@pytest.mark.window
def test_kill_saves_the_recording_of_a_resting_window(game):
    game.open("--record", "run.replay")
    game.xdo("key F5")
    frames = game.resting_frame()
    game.process.terminate()
    assert game.ending()[0] == 143
    assert Replay.load(game.folder / "run.replay").frames == frames


@pytest.mark.window
def test_the_window_can_be_closed_while_the_engine_compiles(game):
    game.launch("--mute", NUMBA_CACHE_DIR=str(game.folder / "empty"))
    assert "Compiling" in game.process.stderr.readline()
    game.focus()
    game.xdo("key Escape")
    assert (game.ending(), (game.folder / "state").exists()) == ((0, ""), False)


@pytest.mark.window
@pytest.mark.parametrize(
    ("environment", "missing"),
    [
        ({"DISPLAY": ""}, "there is no display"),
        ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3 is not available"),
    ],
)
def test_what_is_missing_is_named_in_one_sentence(game, environment, missing):
    game.launch(**environment)
    status, errors = game.ending()
    assert (status, errors.count("\n")) == (1, 1)
    assert errors.startswith(f"game.py: cannot open a window: {missing}")


def test_missing_libraries_are_named_and_other_errors_are_left_alone():
    assert 'library "GL" not found' in diagnose(ImportError('Library "GL" not found.'))
    no_xrender = AttributeError("'NoneType' object has no attribute 'XRenderFindVisualFormat'")
    assert "libxrender1" in diagnose(no_xrender)
    assert diagnose(AttributeError("something else")) is None
