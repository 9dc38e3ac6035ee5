import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import dsengine as ds
from tests.stage.pictures import block, noise, painted, run, seen

WHITE = 0x7FFF


def test_a_fade_is_even_and_ends_exactly(screen):
    screen.backdrop = "white"
    screen.fade(-1, 4)
    run(screen, 2)
    assert (screen.brightness, screen.fading, seen(screen)[0, 0] & 31) == (-0.5, True, 15)
    run(screen, 3)
    assert (screen.brightness, screen.fading, seen(screen).any()) == (-1, False, False)


@pytest.mark.parametrize("kind", ["sprite", "background"])
@pytest.mark.parametrize(("additive", "red"), [(False, 16 // 4 + 8 * 3 // 4), (True, 16 // 4 + 8)])
def test_translucency_mixes_with_what_is_behind(screen, kind, additive, red):
    screen.backdrop, screen.opacity, screen.additive = 8, 0.25, additive
    getattr(screen, kind)(block(16)).translucent = True
    assert seen(screen)[0, 0] == red


def test_the_backdrop_can_change_on_every_line_and_back(screen):
    screen.backdrop = np.arange(192) * 100
    assert_array_equal(seen(screen)[:, 7], np.arange(192) * 100)
    screen.backdrop = (255, 0, 0)
    assert (seen(screen) == 31).all()


@given(st.integers(-20, 270), st.integers(-20, 200), st.integers(0, 250), st.integers(0, 250))
def test_a_window_is_the_rectangle_asked_for(x, y, width, height):
    screen = ds.Screen()
    screen.window(only_inside=[screen.background(block(1))]).rect(x, y, width, height)
    assert_array_equal(seen(screen), painted((np.ones((height, width)), x, y)))


def test_a_circle_over_the_right_edge_does_not_leak_in_at_the_left(screen):
    screen.window(only_inside=[screen.background(block(1))]).circle(240, 96, 30)
    frame = seen(screen)
    assert frame[96, 210:255].all()
    assert not frame[:, :210].any()


def test_a_window_spares_its_inside_from_the_shade(screen):
    screen.backdrop, screen.shade = "white", -1
    window = screen.window(hide=["effects"]).circle(128, 96, 20)
    screen.sprite(block(9))
    screen.spare_from_shade("sprites")
    assert seen(screen)[[96, 50, 0], [128, 50, 0]].tolist() == [WHITE, 0, 9]
    window.remove()
    assert seen(screen)[96, 128] == 0


def test_sprites_can_be_a_window(screen):
    shape = noise(16, 16)
    screen.sprite_window(only_inside=[screen.background(block(7))])
    screen.sprite(shape, 30, 40, is_window=True)
    assert_array_equal(seen(screen), painted(((shape.pixels[0] > 0) * 7, 30, 40)))


def test_mosaic_repeats_each_block_s_first_pixel(screen):
    art = noise(16, 16)
    screen.mosaic = 4
    screen.sprite(art, mosaic=True)
    blocks = np.kron(art.pixels[0, ::4, ::4], np.ones((4, 4), int))
    assert_array_equal(seen(screen), painted((blocks, 0, 0)))


def test_a_third_window_is_refused(screen):
    screen.window(), screen.window()
    with pytest.raises(ds.LimitError, match="a screen has 2"):
        screen.window()


def test_a_paused_screen_holds_still(screen):
    sprite = screen.sprite(block(1), vx=1)
    screen.paused = True
    run(screen, 5)
    assert sprite.x == 0
