"""`dsengine pagfx`: takes the place of PAGfx."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from dsengine.cli.batch import batch_command


@batch_command()
def main(arguments: Sequence[str]) -> int:
    """Convert a PAGfx.ini, and write either every output or none."""
    parser = argparse.ArgumentParser(
        prog="dsengine pagfx", description="Convert the images of a PAGfx.ini as PAGfx does."
    )
    add = parser.add_argument
    add("ini", nargs="?", type=Path, default=Path(), help="the ini, or its folder (default: here)")
    add(
        "--layout",
        choices=("classic", "0.10"),
        default="classic",
        help="all_gfx.h and all_gfx.c (the default), or PAGfx 0.10's all_gfx.h and bin/",
    )
    add("-o", "--out", type=Path, metavar="DIR", help="where to write (default: beside the ini)")
    options = parser.parse_args(arguments)

    # Imported only now, so that --help does not wait for numpy.
    from dsengine.convert.inputs import list_folder
    from dsengine.convert.outputs import print_notes
    from dsengine.convert.pagfx.encode import encode
    from dsengine.convert.pagfx.ini import read_ini
    from dsengine.convert.pagfx.layouts import Layout

    ini = options.ini
    if ini.is_dir():
        found = (file for file in list_folder(ini) if file.name.lower() == "pagfx.ini")
        ini = next(found, ini / "PAGfx.ini")
    project = read_ini(ini)
    folder = options.out or ini.parent
    classic = options.layout == "classic"
    results, palettes = encode(project, classic=classic)
    layout = Layout(folder)
    (layout.add_classic if classic else layout.add_modern)(results, palettes)
    log = layout.outputs.listing(folder)
    log += "".join(f"{name}: {len(data) // 2} colours\n" for name, data in palettes.items())
    layout.outputs.add(folder / "PAGfx.log", log.encode(), "the log")
    layout.outputs.write([ini, *(item.path for item in project.items)])
    print_notes(project.notes)
    print(log, end="")
    return 0
