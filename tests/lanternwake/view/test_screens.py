import numpy as np
import pytest

import dsengine as ds
from lanternwake.rules import Cue
from lanternwake.rules.creatures import KINDS
from lanternwake.rules.space import Body
from lanternwake.view.flashes import Flashes
from lanternwake.view.looks import LOOKS


def empty(console):
    reef = console.scene.game.reef
    reef.director.update = lambda: None
    reef.creatures.clear()
    reef.glimmers.clear()
    reef.wake.glimmers.clear()
    return reef


def blips(console, color):
    """The (x, y) of each pixel of the sonar that has a colour."""
    wanted = np.array([int(color[at : at + 2], 16) for at in (1, 3, 5)]) >> 3
    dial = console.frame()[:192, :180, :3] >> 3
    return np.argwhere((dial == wanted).all(axis=2))[:, ::-1]


def test_every_cue_has_a_sound(shared_assets):
    assert [shared_assets["sounds"].play(ds.Mixer(), cue).name for cue in Cue] == list(Cue)


def test_every_look_names_real_animations(shared_assets, tables):
    assert LOOKS.keys() == tables["Creature"].keys()
    for kind, look in LOOKS.items():
        sheet = shared_assets["art"].sheet(look.sheet)
        assert {look.usual, *look.states.values()} <= sheet.animations.keys()
        states = tables["Creature"][kind]["States"]
        assert all(state in states for state in (*look.states, look.shaking or ""))


@pytest.mark.parametrize(("x", "place"), [(384, (151, 96)), (768, (96, 151)), (-384, (40, 96))])
def test_the_sonar_shows_the_ring_from_the_wick_and_leaves_no_stale_blip(arcade, x, place):
    console = arcade(playing=True)
    reef = empty(console)
    burr = reef.director.add(KINDS["burr"](reef, x, 88))
    console.step(3)
    assert blips(console, LOOKS["burr"].blip).mean(axis=0) == pytest.approx(place, abs=1)
    burr.shatter()
    console.step(3)
    assert len(blips(console, LOOKS["burr"].blip)) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_creature_assembles_is_gilded_shatters_and_leaves_no_sprite(arcade, tables, kind):
    console = arcade(playing=True)
    reef, screen = empty(console), console.bottom
    console.scene.captions.show(visible=False)
    console.step()
    before = screen.stats
    creature = reef.director.add(KINDS[kind](reef, 70, 60))
    console.step(40)
    in_pieces = screen.stats.slots
    console.step(10)
    assert in_pieces > screen.stats.slots > before.slots - 4
    creature.dazzle()
    console.step()
    x, y = screen.camera.to_screen(creature.x, creature.y)
    red, green, blue, _ = console.frame()[192 + int(y), int(x)]
    assert red >= green > blue
    creature.shatter()
    console.step()
    shown = sum(floater.points for floater in console.scene.view.marks.floaters)
    assert shown == int(tables["Creature"][kind]["Points"])
    console.step(60)
    assert (screen.stats.sprites, console.scene.view.marks.floaters) == (before.sprites, [])


@pytest.mark.parametrize(("x", "side"), [(400, 1), (-400, -1)])
def test_the_pointer_shows_the_shorter_way(arcade, x, side):
    console = arcade(playing=True)
    reef = console.scene.game.reef
    glimmer = reef.glimmers[0]
    empty(console).glimmers.add(glimmer).x = x % 1536
    console.step(13)
    arrow = console.scene.view.pointer.arrow
    assert (arrow.visible, arrow.flip_x, (arrow.x - 124) * side > 110) == (True, side < 0, True)


def test_the_first_wave_teaches_in_order_and_later_ones_do_not(arcade):
    console = arcade(playing=True, autopilot=True)
    for lesson in ("Arrows: swim", "dark lamp", "Z: dart"):
        console.step_until(lambda: lesson in console.words())  # noqa: B023
    later = arcade(playing=True, wave=2)
    later.step(120)
    assert later.words().strip() == ""


def test_the_sea_brightens_with_each_lamp(arcade):
    console = arcade(playing=True)
    levels = []
    for lamp in empty(console).lamps:
        console.step(30)
        levels.append(console.frame()[192:260, :, :3].mean())
        lamp.lit = True
    assert levels[0] + 2 < levels[1] < levels[2] - 2


@pytest.mark.parametrize("strength", [0, 0.5, 1])
def test_flashes_follow_the_setting_and_never_come_four_to_a_second(strength):
    screen = ds.Screen()
    flashes, levels = Flashes(screen, strength), [0]
    for _ in range(300):
        flashes.flash(0.5)
        levels.append(screen.brightness)
        flashes.update()
        screen.advance()
    rises = np.diff(levels) > 0
    assert max(levels) == 0.5 * strength
    assert np.convolve(rises, np.ones(61)).max() == (3 if strength else 0)


@pytest.mark.parametrize("wave", [5, 14, 22, 23])
def test_no_actor_is_hidden_for_want_of_a_slot(arcade, wave):
    console = arcade(playing=True, autopilot=True, wave=wave)
    reef = console.scene.game.reef
    for glimmer in reef.glimmers:  # The longest wake that there can be.
        if glimmer.mind.state in ("hiding", "drifting"):
            glimmer.x = reef.wick.x
            reef.wake.join(glimmer)
    for _ in range(600):
        console.step()
        assert console.bottom.stats.dropped == console.top.stats.dropped == 0


def test_scores_that_would_overlap_add_up_even_across_the_seam(arcade):
    marks = arcade(playing=True).scene.view.marks
    for x in (1530, 3, 80):
        marks.float_score(Body(x, 100), 25, "white")
    assert [floater.points for floater in marks.floaters] == [50, 25]


def test_the_pointer_is_not_lost_in_dark_water(arcade):
    console = arcade(playing=True, wave=5)
    glimmer = console.scene.game.reef.glimmers[0]
    empty(console).glimmers.add(glimmer).x = 400
    console.step(13)
    assert console.frame()[192 + 24 :, 244:, 0].max() > 150
