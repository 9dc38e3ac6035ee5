"""Cutting and merging tiles."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from dsengine import LimitError, Palette
from dsengine.tiles import map_pixels, tile_map, to_tiles


def test_tiles_go_row_by_row_and_are_padded_with_zeros():
    tiles = to_tiles(np.arange(1, 5, dtype=np.uint8).reshape(2, 2).repeat(8, 0).repeat(8, 1)[:9])
    assert tiles[:, 0, 0].tolist() == [1, 2, 3, 4]
    assert not tiles[2:, 1:].any()


def test_flipped_tiles_are_merged():
    tile = np.arange(64, dtype=np.uint8).reshape(8, 8)
    pixels = np.hstack([tile, tile[:, ::-1], tile[::-1], tile[::-1, ::-1], tile.T])
    background = tile_map("wall", pixels, Palette())
    assert background.entries.tolist() == [[0, 0x400, 0x800, 0xC00, 1]]
    assert np.array_equal(background.tiles, [tile, tile.T])


@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=30), elements=st.integers(0, 2))
)
def test_any_picture_comes_back(pixels):
    assert np.array_equal(map_pixels(tile_map("any", pixels, Palette())), pixels)


def test_1024_tiles_fit_and_1025_do_not():
    pixels = np.random.default_rng(1).integers(0, 256, (8, 8 * 1025), np.uint8)
    assert tile_map("mural", pixels[:, 8:], Palette()).entries.max() == 1023
    with pytest.raises(LimitError, match=r"mural has 1025 different tiles.* only 1024"):
        tile_map("mural", pixels, Palette())
