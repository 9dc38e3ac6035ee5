import pytest

from lanternwake.rules import Cue


def test_the_wick_reaches_its_top_speed_and_drag_stops_it(tank, figures):
    tank.run(120, dx=1)
    assert tank.wick.vx == pytest.approx(figures["top speed"], abs=0.01)
    tank.run(90)
    assert tank.wick.vx < 0.01


def test_the_reef_wraps(tank, figures):
    tank.run(dx=-1)
    assert tank.wick.x == pytest.approx(figures["reef width"] - 0.2)


@pytest.mark.parametrize(("dy", "limit"), [(-1, "highest swim"), (1, "lowest swim")])
def test_the_wick_stays_in_open_water(tank, figures, dy, limit):
    tank.run(120, dy=dy)
    assert tank.wick.y == figures[limit]


def test_a_dart_passes_through_glass(tank, figures):
    tank.creature("burr", 30)
    tank.run(dart=True)
    tank.run(11)
    assert tank.wick.x == pytest.approx(figures["dart distance"] - 5)
    assert tank.game.phase == "diving"


@pytest.mark.parametrize("action", ["chime", "dart"])
def test_a_held_action_repeats_at_its_cooldown(tank, figures, action):
    tank.run(2 * figures[f"{action} cooldown"], **{action: True})
    assert tank.count(Cue(action)) == 2
    tank.run(**{action: True})
    assert tank.count(Cue(action)) == 3


@pytest.mark.parametrize(("second_tap", "chimes"), [(True, 2), (False, 1)])
def test_a_tap_during_the_cooldown_is_not_lost(tank, second_tap, chimes):
    tank.run(4, chime=True)
    tank.run(3)
    tank.run(3, chime=second_tap)
    tank.run(60)
    assert tank.count(Cue.CHIME) == chimes


def test_a_dart_pulls_the_wake_in(tank):
    tank.wake(8)
    tail = tank.reef.wake.glimmers[-1]
    tank.run(dart=True)
    tank.run(40)
    assert tank.wick.distance(tail) < 35  # It trailed by 78.


@pytest.mark.parametrize(("beyond", "shattered"), [(-1, 1), (2, 0)])
def test_the_range_of_a_chime(tank, figures, beyond, shattered):
    tank.creature("burr", figures["chime range"] + 5 + 6 + beyond)  # The two half widths.
    tank.run(chime=True)
    tank.run(30)
    assert tank.count(Cue.SHATTER) == shattered


@pytest.mark.parametrize("length", [0, 5, 30])
def test_a_long_wake_widens_the_chime(tank, figures, length):
    tank.wake(length)
    tank.run(chime=True)
    tank.run(14)
    expected = min(figures["chime reach"] + length, figures["chime reach, most"])
    assert tank.reef.chimes[0].reach == expected


def test_a_chime_stops_at_the_first_creature_even_across_the_seam(tank):
    first, second = tank.creature("burr", -40), tank.creature("burr", -70)
    tank.run(dx=-1, chime=True)
    tank.run(30)
    assert first not in tank.reef.creatures
    assert second in tank.reef.creatures


def test_a_flare_burns_glimmers_and_dazzles_what_is_near(tank, figures):
    tank.wake(5)
    near = tank.creature("burr", figures["flare reach"] - 1)
    far = tank.creature("burr", figures["flare reach"] + 1)
    tank.run(flare=True)
    assert len(tank.reef.wake) == len(tank.reef.glimmers) == 5 - figures["flare cost"]
    assert far.mind.state == "idle"
    assert 1 + tank.run_until(lambda: near.mind.state != "dazzled") == figures["dazzle time"]


def test_a_flare_needs_its_glimmers(tank, figures):
    tank.wake(figures["flare cost"] - 1)
    tank.run(flare=True)
    assert tank.count(Cue.FLARE) == 0


def test_a_touch_shatters_dazzled_glass(tank):
    tank.wake(3)
    tank.creature("whorl", 40)
    tank.run(flare=True)
    tank.run(40, dx=1)
    assert (tank.count(Cue.SHATTER), tank.game.phase) == (1, "diving")


@pytest.mark.parametrize(("y", "way"), [(40, 1), (75, 0), (100, -1)])
def test_the_currents_of_the_race(make_tank, figures, y, way):
    tank = make_tank(wave=3)
    tank.wick.x, tank.wick.y = 100, y
    tank.run(10)
    assert tank.wick.x == pytest.approx(100 + 10 * way * figures["current"])


def test_a_vent_lifts_the_wick(make_tank, figures):
    tank = make_tank(wave=4)
    tank.wick.x = tank.reef.vents[0].x
    tank.run(10)
    assert tank.wick.y == 80 - 10 * figures["updraught"]
