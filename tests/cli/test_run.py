import subprocess
import sys
import threading

import numpy as np
import pytest
from PIL import Image

from dsengine.cli import main

HEADLESS = ["--headless", "--frames", "5"]


def run(path, *flags):
    return main(["run", str(path), *HEADLESS, *map(str, flags)])


def test_the_template_plays_and_its_replay_gives_the_same_picture(tmp_path, golden):
    main(["new", str(tmp_path)])
    replay, shots = tmp_path / "run.replay", [tmp_path / "a.png", tmp_path / "b.png"]
    assert (
        run(tmp_path, "--frames", 400, "--seed", 3, "--record", replay, "--screenshot", shots[0])
        == 0
    )
    assert (
        run(tmp_path / "game.py", "--frames", 400, "--replay", replay, "--screenshot", shots[1])
        == 0
    )
    for shot in shots:
        with Image.open(shot) as image:
            golden(np.asarray(image), "template")


def test_flags_override_the_files_own_options_and_the_rest_is_the_games(tmp_path, capsys):
    (tmp_path / "beside_the_game.py").write_text("SEED = 9")
    (tmp_path / "game.py").write_text(
        "import sys, beside_the_game, dsengine as ds\n"
        "options = ds.RunOptions(frames=99, seed=beside_the_game.SEED)\n"
        "console = ds.run(ds.Scene, options=options).console\n"
        "print(__name__, console.frame_count, console.seed, sys.argv[1:])"
    )
    assert run(tmp_path, "--", "--level", "2") == 0
    assert capsys.readouterr().out == "__main__ 5 9 ['--level', '2']\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.py", None, "missing.py: cannot be read"),
        ("empty.py", b"\n", "empty.py: ended without calling ds.run"),
        ("ship.png", b"\x89PNG", "ship.png: is not a Python game"),
        ("idle.py", b"import dsengine", "idle.py: ended without calling ds.run"),
        ("art.py", b"import dsengine as ds\nds.load('nope')", "at art.py, line 2: ds.load('nope')"),
    ],
)
def test_a_fault_that_the_user_can_mend_has_no_traceback(tmp_path, capsys, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert run(tmp_path / name) == 1
    errors = capsys.readouterr().err
    assert message in errors
    assert "Traceback" not in errors


@pytest.mark.parametrize(("code", "kind"), [("def", "SyntaxError"), ("1 / 0", "ZeroDivisionError")])
def test_a_fault_in_the_games_code_shows_its_line_and_none_of_ours(tmp_path, capsys, code, kind):
    (tmp_path / "game.py").write_text(f"\n{code}\n")
    assert run(tmp_path) == 1
    errors = capsys.readouterr().err
    assert kind in errors
    assert 'game.py", line 2' in errors
    assert errors.count("File ") == 1


def test_watch_restarts_on_code_and_art_and_survives_a_syntax_error(tmp_path):
    game = tmp_path / "game.py"
    game.write_text("import time; print('first', flush=True); time.sleep(60)")
    command = [sys.executable, "-m", "dsengine", "run", game, "--watch", *HEADLESS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as watcher:
        (watchdog := threading.Timer(60, watcher.terminate)).start()

        def prints(text):
            return any(text.encode() in line for line in watcher.stdout)

        try:
            assert prints("first")
            game.write_text("def")
            assert prints("SyntaxError")
            assert prints("Waiting for a save")
            game.write_text("import time; print('second', flush=True); time.sleep(60)")
            assert prints("second")
            (tmp_path / "ship.png").write_bytes(b"")
            assert prints("ship.png changed")
            assert prints("second")
        finally:
            watchdog.cancel()
            watcher.terminate()
        assert watcher.stdout.read() == b""  # It returns only once the game has ended too.
