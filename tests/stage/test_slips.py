"""A newcomer's slips raise at the line that made them, and what seems natural works."""

from collections import namedtuple

import pytest

import dsengine as ds
from tests.stage.pictures import block, run, seen, sheet


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("screen.fade(-0.5, 7.5)", "whole number.*60 to a second"),
        ("sprite.explode(frames=7.5)", "whole number.*60 to a second"),
        ("ds.Animation([0], [0.1])", "whole number.*60 to a second"),
        ("screen.camera = (100, 0)", "no setter"),
        ("screen.background = 'red'", "read-only"),
        ("screen.backdrop_color = 'red'", "backdrop_color"),
        ("screen.backdrop = None", "not a colour"),
        ("screen.backdrop = (255, 0, 0, 255)", "not a colour"),
        ("ds.gradient()", "needs colours"),
        ("ds.gradient([])", "needs colours"),
        ("ds.gradient([255, 0, 0])", r"not a colour.*\(red, green, blue\)"),
        ("label.txt = 'x'", "txt"),
        ("label.color = 'weat'", "such as 'wheat'"),
        ("label.shadow = True", "not a colour"),
        ("label.align = 'middle'", "'center'"),
        ("label.scale = 1.5", "whole number"),
        ("label.x = '1'", "x is one number"),
        ("label.color = ds.Palette().step_through(1, ['red'])", "own screen"),
        ("layer.angle = 30", "angle"),
        ("layer.parallax = (0.5, 0)", "parallax is one number"),
        ("layer.translucent = True; screen.shade = -1", "one effect"),
        ("screen.shade = -1; layer.translucent = True", "one effect"),
        ("layer.remove(); layer.x = 1", "was removed"),
        ("ds.Group([sprite]).visible = False", "visible"),
        ("sprite.x = '5'", "x is one number"),
        ("sprite.y = None", "y is one number"),
        ("sprite.move_to(1, (2, 3))", "y is one number"),
        ("sprite.importance = 0.5", "importance is a whole number"),
        ("sprite.scale = (2, 1)", "scale is one number"),
        ("sprite.touches([sprite])", "ds.collisions"),
        ("screen.sprite(sprite.sheet, (10, 20))", "x is one number"),
        ("screen.sprite(ds.Pack([sprite.sheet]))", "Pack of 'test'.*by name"),
        ("screen.sprite_palette.reserve('red')", r"\['red'\]"),
    ],
)
def test_a_slip_raises_at_once_and_the_screen_still_draws(screen, slip, message):
    names = {"sprite": screen.sprite(block(1)), "label": screen.text("A", 50, 50)}
    names |= {"ds": ds, "screen": screen, "layer": screen.background(block(2))}
    with pytest.raises((ds.DsError, AttributeError, TypeError, ValueError), match=message):
        exec(slip, names)
    assert screen.stats.slots == 1


def test_a_palette_entry_draws_in_its_colour(screen):
    canvas, start = screen.canvas(), screen.background_palette.reserve([700, 800])
    canvas.point(0, 0, canvas.ink(900))
    canvas.points([(1, 0), (2, 0)], [start + 1, "red"])
    assert seen(screen)[0, :3].tolist() == [900, 800, 31]


def test_friction_brings_a_sprite_to_rest(screen):
    sprite = screen.sprite(block(1), vx=-2)
    for _ in range(1000):
        sprite.vx *= 0.99
        screen.advance()
    rest = sprite.x
    run(screen, 100)
    assert sprite.x == rest == pytest.approx(-198, abs=0.1)


def test_a_fixed_sprite_collides_where_it_is_seen(screen):
    walker, badge = screen.sprite(block(1), 50, 50), screen.sprite(block(1), 50, 50, fixed=True)
    screen.camera.x = 100
    assert not walker.touches(badge)
    walker.x = 150
    assert ds.collisions(walker, [badge]) == [(walker, badge)]
    assert badge.contains(50, 50)


def test_a_point_is_tested_by_the_pixel(screen):
    sprite = screen.sprite(sheet([[1, 0, 1]]), 10, 5)
    assert [x for x in range(20) if sprite.contains(x, 5.5)] == [10, 12]


def test_a_group_holds_a_sprite_once(screen):
    sprite = screen.sprite(block(1))
    group = ds.Group([sprite, sprite])
    assert len(group) == 1
    group.discard(sprite)
    assert (len(group), sprite.alive) == (0, True)


def test_lists_and_whole_floats_will_do(screen):
    sprite = screen.sprite(sheet([[[1]], [[2]]]), animation=ds.Animation([0, 1], [60 / 30, 2]))
    run(screen, 2)
    assert sprite.frame == 1


def test_a_group_refuses_a_removed_sprite_and_stays_usable(screen):
    gone, group = screen.sprite(block(1)), ds.Group()
    gone.remove()
    with pytest.raises(ds.RemovedError):
        group.add(gone)
    group.add(screen.sprite(block(1)))
    assert len(group) == 1


def test_a_failed_call_leaves_nothing_on_the_screen(screen):
    with pytest.raises(ValueError, match="frames 0 to 0"):
        screen.sprites(block(1), 0, 0, frame=[0, 1])
    with pytest.raises(TypeError, match="parallax"):
        screen.background(block(1), parallax=(1, 0))
    assert (screen.stats.sprites, screen.stats.layers) == (0, 0)


def test_a_world_may_be_sized_by_whole_floats(screen):
    screen.world = ds.World(256 / 2, 192 / 2)
    assert repr(screen.world) == "World(width=128, height=96)"


@pytest.mark.parametrize("kind", [list, tuple, iter])
def test_one_list_will_do_for_many_arguments(screen, kind):
    assert ds.gradient(kind(["black", "red", (0, 0, 255)]))[[0, 191]].tolist() == [0, 31 << 10]
    rest = ds.Sound.silence(0.5)
    assert ds.Sound.sequence(kind([rest, rest])).seconds == 1
    assert ds.Sound.layer(kind([rest, rest])).seconds == 0.5
    assert ds.Controls(kind([{}, {}])).players == 2
    screen.shade = -1
    screen.spare_from_shade(kind([screen.background(block(9)), "sprites"]))
    assert seen(screen)[0, 0] == 9


def test_a_gradient_of_one_triple_is_that_colour():
    assert set(ds.gradient((255, 0, 0))) == {31}
    assert set(ds.gradient(namedtuple("Rgb", "red green blue")(255, 0, 0))) == {31}
