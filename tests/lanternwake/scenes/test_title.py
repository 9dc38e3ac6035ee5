import pytest

ATTRACT_LOOP = ["Title", "FieldGuide", "Demonstration", "BestScoresPage", "Title"]


def test_the_title_assembles_from_pieces(arcade):
    console = arcade()
    console.step(80)
    in_pieces = console.top.stats.slots
    console.step(30)
    assert in_pieces > 60 > console.top.stats.slots


def test_the_attract_loop_goes_round_and_is_not_counted_as_a_game(arcade):
    console = arcade(ranked=True)
    seen = [console.showing]
    while len(seen) < len(ATTRACT_LOOP):
        console.step_until(lambda: console.showing != seen[-1])
        seen.append(console.showing)
    assert seen == ATTRACT_LOOP
    assert (console.cabinet.stats.game, console.cabinet.scores.entries) == (None, [])


@pytest.mark.parametrize("page", ATTRACT_LOOP[:-1])
def test_one_press_of_enter_starts_one_player_from_anywhere_in_the_loop(arcade, page):
    console = arcade()
    console.step_until(lambda: console.showing == page)
    console.press("enter")
    assert (console.showing, len(console.scene.game.divers)) == ("Play", 1)
    assert not console.scene.paused


def test_another_key_leaves_the_attract_loop_for_the_title(arcade):
    console = arcade()
    console.step_until(lambda: console.showing == "FieldGuide")
    console.press("down")
    assert console.showing == "Title"


def test_every_page_can_be_reached_and_left_with_a_pad_alone(arcade):
    console = arcade()
    console.press("pad:down")
    for page in ("FieldGuide", "BestScoresPage", "SettingsPage", "ControlsPage", "Credits"):
        console.press("stick:down", "pad:a")
        assert console.showing == page
        console.press("pad:b")
    console.press("pad:down", "pad:a")
    assert console.finished


def test_a_choice_can_be_touched(arcade):
    console = arcade()
    console.step(touch=(128, 50))
    assert len(console.scene.game.divers) == 2


def test_a_held_direction_repeats(arcade):
    console = arcade()
    console.step(26, keys="down")
    assert console.scene.menu.place == 3


def test_escape_must_be_pressed_twice_to_quit(arcade):
    console = arcade()
    console.press("escape")
    assert not console.finished
    console.press("escape")
    assert console.finished


def test_the_field_guide_has_every_creature_and_its_text_fits_the_frame(arcade, tables):
    console = arcade()
    console.press("down", "down", "enter")
    read = ""
    for _ in range(8):
        read += console.words().lower()
        assert max(label.width for label in console.bottom.text_layer.labels) <= 224
        console.press("right")
    assert [kind for kind in tables["Creature"] if kind not in read] == []


@pytest.mark.parametrize(
    ("place", "way_out"),
    [(2, (128, 170)), (3, (9, 9)), (4, (128, 138)), (5, (128, 152)), (6, (9, 9))],
)
def test_every_page_can_be_reached_and_left_with_the_mouse_alone(arcade, place, way_out):
    console = arcade()
    console.tap(touch=(128, 33 + 16 * place))
    assert console.showing != "Title"
    console.tap(touch=way_out)
    assert console.showing == "Title"
