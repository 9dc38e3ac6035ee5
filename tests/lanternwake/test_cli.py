import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import dsengine as ds
from lanternwake.cli import main
from lanternwake.saves import BestScores, Entry

PLAYED = ("frames", "score", "wave", "best_wave", "lives", "glimmers", "state_hash")


@pytest.fixture
def headless(capsys):
    def run(*arguments):
        assert main(["--headless", *map(str, arguments)]) == 0
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    return run


@pytest.fixture
def in_window(monkeypatch):
    """Run the command as it would run in a window, with `script(console)` for the player."""

    def play(script, *arguments):
        def run(scene, *, title, controls, options):
            script(ds.Console(scene, controls=controls))

        with monkeypatch.context() as patch:
            patch.setattr(ds, "run", run)
            assert main(list(arguments)) == 0

    return play


def played(report):
    return {name: report[name] for name in PLAYED}


def test_the_report_and_the_screenshot(headless, tmp_path):
    report = headless("--frames", 200, "--wave", 2, "--screenshot", tmp_path / "last.png")
    assert report.keys() == {*PLAYED, "seconds", "peak_slots", "hidden_actors"}
    expected = {"frames": 200, "wave": 2, "best_wave": 2, "lives": 3, "glimmers": 28}
    assert expected.items() <= report.items()
    assert (report["hidden_actors"], 10 < report["peak_slots"] <= 128) == (0, True)
    with Image.open(tmp_path / "last.png") as image:
        assert image.size == (256, 384)


def test_one_seed_gives_one_game_drawn_or_not_and_replayed_in_another_process(headless, tmp_path):
    game, replay = ("--frames", 1500, "--autopilot", "--wave", 4), tmp_path / "game.replay"
    drawn = played(headless(*game, "--seed", 7, "--record", replay))
    assert played(headless(*game, "--seed", 7, "--draw-every", 0, "--mute")) == drawn
    assert played(headless(*game, "--seed", 8, "--draw-every", 0)) != drawn
    command = [sys.executable, "-m", "lanternwake", "--headless", "--replay", replay]
    other = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONHASHSEED": "99"}
    )
    assert played(json.loads(other.stdout)) == drawn


def test_a_new_game_follows_each_game_over_and_nothing_is_stored(headless):
    # Even with nothing to hit it, an idle Wick is out of air and hulls in 11,500 frames.
    report = headless("--frames", 12_000, "--wave", 3, "--draw-every", 0)
    assert (report["frames"], report["wave"], report["lives"] > 0) == (12_000, 3, True)
    assert list(Path(os.environ["DSENGINE_HOME"]).iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "ranked"), [((), True), (("--wave", "1"), False), (("--autopilot",), False)]
)
def test_which_games_enter_the_best_scores(in_window, arguments, ranked):
    def score_and_give_up(console):
        console.tap(keys="enter")
        console.step(10)
        console.scene.game.diver.score = 900
        for key in ("p", "up", "enter", "down", "enter"):
            console.tap(keys=key)
        console.scene.leave()

    in_window(score_and_give_up, *arguments)
    assert BestScores().best == (900 if ranked else 0)


def test_a_replay_shows_the_scores_that_it_was_recorded_with_and_saves_none(
    headless, in_window, tmp_path
):
    headless("--frames", 10, "--record", tmp_path / "game.replay")
    BestScores().add(Entry("NOW", 50, 1))

    def sign(console):
        assert console.scene.cabinet.scores.entries == []
        console.scene.cabinet.scores.add(Entry("OLD", 900, 1))

    in_window(sign, "--replay", str(tmp_path / "game.replay"))
    assert BestScores().entries == [("NOW", 50, 1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--frames", "1", "--wave", "0"], "--wave is from 1 to 999, not 0."),
        (["--replay", "missing.replay"], "missing.replay: cannot be read"),
        (["--replay", "any.replay", "--wave", "3"], "Leave out --wave"),
        ([], "--headless needs --frames"),
    ],
)
def test_mistakes_get_a_message(capsys, arguments, message):
    assert main(["--headless", *arguments]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("then", [(), ("p", "down", "enter")])
def test_closing_the_window_in_mid_game_keeps_both_divers_scores(in_window, then):
    def play_and_close(console):
        for key in ("down", "enter"):
            console.tap(keys=key)
        console.step(30)
        for diver, score in zip(console.scene.game.divers, (300, 800), strict=True):
            diver.score = score
        for key in then:
            console.tap(keys=key)
        console.scene.leave()

    in_window(play_and_close)
    assert BestScores().entries == [("---", 800, 1), ("---", 300, 1)]


@pytest.mark.parametrize(
    ("good", "bad"), [(b'"wave":1', b'"wave":0'), (b'"[]"', b'"[1]"'), (b"{", b"\x89PNG")]
)
def test_a_damaged_replay_is_called_so_by_name(headless, capsys, tmp_path, good, bad):
    path = tmp_path / "game.replay"
    headless("--frames", 5, "--record", path)
    path.write_bytes(path.read_bytes().replace(good, bad))
    assert main(["--headless", "--replay", str(path)]) == 1
    message = capsys.readouterr().err
    assert (str(path) in message, "is damaged" in message) == (True, True)
