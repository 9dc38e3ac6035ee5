"""`dsengine grit`: takes the place of grit, with grit's own arguments."""

from collections.abc import Sequence

from dsengine.cli.batch import batch_command

USAGE = """\
usage: dsengine grit IMAGE... FLAGS

Converts as grit does. Further flags come from -ffPATH, or else from the first image's .grit
file. A value is attached or the next word, and a flag's first value wins.

graphics  -g -g!            write them [yes]
          -gt -gb           tiles [default], or a linear bitmap
          -gB1|2|4|8|16     depth [the file's]; with -gx (a texture) also a3i5 and a5i3
          -gTrrggbb -gT!    the transparent colour; or make every 16-bit pixel opaque
          -gaN -gAN         add N to visible indices, or to all
          -al -at -ar -ab   the area's edges; -aw and -ah give its size
          -MwN -MhN         tiles in a metatile, such as a sprite's frame [1]
          -twN -thN -tc     pixels in a tile [8]; go by columns
map       -m -m!            write one [no]
          -mRtfp            merge equal, flipped and rebanked tiles [tf]; or -mR4|8|a|!
          -mLf|s|a          flat [default], screenblocks or affine
          -maN -mpN         add N to every entry; set every entry's bank
          -mBp4vhi10        the fields of an entry, highest first
palette   -p -p!            write it [yes]
          -psN -peN -pnN    start, end and count
          -pTN              swap entry N with entry 0
sharing   -pS -gS           one palette, or one set of tiles, for all the images
          -OPATH -SNAME     the shared data's file and symbol
output    -fts|c|b|B|r|!    assembly [default], C, binary, binary without .bin, GRF, or nothing
          -oPATH -sNAME     the file and the symbol
          -fh! -fa -fr      no header; add to existing files; GRF inside C or assembly
          -gz -mz -pz -Z    then l, r, h, 0 or !: LZ77, RLE, Huffman, header only or none
          -gu -mu -pu -U    then 8, 16 or 32: bits in an array's element
          -W3               list the files written
"""


@batch_command()
def main(arguments: Sequence[str]) -> int:
    """Convert the images, and write either every output or none."""
    if not arguments or {"-h", "--help"} & {*arguments}:
        print(USAGE, end="")
        return 0 if arguments else 2

    # Imported only now, so that --help does not wait for numpy.
    from dsengine.convert.decoding import ImageReader
    from dsengine.convert.grit.encode import encode
    from dsengine.convert.grit.flags import gather_arguments
    from dsengine.convert.grit.options import Options
    from dsengine.convert.grit.pixels import assign_colors, cut_area
    from dsengine.convert.grit.writing import check_names, collect
    from dsengine.convert.outputs import print_notes, with_progress

    notes: list[str] = []
    paths, flags, flag_files = gather_arguments(arguments, notes)
    options = Options(flags, notes)
    check_names(options, len(paths))
    reader = ImageReader()
    areas = [cut_area(reader.read_still(path, notes), options) for path in with_progress(paths)]
    outputs = collect(encode(assign_colors(areas, options, notes), options, notes), options)
    outputs.write([*paths, *flag_files])
    print_notes(notes)
    if options.verbose:
        print(outputs.listing(), end="")
    return 0
