"""`dsengine convert`: bitmaps to palette sprites and tiled backgrounds."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dsengine.cli.batch import batch_command


@batch_command()
def main(arguments: Sequence[str]) -> int:
    """Convert the inputs, and write either every output or none."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.compress and options.format == "pack":
        parser.error("--compress needs --format bin or --format c")

    # Imported only now, so that --help does not wait for numpy.
    from dsengine.convert import ImageSettings, PaletteSettings, convert, export
    from dsengine.convert.outputs import Outputs, print_notes, with_progress
    from dsengine.convert.settings import parse_key, parse_size
    from dsengine.convert.summary import summary

    def parsed(name: str, parse: Callable[[str], Any]) -> Any:
        text = getattr(options, name)
        try:
            return None if text is None else parse(text)
        except ValueError as error:
            parser.error(f"--{name}: {error}")

    image = ImageSettings(
        frame=parsed("frame", parse_size),
        background=options.background,
        bpp=options.bpp,
        transparent=parsed("transparent", parse_key),
    )
    palette = PaletteSettings(options.palette, options.quantize or options.dither, options.dither)
    conversion = convert(options.inputs, image=image, palette=palette, progress=with_progress)

    outputs = Outputs()
    if options.format == "pack":
        export.add_pack(outputs, options.out, conversion)
    else:
        add = export.add_c if options.format == "c" else export.add_binaries
        add(outputs, options.out, conversion, options.compress)
    if options.write_palettes:
        export.add_palettes(outputs, options.out, conversion, options.write_palettes)
    if options.preview:
        export.add_previews(outputs, options.out, conversion)
    outputs.write(conversion.inputs)

    print_notes(conversion.notes)
    print_notes(export.padding_notes(conversion, sheets=options.format != "pack"))
    if not options.quiet:
        print(summary(conversion.pack, conversion.palettes))
        size = sum(map(len, outputs.files.values()))
        first, *rest = outputs.files
        what = f"{len(outputs.files)} files to {options.out}" if rest else first
        print(f"wrote {what} ({size:,} bytes)")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dsengine convert",
        description="Turn bitmaps into palette sprites and tiled backgrounds, losing nothing at "
        "15 bits. What a manifest says of an image beats these options.",
        epilog="example: dsengine convert art --out build --preview",
    )
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="an image, a folder of them, a .toml manifest, a PAGfx.ini or a Tiled map",
    )
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--format", choices=("pack", "bin", "c"), default="pack", help="default: pack")
    add("--bpp", type=int, choices=(4, 8), default=8, help="bits a pixel (default: 8)")
    add("--frame", metavar="WxH", help="cut sprites into frames of this size")
    add("--background", action="store_true", help="make tiles and a map, not sprites")
    add("--palette", type=Path, metavar="FILE", help="pin entries to those of a palette file")
    add(
        "--transparent",
        metavar="COLOUR",
        help="a name, rrggbb or none (default: alpha if any pixel has alpha 0, else magenta)",
    )
    add("--quantize", "--quantise", action="store_true", help="reduce colours that do not fit")
    add("--dither", action="store_true", help="quantise with dithering")
    add("--compress", choices=("lz77", "rle", "huffman"), help="for the BIOS; bin and c only")
    add("--write-palettes", choices=("gimp", "jasc", "raw"), help="also save each palette")
    add("--preview", action="store_true", help="also draw each result and palette as a PNG")
    add("-q", "--quiet", action="store_true", help="print warnings and errors only")
    return parser
