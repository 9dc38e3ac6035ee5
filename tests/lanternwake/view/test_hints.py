import re

import pytest

KEYBOARD_WORDS = re.compile(r"Enter|Esc|F3|Space|Arrows|\bkey\b")


@pytest.mark.parametrize("place", range(2, 6))
def test_no_page_names_a_key_to_a_player_with_a_gamepad(arcade, place):
    console = arcade()
    console.press(*["pad:down"] * place)
    assert "Pad A: choose" in console.words()
    console.press("pad:a")
    assert "Pad " in console.words()
    assert not KEYBOARD_WORDS.search(console.words() + console.words("top"))
    console.press("m")
    assert KEYBOARD_WORDS.search(console.words())


@pytest.mark.parametrize(
    ("source", "hint"),
    [("enter", "Arrows: swim   Space: chime"), ("pad:start", "D-pad: swim   Pad A: chime")],
)
def test_the_coach_names_the_device_that_began_the_game(arcade, source, hint):
    console = arcade()
    console.press(source)
    console.step(60)
    assert hint in console.words()


def test_each_of_two_divers_is_told_their_own_controls(arcade):
    console = arcade()
    console.press("pad:down", "pad:a")
    console.step(60)
    assert "D-pad: swim" in console.words()
    console.lose_hull()
    assert "W A S D: swim   F: chime" in console.words()


def test_the_longest_key_names_stay_on_the_screen(arcade):
    console = arcade(playing=True)
    for way, key in zip(("up", "down"), ("bracketright", "num_multiply"), strict=True):
        console.controls.rebind(f"swim_{way}", key)
    console.step(21)
    assert "Bracketright" in console.words()
    assert max(label.width for label in console.bottom.text_layer.labels) <= 256
