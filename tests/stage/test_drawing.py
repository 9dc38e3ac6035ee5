import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import dsengine as ds
from tests.stage.pictures import block, noise, painted, seen

coordinates = st.integers(-300, 500)


def drawn(canvas):
    return {(x, y) for y, x in np.argwhere(canvas.pixels).tolist()}


@given(coordinates, coordinates, coordinates, coordinates)
def test_a_line_takes_the_nearest_pixel_at_each_step(x1, y1, x2, y2):
    canvas = ds.Screen().canvas()
    canvas.line(x1, y1, x2, y2, "red")
    steps = max(abs(x2 - x1), abs(y2 - y1), 1)

    def between(start, end, step):
        return math.floor(start + Fraction((end - start) * step, steps) + Fraction(1, 2))

    points = {(between(x1, x2, step), between(y1, y2, step)) for step in range(steps + 1)}
    assert drawn(canvas) == {(x, y) for x, y in points if 0 <= x < 256 and 0 <= y < 192}


def test_shapes_clip_at_every_edge(screen):
    canvas = screen.canvas()
    canvas.points([(-1, 5), (256, 5), (5, -1), (5, 192), (np.nan, 1e99)], "red")
    canvas.rects([(-5, -5, 6, 6), (255, 191, 1e9, 1e9)], "red")
    assert drawn(canvas) == {(0, 0), (255, 191)}


def test_each_point_can_have_its_own_ink(screen):
    canvas = screen.canvas()
    canvas.points([(0, 0), (2, 0)], np.array([canvas.ink(500), canvas.ink(600)]), size=2)
    assert seen(screen)[1, :5].tolist() == [500, 500, 600, 600, 0]


def test_outlines_are_one_pixel_thick(screen):
    canvas = screen.canvas()
    canvas.rect(1, 1, 4, 3, "red", fill=False)
    assert drawn(canvas) == {(x, y) for x in range(1, 5) for y in range(1, 4)} - {(2, 2), (3, 2)}
    canvas.clear()
    canvas.circle(20, 20, 9, "red", fill=False)
    near = {(x, y) for x in range(40) for y in range(40)}
    assert drawn(canvas) == {point for point in near if round(math.dist(point, (20, 20))) == 9}


def test_vectors_turn_clockwise(screen):
    canvas = screen.canvas()
    canvas.vectors([(0, 0, 2, 0)], "red", x=10, y=10, angle=90, scale=2)
    assert drawn(canvas) == {(10, y) for y in range(10, 15)}


def test_a_stamp_can_be_touched_and_eroded(screen):
    canvas, wall = screen.canvas(), noise(12, 12)
    canvas.stamp(wall, -2, 3)
    assert_array_equal(seen(screen), painted((wall.pixels[0], -2, 3)))
    screen.camera.x = 100
    shot = screen.sprite(block(1, 2, 2), 104, 6)
    assert canvas.touches(shot)
    canvas.erase(shot.sheet, 4, 6)
    assert not canvas.touches(shot)


def test_a_label_follows_its_changes(screen):
    def bounds():
        lit = np.argwhere(seen(screen))
        return [*lit.min(axis=0)[::-1], *lit.max(axis=0)[::-1]]

    label = screen.text("H", 10, 20)
    assert bounds() == [10, 20, 14, 26]
    label.text, label.align, label.scale = "HH\nH", "right", 2
    label.x = 100
    assert bounds() == [76, 20, 97, 53]
    label.remove()
    assert not seen(screen).any()
    with pytest.raises(ds.RemovedError):
        label.text = "again"


def test_the_font(screen, golden):
    letters = "".join(map(chr, range(32, 127))) + "←↑→↓♥×·°é中"  # noqa: RUF001
    screen.backdrop = "navy"
    screen.text("\n".join(letters[i : i + 21] for i in range(0, 105, 21)), 2, 2, scale=2)
    screen.text("Sphinx of black quartz, judge my vow!", 2, 120, color="gold", shadow="black")
    golden(screen.render(), "font")


def test_a_label_wraps_between_words_and_takes_an_outline(screen):
    assert screen.text("one two three", wrap=48, color=None).width == 6 * len("one two")
    screen.text(".", 100, 100, color=1, outline=2)
    assert seen(screen)[105:108, 101:104].tolist() == [[2, 2, 2], [2, 1, 2], [2, 2, 2]]


@pytest.mark.parametrize("text", [[1], np.array([1, 2])])
def test_a_label_shows_a_value_that_was_changed_and_set_again(screen, text):
    label, expected = screen.text(text), ds.Screen()
    screen.render()
    text[0] = 7
    label.text = text
    expected.text(str(text))
    assert label.text is text
    assert_array_equal(seen(screen), seen(expected))


def test_a_rectangle_of_negative_size_runs_left_and_up(screen):
    screen.canvas().rect(10, 10, -3, -2, 5)
    assert_array_equal(seen(screen), painted((np.full((2, 3), 5), 7, 8)))
