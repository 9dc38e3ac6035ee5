"""Attributes of screens, layers and labels that are checked as they are set."""

from typing import Any, Generic, NoReturn, TypeVar

from dsengine.checks import number
from dsengine.errors import RemovedError

Value = TypeVar("Value")


class Removed:
    """Stands in for what a removed thing used, so that it cannot touch the next owner's."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise RemovedError(
            f"{self._what} was removed, or its scene has ended. Check `.alive`, or make a new one."
        )


def check_present(owner: object) -> None:
    """Raise if a thing's owner has been replaced by a stand-in."""
    if isinstance(owner, Removed):
        owner.__getattr__("anything")


class Kept(Generic[Value]):
    """An attribute kept in its holder's `_values`, where the work of each frame reads it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: Any, owner: type) -> Value:
        if holder is None:
            return self  # type: ignore[return-value]
        value: Value = holder._values[self._name]
        return value


class Number(Kept[float]):
    """A layer's position, speed or angle."""

    def __set__(self, holder: Any, value: float) -> None:
        check_present(holder._stack)
        holder._values[self._name] = number(value, self._name)


class Setting(Kept[Value]):
    """An attribute that the control registers depend on. Setting it has them written again."""

    def __set__(self, holder: Any, value: Value) -> None:
        check_present(holder._stack)
        if holder._values.get(self._name, self) != value:
            holder._values[self._name] = self._checked(holder, value)
            holder._stack.changed = True

    def _checked(self, holder: Any, value: Value) -> Value:
        return value
