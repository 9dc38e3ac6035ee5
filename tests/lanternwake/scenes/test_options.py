import pytest

from lanternwake.controls import default_controls
from lanternwake.saves import GAME, Settings

TO_CHIME = ["down"] * 4
CHIME_TO_CONFIRM = ["down"] * 4


def saved_controls():
    controls = default_controls()
    controls.keep(GAME)
    return controls


@pytest.fixture
def page(arcade):
    console = arcade(controls=saved_controls())
    console.press("f3", *TO_CHIME)
    return console


def test_a_confirmed_key_works_and_is_saved(page):
    page.press("enter", "c", *CHIME_TO_CONFIRM, "enter", "enter")
    assert saved_controls().label("chime") == "C"
    page.step_until(lambda: page.scene.game.phase == "diving")
    assert "C: chime" in page.words()
    page.press("c")
    assert len(page.scene.game.reef.chimes) == 1


@pytest.mark.parametrize("way_out", [["escape"], [*CHIME_TO_CONFIRM, "right", "enter"]])
def test_cancelling_changes_nothing(page, way_out):
    page.press("enter", "c", *way_out)
    assert page.showing == "Title"
    assert page.controls.label("chime") == saved_controls().label("chime") == "SPACE"


def test_defaults(page):
    page.press("enter", "c", *CHIME_TO_CONFIRM, "enter")
    page.press("f3", "up", "up", "left", "enter", "right", "enter")
    assert page.controls.label("chime") == saved_controls().label("chime") == "SPACE"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("z", "Clash: dart is now SPACE"),
        ("w", "Clash: diver 2 up is now SPACE"),
        ("pad:x", "Clash: flare is now PAD A"),
        ("f8", "F8 belongs to the window"),
    ],
)
def test_clashes_are_shown(page, source, message):
    page.press("enter", source)
    assert message in page.words()


def test_a_pad_alone_rebinds_the_second_diver_to_a_stick(page):
    page.press("pad:right", "pad:a", "rstick:up", *["pad:down"] * 4, "pad:a")
    assert page.controls.label("chime", player=1, gamepad=True) == "RSTICK UP"
    assert page.controls.label("chime", gamepad=True) == "PAD A"


def test_a_wait_for_a_key_ends_by_itself(page):
    page.press("pad:a")
    page.step(5 * 60)
    page.press("pad:b")
    assert page.showing == "Title"


def test_settings_reach_the_mixer_and_are_saved(arcade):
    console = arcade(settings=Settings())
    console.press(*["down"] * 4, "enter", "left", "left", "down", "down", "enter", "down", "left")
    assert (console.audio.volume, console.audio.muted) == (0.6, True)
    console.press("escape")
    assert Settings().values == {"volume": 6, "music": 6, "mute": 1, "flashes": 1}


def test_trouble_with_a_saved_file_is_shown_once_and_its_folder_is_named(arcade, capsys):
    path = Settings().store.path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{")
    console = arcade(settings=Settings())
    plain = arcade()
    for each in (console, plain):
        each.step(20)
    differs = (console.frame() != plain.frame()).any(axis=(1, 2))
    assert (differs[:160].any(), differs[170:190].all()) == (False, True)
    for each in (console, plain):
        each.press("down", "down", "enter")
    assert (console.frame() == plain.frame()).all()
    assert capsys.readouterr().err.count(f"In {path.parent}: settings.json was damaged") == 1


def test_a_touch_turns_a_setting_down_as_well_as_up(arcade):
    console = arcade()
    for point in ((128, 97), (90, 58), (90, 58), (170, 58)):
        console.tap(touch=point)
    assert console.audio.volume == 0.7


def test_the_mouse_picks_an_action_and_confirms(page):
    page.tap(touch=(60, 110))
    page.press("c")
    page.tap(touch=(64, 152))
    assert saved_controls().label("dart") == "C"
