"""Hailstorm's rules, as docs/examples.md gives them."""

import importlib
import sys
from pathlib import Path

import numpy as np
import pytest

import dsengine as ds

FOLDER = Path(__file__).parents[2] / "examples" / "hailstorm"


def import_game():
    sys.path.insert(0, str(FOLDER))
    try:
        return importlib.import_module("examples.hailstorm.game"), sys.modules["weather"]
    finally:
        sys.path.remove(str(FOLDER))


game, weather = import_game()


@pytest.fixture
def console():
    """Monday with an empty sky, and the kite in the middle."""
    return clear_day()


@pytest.fixture
def day(console):
    return console.scene


def clear_day(**progress):
    console = ds.Console(game.Day(game.Progress(**progress)), seed=1)
    console.scene.gathering.cancel()
    console.scene.clouds[0].sprite.remove()
    console.scene.clouds.clear()
    return console


def drop(day, x, *, y=200, kind=weather.STONE):
    return day.stones.add(game.Stone(day, kind, x, y))


def park_cloud(day, x, kind=weather.GRUMBLER):
    """A cloud that stays where it is put, and never hails."""
    cloud = game.Cloud(day, kind._replace(speed=0, sulk=10**6), day.seedlings, y=60)
    cloud.sprite.center = x, 80
    return day.clouds.add(cloud)


def flick_at(console, x=128, **options):
    stone = drop(console.scene, x, y=226, **options)
    console.step(frames=14, keys="space")
    return stone


def wait_for_hail(console):
    while console.scene.stones:
        console.step()


def autopilot(console, frames):
    """Get under the lowest stone and flick it, until the day ends."""
    day = console.scene
    for frame in range(frames):
        if console.scene is not day:
            return
        x, y = day.kite.sprite.center
        falling = [it for it in day.stones if it.vy > 0 and it.y < y and it.kind.name != "flake"]
        keys = []
        if falling:
            stone = max(falling, key=lambda it: it.y)
            keys += ["right" if stone.x > x else "left"] * (abs(stone.x - x) > 8)
            keys += ["space"] * (y - stone.y < 26 and frame % 2)
        console.step(keys=keys)


def test_pictures(golden):
    console = ds.Console(game.Notice, seed=1)
    console.step(frames=10, keys="right")
    golden(console.frame(), "hailstorm_forecast")
    console = ds.Console(game.Day(game.Progress(day=4)), seed=1)
    console.step(frames=900)
    autopilot(console, 420)
    golden(console.frame(), "hailstorm_friday")


def test_the_kite_stays_on_the_bottom_screen_and_clear_of_the_roof(console, day):
    console.step(frames=120, keys=["up", "left"])
    assert day.kite.sprite.center[0] > 0
    assert day.kite.sprite.y > 192
    console.step(frames=120, keys="down")
    assert not day.roof.canvas.touches(day.kite.sprite)


@pytest.mark.parametrize(
    ("kind", "shower"),
    [
        (weather.GRUMBLER, ["stone"]),
        (weather.SQUALL, ["pip", "pip"]),
        (weather.FLURRY, ["flake", "pip", "flake"]),
        (weather.THUNDERHEAD, ["lump"]),
    ],
)
def test_a_cloud_grumbles_over_a_seedling_for_40_frames_and_then_hails(console, day, kind, shower):
    cloud = day.clouds.add(game.Cloud(day, kind, day.seedlings[:1], y=40))
    warning = 0
    while not day.stones:
        console.step()
        warning += cloud.mood.state == "grumbling"
    assert warning == 40
    assert [stone.kind.name for stone in day.stones] == shower
    assert abs(day.stones[0].x - 56) < 10


def test_a_resting_kite_bounces_a_stone_once_and_then_breaks_it(console, day):
    stone, highest = drop(day, 128), 999
    while day.stones:
        console.step()
        highest = min(highest, stone.y)
    assert stone.bounced
    assert highest > 180
    assert not day.roof.holes.any()


@pytest.mark.parametrize(("x", "way"), [(114, -1), (128, 0), (142, 1)])
def test_a_flick_is_aimed_by_where_the_stone_lands(console, x, way):
    stone = flick_at(console, x)
    assert stone.flicked
    assert np.sign(stone.vx) == way


def test_a_flick_cannot_be_repeated_at_once(console, day):
    states = []
    for _ in range(12):
        console.tap(keys="space")
        states.append(day.kite.flicking)
    assert states == [True] * 6 + [False] * 6


def test_a_flick_splits_a_lump(console, day):
    flick_at(console, kind=weather.LUMP)
    assert [(stone.kind.name, stone.flicked) for stone in day.stones] == [("stone", True)] * 2


def test_two_hits_calm_a_grumbler_which_rains_and_leaves(console, day):
    scenery = day.top.stats.sprites
    cloud = park_cloud(day, 128)
    for score in (10, 60):
        assert cloud.cross
        flick_at(console)
        wait_for_hail(console)
        assert day.score == score
    console.step(frames=300)
    watered = sum(seedling.growth for seedling in day.seedlings[1:4])
    assert watered > 3 * day.seedlings[0].growth + 400
    assert (len(day.clouds), len(day.rain), day.top.stats.sprites) == (0, 0, scenery)


def test_falling_hail_does_not_hurt_a_cloud(console, day):
    cloud = park_cloud(day, 10)
    drop(day, 10, y=20)
    wait_for_hail(console)
    assert cloud.temper == 2


def test_bigger_hail_chips_more_glass_and_only_where_it_lands():
    chipped = []
    for kind in (weather.PIP, weather.STONE, weather.LUMP):
        console = clear_day()
        drop(console.scene, 70, kind=kind)
        wait_for_hail(console)
        columns = np.nonzero(console.scene.roof.holes)[1]
        assert np.abs(columns - 70).max() <= 16
        chipped.append(len(columns))
    assert 0 < chipped[0] < chipped[1] < chipped[2]


@pytest.mark.parametrize(("gap", "lost"), [(5, False), (6, True)])
def test_a_stone_needs_a_gap_of_its_own_width_to_the_pixel(console, day, gap, lost):
    day.roof.canvas.rect(52, 0, gap + 2, 192, None)
    drop(day, 56)
    wait_for_hail(console)
    assert day.seedlings[0].lost == lost


def test_hail_digs_through_and_knocks_a_seedling_back_a_stage(console, day):
    target, other = day.seedlings[0], day.seedlings[4]
    target.growth = other.growth = 500
    for _ in range(4):
        if target.growth == other.growth:
            drop(day, 56, y=300)
            wait_for_hail(console)
    assert day.roof.holes.any()
    assert other.growth - target.growth == 450


def test_a_flower_comes_to_no_harm(console, day):
    day.roof.canvas.clear()
    day.seedlings[0].grow(1800)
    drop(day, 56)
    wait_for_hail(console)
    assert day.seedlings[0].flowering


def test_snow_slows_the_kite_until_it_is_flicked_off(console, day):
    for _ in range(3):
        drop(day, 128, kind=weather.FLAKE)
    wait_for_hail(console)
    console.step(frames=25, keys="left")
    assert day.kite.sprite.vx == pytest.approx(-1.6, abs=0.05)
    console.step(frames=25, keys=["right", "space"])
    assert day.kite.sprite.vx == pytest.approx(3.2, abs=0.05)


def test_snow_plugs_a_hole(console, day):
    day.roof.canvas.rect(51, 0, 10, 192, None)
    for kind in (weather.FLAKE, weather.STONE):
        drop(day, 56, y=300, kind=kind)
        wait_for_hail(console)
    assert not day.seedlings[0].lost


def test_wind_carries_falling_hail():
    console = clear_day(day=1)
    stone = drop(console.scene, 40, y=0)
    console.step(frames=150)
    assert stone.x == pytest.approx(40 + 25, abs=1)  # 0.35 sin(t) summed over a sixth of a turn.


def test_a_cross_cloud_shades_the_seedling_under_it(console, day):
    park_cloud(day, 56)
    console.step(frames=100)
    assert [seedling.growth for seedling in day.seedlings] == [25, 100, 100, 100, 100]


def test_a_flower_scores_and_mends_the_worst_pane(console, day):
    day.roof.canvas.rect(50, 0, 2, 192, None)
    day.roof.canvas.rect(200, 0, 5, 192, None)
    day.seedlings[2].growth = 1799
    console.step(frames=2)
    assert day.score == 200
    assert set(np.nonzero(day.roof.holes)[1]) == {50, 51}


def test_four_flowers_win_the_day_and_the_damage_stays(console, day):
    day.seedlings[0].bruise()
    day.roof.canvas.rect(0, 0, 160, 192, None)
    console.step(frames=1800 + 90)
    assert (console.scene.forecast.day, console.scene.ending) == ("Tuesday", None)
    console.tap(keys="enter")
    assert console.scene.score == 800
    assert console.scene.roof.holes.any(axis=0).sum() == 128 - 4 * 16


def test_losing_two_seedlings_ends_the_week_and_keeps_the_best_score():
    console = clear_day(day=2, score=730)
    for seedling in console.scene.seedlings[:2]:
        seedling.bruise()
    console.step(frames=92)
    assert console.scene.ending == "Hailed off"
    assert ds.Store("hailstorm", "best", default=0).value == 730
    console.tap(keys="enter")
    assert console.scene.progress == game.Progress()


def test_friday_can_be_won_but_not_by_standing_still():
    played, idle = (ds.Console(game.Day(game.Progress(day=4)), seed=1) for _ in range(2))
    autopilot(played, 6000)
    idle.step(frames=6000)
    assert (played.scene.ending, idle.scene.ending) == ("Best in show!", "Hailed off")
