from enum import IntEnum

import pytest

from dsengine.errors import UnknownNameError
from dsengine.kit import State, StateMachine


def test_a_timed_state_runs_for_exactly_its_frames():
    seen = []
    machine = StateMachine(
        {
            "gape": State(lambda: seen.append(machine.frames), frames=3, then="bite"),
            "bite": State(enter=lambda: seen.append("snap")),
        }
    )
    assert [machine.update() for _ in range(4)] == ["gape", "gape", "bite", "bite"]
    assert seen == [0, 1, 2, "snap"]
    assert machine.frames == 1


def test_the_returned_name_beats_the_timer():
    table = {"a": State(lambda: "c", frames=1, then="b"), "b": State(), "c": State()}
    assert StateMachine(table).update() == "c"


def test_a_hook_that_calls_go_is_not_overruled():
    table = {"a": State(lambda: machine.go("c"), frames=1, then="b"), "b": State(), "c": State()}
    machine = StateMachine(table)
    assert (machine.update(), machine.frames) == ("c", 0)


def test_entering_runs_at_the_start_and_on_every_return():
    entered = []
    machine = StateMachine({"a": State(), "b": State(enter=lambda: entered.append(1))}, start="b")
    machine.update()
    machine.go("b")
    assert (entered, machine.frames) == ([1, 1], 0)


def test_a_name_may_be_a_false_enum_member():
    Mood = IntEnum("Mood", {"CALM": 0, "CROSS": 1})  # noqa: N806
    machine = StateMachine({Mood.CROSS: State(lambda: Mood.CALM), Mood.CALM: State()})
    assert machine.update() is Mood.CALM


def test_mistakes_in_the_table_show_at_once():
    with pytest.raises(UnknownNameError, match="Did you mean 'doze'"):
        StateMachine({"doze": State(frames=1, then="dose")})
    with pytest.raises(ValueError, match="both `frames` and `then`"):
        StateMachine({"doze": State(frames=1)})
    with pytest.raises(ValueError, match="at least one"):
        StateMachine({})
