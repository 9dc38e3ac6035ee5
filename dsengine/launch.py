"""`run`: plays a game in a window, or headless at full speed."""

import argparse
import contextlib
import functools
import gc
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dsengine.errors import DsError, exit_status
from dsengine.input import Controls
from dsengine.kit.store import nothing_saved
from dsengine.options import RunOptions
from dsengine.scene import SceneSource
from dsengine.session import Session

if TYPE_CHECKING:
    from dsengine.console import Console

__all__ = ["RunOptions", "RunResult", "run"]

ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP")
COMPILING_THRESHOLD = 50_000  # New objects between collections.
PATIENCE_SECONDS = 2.0


class RunResult(NamedTuple):
    """The console after its last frame, and the time from the first frame to the last."""

    console: "Console"
    seconds: float


def run(
    scene: SceneSource,
    *,
    title: str = "dsengine",
    controls: Controls | None = None,
    options: RunOptions | None = None,
) -> RunResult:
    """Play until a scene quits, the window is closed, or `options.frames` have passed.

    Without `options`, this is the program's whole command line: it takes the flags of
    `RunOptions` from `sys.argv`, and turns a `DsError` into a message and an exit status.
    """
    controls = Controls() if controls is None else controls
    if options is not None:
        return _play(Session(scene, title=title, controls=controls, options=options.with_imposed()))

    parser = argparse.ArgumentParser(description=f"Play {title}.", allow_abbrev=False)
    RunOptions.add_arguments(parser)
    arguments, _the_games_own = parser.parse_known_args()
    results = []

    def command() -> int:
        with naming_the_line(Path(sys.argv[0])):
            options = RunOptions.from_arguments(arguments)
            results.append(run(scene, title=title, controls=controls, options=options))
        return 0

    if status := exit_status(parser.prog, command):
        raise SystemExit(status)
    return results[0]


@contextlib.contextmanager
def naming_the_line(script: Path) -> Iterator[None]:
    """Add to a `DsError` the last line that it passed in the script's folder, outside dsengine."""
    try:
        yield
    except DsError as error:
        folder, engine = script.resolve().parent, Path(__file__).resolve().parent
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            path = Path(frame.filename).resolve()
            if path.is_relative_to(folder) and not path.is_relative_to(engine) and path.is_file():
                place = f"{path.relative_to(folder)}, line {frame.lineno}"
                raise DsError(f"{error}\n  at {place}: {frame.line}") from error
        raise


def _play(session: Session) -> RunResult:
    with contextlib.ExitStack() as cleanup:
        # Start-up makes many objects that last. Searching them for garbage would slow it, and
        # would later take several frames each time, so they are frozen before play.
        restore_collector = gc.enable if gc.isenabled() else gc.disable
        cleanup.callback(restore_collector)
        cleanup.callback(gc.unfreeze)
        gc.disable()
        if session.options.headless or session.options.replay is not None:
            cleanup.enter_context(nothing_saved())  # Nobody is earning these scores.
        if session.options.headless:
            _warm_up()
            loop: Callable[[], None] = functools.partial(_play_headless, session)
        else:
            from dsengine.window.player import Player

            player = cleanup.enter_context(contextlib.closing(Player(session)))
            with player.waiting_for_compiler() as tend_window:
                _warm_up(tend_window)
            loop = player.play
        session.start()
        gc.freeze()
        restore_collector()
        with _postponing_signals(session.stop):
            began = time.perf_counter()
            try:
                loop()
            except BaseException:
                session.save_replay()
                raise
            seconds = time.perf_counter() - began
            session.finish()
    return RunResult(session.console, seconds)


@contextlib.contextmanager
def _postponing_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Answer Ctrl-C, `kill` or a closed terminal with `stop`, and exit once the block has ended.

    A game that is stuck can still be ended: a second signal, or two seconds, cuts the wait short.
    """
    usual = {
        number: handler
        for number in signal.Signals
        if number.name in ENDINGS
        and threading.current_thread() is threading.main_thread()
        and (handler := signal.getsignal(number)) not in (signal.SIG_IGN, None)
    }
    postponed: dict[int, threading.Timer] = {}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def postpone(number: int, _frame: object) -> None:
        restore()
        stop()
        postponed[number] = threading.Timer(PATIENCE_SECONDS, signal.raise_signal, [number])
        postponed[number].start()

    for ending in usual:
        signal.signal(ending, postpone)
    try:
        yield
    finally:
        restore()
        for timer in postponed.values():
            timer.cancel()
    for number in postponed:
        if usual[signal.Signals(number)] is signal.SIG_DFL:
            raise SystemExit(128 + number)  # As a shell reports it, but callers can still tidy up.
        signal.raise_signal(number)


def _warm_up(meanwhile: Callable[[], None] | None = None) -> None:
    from dsengine.jit import on_compile, say_compiling
    from dsengine.stage import warm_up

    def announce() -> None:
        say_compiling()
        gc.set_threshold(COMPILING_THRESHOLD)  # Compiling does make garbage, and much that lasts.
        gc.enable()

    gc.freeze()  # Or the search below would cover every import.
    usual = gc.get_threshold()
    try:
        with on_compile(announce):
            warm_up(meanwhile)
    finally:
        gc.set_threshold(*usual)
    gc.collect()  # The screen that it drew on takes megabytes.


def _play_headless(session: Session) -> None:
    console, every = session.console, session.options.draw_every
    while not session.over:
        session.step()
        if every and console.frame_count % every == 0:
            console.render()
