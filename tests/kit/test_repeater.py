import pytest

import dsengine as ds


def fired(script):
    """In a script, P is a press, H a frame held, and a dot a frame up."""
    repeater = ds.Repeater(after=3, every=2)
    return "".join(
        "*" if repeater.update(pressed=it == "P", held=it != ".") else "." for it in script
    )


@pytest.mark.parametrize(
    ("script", "expected"),
    [("PHHHHHHH", "*..*.*.*"), ("HHHHHHHH", "........"), ("PH.PHHH.H", "*..*..*..")],
)
def test_it_fires_on_a_press_and_repeats_only_what_it_saw_pressed(script, expected):
    assert fired(script) == expected


def test_a_period_of_no_frames_is_refused():
    with pytest.raises(ValueError, match="1 frame or more"):
        ds.Repeater(every=0)
