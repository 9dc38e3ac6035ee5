import pytest

from dsengine import LimitError, Palette, rgb
from dsengine.color import to_word


def history(palette, span, frames):
    seen = []
    for _ in range(frames):
        seen.append(palette.colors[span].tolist())
        palette.advance()
    return seen


def with_range():
    palette = Palette()
    assert palette.reserve([10, 20, 30]) == 1
    return palette


def test_channels_are_cut_to_five_bits_with_red_lowest():
    assert rgb(15, 16, 255) == 1 | 2 << 5 | 31 << 10


@pytest.mark.parametrize("color", ["no such colour", 0xFF00FF, -1, (0, 0, 256)])
def test_what_is_not_a_colour_is_refused(color):
    with pytest.raises(ValueError, match="colour"):
        to_word(color)


def test_black_does_not_take_the_transparent_entry():
    assert Palette().add("black") == 1


def test_the_256th_colour_is_refused():
    palette = Palette()
    assert [palette.add(word) for word in range(255)] == list(range(1, 256))
    with pytest.raises(LimitError, match="256 of the palette's 256"):
        palette.add(999)
    assert palette.add(7) == 8


def test_a_range_rotates_up_at_its_own_rate():
    palette = with_range()
    palette.cycle(1, 3, period=2)
    assert history(palette, slice(1, 4), 7)[::2] == [
        [10, 20, 30],
        [30, 10, 20],
        [20, 30, 10],
        [10, 20, 30],
    ]


def test_a_range_rotates_down_in_reverse():
    palette = with_range()
    palette.cycle(1, 3, reverse=True)
    assert history(palette, slice(1, 4), 2) == [[10, 20, 30], [20, 30, 10]]


def test_entries_step_through_lists_side_by_side():
    palette = Palette()
    palette.step_through(5, [1, 2, 3])
    palette.step_through(6, [7, 8], period=3)
    assert history(palette, slice(5, 7), 4) == [[1, 7], [2, 7], [3, 7], [1, 8]]


def test_pause_holds_resume_goes_on_and_stop_restores():
    palette = with_range()
    cycle = palette.cycle(1, 3, name="glow")
    palette.advance()
    palette.named_cycle("glow").pause()
    assert history(palette, 1, 3) == [30, 30, 30]
    cycle.resume()
    assert history(palette, 1, 2) == [30, 20]
    palette.advance()
    cycle.stop()
    assert history(palette, slice(1, 4), 2) == [[10, 20, 30]] * 2


def test_an_ordinary_colour_never_lands_on_a_cycling_entry():
    palette = Palette()
    palette.step_through(palette.add("red"), ["red", "blue"])
    assert palette.add("red") == 2


@pytest.mark.parametrize(
    ("start", "count", "message"),
    [(0, 2, "1 to 255"), (250, 7, "1 to 255"), (2, 2, "another cycle"), (9, 2, "no colour yet")],
)
def test_ranges_that_cannot_cycle_are_refused(start, count, message):
    palette = with_range()
    palette.cycle(1, 2)
    with pytest.raises(ValueError, match=message):
        palette.cycle(start, count)
