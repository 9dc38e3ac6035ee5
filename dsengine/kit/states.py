"""A state machine that is written as a table."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

from dsengine.errors import UnknownNameError

Name = TypeVar("Name", bound=Hashable)


@dataclass(slots=True)
class State(Generic[Name]):
    """One row of the table.

    `update` runs once a frame, and returns the next state's name or None to stay. `enter` runs
    on arrival. After `frames` frames the machine moves on to `then` by itself.
    """

    update: Callable[[], Name | None] | None = None
    _: KW_ONLY
    enter: Callable[[], object] | None = None
    frames: int | None = None
    then: Name | None = None


class StateMachine(Generic[Name]):
    """Runs one state of a table at a time, beginning with `start` or else the first row.

    `state` is the current name (a string or an enum member), and `frames` is the number of
    updates finished since it was entered.

    >>> lamp = StateMachine({"on": State(frames=2, then="off"), "off": State()})
    >>> [lamp.update() for _ in range(3)]
    ['on', 'off', 'off']
    """

    __slots__ = ("_row", "_table", "_visits", "frames", "state")

    def __init__(self, table: Mapping[Name, State[Name]], *, start: Name | None = None) -> None:
        if not table:
            raise ValueError("a state machine needs at least one state")
        self._table = table
        for name, row in table.items():
            if (row.frames is None) != (row.then is None):
                raise ValueError(f"state {name!r} needs both `frames` and `then`, or neither")
            if row.then is not None:
                self._look_up(row.then)
        self._visits = 0
        self.go(next(iter(table)) if start is None else start)

    def go(self, name: Name) -> None:
        """Enter a state now. Going to the current state starts it again."""
        self._row = self._look_up(name)
        self.state = name
        self.frames = 0
        self._visits += 1
        if self._row.enter is not None:
            self._row.enter()

    def update(self) -> Name:
        """Run the current state for one frame, and return the state that it leaves us in."""
        row, visit = self._row, self._visits
        following = None if row.update is None else row.update()
        if following is not None:
            self.go(following)
        elif visit == self._visits:  # Otherwise the hook has called `go` itself.
            self.frames += 1
            if row.frames is not None and row.then is not None and self.frames >= row.frames:
                self.go(row.then)
        return self.state

    def _look_up(self, name: Name) -> State[Name]:
        try:
            return self._table[name]
        except KeyError:
            raise UnknownNameError("state", name, map(str, self._table)) from None

    def __repr__(self) -> str:
        return f"<StateMachine in {self.state!r} for {self.frames} frames>"
