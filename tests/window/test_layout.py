import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsengine.window.layout import Layout
from dsengine.window.pacer import Pacer


@pytest.mark.parametrize(
    ("desktop", "scale"), [((640, 400), 1), ((1366, 768), 1), ((1920, 1080), 2), ((3840, 2160), 4)]
)
def test_the_first_size_fits_the_desktop(desktop, scale):
    assert Layout().scale_for_desktop(*desktop) == scale


def test_screens_are_centred_with_a_gap():
    assert Layout().place(1920, 1080) == (2, [(704, 148), (704, 548)])
    assert Layout(side_by_side=True).place(1920, 1080) == (3, [(180, 252), (972, 252)])


def test_the_gap_gives_way_before_the_scale():
    assert Layout().place(1366, 768) == (2, [(427, 0), (427, 384)])


@given(
    st.builds(Layout, st.booleans(), st.booleans()), st.integers(512, 4000), st.integers(384, 3000)
)
def test_screens_stay_inside_the_window_and_apart(layout, width, height):
    scale, corners = layout.place(width, height)
    assert len(corners) == (4 if layout.inspecting else 2)
    for x, y in corners:
        assert 0 <= x <= width - 256 * scale
        assert 0 <= y <= height - 192 * scale
    for (x1, y1), (x2, y2) in itertools.combinations(corners, 2):
        assert abs(x1 - x2) >= 256 * scale or abs(y1 - y2) >= 192 * scale


def test_the_mouse_is_the_stylus_on_the_bottom_screen_only():
    placement = Layout().place(512, 784)
    assert placement.stylus(0, 400) == (0, 0)
    assert placement.stylus(511.5, 783) == (255, 191)
    assert placement.stylus(10, 399) is None
    assert placement.stylus(-0.5, 500) is None
    assert placement.stylus(900, -30, clamp=True) == (255, 0)


@pytest.mark.parametrize("rate", [30, 50, 59.94, 60, 75, 144, 240])
def test_a_minute_is_3600_steps_on_any_monitor(rate):
    pacer, flips = Pacer(), round(60 * rate)
    assert sum(pacer.steps(60 / flips) for _ in range(flips)) == 3600


def test_jitter_at_60_hz_still_gives_one_step_a_flip():
    rng, pacer = random.Random(1), Pacer()
    flips = [0, *(number / 60 + rng.uniform(-0.004, 0.004) for number in range(1, 600))]
    assert {pacer.steps(b - a) for a, b in itertools.pairwise(flips)} == {1}


def test_a_long_stall_is_not_made_up_for():
    assert Pacer().steps(5) == 6
