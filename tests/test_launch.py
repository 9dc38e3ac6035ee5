import argparse
import signal
import subprocess
import sys
import wave

import pytest
from PIL import Image

import dsengine as ds
from dsengine import launch
from dsengine.input.replay import Replay


class Beeper(ds.Scene):
    left = False

    def start(self):
        self.bottom.backdrop = "blue"
        self.audio.play(ds.Sound.square("A4", 0.1))

    def leave(self):
        self.left = True


def headless(scene=Beeper, **options):
    return ds.run(scene, options=ds.RunOptions(headless=True, **options))


def parsed(*arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("--wave", type=int, default=1)
    ds.RunOptions.add_arguments(parser)
    given = parser.parse_args([str(it) for it in arguments])
    return ds.RunOptions.from_arguments(given, game={"wave": given.wave})


def test_a_headless_run_plays_its_frames_and_leaves_the_scene():
    console, seconds = headless(frames=25, seed=4)
    assert (console.frame_count, console.seed, console.scene.left) == (25, 4, True)
    assert seconds > 0


@pytest.mark.parametrize(("every", "drawn"), [(1, 10), (4, 2), (0, 0)])
def test_draw_every_sets_how_many_frames_are_drawn(monkeypatch, every, drawn):
    calls = []
    monkeypatch.setattr(ds.Console, "render", lambda console: calls.append(console))
    headless(frames=10, draw_every=every)
    assert len(calls) == drawn


def test_the_screenshot_is_drawn_even_if_no_other_frame_is(tmp_path):
    headless(frames=2, draw_every=0, screenshot=tmp_path / "new" / "last.png")
    with Image.open(tmp_path / "new" / "last.png") as image:
        assert image.size == (256, 384)
        assert (image.getpixel((0, 191)), image.getpixel((0, 192))) == ((0, 0, 0), (0, 0, 251))


def test_the_wav_is_as_long_as_the_run_and_has_the_first_frames_sound(tmp_path):
    headless(frames=30, wav=tmp_path / "heard.wav")
    with wave.open(str(tmp_path / "heard.wav")) as file:
        assert file.getnframes() / file.getframerate() == 0.5
        assert any(file.readframes(800))


def test_no_flags_give_the_defaults():
    assert parsed() == ds.RunOptions(game={"wave": 1})


def test_a_replay_brings_back_the_games_own_options(tmp_path):
    path = tmp_path / "run.replay"
    ds.run(Beeper, options=parsed("--headless", "--frames", 3, "--wave", 9, "--record", path))
    assert parsed("--replay", path).game == {"wave": 9}
    path.write_text(path.read_text().replace('"wave":9', '"wave":"nine"'))
    with pytest.raises(ds.BadFileError, match="no usable 'wave' option"):
        parsed("--replay", path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--headless needs --frames N or --replay FILE"),
        ({"frames": -1}, "--frames is 0 or more"),
        ({"frames": 1, "draw_every": -1}, "--draw-every is 0 or more"),
        ({"frames": 1, "scale": 0}, "--scale is from 1 to 16"),
        ({"replay": "missing.replay"}, "missing.replay: cannot be read"),
        ({"frames": 1, "record": "."}, "cannot be written"),
        ({"frames": 1, "screenshot": f"{__file__}/shot.png"}, "cannot be written"),
    ],
)
def test_bad_options_are_refused_before_the_scene_is_made(options, message):
    with pytest.raises(ds.DsError, match=message):
        headless(lambda: pytest.fail("the game started"), **options)


def test_without_options_run_takes_its_flags_from_the_command_line(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["game.py", "level-2", "--headless", "--frames", "4"])
    assert ds.run(Beeper).console.frame_count == 4


def test_without_options_an_error_is_a_message_with_the_games_line(monkeypatch, capsys):
    class Typo(ds.Scene):
        def update(self, pad):
            pad.held("strat")

    monkeypatch.setattr(sys, "argv", [__file__, "--headless", "--frames", "1"])
    with pytest.raises(SystemExit, match="1"):
        ds.run(Typo)
    message, place = capsys.readouterr().err.splitlines()[-2:]
    assert message.endswith("there is no action named 'strat'. Did you mean 'start'?")
    assert place.startswith("  at test_launch.py, line ")
    assert place.endswith('pad.held("strat")')


def test_a_games_help_loads_neither_numba_nor_pyglet():
    code = "import sys, dsengine as ds; ds.Scene, ds.run, ds.Controls(), ds.RunOptions()\n"
    code += "print({'numba', 'pyglet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", [it for it in launch.ENDINGS if hasattr(signal, it)])
def test_a_signal_ends_the_run_after_its_frame_with_everything_saved(tmp_path, name):
    number = signal.Signals[name]
    usual = signal.default_int_handler if name == "SIGINT" else signal.SIG_DFL

    class Signalled(Beeper):
        def update(self, pad):
            if self.console.frame_count == 40:
                signal.raise_signal(number)

    scene, inherited = Signalled(), signal.signal(number, usual)
    with pytest.raises(KeyboardInterrupt if name == "SIGINT" else SystemExit) as ending:
        headless(scene, frames=99, record=tmp_path / "run", screenshot=tmp_path / "last.png")
    assert signal.signal(number, inherited) is usual
    assert name == "SIGINT" or ending.value.code == 128 + number
    assert (scene.left, (tmp_path / "last.png").exists()) == (True, True)
    assert Replay.load(tmp_path / "run").frames == 41


def test_a_game_that_is_stuck_is_still_ended_by_a_signal(monkeypatch):
    class Stuck(ds.Scene):
        def update(self, pad):
            signal.raise_signal(signal.SIGTERM)
            for _ in range(10**9):
                pass

    monkeypatch.setattr(launch, "PATIENCE_SECONDS", 0.01)
    inherited = signal.signal(signal.SIGTERM, signal.default_int_handler)
    scene = Stuck()
    with pytest.raises(KeyboardInterrupt):
        headless(scene, frames=1)
    signal.signal(signal.SIGTERM, inherited)
    assert scene.console.frame_count == 0


def test_a_file_that_cannot_be_written_costs_neither_the_others_nor_the_scenes_leave(tmp_path):
    class Blocking(Beeper):
        def update(self, pad):
            (tmp_path / "run").mkdir()

    scene = Blocking()
    with pytest.raises(ds.BadFileError, match="is a folder"):
        headless(scene, frames=1, record=tmp_path / "run", wav=tmp_path / "heard.wav")
    assert (scene.left, (tmp_path / "heard.wav").exists()) == (True, True)


def test_only_the_two_screens_memory_is_held_in_play():
    program = """
import gc, dsengine as ds
from dsengine.video import Engine

class Count(ds.Scene):
    def update(self, pad):
        gc.unfreeze()
        print(sum(type(it) is Engine for it in gc.get_objects()))

ds.run(Count, options=ds.RunOptions(headless=True, frames=1))
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"2\n"
