import pytest

from lanternwake.rules import Cue
from lanternwake.rules.guide import next_goal


def bring_wake(tank, lamp, length):
    tank.wick.x, tank.wick.y = lamp.x, lamp.y
    tank.wake(length)
    tank.run(120)


def test_only_glimmers_in_reach_are_gathered(tank, figures):
    near = tank.glimmer(-figures["gather reach"] + 1, 80)
    far = tank.glimmer(figures["gather reach"] + 1, 80)
    tank.run()
    assert (near.mind.state, far.mind.state) == ("following", "hiding")


def test_each_glimmer_gathered_is_one_step_higher(tank):
    for x in (30, 60, 90):
        tank.glimmer(x, 80)
    tank.run(60, dx=1)
    assert [event.step for event in tank.events if event.cue is Cue.GATHER] == [0, 1, 2]


def test_the_wake_trails_at_its_gap(tank, figures):
    tank.wake(4)
    tank.run(40, dx=1)
    tank.run(120)
    first, second, *_ = tank.reef.wake
    assert first.distance(second) == pytest.approx(figures["wake gap"], abs=0.01)


def test_a_glimmer_wanders_out_and_comes_home(tank):
    glimmer = tank.glimmer(700, 150)
    tank.run_until(lambda: glimmer.y < 130)
    tank.run_until(lambda: glimmer.mind.state == "hiding")
    assert (glimmer.x, glimmer.y) == pytest.approx((700, 150))


def test_a_scattered_glimmer_cannot_be_gathered_at_once(tank, figures):
    glimmer = tank.glimmer(0, 80)
    glimmer.scatter(tank.wick)
    glimmer.vx = glimmer.vy = 0
    assert tank.run_until(lambda: tank.reef.wake) == figures["scatter time"]


@pytest.mark.parametrize("length", [5, 15])
def test_a_long_wake_scores_more(tank, figures, length):
    bring_wake(tank, tank.reef.lamps[0], length)
    lengths = sum(range(length - 4, length + 1))
    assert tank.game.diver.score == figures["delivery"] * lengths + figures["lamp"]
    assert (tank.reef.lamps_lit, len(tank.reef.wake)) == (1, length - 5)


def test_a_lamp_keeps_what_it_is_given_until_it_has_enough(tank):
    lamp = tank.reef.lamps[0]
    bring_wake(tank, lamp, 3)
    assert (lamp.lit, len(lamp.lodged)) == (False, 3)
    bring_wake(tank, lamp, 2)
    assert lamp.lit


@pytest.mark.parametrize(("beyond", "left"), [(-1, 0), (1, 1)])
def test_the_reach_of_a_lamp(tank, figures, beyond, left):
    lamp = tank.reef.lamps[0]
    tank.wick.x, tank.wick.y = lamp.x - figures["lamp reach"] - beyond, lamp.y
    tank.wake(1)
    tank.run(30)
    assert len(tank.reef.wake) == left


def test_running_out_of_air_costs_a_hull_after_a_warning(tank, figures):
    assert tank.run_until(lambda: tank.reef.wrecked) == figures["full air"]
    assert tank.count(Cue.AIR_LOW) == 6


def test_a_lamp_refills_the_air_and_its_bubbles_top_it_up(tank, figures):
    lamp = tank.reef.lamps[0]
    tank.reef.air = 1000
    tank.light(lamp)
    assert tank.reef.air == figures["full air"] - 1
    tank.wick.x = lamp.x
    tank.run_until(lambda: tank.count(Cue.BUBBLE) == 1)
    tank.reef.air = 1000
    waited = tank.run_until(lambda: tank.count(Cue.BUBBLE) == 2)
    assert waited == figures["bubble period"]
    assert tank.reef.air == 1000 - waited + figures["bubble air"]


def test_the_guide_leads_to_glimmers_then_to_a_lamp_then_to_one_in_danger(tank):
    near, _ = tank.glimmer(-200, 80), tank.glimmer(300, 80)
    assert next_goal(tank.reef) is near
    tank.wake(5)
    assert next_goal(tank.reef) is tank.reef.lamps[0]
    tank.reef.lamps[1].threat = 0.5
    assert next_goal(tank.reef) is tank.reef.lamps[1]


def test_the_guide_leads_to_a_gulper_that_has_the_last_glimmer(tank):
    gulper = tank.creature("gulper", 600)
    gulper.swallow(tank.glimmer(0, 0))
    assert next_goal(tank.reef) is gulper
