import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dsengine as ds
from tests.stage.pictures import block, sheet


def pixels_of(sprite, world, exact):
    picture = sprite.sheet.pixels[0, :, :: -1 if sprite.flip_x else 1]
    return {
        (world.wrap_x(sprite.x // 1 + x), world.wrap_y(sprite.y // 1 + y))
        for y, x in np.argwhere(picture | (not exact)).tolist()
    }


@given(st.integers(0, 999), st.sampled_from([(0, 0), (64, 0), (150, 70)]), st.booleans())
def test_pairs_are_those_that_share_a_pixel(seed, size, exact):
    screen, random = ds.Screen(), np.random.default_rng(seed)
    screen.world = world = ds.World(*size)
    sprites = [
        screen.sprite(
            sheet(random.random(random.integers(1, 20, 2)) < 0.2),
            *random.uniform(-60, 60, 2),
            flip_x=random.random() < 0.5,
        )
        for _ in range(24)
    ]
    solid = {sprite: pixels_of(sprite, world, exact) for sprite in sprites}
    ones, twos = sprites[: 8 + seed % 9], sprites[8 + seed % 9 :]
    expected = [(a, b) for a in ones for b in twos if solid[a] & solid[b]]
    assert ds.collisions(ones, twos, exact=exact) == expected


@given(st.integers(0, 999), st.sampled_from([(0, 0), (3000, 0), (700, 900)]))
def test_boxes_spread_over_many_cells_all_meet(seed, size):
    screen, random = ds.Screen(), np.random.default_rng(seed)
    screen.world = ds.World(*size)
    sizes = random.integers(1, (90, 90), (4, 2))[random.integers(0, 4, 200)]
    places = random.integers(-600, 600, (200, 2))
    art = {size: block(1, *size) for size in set(map(tuple, sizes.tolist()))}
    sprites = [screen.sprite(art[*it], *at) for it, at in zip(sizes.tolist(), places, strict=True)]
    ahead = (places[None] - places[:, None]) % [side or 10**6 for side in size]
    meet = ((ahead < sizes[:, None]) | (ahead.transpose(1, 0, 2) < sizes[None])).all(axis=2)
    expected = [(sprites[a], sprites[b]) for a, b in np.argwhere(np.triu(meet, 1))]
    assert ds.collisions(sprites, exact=False) == expected


def test_sprites_as_wide_as_their_world_meet_on_its_far_side(screen):
    screen.world = ds.World(64)
    # The boxes overlap both ways round, and the pixels only one way.
    one = screen.sprite(sheet([[0] * 49 + [1]]), 0, 0)
    two = screen.sprite(sheet([[1] + [0] * 49]), 49, 0)
    assert one.touches(two)
    assert two.touches(one)


def test_within_one_group_each_pair_comes_once(screen):
    a, b, c = group = screen.sprites(block(1), [0, 1, 2], 0)
    assert ds.collisions(group) == [(a, b), (a, c), (b, c)]


def test_a_pile_gives_every_pair(screen):
    assert len(ds.collisions(screen.sprites(block(1), [0] * 40, 0))) == 40 * 39 // 2


def test_turning_and_scaling_count(screen):
    rod, dot = screen.sprite(block(1, 30, 2), 0, 14), screen.sprite(block(1, 1, 1), 15, 2)
    assert not rod.touches(dot)
    rod.angle = 90
    assert rod.touches(dot)
    rod.scale = 0.5
    assert not rod.touches(dot)


def test_sprites_of_different_screens_are_refused(screen):
    with pytest.raises(ds.DsError, match="different screens"):
        screen.sprite(block(1)).touches(ds.Screen().sprite(block(1)))
