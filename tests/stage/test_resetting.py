"""What a reset or a join leaves behind: the other screen, and the palettes that a game holds."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import dsengine as ds
from tests.stage.pictures import block, painted, seen


@pytest.mark.parametrize("resets", ["top", "bottom"])
def test_resetting_one_joined_screen_parts_the_two(resets):
    screens = {"top": ds.Screen(), "bottom": ds.Screen()}
    top, bottom = screens.values()
    bottom.join(top)
    shared = top.sprite(block(1), 0, 188)
    top.render(), bottom.render()
    screens[resets].reset()
    assert not shared.alive
    top.camera.y = bottom.camera.y = 0
    upper, lower = top.sprite(block(2), 0, 188, vx=1), bottom.sprite(block(3), 20, 0, vx=1)
    top.advance(), bottom.advance()
    assert (upper.slots, lower.slots) == ((0,), (0,))
    assert_array_equal(seen(top), painted((np.full((8, 8), 2), 1, 188)))
    assert_array_equal(seen(bottom), painted((np.full((8, 8), 3), 21, 0)))


def test_a_screen_can_join_again_after_its_reset_but_never_two_at_once(screen):
    top = ds.Screen()
    screen.join(top)
    screen.reset()
    screen.join(top)
    for joined in (screen, top):
        with pytest.raises(ds.DsError, match="once"):
            joined.join(ds.Screen())


def test_joined_screens_pause_with_the_upper_but_shade_and_count_slots_apart(screen):
    top = ds.Screen()
    screen.join(top)
    sprite = screen.sprite(block(31), 0, 200, vx=1)
    top.shade = -1
    for top.paused, screen.paused in ((True, False), (False, True)):
        top.advance(), screen.advance()
    assert (sprite.x, top.stats.slots, screen.stats.slots, seen(screen)[8, 1]) == (1, 0, 1, 31)


def test_a_cycle_or_palette_of_an_ended_scene_leaves_the_next_alone(screen):
    palette = screen.background_palette
    cycle = palette.cycle(palette.reserve([10, 20]), 2)
    screen.reset()
    screen.background_palette.reserve([30, 40])
    cycle.stop()
    palette[1] = 50
    assert screen.engine.palette[1:3].tolist() == [30, 40]


def test_a_stopped_cycle_leaves_its_successor_alone(screen):
    palette = screen.background_palette
    first = palette.cycle(palette.reserve([10, 20, 30]), 3)
    screen.advance()
    first.stop()
    palette.cycle(1, 3, reverse=True)
    screen.advance()
    first.stop()
    assert palette.colors[1:4].tolist() == [20, 30, 10]


def test_a_group_kept_from_an_earlier_scene_drops_its_removed_sprites(screen):
    group = ds.Group([screen.sprite(block(1))])
    screen.reset()
    group.add(screen.sprite(block(1))).remove()
    assert len(group) == 0
