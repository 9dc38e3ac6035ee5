"""How a game is run, and the command-line flags that say so. This loads no numba or pyglet."""

import argparse
import contextlib
import dataclasses
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dsengine.errors import BadFileError, DsError
from dsengine.files import StrPath
from dsengine.input.replay import Option, Replay

MAX_SCALE = 16


@dataclass
class Imposed:
    """Options for a `run` further down the stack, and whether it has taken them."""

    options: Mapping[str, Any]
    taken: bool = False


_imposed: ContextVar[Imposed] = ContextVar("imposed")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The options of `run`. Each has a flag, whose help in `add_arguments` describes it.

    A game with a command of its own uses them like this. `game` holds those of its own options
    that affect play, as None, bools, numbers or text. They are recorded in a replay, and when one
    is played, `options.game` holds the recorded values instead.

    >>> parser = argparse.ArgumentParser()
    >>> _ = parser.add_argument("--wave", type=int, default=1)
    >>> RunOptions.add_arguments(parser)
    >>> arguments = parser.parse_args(["--headless", "--frames", "600", "--wave", "3"])
    >>> options = RunOptions.from_arguments(arguments, game={"wave": arguments.wave})
    >>> options.frames, options.game["wave"]
    (600, 3)
    """

    headless: bool = False
    frames: int | None = None
    seed: int | None = None
    screenshot: StrPath | None = None
    record: StrPath | None = None
    replay: StrPath | None = None
    wav: StrPath | None = None
    draw_every: int = 1
    scale: int | None = None
    fullscreen: bool = False
    mute: bool = False
    no_pads: bool = False
    captures: StrPath = "captures"
    game: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for flag, count in (("--frames", self.frames), ("--draw-every", self.draw_every)):
            if count is not None and count < 0:
                raise DsError(f"{flag} is 0 or more, not {count}.")
        if self.scale is not None and not 1 <= self.scale <= MAX_SCALE:
            raise DsError(f"--scale is from 1 to {MAX_SCALE}, not {self.scale}.")
        for name, value in self.game.items():
            if not isinstance(value, Option):
                raise TypeError(f"a replay holds bools, numbers and text, not {name}={value!r}")

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        """Add a flag for each option."""
        group = parser.add_argument_group("running")

        def add(flag: str, metavar: str, text: str) -> None:
            if metavar:
                kind = int if metavar == "N" else Path
                group.add_argument(flag, type=kind, metavar=metavar, help=text)
            else:
                group.add_argument(flag, action="store_true", default=None, help=text)

        add("--headless", "", "run at full speed, with no window or sound card")
        add("--frames", "N", "stop after N frames; there are 60 to a second")
        add("--seed", "N", "seed the randomness (default: 0 when headless, else a new one)")
        add("--screenshot", "PNG", "save both screens after the last frame")
        add("--record", "FILE", "save a replay of the run")
        add("--replay", "FILE", "play a replay, with its seed and options")
        add("--wav", "FILE", "save what would be heard")
        add("--draw-every", "N", "when headless, draw every Nth frame (default: 1; 0 never draws)")
        add("--scale", "N", "window pixels to a game pixel (default: the most that fit)")
        add("--fullscreen", "", "start in full screen")
        add("--mute", "", "play no sound")
        add("--no-pads", "", "ignore gamepads and joysticks")
        add("--captures", "DIR", "where the screenshot and GIF keys save (default: captures)")

    @classmethod
    def from_arguments(
        cls, arguments: argparse.Namespace, *, game: Mapping[str, Option] | None = None
    ) -> "RunOptions":
        """Take the options from what a parser returned, and from the replay if it names one."""
        options = cls(**_given(arguments), game=dict(game or {})).with_imposed()
        if options.replay is None:
            return options
        recorded = Replay.load(options.replay).options
        for name, value in options.game.items():
            kinds = {type(value), type(recorded.get(name))} - {type(None)}
            if name not in recorded or (len(kinds) > 1 and kinds != {int, float}):
                raise BadFileError(
                    options.replay,
                    f"has no usable {name!r} option. Play it with the game that recorded it.",
                )
        return dataclasses.replace(options, game={name: recorded[name] for name in options.game})

    def with_imposed(self) -> "RunOptions":
        """Return these options with those of an enclosing `imposing` laid over them."""
        imposed = _imposed.get(Imposed({}))
        imposed.taken = True
        return dataclasses.replace(self, **imposed.options)


@contextlib.contextmanager
def imposing(arguments: argparse.Namespace) -> Iterator[Imposed]:
    """Apply the flags that were given to every `run` inside, as `dsengine run` does."""
    token = _imposed.set(Imposed(_given(arguments)))
    try:
        yield _imposed.get()
    finally:
        _imposed.reset(token)


def _given(arguments: argparse.Namespace) -> dict[str, Any]:
    names = {it.name for it in dataclasses.fields(RunOptions)} - {"game"}
    values = vars(arguments)
    return {name: values[name] for name in names if values.get(name) is not None}
