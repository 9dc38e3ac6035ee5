"""`dsengine unpack`: list a pack, or turn it back into PNGs."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from dsengine.cli.batch import batch_command


@batch_command()
def main(arguments: Sequence[str]) -> int:
    """List a pack's contents, and with --out write them as files that convert again."""
    parser = argparse.ArgumentParser(
        prog="dsengine unpack", description="List a pack, or turn it back into PNGs."
    )
    parser.add_argument("pack", type=Path, metavar="PACK", help="a .dspack file")
    parser.add_argument(
        "-o", "--out", type=Path, metavar="DIR", help="write indexed PNGs and GIMP palettes here"
    )
    options = parser.parse_args(arguments)

    # Imported only now, so that --help does not wait for numpy.
    from dsengine.assets import Sheet
    from dsengine.convert.images import check_size
    from dsengine.convert.outputs import Outputs, file_stem, with_progress
    from dsengine.convert.previews import indexed_png
    from dsengine.convert.summary import summary
    from dsengine.pack import read_pack
    from dsengine.palette_files import encode_palette

    pack = read_pack(options.pack)
    different = dict.fromkeys(asset.palette for asset in pack.values())
    palettes = {str(number): palette for number, palette in enumerate(different)}
    if options.out:
        outputs = Outputs()
        for name, asset in with_progress(list(pack.items())):
            check_size(options.pack / name, asset.width, asset.height)
            has_frames = isinstance(asset, Sheet) and asset.frame_count > 1
            size = f".{asset.width}x{asset.height}" if has_frames else ""
            outputs.add(options.out / f"{file_stem(name)}{size}.png", indexed_png(asset), name)
        for name, palette in palettes.items():
            data = encode_palette(palette.colors.tolist(), "gimp")
            outputs.add(options.out / f"palette{name}.gpl", data, f"palette {name}")
        outputs.write([options.pack])
    print(summary(pack, palettes))
    return 0
