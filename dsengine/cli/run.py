"""`dsengine run`: runs a game's file with the usual options, and again on each save if asked."""

import argparse
import contextlib
import os
import runpy
import signal
import subprocess
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path

from dsengine.errors import BadFileError, DsError, tell
from dsengine.files import read_bytes
from dsengine.launch import naming_the_line
from dsengine.options import RunOptions, imposing

MAX_SCRIPT_BYTES = 16 << 20
STOP_SECONDS = 5
WATCHED = (
    *(".py", ".toml", ".ini", ".dspack", ".wav", ".mid", ".json", ".txt", ".csv"),
    *(".png", ".bmp", ".gif", ".pcx", ".tga", ".gpl", ".pal", ".tmx", ".tsx", ".tmj", ".tsj"),
)


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dsengine run",
        description="Run a game's file as __main__, applying these options to its ds.run call.",
        epilog="Whatever follows -- is left in sys.argv for the game.",
        allow_abbrev=False,
    )
    parser.add_argument("script", type=Path, metavar="GAME.py", help="or a folder with a game.py")
    parser.add_argument("--watch", action="store_true", help="restart when code or art is saved")
    RunOptions.add_arguments(parser)
    split = arguments.index("--") if "--" in arguments else len(arguments)
    ours, the_games = arguments[:split], arguments[split + 1 :]
    parsed = parser.parse_args(ours)
    options = RunOptions.from_arguments(parsed)
    script = parsed.script / "game.py" if os.path.isdir(parsed.script) else parsed.script  # noqa: PTH112
    read_bytes(script, limit=MAX_SCRIPT_BYTES)
    if script.suffix.lower() != ".py":
        raise BadFileError(script, "is not a Python game. `dsengine new DIR` writes one.")
    if parsed.watch:
        return _watch(script, options, [*(it for it in ours if it != "--watch"), "--", *the_games])
    with imposing(parsed) as imposed, _as_program(script, the_games):
        status = _run(script)
    if status == 0 and not imposed.taken:
        raise BadFileError(script, "ended without calling ds.run. End it with ds.run(YourScene).")
    return status


def _run(script: Path) -> int:
    try:
        with naming_the_line(script):
            runpy.run_path(str(script.absolute()), run_name="__main__")
    except DsError:
        raise
    except Exception as error:
        # A fault in the game's code. Its author needs the traceback, from the game's file down.
        entry = error.__traceback__
        while entry is not None and entry.tb_frame.f_code.co_filename != str(script.absolute()):
            entry = entry.tb_next
        traceback.print_exception(type(error), error, entry)
        return 1
    return 0


@contextlib.contextmanager
def _as_program(script: Path, arguments: Sequence[str]) -> Iterator[None]:
    """Set `sys.argv` and `sys.path` as `python GAME.py` would."""
    before = sys.argv, sys.path
    sys.argv, sys.path = [str(script), *arguments], [str(script.resolve().parent), *sys.path]
    try:
        yield
    finally:
        sys.argv, sys.path = before


def _watch(script: Path, options: RunOptions, arguments: Sequence[str]) -> int:
    """Each run is a new process, so that no error or leftover state can outlive a save."""
    import watchfiles

    folder = script.resolve().parent
    written = (options.captures, options.screenshot, options.record, options.wav)
    outputs = [Path(path).resolve() for path in written if path is not None]
    if folder.is_relative_to(outputs[0]):
        del outputs[0]  # Captures among the sources would otherwise hide them all.
    usual = watchfiles.DefaultFilter()

    def is_source(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        ignored = any(map(path.is_relative_to, outputs))
        return path.suffix.lower() in WATCHED and usual(change, name) and not ignored

    def start() -> subprocess.Popen[bytes]:
        return subprocess.Popen([sys.executable, "-m", "dsengine", "run", *arguments])

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the game ends too.
    tell(f"Watching {folder}. Ctrl-C stops.")
    game = None
    waiting = False
    try:
        # The first run starts at the first timeout: by then, no save can be missed.
        for changes in watchfiles.watch(
            folder, watch_filter=is_source, rust_timeout=100, yield_on_timeout=True
        ):
            if game is None or changes:
                if game is not None:
                    tell(f"{Path(min(changes)[1]).name} changed. Restarting.")
                    _stop(game)
                game, waiting = start(), False
            elif game.poll() == 0 and not options.headless:
                return 0  # The player closed the window.
            elif game.returncode is not None and not waiting:
                tell("Waiting for a save.")
                waiting = True
    finally:
        if game is not None:
            _stop(game)
    return 0


def _stop(game: subprocess.Popen[bytes]) -> None:
    game.terminate()
    try:
        game.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        game.kill()
        game.wait()
