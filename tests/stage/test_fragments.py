import numpy as np
import pytest
from numpy.testing import assert_array_equal

import dsengine as ds
from tests.stage.pictures import block, noise, painted, run, seen, sheet


def test_an_explosion_starts_as_the_picture_shown(screen):
    art = noise(21, 13, frames=2)
    screen.sprite(art, 100, 80, frame=1, flip_x=True).explode()
    assert_array_equal(seen(screen), painted((art.pixels[1, :, ::-1], 100, 80)))


@pytest.mark.parametrize(("size", "grid"), [(16, 2), (16, 3), (16, 4), (10, 4), (20, 5)])
def test_a_burst_is_symmetric_about_the_centre(screen, size, grid):
    screen.sprite(block(1, size, size), 128 - size // 2, 96 - size // 2).explode(grid=grid)
    run(screen, 13)
    frame = seen(screen)
    assert frame.sum() == size * size
    assert_array_equal(frame, frame[::-1, ::-1])
    assert_array_equal(frame, frame[::-1])


@pytest.mark.parametrize(("grid", "still"), [(3, [5]), (4, [])])
def test_every_piece_but_the_exact_centre_moves(screen, grid, still):
    numbered = np.kron(np.arange(grid * grid).reshape(grid, grid) + 1, np.ones((4, 4), int))
    screen.sprite(sheet(numbered), 100, 80).explode(grid=grid)
    before = seen(screen)
    run(screen, 10)
    assert np.unique(before[(before == seen(screen)) & (before > 0)]).tolist() == still


def test_the_outermost_pieces_fly_at_the_speed_given(screen):
    screen.sprite(block(1, 16, 16), 100, 80).explode(speed=1.5)
    run(screen, 10)
    assert np.argwhere(seen(screen)).min(axis=0).tolist() == [65, 85]


def test_a_diamond_bursts_as_a_diamond(screen):
    rows, columns = np.mgrid[-2:3, -2:3]
    diamond = np.kron(abs(rows) + abs(columns) <= 2, np.ones((2, 2), int))
    screen.sprite(sheet(diamond), 100, 80).explode(grid=5)
    assert screen.stats.slots == 13


def test_an_explosion_gives_back_every_slot_and_tile(screen):
    sprite = screen.sprite(block(1), 100, 80)
    burst = sprite.explode(frames=5)
    run(screen, 4)
    assert (sprite.alive, burst.done, screen.stats.slots) == (False, False, 16)
    screen.advance()
    stats = screen.stats
    assert (burst.done, stats.slots, stats.sprite_bytes, stats.sprites) == (True, 0, 0, 0)


def test_an_implosion_is_an_explosion_run_backwards_and_ends_on_the_picture(screen):
    art = noise(16, 16)
    screen.sprite(art, 100, 80).explode(frames=8)
    outward = []
    for _ in range(8):
        outward.append(seen(screen))
        screen.advance()
    forming = screen.sprite(art, 100, 80).implode(frames=8)
    for expected in reversed(outward):
        screen.advance()
        assert_array_equal(seen(screen), expected)
    assert (forming.done, screen.stats.slots) == (True, 1)


def test_an_implosion_follows_its_sprite(screen):
    art = noise(16, 16)
    screen.sprite(art, 100, 80, vx=2).implode(frames=10)
    run(screen, 10)
    assert_array_equal(seen(screen), painted((art.pixels[0], 120, 80)))


def test_a_sprite_can_explode_while_it_is_forming(screen):
    sprite = screen.sprite(block(1), 100, 80)
    forming = sprite.implode(frames=10)
    sprite.explode(frames=3)
    heir = screen.sprite(block(2))
    run(screen, 12)
    assert (forming.done, heir.alive, screen.stats.sprites) == (True, True, 1)


def test_a_scattered_burst_leaves_the_lattice_but_stays_centred(screen):
    screen.sprite(block(1, 16, 16), 120, 88).explode(scatter=0.4)
    run(screen, 20)
    frame = seen(screen)
    assert_array_equal(frame, frame[::-1, ::-1])
    assert np.count_nonzero(frame.any(axis=0)) > 32


def test_a_sprite_that_is_kept_moves_on_while_its_pieces_do_not(screen):
    sprite = screen.sprite(block(1), 100, 80, vx=1)
    burst = sprite.explode(keep=True)
    run(screen, 5)
    assert (sprite.x, burst.sprite.x, screen.stats.slots) == (105, 100, 17)


def test_an_exploded_sprite_leaves_its_group_at_once(screen):
    group = screen.sprites(block(1), [0, 1], 0)
    group[0].explode()
    assert (len(group), ds.collisions(group)) == (1, [])


def test_an_imploding_sprite_ends_on_its_new_sheet_and_scale(screen):
    art = noise(12, 12)
    sprite = screen.sprite(block(1), 100, 80)
    sprite.implode(frames=4)
    screen.advance()
    sprite.sheet, sprite.scale = art, 2
    run(screen, 3)
    assert_array_equal(seen(screen), painted((np.kron(art.pixels[0], np.ones((2, 2))), 94, 74)))
