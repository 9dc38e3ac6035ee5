"""The `lanternwake` command."""

import argparse
import contextlib
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import dsengine as ds

if TYPE_CHECKING:
    from lanternwake.cabinet import Cabinet

TITLE = "Lanternwake"
HIGHEST_START = 999


def main(argv: Sequence[str] | None = None) -> int:
    """Play, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="lanternwake",
        description="Lead the glimmers home and relight the reef.",
        epilog="Enter starts, the arrow keys swim, Space chimes, Z darts and X flares.",
    )
    parser.add_argument("--wave", type=int, metavar="N", help="start at wave N, for practice")
    parser.add_argument("--autopilot", action="store_true", help="let the computer play")
    ds.RunOptions.add_arguments(parser)
    arguments = parser.parse_args(argv)
    return ds.exit_status(parser.prog, lambda: _play(arguments))


def _play(arguments: argparse.Namespace) -> int:
    # Imported here, so that --help does not wait for the engine.
    from lanternwake.scenes import endless_play, intro

    cabinet, options = _set_up(arguments)
    first = endless_play if options.game["endless"] else intro
    with contextlib.closing(cabinet):
        result = ds.run(
            lambda: first(cabinet), title=TITLE, controls=cabinet.controls, options=options
        )
    if options.headless:
        print(json.dumps(_report(cabinet, result)))
    return 0


def _set_up(arguments: argparse.Namespace) -> tuple["Cabinet", ds.RunOptions]:
    from lanternwake.cabinet import Cabinet
    from lanternwake.saves import GAME, BestScores, Settings

    if arguments.replay is not None and (arguments.wave is not None or arguments.autopilot):
        raise ds.DsError("a replay has its own options. Leave out --wave and --autopilot.")
    saving = not arguments.headless and arguments.replay is None
    scores = BestScores(None if saving else "[]")
    # A replay holds whatever decides which scenes come up, so that it plays alike anywhere.
    options = ds.RunOptions.from_arguments(
        arguments,
        game={
            "wave": 1 if arguments.wave is None else _check_wave(arguments.wave),
            "autopilot": arguments.autopilot,
            "endless": bool(arguments.headless),
            "ranked": saving and arguments.wave is None and not arguments.autopilot,
            "scores": scores.as_text(),
        },
    )
    if options.replay is not None:
        try:
            _check_wave(options.game["wave"])
            scores = BestScores(str(options.game["scores"]))
        except (ds.DsError, ValueError, TypeError, RecursionError):
            raise ds.BadFileError(options.replay, "is damaged. Record it again.") from None
    cabinet = Cabinet(
        wave=options.game["wave"],
        autopilot=options.game["autopilot"],
        ranked=options.game["ranked"],
        scores=scores,
        settings=Settings(memory=options.headless),
    )
    if saving:
        cabinet.controls.keep(GAME)
    return cabinet, options


def _check_wave(wave: object) -> int:
    if type(wave) is not int or not 1 <= wave <= HIGHEST_START:
        raise ds.DsError(f"--wave is from 1 to {HIGHEST_START}, not {wave}.")
    return wave


def _report(cabinet: "Cabinet", result: ds.RunResult) -> dict[str, object]:
    console, stats, game = result.console, cabinet.stats, cabinet.stats.game
    stats.note_frame(console.top, console.bottom)
    return {
        "frames": console.frame_count,
        "seconds": round(result.seconds, 6),
        "score": game.diver.score if game else 0,
        "wave": game.reef.wave.number if game else 0,
        "best_wave": stats.best_wave,
        "lives": game.diver.hulls if game else 0,
        "glimmers": len(game.reef.glimmers) if game else 0,
        "state_hash": game.state_hash() if game else "",
        "peak_slots": stats.peak_slots,
        "hidden_actors": stats.hidden_actors,
    }
