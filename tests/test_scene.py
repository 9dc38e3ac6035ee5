import dataclasses
import warnings

import pytest

import dsengine as ds


def complaints(*lines, base=ds.Scene):
    source = "\n    ".join(["class Play(Base):", *lines])
    with warnings.catch_warnings(record=True, action="always") as found:
        exec(compile(source, "game.py", "exec"), {"Base": base})
    return [f"{it.filename}:{it.lineno}: {it.message}" for it in found]


@pytest.mark.parametrize(
    ("hook", "slips"),
    [
        ("update", "Update UPDATE udpate updat upate updatee updste on_update onUpdate update_"),
        ("start", "Start strat satrt sart startt on_start"),
        ("leave", "Leave leav laeve"),
        ("focus_lost", "focusLost focuslost focus_lsot on_focus_lost"),
        ("state_hash", "statehash state_has"),
    ],
)
def test_a_misspelt_hook_is_pointed_out(hook, slips):
    for slip in slips.split():
        assert complaints(f"def {slip}(self): pass") == [
            f"game.py:2: Play.{slip} is not a hook. Did you mean {hook!r}?"
        ]


def test_honest_helpers_are_left_alone():
    names = "restart started stars star _update update_hud updated update2 leaves weave draw state"
    assert complaints(*(f"def {name}(self): pass" for name in names.split())) == []


def test_a_near_name_is_no_slip_if_it_is_used_or_the_hook_is_there():
    class Driven(ds.Scene):
        def update(self, pad):
            pass

    near = "def on_update(self): pass"
    assert complaints(near, "def start(self): self.every(1, lambda: self.on_update())") == []
    assert complaints(near, "def update(self, pad): pass") == []
    assert complaints(near, base=Driven) == []


@pytest.mark.parametrize(
    "use", ["top.text('A')", "bottom", "audio", "random", "pads", "after(1, print)", "quit()"]
)
def test_using_the_console_in_init_says_where_to_move_it(use):
    class Early(ds.Scene):
        def __init__(self):
            eval(f"self.{use}")

    with pytest.raises(AttributeError, match=r"Early has no .* from `__init__` to `start`"):
        ds.Console(Early)


def test_a_scene_that_has_not_started_simply_lacks_its_screens():
    @dataclasses.dataclass
    class Level(ds.Scene):
        number: int

    assert not hasattr(Level(1), "top")
    assert ds.Console(Level(1)).scene.top.name == "top"
