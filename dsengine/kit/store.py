"""Scores and settings that last from one run to the next."""

import contextlib
import contextvars
import copy
import itertools
import json
import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

from dsengine.errors import BadFileError
from dsengine.files import read_bytes, write_file

T = TypeVar("T")

MAX_BYTES = 16 << 20
LOCK_SECONDS = 2.0
PLAIN_NAME = re.compile(r"\w([\w .-]*\w)?")
# What JSON of the wrong shape raises in the parser, or in a caller's `validate` or `upgrade`.
WRONG_SHAPE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)

_SAVING = contextvars.ContextVar("saving", default=True)


@contextlib.contextmanager
def nothing_saved() -> Iterator[None]:
    """Within the block, every store keeps its changes in memory."""
    token = _SAVING.set(False)
    try:
        yield
    finally:
        _SAVING.reset(token)


class Store(Generic[T]):
    """One JSON value, kept in `NAME.json` in the user's data folder for `game`.

    Trouble with the file never raises: play goes on from `default` or from memory, and `notice`
    holds a sentence for the player. `validate(value)` says whether a value is usable, and
    `upgrade(value, version)` brings one from an older `version` up to date.

    >>> best = Store("demo", "best", default=0, memory=True)
    >>> best.update(lambda score: max(score, 120))
    120
    """

    def __init__(
        self,
        game: str,
        name: str,
        *,
        default: T,
        validate: Callable[[Any], object] | None = None,
        version: int = 1,
        upgrade: Callable[[Any, int], T] | None = None,
        memory: bool = False,
    ) -> None:
        for part in (game, name):
            if not PLAIN_NAME.fullmatch(part):
                raise ValueError(f"{part!r} cannot name a file. Use letters, digits, - and _.")
        self.path = None if memory else _data_folder(game) / f"{name}.json"
        self.version = version
        self.notice: str | None = None
        self._validate = validate or (lambda value: isinstance(value, type(default)))
        self._upgrade = upgrade
        self._seen: bytes | None = None
        self._value = self._as_stored(default)
        self.reload()

    @property
    def value(self) -> T:
        """A copy of what is stored. Assigning saves; changing the copy in place does not."""
        return copy.deepcopy(self._value)

    @value.setter
    def value(self, value: T) -> None:
        self.save(value)

    def reload(self) -> T:
        """Pick up what another running copy has saved, and return the value."""
        if self.path is not None and os.path.lexists(self.path):
            with _lock(self.path) as locked:
                self._read(self.path, may_move=locked)
        return self.value

    def update(self, change: Callable[[T], T]) -> T:
        """Save and return `change(latest value)`, with other running copies locked out."""
        if self.path is None or not _SAVING.get():
            self._value = self._as_stored(change(self.value))
            return self.value
        with _lock(self.path) as locked:
            replaceable = self._read(self.path, may_move=locked)
            self._value = self._as_stored(change(self.value))
            if replaceable and locked:
                self._write(self.path)
            elif replaceable:
                self._cannot_save("is in a folder that is full, read-only or busy.")
        return self.value

    def save(self, value: T) -> None:
        """Replace the value, whatever it was."""
        self.update(lambda _: value)

    def _as_stored(self, value: T) -> T:
        """Return `value` as the next run would read it, refusing one that it would reject."""
        stored: T = json.loads(json.dumps(value, allow_nan=False))
        if not self._validate(stored):
            raise ValueError(
                f"{stored!r} does not pass this store's check: `validate`, or the type of `default`"
            )
        return stored

    def _read(self, path: Path, *, may_move: bool) -> bool:
        """Take in the file if it has changed, and say whether it may be replaced."""
        if not os.path.lexists(path):
            return True
        try:
            data = read_bytes(path, limit=MAX_BYTES)
        except BadFileError as error:
            return self._cannot_save(error.problem)
        if data != self._seen:
            try:
                document = json.loads(data)
                if document["version"] > self.version:
                    return self._cannot_save("is from a newer version of the game.")
                self._value = self._as_stored(self._upgraded(document))
            except WRONG_SHAPE:
                return self._set_aside(path) if may_move else self._cannot_save("is damaged.")
            self._seen = data
        if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            return self._cannot_save("is read-only.")
        return True

    def _upgraded(self, document: dict[str, Any]) -> Any:
        if document["version"] < self.version and self._upgrade is not None:
            return self._upgrade(document["data"], document["version"])
        return document["data"]

    def _write(self, path: Path) -> None:
        data = json.dumps({"version": self.version, "data": self._value}, indent=1).encode() + b"\n"
        if len(data) > MAX_BYTES:
            self._cannot_save(f"would be over the limit of {MAX_BYTES:,} bytes.")
            return
        try:
            write_file(path.resolve(), data)  # A link to a synced folder stays a link.
        except BadFileError as error:
            self._cannot_save(error.problem)
        else:
            self._seen = data

    def _set_aside(self, path: Path) -> bool:
        names = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            path.rename(aside)
        except OSError:
            return self._cannot_save("is damaged.")
        self.notice = f"{path.name} was damaged. It is kept as {aside.name}."
        return True

    def _cannot_save(self, problem: str) -> bool:
        assert self.path is not None
        self.notice = f"{self.path.name} {problem} Changes will not be saved."
        return False


@contextlib.contextmanager
def _lock(path: Path) -> Iterator[bool]:
    """Lock other copies of the game out of `path`, yielding whether that could be done."""
    import filelock  # It takes longer to import than all the rest of the kit.

    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(f"{path}.lock", timeout=LOCK_SECONDS))
            locked = True
        except OSError:
            locked = False
        yield locked


def _data_folder(game: str) -> Path:
    if home := os.environ.get("DSENGINE_HOME"):
        return Path(home) / game
    import platformdirs

    return platformdirs.user_data_path(game, appauthor=False)
