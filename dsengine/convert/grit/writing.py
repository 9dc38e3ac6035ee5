"""grit's output files: binaries, C, assembly, GRF and headers."""

import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dsengine.convert.grit.encode import Product
from dsengine.convert.grit.flags import as_path
from dsengine.convert.grit.options import Options
from dsengine.convert.outputs import Outputs, with_progress
from dsengine.convert.source_code import BANNER, Array, Symbols, identifier
from dsengine.errors import BadFileError, DsError, LimitError
from dsengine.files import read_text

MAX_APPENDED_BYTES = 256 << 20


class _Part(NamedTuple):
    """How one kind of data is named: among the flags, as a file, and in a GRF and its header."""

    letter: str
    suffix: str
    chunk: bytes
    header_slot: int


_PARTS = {  # In output order.
    "Tiles": _Part("g", ".img", b"GFX ", 0),
    "Bitmap": _Part("g", ".img", b"GFX ", 0),
    "Map": _Part("m", ".map", b"MAP ", 1),
    "MetaTiles": _Part("m", ".map", b"MTIL", 1),
    "MetaMap": _Part("m", ".meta", b"MMAP", 2),
    "Pal": _Part("p", ".pal", b"PAL ", 3),
}
_OUT_SUFFIX = re.compile(r"(?<=.)(\.(img|map|meta|pal)\.bin|\.[^.]*)$", re.IGNORECASE)


def collect(products: Sequence[Product], options: Options) -> Outputs:
    """Return every file that the run writes."""
    outputs = Outputs()
    symbols = Symbols()
    texts: dict[Path, str] = {}
    for product in with_progress(products):
        owner = product.source or "the shared data"
        stem, symbol = _names(product, options)
        parts = _compressed(product, options)
        if options.riff:
            arrays = [Array(f"{symbol}Grf", _grf(product, parts, options), options.units["g"])]
        else:
            units = options.units
            arrays = [
                Array(symbol + it, data, units[_PARTS[it].letter]) for it, data in parts.items()
            ]

        blocks = {}
        if options.file_type == "grf":
            outputs.add(Path(f"{stem}.grf"), arrays[0].data, owner)
        elif options.file_type in ("bin", "bare"):
            ending = ".bin" if options.file_type == "bin" else ""
            for part, data in parts.items():
                outputs.add(Path(f"{stem}{_PARTS[part].suffix}{ending}"), data, owner)
        elif options.file_type == "c":
            blocks[".c"] = "//", [_whole_words(it).c_definition() for it in arrays]
        elif options.file_type == "s":
            blocks[".s"] = "@", [_whole_words(it).assembly() for it in arrays]
        if options.header and options.file_type != "none":
            blocks[".h"] = "//", _header(symbol, arrays)
        if blocks:
            symbols.claim(_guard(symbol), owner)
        for suffix, (comment, lines) in blocks.items():
            path = Path(f"{stem}{suffix}")
            if not (options.append and path in texts):
                outputs.add(path, b"", owner)
                keeps = options.append and path.exists()
                texts[path] = read_text(path, limit=MAX_APPENDED_BYTES) if keeps else ""
            texts[path] = _with_block(path, texts[path], comment, symbol, lines)
    outputs.files |= {path: text.encode() for path, text in texts.items()}
    return outputs


def check_names(options: Options, image_count: int) -> None:
    """Refuse names that several images would have to share."""
    if image_count > 1 and options.symbol:
        raise DsError("-s would give several images one symbol. Leave it out.")
    if image_count > 1 and options.out and not (options.append or _is_folder(options.out)):
        raise DsError("-o would write several images to one file. Add -fa, or leave it out.")


def _is_folder(text: str) -> bool:
    return text.endswith(("/", "\\")) or as_path(text).name in ("", "..")


def _names(product: Product, options: Options) -> tuple[Path, str]:
    """Return the path, without a suffix, and the symbol that a product's files are named by."""
    if product.source:
        out, symbol, name = options.out, options.symbol, product.source.stem
    else:
        out, symbol = options.shared_out, options.shared_symbol
        name = identifier(symbol or "shared")
    stem = as_path(out or ".")
    if not out or _is_folder(out):
        stem /= name
    elif stem.name != name:  # Only a dot in the image's own name does not start a suffix.
        stem = stem.with_name(_OUT_SUFFIX.sub("", stem.name))
    return stem, identifier(symbol or (name if options.append and product.source else stem.name))


def _compressed(product: Product, options: Options) -> dict[str, bytes]:
    parts = {}
    for part in filter(product.parts.__contains__, _PARTS):
        parts[part] = product.parts[part]
        needs_header = options.riff and part != "MetaMap"
        if method := options.methods[_PARTS[part].letter] or ("stored" if needs_header else None):
            from dsengine.convert.compression import compress

            try:
                parts[part] = compress(parts[part], method)
            except LimitError as error:
                raise LimitError(f"{product.source or 'shared data'}: {error}") from error
    return parts


def _grf(product: Product, parts: dict[str, bytes], options: Options) -> bytes:
    def chunk(name: bytes, data: bytes) -> bytes:
        data += bytes(-len(data) % 4)
        return name + struct.pack("<I", len(data)) + data

    bits = (product.depth, options.entry_bits, 16, 16)
    slots = {_PARTS[part].header_slot for part in parts}
    present = [bits[slot] if slot in slots else 0 for slot in range(4)]
    meta = (0, 0) if options.meta == (1, 1) else options.meta
    header = struct.pack("<8B2I", *present, *options.tile, *meta, *product.size)
    chunks = [chunk(_PARTS[part].chunk, data) for part, data in parts.items()]
    return chunk(b"RIFF", b"".join([b"GRF ", chunk(b"HDR ", header), *chunks]))


def _whole_words(array: Array) -> Array:
    return array._replace(data=array.data + bytes(-len(array.data) % 4))


def _guard(symbol: str) -> str:
    return f"GRIT_{symbol.upper()}_H"


def _header(symbol: str, arrays: list[Array]) -> list[str]:
    guard = _guard(symbol)
    declarations = [
        f"#define {it.symbol}Len {len(it.data)}\nextern {_whole_words(it).declarator()};\n"
        for it in arrays
    ]
    return [f"#ifndef {guard}\n#define {guard}\n", *declarations, f"#endif // {guard}\n"]


def _with_block(path: Path, text: str, comment: str, symbol: str, lines: list[str]) -> str:
    """Put a symbol's block in place of its old one, or else at the end."""
    opening, closing = f"{comment}{{{{BLOCK({symbol})", f"{comment}}}}}BLOCK({symbol})"
    block = "\n".join([f"{opening}\n", f"{comment} {BANNER}\n", *lines, closing])
    before, found, rest = text.partition(opening)
    if not found:
        return f"{text}\n{block}\n"
    _, closed, after = rest.partition(closing)
    if not closed:
        raise BadFileError(path, f"has no {closing} to end its block. Mend or delete the file.")
    return before + block + after
