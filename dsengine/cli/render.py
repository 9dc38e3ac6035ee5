"""`dsengine render`: draw snapshots of the video hardware as PNGs."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from dsengine.errors import BadFileError
from dsengine.files import write_files


def main(arguments: Sequence[str]) -> int:
    """Write DIR/STEM.png for each snapshot, or nothing at all if one of them is bad."""
    parser = argparse.ArgumentParser(
        prog="dsengine render", description="Draw snapshots of the video hardware as PNGs."
    )
    parser.add_argument("snapshots", nargs="+", type=Path, metavar="SNAPSHOT", help="a .npz file")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for each STEM.png"
    )
    options = parser.parse_args(arguments)

    stems: dict[str, Path] = {}
    for path in options.snapshots:
        other = stems.setdefault(path.stem.casefold(), path)  # Some disks ignore letter case.
        if other != path:
            raise BadFileError(path, f"would overwrite the picture of {other}. Rename one of them.")

    from dsengine.jit import on_compile, say_compiling
    from dsengine.tools.captures import encode_png
    from dsengine.video import load_snapshot

    with on_compile(say_compiling):
        pictures = {
            options.out / f"{path.stem}.png": encode_png(load_snapshot(path).render())
            for path in stems.values()
        }
    write_files(pictures)
    print(f"Wrote {len(pictures)} picture{'s' * (len(pictures) != 1)} to {options.out}")
    return 0
