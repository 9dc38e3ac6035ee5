import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import dsengine as ds
from tests.stage.pictures import block, noise, painted, run, seen, sheet


@given(
    st.tuples(st.integers(1, 150), st.integers(1, 150)),
    st.tuples(st.integers(-160, 270), st.integers(-160, 200)),
    st.booleans(),
    st.booleans(),
)
def test_a_sprite_of_any_size_shows_its_picture_anywhere(size, place, flip_x, flip_y):
    screen, art = ds.Screen(), noise(*size)
    screen.sprite(art, *place, flip_x=flip_x, flip_y=flip_y)
    picture = art.pixels[0, :: -1 if flip_y else 1, :: -1 if flip_x else 1]
    assert_array_equal(seen(screen), painted((picture, *place)))


@pytest.mark.parametrize(("start", "step", "end"), [(5, 0.1, 6), (5, -0.1, 4), (0, -0.1, 2047)])
def test_ten_tenths_are_exactly_one_pixel(screen, start, step, end):
    screen.world = ds.World(2048)
    by_velocity, by_hand = screen.sprite(block(1), start, vx=step), screen.sprite(block(1), start)
    for _ in range(10):
        by_hand.x += step
    run(screen, 10)
    assert by_velocity.x == by_hand.x == end


def test_motion_never_drifts_over_many_laps(screen):
    screen.world = ds.World(300, 200)
    sprite = screen.sprite(block(1), 7, 9, vx=0.3, vy=-3 / 32)
    run(screen, 32_000)
    assert (sprite.x, sprite.y) == (7, 9)


def test_a_world_as_small_as_the_screen_shows_a_sprite_in_all_four_corners(screen):
    screen.world, art = ds.World(256, 192), noise(16, 16)
    screen.sprite(art, 250, 185)
    copies = [(art.pixels[0], x, y) for x in (250, -6) for y in (185, -7)]
    assert_array_equal(seen(screen), painted(*copies))


def test_the_camera_looks_across_the_seam_and_leaves_fixed_sprites_alone(screen):
    screen.world, art = ds.World(2048), noise(8, 8)
    screen.camera.x = 2000
    screen.sprite(art, 10, 20)
    screen.sprite(art, 10, 40, fixed=True)
    assert_array_equal(seen(screen), painted((art.pixels[0], 58, 20), (art.pixels[0], 10, 40)))
    assert screen.camera.to_screen(10, 20) == (58, 20)
    assert screen.camera.to_world(58, 20) == (10, 20)


def test_a_slot_is_leased_only_while_on_screen(screen):
    sprite = screen.sprite(block(1), 254, vx=1)
    assert sprite.slots == (0,)
    run(screen, 2)
    assert (sprite.slots, len(screen.slots), seen(screen).any()) == ((), 0, False)


def test_draw_order_holds_as_slots_come_and_go(screen):
    art = [block(color) for color in (1, 2, 3)]
    old, new, deep = screen.sprite(art[0]), screen.sprite(art[1]), screen.sprite(art[2], depth=1)
    for leaver in (old, new, deep):
        leaver.x = -50
        screen.commit()
        leaver.x = 0
        assert seen(screen)[0, 0] == 2
    deep.depth = -1
    assert seen(screen)[0, 0] == 3


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([-2, 0, 1, "toggle", "renew"]))))
def test_slots_run_front_to_back_after_every_change(changes):
    screen, art = ds.Screen(), block(1)
    newest_first = [screen.sprite(art) for _ in range(6)][::-1]
    for index, change in changes:
        if change == "toggle":
            newest_first[index].visible ^= True
        elif change == "renew":
            newest_first.pop(index).remove()
            newest_first.insert(0, screen.sprite(art))
        else:
            newest_first[index].depth = change
        shown = sorted((it for it in newest_first if it.visible), key=lambda it: it.depth)
        assert [it.slots for it in shown] == [(slot,) for slot in range(len(shown))]


def test_slots_that_the_game_allocated_are_left_alone(screen):
    mine = screen.slots.allocate()
    first = screen.sprite(block(1))
    assert first.slots == (1,)
    screen.slots.free(mine)
    second = screen.sprite(block(2))
    assert (second.slots, first.slots) == ((0,), (1,))


def test_sprites_go_round_the_games_slots_and_make_do_with_the_rest(screen):
    mine = [screen.slots.allocate() for _ in range(100)]
    for slot in mine[::2]:
        screen.slots.free(slot)
    screen.engine.oam[4 * 7] = 123
    crowd = screen.sprites(block(1), np.arange(90), 0)
    assert (screen.stats.slots, screen.stats.dropped) == (128, 90 - 78)
    assert sorted(slot for it in crowd for slot in it.slots) == [*mine[::2], *range(100, 128)]
    crowd.remove_all()
    assert (screen.stats.slots, list(screen.slots)) == (50, mine[1::2])
    assert (screen.engine.oam[4 * 7], screen.stats.peak_slots) == (123, 128)


def test_a_tall_world_shows_only_what_is_in_view(screen):
    screen.world, screen.camera.y = ds.World(0, 8000), 7900
    art = block(1)
    screen.sprites(art, 0, np.arange(500) * 16)
    screen.sprite(art, 50, 50, fixed=True)
    column = [(art.pixels[0], 0, y) for y in range(4, 192, 16)]
    assert_array_equal(seen(screen), painted((art.pixels[0], 50, 50), *column))


def test_with_too_many_in_view_fragments_wait_and_then_the_least_important(screen):
    art = block(1)
    vital = screen.sprite(art, importance=1, depth=9)
    crowd = screen.sprites(art, np.arange(127), 0)
    screen.sprite(art, 50, 50).explode()
    assert (screen.stats.dropped, screen.stats.dropped_fragments) == (0, 16)
    screen.sprite(art)
    assert (screen.stats.slots, screen.stats.dropped) == (128, 1)
    assert vital.slots
    assert not crowd[0].slots


def test_a_world_holds_thousands_of_sprites(screen):
    screen.sprites(block(1), np.arange(5000) * 8, 0)
    assert (screen.stats.sprites, screen.stats.slots) == (5000, 32)


def test_sprites_share_video_memory(screen):
    screen.sprites(block(1, 16, 16), range(50), 0)
    assert screen.stats.sprite_bytes == 16 * 16


def test_video_memory_is_reclaimed_without_harm_to_what_stays(screen):
    film, still = noise(64, 64, frames=200), noise(8, 8, seed=1)
    sprite = screen.sprite(film)
    screen.sprite(still, 100, 100)
    for frame in range(200):
        sprite.frame = frame
        expected = painted((film.pixels[frame], 0, 0), (still.pixels[0], 100, 100))
        assert_array_equal(seen(screen), expected)


def test_pictures_beyond_video_memory_are_counted(screen):
    screen.sprites(noise(64, 64, frames=70), 0, 0, frame=range(70))
    assert screen.stats.dropped == 70 - 256 * 1024 // (64 * 64)


def test_animations_loop_or_finish(screen):
    moves = {"walk": ds.Animation((0, 1), (2, 1)), "fall": ds.Animation((2, 1), (1, 1), loop=False)}
    sprite = screen.sprite(sheet([[[1]], [[2]], [[3]]], animations=moves), animation="walk")
    shown = []
    for tick in range(9):
        sprite.play("walk" if tick < 5 else "fall")
        shown.append((seen(screen)[0, 0], sprite.finished))
        screen.advance()
    assert [color for color, _ in shown] == [1, 1, 2, 1, 1, 3, 2, 2, 2]
    assert [finished for _, finished in shown] == [False] * 7 + [True] * 2
    with pytest.raises(ds.DsError, match="Did you mean 'walk'"):
        sprite.play("wakl")


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("size", [16, 50])
def test_quarter_turns_go_clockwise_about_the_centre(screen, size, turns):
    art = noise(size, size)
    screen.sprite(art, 100, 80, angle=90 * turns)
    assert_array_equal(seen(screen), painted((np.rot90(art.pixels[0], -turns), 100, 80)))


@pytest.mark.parametrize("scale", [2, 4, 8])
def test_a_scaled_sprite_is_never_clipped(screen, scale):
    art = noise(16, 16)
    screen.sprite(art, 120, 88, scale=scale)
    large = np.kron(art.pixels[0], np.ones((scale, scale), np.uint8))
    assert_array_equal(seen(screen), painted((large, 128 - 8 * scale, 96 - 8 * scale)))


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_sprite_looks_the_same_at_the_corner_as_elsewhere(screen, angle):
    sprite = screen.sprite(noise(5, 5), angle=angle, scale=2)
    at_corner = seen(screen)[:20, :20]
    sprite.move_to(100, 100)
    assert_array_equal(at_corner, seen(screen)[100:120, 100:120])


def test_a_turned_sprite_leaving_the_top_does_not_show_at_the_bottom(screen):
    sprite = screen.sprite(block(1, 64, 64), 100, angle=45)
    for sprite.y in range(-90, 0, 3):
        assert not seen(screen)[100:].any()


def test_matrices_are_shared_and_then_approximated(screen):
    screen.sprites(block(1), range(64), 0, angle=np.arange(64) % 32 * 10 + 1)
    assert (screen.stats.matrices, screen.stats.rough_turns) == (32, 0)
    screen.sprite(block(1), angle=5)
    assert (screen.stats.matrices, screen.stats.rough_turns, screen.stats.dropped) == (32, 2, 0)


def test_recolouring_changes_one_sprite(screen):
    art = sheet([[1, 2]])
    sprite = screen.sprite(art)
    screen.sprite(art, 2)
    sprite.recolor({1: 900})
    assert seen(screen)[0, :4].tolist() == [900, 2, 1, 2]
    sprite.recolor(None)
    assert seen(screen)[0, :4].tolist() == [1, 2, 1, 2]


def test_art_brings_its_cycles_and_a_matching_colour_stays_still(screen):
    palette = ds.Palette()
    palette.cycle(palette.reserve([5, 6]), 2, name="glow")
    screen.sprite(block(5, 1, 1), 2)
    screen.sprite(block(1, 1, 1), 3)
    screen.sprite(ds.Sheet("lamp", np.array([[[1, 2]]], np.uint8), palette))
    screen.advance()
    assert seen(screen)[0, :4].tolist() == [6, 5, 5, 1]
    screen.sprite_palette.named_cycle("glow").stop()
    assert seen(screen)[0, :4].tolist() == [5, 6, 5, 1]


def test_a_removed_sprite_raises_and_never_moves_the_next_owner(screen):
    gone = screen.sprite(block(1))
    gone.remove()
    heir = screen.sprite(block(2), 5)
    for use in (lambda: gone.x, lambda: gone.move_to(9, 9), gone.explode, lambda: gone.slots):
        with pytest.raises(ds.RemovedError, match="'test' was removed"):
            use()
    gone.remove()
    assert heir.x == 5


def test_a_reset_frees_everything(screen):
    things = [screen.sprite(block(1)), screen.canvas(), screen.text("A"), screen.window()]
    screen.backdrop = ds.gradient("red", "blue")
    screen.render()
    screen.reset()
    assert not any(thing.alive for thing in things)
    assert not seen(screen).any()
    assert (screen.stats.slots, screen.stats.layers, screen.stats.sprite_colors) == (0, 0, 1)


def test_a_bad_option_leaves_no_sprite_behind(screen):
    with pytest.raises(ValueError, match="frames 0 to 0, not 3"):
        screen.sprite(block(1), frame=3)
    with pytest.raises(ds.LimitError, match="the limit is 8"):
        screen.sprite(block(1), scale=9)
    with pytest.raises(TypeError, match="no option 'speed'"):
        screen.sprite(block(1), speed=3)
    assert screen.stats.sprites == 0


def test_a_group_reads_and_writes_arrays_and_loses_removed_sprites(screen):
    group = screen.sprites(block(1), [1, 2, 3], 0, vx=[0.1, 0.2, 0.3])
    group.vx[group.x > 2] = 0
    group.y += 4
    run(screen, 10)
    group[0].remove()
    assert (group.x.tolist(), [sprite.y for sprite in group]) == ([4, 3], [4, 4])


@pytest.mark.parametrize("place", [np.nan, np.inf, -1e300, 1e18])
def test_a_position_that_is_nowhere_draws_nothing(screen, place):
    screen.sprite(block(1)).move_to(place, 0)
    screen.sprite(block(1)).move_to(0, place)
    screen.sprite(block(1), fixed=True).move_to(place, place)
    screen.advance()
    assert not seen(screen).any()


def test_joined_screens_show_one_tall_world(screen):
    top, art, badge = ds.Screen(), noise(16, 32), noise(8, 8, seed=1)
    screen.join(top, gap=4)
    screen.sprite(badge, 1, 2, fixed=True)
    top.sprite(art, 100, 170, vy=1)
    screen.camera.x = 30
    for _ in range(10):
        top.advance()
        screen.advance()
    assert_array_equal(seen(top), painted((art.pixels[0], 70, 180)))
    assert_array_equal(seen(screen), painted((art.pixels[0], 70, -16), (badge.pixels[0], 1, 2)))
    with pytest.raises(ds.DsError, match="once"):
        screen.join(top)


@pytest.mark.parametrize("grouped", [False, True])
def test_a_sprite_can_grow_from_a_scale_of_nothing(screen, grouped):
    sprite = screen.sprite(block(1, 16, 16), 100, 80)
    (ds.Group([sprite]) if grouped else sprite).scale = 0
    assert seen(screen).sum() <= 1


def test_a_group_refuses_a_negative_scale_as_a_sprite_does(screen):
    with pytest.raises(ValueError, match="flip_x"):
        screen.sprites(block(1), [0, 9], 0).scale = [1, -1]


@pytest.mark.parametrize(("world", "x", "y"), [((2048, 0), -4, 9), ((128, 64), 200, 100)])
def test_a_fixed_sprite_does_not_wrap_with_the_world(screen, world, x, y):
    screen.world, art = ds.World(*world), noise(8, 8)
    sprite = screen.sprite(art, x - 1, y, vx=1, fixed=True)
    screen.advance()
    assert (sprite.x, sprite.y, sprite.center) == (x, y, (x + 4, y + 4))
    assert ds.Group([sprite]).x.tolist() == [x]
    assert_array_equal(seen(screen), painted((art.pixels[0], x, y)))
