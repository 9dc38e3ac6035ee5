import re

import pytest

from lanternwake.rules import Cue
from lanternwake.rules.creatures import KINDS, Chandelier
from lanternwake.rules.wick import Chime


@pytest.fixture
def gallery(make_tank):
    """Wave 5, with the Chandelier and its pendants alone beside a Wick that cannot be hurt."""
    tank = make_tank(wave=5, empty=False)
    tank.reef.director.update = lambda: None
    for creature in tank.reef.creatures:
        if creature.kind in KINDS:
            tank.reef.creatures.remove(creature)
    tank.bell = next(it for it in tank.reef.creatures if isinstance(it, Chandelier))
    tank.wick.x, tank.wick.grace = tank.bell.x - 80, 10_000
    return tank


def strike_until_shattered(tank, creature):
    """Return the chimes that it took from behind, and the points that they scored."""
    tank.wick.facing = creature.facing
    tank.reef.events.clear()
    for chimes in range(1, 50):
        creature.struck(Chime(tank.wick, 0))
        if creature not in tank.reef.creatures:
            return chimes, sum(event.points for event in tank.reef.events)
    return None


def check_warning(tank, creature, row):
    warning = re.search(r"\*\*(\w+)", row["States"])[1]
    assert list(creature.states()) == row["States"].replace("*", "").split(", ")
    tank.run_until(lambda: creature.mind.state == warning)
    assert tank.run_until(lambda: creature.mind.state != warning) == int(row["Warning"])


@pytest.mark.parametrize("kind", KINDS)
def test_chimes_and_points(tank, tables, kind):
    row = tables["Creature"][kind]
    result = strike_until_shattered(tank, tank.creature(kind, 60))
    assert result == (int(row["Chimes"]), int(row["Points"]))


@pytest.mark.parametrize("wave", [1, 21])
@pytest.mark.parametrize("kind", KINDS)
def test_every_attack_comes_with_its_warning(make_tank, tables, kind, wave):
    tank = make_tank(wave=wave)
    tank.wick.grace = 10_000
    tank.light(tank.reef.lamps[0])
    tank.wake(6)
    check_warning(tank, tank.creature(kind, 90), tables["Creature"][kind])


def test_forming_glass_neither_hurts_nor_breaks(tank, figures):
    tank.creature("burr", 8, formed=False)
    assert tank.run_until(lambda: tank.reef.wrecked, chime=True) == figures["forming time"]


def test_a_gulper_eats_from_the_tail_dozes_and_gives_it_all_back(tank, figures):
    tank.wick.grace = 10_000
    tank.wake(10)
    first_five = tank.reef.wake.glimmers[:5]
    gulper = tank.creature("gulper", -200)
    tank.run_until(lambda: gulper.mind.state == "doze")
    eaten = list(gulper.belly)
    assert len(eaten) == figures["gulper belly"] == 10 - len(tank.reef.wake)
    assert tank.reef.wake.glimmers[:5] == first_five
    gulper.shatter()
    assert {glimmer.mind.state for glimmer in eaten} == {"scattered"}


def test_a_gulper_leaves_a_short_wake_alone(tank):
    tank.wake(2)
    tank.creature("gulper", -150)
    tank.run(200)
    assert tank.count(Cue.GAPE) == 0


def test_a_snuffer_puts_out_a_lamp_and_spills_its_glimmers(tank):
    lamp = tank.reef.lamps[0]
    tank.light(lamp)
    tank.creature("snuffer", lamp.x + 40, 168)
    tank.run_until(lambda: not lamp.lit)
    assert tank.count(Cue.LAMP_WARNING) == 4
    assert (lamp.threat, lamp.promised) == (0, 0)
    assert {glimmer.mind.state for glimmer in tank.reef.glimmers} == {"scattered"}


@pytest.mark.parametrize("remedy", ["shatter", "dazzle"])
def test_a_lamp_can_be_saved(tank, remedy):
    lamp = tank.reef.lamps[0]
    tank.light(lamp)
    snuffer = tank.creature("snuffer", lamp.x, 168)
    tank.run_until(lambda: lamp.threat > 0.9)
    getattr(snuffer, remedy)()
    tank.run(200)
    assert (lamp.lit, lamp.threat) == (True, 0)


@pytest.mark.parametrize(("dy", "wrecked"), [(0, True), (-1, False)])
def test_a_needle_hits_only_a_wick_that_ignores_its_quiver(tank, dy, wrecked):
    needle = tank.creature("needle", 120, 30)
    tank.run_until(lambda: needle.mind.state == "quiver")
    tank.run(20)
    tank.run(64, dy=dy)
    assert tank.reef.wrecked == wrecked


def test_a_burr_lets_go_a_ring_of_spines_that_do_not_last(tank, figures):
    tank.wick.grace = 10_000
    tank.creature("burr", 90)
    tank.run_until(lambda: tank.reef.spines)
    assert len(tank.reef.spines) == figures["burr ring"]
    tank.run(120)
    assert len(tank.reef.spines) == 0


def test_a_whorl_turns_chimes_away_and_is_slow_to_turn(tank, figures):
    whorl = tank.creature("whorl", 80)
    tank.run(chime=True)
    tank.run(20)
    assert (tank.count(Cue.CLANG), tank.count(Cue.SHATTER)) == (1, 0)
    tank.wick.x = 150
    assert tank.run_until(lambda: whorl.facing == 1) == 1 + figures["whorl turn"]


def test_a_ribbon_cuts_the_wake_where_it_crosses(tank, figures):
    tank.wake(12)
    ribbon = tank.creature("ribbon", -69, 50)
    assert len(ribbon.segments) == figures["ribbon segments"]
    ribbon.mind.go("coil")
    tank.run_until(lambda: tank.count(Cue.WAKE_CUT))
    assert len(tank.reef.wake) == 6


def test_the_chandelier_warns_too(gallery, tables):
    check_warning(gallery, gallery.bell, tables["Creature"]["chandelier"])


def test_the_chandelier_breaks_pendants_first_and_frees_a_lamps_worth(gallery, tables, figures):
    bell = gallery.bell
    assert strike_until_shattered(gallery, bell) is None
    assert len(bell.pendants) == figures["chandelier pendants"]
    for part in (*bell.pendants, bell):
        row = tables["Creature"][part.kind]
        assert strike_until_shattered(gallery, part) == (int(row["Chimes"]), int(row["Points"]))
    freed = [it for it in gallery.reef.glimmers if it.mind.state == "scattered"]
    assert len(freed) == gallery.reef.wave.need
