import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsengine import Button, Controls, DsError

DATA = Path(__file__).parent / "data"


def controls():
    return Controls({"jump": ["space", "x", "pad:a"], "duck": ["z", "pad:b"]})


def kept():
    made = controls()
    made.keep("demo")
    return made


def saved_file():
    path = Path(os.environ["DSENGINE_HOME"], "demo", "controls.json")
    path.parent.mkdir(exist_ok=True)
    return path


def test_arrows_are_the_d_pad_and_enter_is_start():
    assert Controls().bits_driven_by("left", 0) == Button.LEFT
    assert Controls().bits_driven_by("enter", 0) == Button.START


def test_left_and_right_modifiers_differ():
    made = Controls({"a": "lctrl", Button.B: "rctrl"})
    assert made.bits_driven_by("lctrl", 0) == Button.A
    assert made.bits_driven_by("rctrl", 0) == Button.B


def test_sources_may_be_written_in_any_case():
    assert Controls({"jump": [" Space", "PAD:A"]}).sources("jump") == ("space", "pad:a")


def test_a_misspelt_key_gets_a_suggestion():
    with pytest.raises(DsError, match="Did you mean 'space'"):
        Controls({"jump": "spcae"})


def test_rebinding_a_key_leaves_the_gamepad_alone():
    made = controls()
    assert made.rebind("jump", "k") == []
    assert made.sources("jump") == ("k", "pad:a")
    assert (made.label("jump"), made.label("jump", gamepad=True)) == ("K", "PAD A")


def test_taking_another_actions_only_key_swaps_them():
    made = controls()
    assert made.rebind("jump", "z") == [(0, "duck")]
    assert made.sources("duck") == ("space", "x", "pad:b")


def test_taking_another_actions_spare_key_leaves_it_the_rest():
    made = controls()
    made.rebind("duck", "x")
    assert made.sources("jump") == ("space", "pad:a")


def test_players_clash_over_keys_but_not_over_gamepad_buttons():
    made = Controls({"fire": ["space", "pad:a"]}, {"fire": ["f", "pad:a"]})
    assert made.clashes("f") == [(1, "fire")]
    assert made.clashes("pad:a") == [(0, "fire")]


def test_buttons_that_the_game_did_not_name_never_change():
    made = controls()
    made.rebind("jump", "enter")
    assert "enter" in made.sources(Button.START)
    with pytest.raises(DsError, match="that can be rebound"):
        made.rebind(Button.START, "k")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["jump", "duck"]),
            st.sampled_from(["space", "x", "z", "k", "pad:a", "pad:b", "stick:up"]),
        )
    )
)
def test_no_rebinding_shares_a_source_or_strands_an_action(changes):
    made = controls()
    for action, source in changes:
        made.rebind(action, source)
    assert not set(made.sources("jump")) & set(made.sources("duck"))
    for action in made.actions:
        assert "-" not in (made.label(action), made.label(action, gamepad=True))


def test_changes_and_resets_last_from_run_to_run():
    kept().rebind("duck", "rshift")
    assert kept().sources("duck") == ("rshift", "pad:b")
    kept().reset()
    assert kept().sources("duck") == ("z", "pad:b")


def test_a_games_new_defaults_reach_actions_that_were_never_changed():
    kept().rebind("duck", "k")
    later = Controls({"jump": "up", "duck": "z", "dash": "d"})
    later.keep("demo")
    assert [later.sources(action)[0] for action in later.actions] == ["up", "k", "d"]


def test_a_version_1_file_loads():
    shutil.copy(DATA / "controls-v1.json", saved_file())
    assert kept().sources("jump") == ("lctrl", "pad:a")


@pytest.mark.parametrize("data", ["{}", '[{"jump": ["nope"]}]', '[{"jump": "z"}]', "[[1]]", "[3]"])
def test_a_damaged_file_gives_the_defaults_and_a_notice(data):
    saved_file().write_text(f'{{"version": 1, "data": {data}}}')
    made = kept()
    assert made.sources("jump") == ("space", "x", "pad:a")
    assert "damaged" in made.store.notice


def test_a_joystick_button_is_no_substitute_for_a_gamepad_s():
    controls = Controls({"jump": ["pad:a", "joy:0"], "duck": ["pad:x", "joy:2"]})
    controls.rebind("jump", "pad:x")
    assert controls.sources("jump") == ("pad:x", "joy:0")
    assert controls.sources("duck") == ("pad:a", "joy:2")


def test_a_draft_changes_nothing_until_it_is_adopted():
    controls = Controls({"jump": "z"})
    draft = controls.copy()
    draft.rebind("jump", "q")
    assert controls.sources("jump") == ("z",)
    controls.adopt(draft)
    assert controls.sources("jump") == ("q",)
