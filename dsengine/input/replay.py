"""Replay files: a run's seed, options and input, with checks that tell where a rerun diverges."""

import itertools
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.errors import BadFileError
from dsengine.files import StrPath, read_bytes, write_file
from dsengine.input.pad import InputFrame
from dsengine.input.sources import source_name

FORMAT = "dsengine replay"
VERSION = 1
CHECK_EVERY = 30  # Frames.
MAX_BYTES = 64 << 20  # Over eight hours with the stylus moving on every frame.

Option = bool | int | float | str | None


def checksum(state: int | str) -> int:
    """Shorten what `Scene.state_hash` returned."""
    return zlib.crc32(ascii(str(state)).encode())


@dataclass
class Replay:
    """`runs` holds each input and how many frames it lasts.

    `checks` has a checksum after every `CHECK_EVERY` frames, and `last_check` one after the last
    frame, unless the run was cut short by an error.
    """

    game: str
    seed: int
    options: dict[str, Option]
    actions: list[str]
    players: int
    runs: list[tuple[int, InputFrame]] = field(default_factory=list)
    checks: list[int] = field(default_factory=list)
    last_check: int | None = None

    @property
    def frames(self) -> int:
        return sum(count for count, _ in self.runs)

    def append(self, given: InputFrame) -> None:
        """Add one frame's input."""
        if self.runs and self.runs[-1][1] == given:
            self.runs[-1] = (self.runs[-1][0] + 1, given)
        else:
            self.runs.append((1, given))

    def inputs(self) -> Iterator[InputFrame]:
        """Yield each frame's input."""
        return itertools.chain.from_iterable(itertools.repeat(it, count) for count, it in self.runs)

    def save(self, path: StrPath) -> None:
        """Write the file, which is JSON."""
        document = {"format": FORMAT, "version": VERSION, **vars(self)}
        document["runs"] = [_packed(count, given) for count, given in self.runs]
        write_file(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")

    @classmethod
    def load(cls, path: StrPath) -> "Replay":
        """Read a file, or raise `BadFileError`."""
        data = read_bytes(path, limit=MAX_BYTES)
        try:
            document = json.loads(data)
            _require(document["format"] == FORMAT and _is_count(document["version"], 1))
            if document["version"] > VERSION:
                raise BadFileError(path, "is from a newer dsengine. Upgrade to play it.")
            return cls._checked(document)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise BadFileError(
                path, "is not a replay, or is damaged. Record one with --record."
            ) from error

    @classmethod
    def _checked(cls, document: dict[str, Any]) -> "Replay":
        replay = cls(**{name: document[name] for name in cls.__dataclass_fields__})
        _require(isinstance(replay.game, str) and type(replay.seed) is int)
        _require(all(isinstance(value, Option) for value in replay.options.values()))
        _require(isinstance(replay.actions, list) and _is_count(replay.players, 1))
        _require(all(isinstance(action, str) for action in replay.actions))
        replay.runs = [_unpacked(row, replay.players) for row in document["runs"]]
        _require(isinstance(replay.checks, list) and all(map(_is_count, replay.checks)))
        _require(replay.last_check is None or _is_count(replay.last_check))
        # Only a frame that ended in an error lacks its check, so a small file is a short run.
        finished = replay.frames - (replay.last_check is None)
        _require(finished // CHECK_EVERY <= len(replay.checks) <= replay.frames // CHECK_EVERY)
        return replay


def _packed(count: int, given: InputFrame) -> list[object]:
    row: list[object] = [count, *given]
    while not row[-1]:
        row.pop()
    return row


def _unpacked(row: list[Any], players: int) -> tuple[int, InputFrame]:
    count = row[0]
    held, touch, captured, focus_lost = InputFrame(*row[1:])
    _require(_is_count(count, 1) and len(held) == players and all(map(_is_count, held)))
    if touch is not None:
        x, y = touch = (*touch,)
        _require(_is_count(x) and _is_count(y) and x < WIDTH and y < HEIGHT)
    source = None if captured is None else source_name(captured)
    return count, InputFrame(tuple(held), touch, source, bool(focus_lost))


def _is_count(value: object, least: int = 0) -> bool:
    return type(value) is int and value >= least


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not the shape of a replay")
