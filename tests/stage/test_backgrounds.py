import numpy as np
import pytest
from numpy.testing import assert_array_equal

import dsengine as ds
from dsengine.assets import Cells
from tests.stage.pictures import block, noise, painted, run, seen, sheet


def scenery(width, height):
    """A large picture of few tiles."""
    random = np.random.default_rng(1)
    cells = random.integers(1, 200, (40, 8, 8))[random.integers(0, 40, (height // 8, width // 8))]
    return sheet(cells.transpose(0, 2, 1, 3).reshape(height, width))


def view(art, x, y):
    picture = art.pixels[0]
    rows, columns = np.arange(192)[:, None] + y, np.arange(256) + x
    return picture[rows % picture.shape[0], columns % picture.shape[1]]


@pytest.mark.parametrize("kind", ["background", "rotating_background"])
@pytest.mark.parametrize("size", [(256, 192), (512, 512), (1400, 1104), (24, 8)])
def test_a_map_of_any_size_scrolls_and_repeats(screen, kind, size):
    art = scenery(*size)
    getattr(screen, kind)(art)
    for step in range(-30, 60):
        screen.camera.x, screen.camera.y = x, y = step * 37, step * step
        assert_array_equal(seen(screen), view(art, x, y))


@pytest.mark.parametrize("kind", ["background", "rotating_background"])
@pytest.mark.parametrize("place", [(0, 0), (100, 70), (-300, -10), (-400, 0)])
def test_without_repeat_a_map_shows_once(screen, kind, place):
    art = scenery(320, 40)
    layer = getattr(screen, kind)(art, repeat=False)
    layer.x, layer.y = place
    assert_array_equal(seen(screen), painted((art.pixels[0], *place)))


def test_parallax_does_not_jump_at_the_seam_of_the_world(screen):
    screen.world, art = ds.World(1000), scenery(256, 192)
    screen.background(art, parallax=0.25)
    for _ in range(3):
        screen.camera.x += 400
    assert screen.camera.x == 200
    assert_array_equal(seen(screen), view(art, 300, 0))


def test_a_background_drifts_exactly(screen):
    layer = screen.background(scenery(8, 8))
    layer.vx = 0.1
    run(screen, 30)
    assert layer.x == 3


@pytest.mark.parametrize("kind", ["background", "rotating_background"])
def test_lines_shift_one_by_one(screen, kind):
    art, shifts = scenery(800, 192), np.arange(192) - 96
    getattr(screen, kind)(art).shift_lines(x=shifts)
    for screen.camera.x in (0, 31, 500):
        x = int(screen.camera.x)
        expected = [view(art, x - shift, 0)[line] for line, shift in enumerate(shifts)]
        assert_array_equal(seen(screen), expected)


def test_a_shift_too_far_for_streaming_is_refused(screen):
    with pytest.raises(ds.LimitError, match="the limit is 96"):
        screen.background(scenery(800, 192)).shift_lines(x=np.full(192, 97))


def test_a_background_turns_clockwise_about_its_pivot(screen):
    art = noise(64, 64)
    layer = screen.rotating_background(art, repeat=False)
    layer.x, layer.y, layer.angle = 96, 64, 90
    assert_array_equal(seen(screen), painted((np.rot90(art.pixels[0], -1), 96, 64)))


def test_a_floor_recedes_to_its_horizon(screen):
    art = scenery(512, 512)
    screen.rotating_background(art).lay_flat(64, height=16, focus=128)
    frame = seen(screen)
    assert not frame[:64].any()
    # 16 lines down, the floor is `focus` ahead of the eye at (128, 96), and at its own scale.
    assert_array_equal(frame[64 + 15], view(art, 0, 96 - 128)[0])


def test_depth_orders_layers_and_sprites_alike(screen):
    things = [screen.background(block(1)), screen.background(block(2)), screen.canvas()]
    things[2].clear(3)
    things.append(screen.sprite(block(4)))
    for color in (4, 3, 2, 1, 4):
        assert seen(screen)[0, 0] == color
        things[color - 1].depth = max(thing.depth for thing in things) + 1


def test_running_out_of_layers_says_who_has_them(screen):
    canvas, _ = screen.canvas(), screen.canvas()
    with pytest.raises(ds.LimitError, match=r"2 layers that can.*a canvas, a canvas"):
        screen.rotating_background(block(1))
    screen.text("hello")
    screen.background(block(1))
    with pytest.raises(ds.LimitError, match=r"4 layers.*the text, the background 'test'"):
        screen.background(block(2))
    canvas.remove()
    screen.background(block(2))
    assert seen(screen)[100, 100] == 2


def test_layers_keep_their_pictures_when_others_go(screen):
    art = scenery(64, 64)
    gone = [screen.background(block(1)), screen.canvas()]
    screen.background(art)
    screen.canvas().point(0, 0, 999)
    screen.render()
    for layer in gone:
        layer.remove()
    expected = view(art, 0, 0).astype(int)
    expected[0, 0] = 999
    assert_array_equal(seen(screen), expected)
    with pytest.raises(ds.RemovedError):
        gone[1].clear()


def test_tiles_are_looked_up_and_replaced(screen):
    tiles = np.array([np.full((8, 8), 1), np.full((8, 8), 2)], np.uint8)
    cells = Cells(np.array([[7, 9]], np.uint32), 16, 8, {9: {"solid": True}})
    entries = np.array([[0, 0, 1, 1]], np.uint16)
    level = ds.TileMap("level", tiles, entries, block(1).palette, 32, 8, cells=cells)
    layer = screen.background(level, repeat=False)
    assert [layer.tile_at(x, 0) for x in (-1, 15.9, 16, 32)] == [0, 7, 9, 0]
    assert (layer.tiles_in(0, 0, 16, 8), layer.tiles_in(0.5, 0, 16, 8)) == ({7}, {7, 9})
    assert layer.properties_at(20, 0) == {"solid": True}
    layer.set_tile(0, 0, 9)
    layer.set_tile(16, 0, 0)
    assert seen(screen)[0, :32:8].tolist() == [2, 2, 0, 0]
    assert (layer.tile_at(0, 0), cells.ids.tolist()) == (9, [[7, 9]])


@pytest.mark.parametrize("kind", ["background", "rotating_background"])
@pytest.mark.parametrize(("width", "parallax"), [(512, 1), (300, 1), (1024, 0.5), (512, -1)])
def test_a_map_shown_once_is_in_its_place_on_every_lap(screen, kind, width, parallax):
    screen.world, art = ds.World(width), noise(32, 16)
    layer = getattr(screen, kind)(art, repeat=False)
    layer.x, layer.y, layer.parallax = 100, 50, parallax
    for step in [width // 4] * 12 + [-width // 4] * 24:
        screen.camera.x += step
        if screen.camera.x == 0:
            assert_array_equal(seen(screen), painted((art.pixels[0], 100, 50)))


def test_a_map_shown_once_follows_a_change_of_world(screen):
    art = noise(32, 16)
    screen.background(art, repeat=False)
    screen.render()
    screen.world = ds.World(200)
    assert_array_equal(seen(screen), painted((art.pixels[0], 0, 0), (art.pixels[0], 200, 0)))


def test_an_empty_box_overlaps_no_tile(screen):
    assert screen.background(block(1)).tiles_in(8, 0, 0, 8) == set()


def test_an_images_tiles_are_replaced_in_one_layer_only(screen):
    art = noise(16, 8)
    layer, other = screen.background(art, repeat=False), ds.Screen().background(art)
    layer.set_tile(0, 0, 2)
    layer.set_tile(8, 0, 0)
    assert (layer.tile_at(0, 0), layer.tile_at(8, 0), other.tile_at(0, 0)) == (2, 0, 1)
    assert_array_equal(seen(screen), painted((art.pixels[0, :, 8:], 0, 0)))


def flat_tiles(columns, rows):
    """A picture whose tile number n is all of the colour n."""
    return sheet(np.arange(1, columns * rows + 1).reshape(rows, -1).repeat(8, 0).repeat(8, 1))


@pytest.mark.parametrize("kind", ["background", "rotating_background"])
@pytest.mark.parametrize("repeat", [True, False])
@pytest.mark.parametrize("size", [(256, 192), (300, 0), (333, 250), (1000, 0), (101, 67)])
def test_the_tile_at_a_point_is_the_one_drawn_there_on_every_lap(screen, kind, repeat, size):
    screen.world, camera = ds.World(*size), screen.camera
    layer = getattr(screen, kind)(flat_tiles(22, 11), repeat=repeat)
    layer.x, layer.y = 21, -5
    random = np.random.default_rng(1)
    for step in [29] * 40 + [-31] * 80:
        camera.x += step
        camera.y += step // 2 if size[1] else 0
        frame = seen(screen)
        for point in random.integers(0, (256, 192), (30, 2)).tolist():
            place = camera.to_world(*point)
            x, y = map(int, camera.to_screen(*place))
            assert layer.tile_at(*place) == frame[y, x]


def lapped(art, width, height):
    """One lap of a world that holds a picture once."""
    return sheet(np.pad(art.pixels[0], ((0, height), (0, width)))[:height, :width])


@pytest.mark.parametrize("kind", ["background", "rotating_background"])
@pytest.mark.parametrize("size", [(320, 200), (323, 205), (301, 190), (578, 397), (70, 65)])
def test_a_map_meets_itself_to_the_pixel_in_a_world_of_any_size(screen, kind, size):
    quarter = noise(160, 96).pixels[0]
    half = np.hstack([quarter, quarter[:, ::-1]])
    art = sheet(np.vstack([half, half[::-1]]))  # So that its map has flipped tiles.
    screen.world = ds.World(*size)
    getattr(screen, kind)(art, repeat=False)
    for step in range(200):
        screen.camera.x, screen.camera.y = x, y = step * 7, step * -3
        assert_array_equal(seen(screen), view(lapped(art, *size), x, y))


def test_shifted_lines_cross_a_seam_off_the_grid_until_the_tiles_run_out(screen):
    art, shifts = scenery(296, 192), np.arange(192) % 41 - 20
    screen.world = ds.World(301)
    layer = screen.background(art, repeat=False)
    layer.shift_lines(x=shifts)
    for x in (10, 150):
        screen.camera.x, lap = x, lapped(art, 301, 192)
        expected = [view(lap, x - shift, 0)[line] for line, shift in enumerate(shifts)]
        assert_array_equal(seen(screen), expected)
    screen.background(noise(200, 240), repeat=False).shift_lines(x=4 * shifts, y=shifts)
    screen.world = ds.World(201, 241)
    with pytest.raises(ds.LimitError, match="Make the world a multiple of 8 pixels"):
        screen.render()


def test_a_tile_is_replaced_beside_a_seam_off_the_grid(screen):
    screen.world, screen.camera.x = ds.World(301), 290
    layer = screen.background(flat_tiles(38, 1), repeat=False)
    screen.render()
    layer.set_tile(0, 0, 9)
    assert seen(screen)[0, 5:20].tolist() == [37] + [38] * 5 + [9] * 8 + [2]
    assert layer.tiles_in(295, 0, 9, 8) == {37, 38, 9}


def test_a_repeating_map_runs_on_over_the_seam_and_is_changed_where_it_is_seen(screen):
    screen.world = ds.World(300)
    layer = screen.background(flat_tiles(32, 1))
    for _ in range(3):
        screen.camera.x += 100
    layer.set_tile(4, 0, 0)  # 304 pixels along a picture of 256 is its seventh tile.
    assert seen(screen)[0, :20:4].tolist() == [6, 0, 0, 8, 8]
    assert layer.tiles_in(0, 0, 20, 8) == {6, 8}
