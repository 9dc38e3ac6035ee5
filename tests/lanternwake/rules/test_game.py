import pytest

import dsengine as ds
from lanternwake.rules import Autopilot, Cue, Game, Helm
from lanternwake.rules.space import across


def lose_hull(tank):
    tank.game.reef.air = 1
    tank.run_until(lambda: tank.game.phase == "wrecked")
    tank.run_until(lambda: tank.game.phase in ("diving", "over"))


def test_the_waves(tables):
    for number, row in tables["Wave"].items():
        reef = Game(seed=3, wave=int(number)).reef
        wave = reef.wave
        found = [len(reef.lamps), wave.need, len(reef.glimmers), sum(wave.creatures.values())]
        found += [wave.pace, wave.form_period]
        assert [number, wave.water.name, *(f"{it:g}" for it in found)] == list(row.values())


def test_a_hit_scatters_the_wake_and_the_wick_reforms_on_the_spot(tank, figures):
    tank.wake(4)
    burr = tank.creature("burr", 5)
    tank.run()
    assert {glimmer.mind.state for glimmer in tank.reef.glimmers} == {"scattered"}
    assert tank.game.diver.hulls == figures["hulls"] - 1
    tank.run_until(lambda: tank.game.phase == "diving")
    assert (tank.wick.x, tank.wick.y) == (0, 80)
    assert burr in tank.reef.creatures
    assert tank.run_until(lambda: tank.reef.wrecked) == figures["grace"]


def test_the_game_ends_with_the_last_hull(tank, figures):
    for _ in range(figures["hulls"]):
        assert tank.game.phase == "diving"
        lose_hull(tank)
    assert (tank.game.phase, tank.count(Cue.GAME_OVER)) == ("over", 1)


def test_extra_hulls(tank, figures):
    diver = tank.game.diver
    diver.award(figures["extra hull"] - 1)
    assert diver.hulls == figures["hulls"]
    diver.award(1)
    assert diver.hulls == figures["hulls"] + 1
    diver.award(10 * figures["extra hull"])
    assert diver.hulls == figures["hulls, most"]


def test_lighting_every_lamp_wins_the_wave_and_its_bonus(tank, figures):
    tank.run(30 * 60)
    tank.wake(2)
    for lamp in tank.reef.lamps:
        tank.light(lamp)
    bonus = 60 * figures["second under par"] + 2 * figures["spare glimmer"]
    tank.run_until(lambda: tank.game.phase == "diving")
    assert tank.game.diver.score == 3 * figures["lamp"] + bonus
    assert tank.game.reef.wave.number == 2


def test_the_last_lamp_and_the_last_hull_on_one_frame_win_the_wave(tank):
    tank.game.diver.hulls = 1
    for lamp in tank.reef.lamps[1:]:
        tank.light(lamp)
    tank.creature("burr", 0)
    tank.light(tank.reef.lamps[0])
    assert (tank.game.phase, tank.game.diver.hulls) == ("won", 1)


def test_two_players_take_turns_in_their_own_worlds(make_tank):
    tank = make_tank(players=2)
    first, second = tank.game.divers
    tank.light(first.reef.lamps[0])
    second.hulls = 1
    turns = []
    while tank.game.phase != "over":
        turns.append(tank.game.diver.number)
        lose_hull(tank)
    assert turns == [0, 1, 0, 0]
    assert (first.reef.lamps_lit, second.reef.lamps_lit, second.score) == (1, 0, 0)


def test_creatures_keep_forming_clear_of_the_wick_and_grow_restless(make_tank, figures):
    tank = make_tank(wave=2, empty=False)
    tank.wick.grace = 10_000
    tank.light(tank.reef.lamps[0])
    for _ in range(3 * figures["restless period"] - 2):
        tank.reef.refill_air()
        for event in tank.game.update(Helm()):
            if event.cue is Cue.FORM:
                assert abs(across(tank.wick.x, event.subject.x)) >= figures["clearance"]
    assert len(tank.reef.creatures) == 10 + 2


def test_burnt_glimmers_hatch_again(make_tank, figures):
    tank = make_tank(empty=False)
    tank.wick.grace = 10_000
    for place in range(3):
        tank.reef.wake.join(tank.reef.glimmers[place])
    tank.run(flare=True)
    assert 1 + tank.run_until(lambda: len(tank.reef.glimmers) == 19) == 3 * figures["hatch period"]


def test_the_autopilot_usually_clears_wave_one_within_ninety_seconds():
    def clears(seed):
        game, pilot = Game(seed=seed), Autopilot()
        for _ in range(90 * 60):
            game.update(pilot.steer(game.reef))
            if game.phase == "won":
                return True
        return False

    assert sum(map(clears, range(20))) >= 18


@pytest.mark.parametrize("wave", [1, 2, 3, 4, 5, 15])
def test_under_any_input_each_glimmer_is_in_exactly_one_place(wave):
    game, pilot, random = Game(seed=wave, wave=wave), Autopilot(), ds.Random(wave)
    for frame in range(4000):
        if frame % 20 == 0:
            wild = Helm(random.randint(-1, 1), random.randint(-1, 1), *(random.chance(0.3),) * 3)
        game.update(wild if frame % 500 > 380 else pilot.steer(game.reef))
        if frame % 10 == 0 and game.phase == "diving":
            reef = game.reef
            held = {
                "following": reef.wake.glimmers,
                "swallowed": [it for creature in reef.creatures for it in creature.belly],
                "lodged": [it for lamp in reef.lamps for it in lamp.lodged],
            }
            for state, glimmers in held.items():
                in_state = [it for it in reef.glimmers if it.mind.state == state]
                assert sorted(map(id, glimmers)) == sorted(map(id, in_state))


def test_winning_breaks_the_glass_for_no_points_and_ends_any_threat(tank):
    first, *others = tank.reef.lamps
    tank.light(first)
    tank.creature("snuffer", first.x, 168)
    tank.run_until(lambda: first.threat > 0.1)
    for lamp in others:
        tank.light(lamp)
    score = tank.game.diver.score
    tank.run(30)
    assert (len(tank.reef.creatures), first.threat, tank.game.diver.score) == (0, 0, score)
    assert [event.points for event in tank.events if event.cue is Cue.SHATTER] == [0]
