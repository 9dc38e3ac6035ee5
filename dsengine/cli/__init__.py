"""The `dsengine` command. Each subcommand is a module here with `main(arguments) -> int`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from dsengine.errors import exit_status

COMMANDS = {
    "new": "write a small working game to start from",
    "run": "run a game, restarting it on each save with --watch",
    "convert": "turn bitmaps into palette sprites and tiled backgrounds",
    "unpack": "list a pack, or turn it back into PNGs",
    "pagfx": "convert as PAGfx does, from a PAGfx.ini",
    "grit": "convert as grit does, with grit's arguments",
    "render": "draw snapshots of the video hardware as PNGs",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, importing only what it needs."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="dsengine",
        description="A Nintendo DS style sprite engine and bitmap converter.",
        epilog="`dsengine COMMAND --help` lists a command's options.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(arguments[:1] or ["--help"]).command
    return exit_status(
        f"dsengine {command}",
        lambda: importlib.import_module(f"dsengine.cli.{command}").main(arguments[1:]),
    )
