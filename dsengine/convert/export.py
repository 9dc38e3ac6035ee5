"""Writing a native conversion as a pack, binaries or C, with its palettes and previews."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dsengine.assets import ENTRY_TILE, TILE, Asset, Sheet
from dsengine.convert.banks import BANK_SIZE, banks_of
from dsengine.convert.build import Conversion
from dsengine.convert.colors import used_length
from dsengine.convert.images import padding_note
from dsengine.convert.inputs import PREVIEW_SUFFIX
from dsengine.convert.outputs import Outputs, file_stem, with_progress
from dsengine.convert.source_code import (
    BANNER,
    Array,
    Symbols,
    identifier,
    little_endian,
    pack_bits,
)
from dsengine.palette import PALETTE_SIZE
from dsengine.tiles import round_up, to_tiles

_SUFFIXES = {"Tiles": ".img.bin", "Map": ".map.bin", "Pal": ".pal.bin"}


class _HardwareData(NamedTuple):
    """An asset or a palette: what it is made from, its bytes by part, and numbers about it."""

    name: str
    owner: object
    parts: dict[str, bytes]
    facts: dict[str, int]


def add_pack(outputs: Outputs, folder: Path, conversion: Conversion) -> None:
    """Add the pack file."""
    from dsengine.pack import SUFFIX, encode_pack

    name = (conversion.pack_name or "art").removesuffix(SUFFIX)
    outputs.add(folder / f"{file_stem(name)}{SUFFIX}", encode_pack(conversion.pack), "the pack")


def add_binaries(
    outputs: Outputs, folder: Path, conversion: Conversion, method: str | None
) -> None:
    """Add a file for each asset's tiles and map, and for each palette."""
    for name, owner, parts, _ in _hardware_data(conversion, method):
        for part, data in parts.items():
            outputs.add(folder / f"{file_stem(name)}{_SUFFIXES[part]}", data, owner)


def add_c(outputs: Outputs, folder: Path, conversion: Conversion, method: str | None) -> None:
    """Add a source file and a header for each asset and each palette."""
    symbols = Symbols()
    for name, owner, parts, facts in _hardware_data(conversion, method):
        stem = identifier(name)
        arrays = [
            Array(symbols.claim(stem + part, owner), data, 4 if part == "Tiles" else 2)
            for part, data in parts.items()
        ]
        defines = {stem + key: value for key, value in facts.items()}
        defines |= {f"{array.symbol}Len": len(array.data) for array in arrays}
        header = [
            f"// {BANNER}\n\n#ifndef DSENGINE_{arrays[0].symbol}_H",
            f"#define DSENGINE_{arrays[0].symbol}_H\n",
            *(f"#define {symbols.claim(key, owner)} {value}" for key, value in defines.items()),
            *(f"extern {array.declarator()};" for array in arrays),
            "\n#endif\n",
        ]
        source = [f"// {BANNER}\n", *(array.c_definition() for array in arrays)]
        file = stem + (".pal" if "Pal" in parts else "")
        outputs.add(folder / f"{file}.h", "\n".join(header).encode(), owner)
        outputs.add(folder / f"{file}.c", "\n".join(source).encode(), owner)


def add_palettes(outputs: Outputs, folder: Path, conversion: Conversion, kind: str) -> None:
    """Add each palette as a `gimp`, `jasc` or `raw` file."""
    from dsengine.palette_files import SUFFIXES, encode_palette

    for name, palette in conversion.palettes.items():
        path = folder / f"{file_stem(name)}{SUFFIXES[kind]}"
        colors = palette.colors[: used_length(palette)]
        if path not in outputs.files:  # --format bin has written the raw one already.
            outputs.add(path, encode_palette(colors.tolist(), kind), f"palette {name!r}")


def add_previews(outputs: Outputs, folder: Path, conversion: Conversion) -> None:
    """Add a PNG of each asset and each palette."""
    from dsengine.convert.previews import palette_png, preview_png

    for name, source in with_progress(list(conversion.sources.items())):
        data = preview_png(conversion.pack[name], source.picture)
        outputs.add(folder / f"{file_stem(name)}{PREVIEW_SUFFIX}", data, source.entry.path)
    for name, palette in conversion.palettes.items():
        path = folder / f"{file_stem(name)}.pal{PREVIEW_SUFFIX}"
        outputs.add(path, palette_png(palette), f"palette {name!r}")


def padding_notes(conversion: Conversion, *, sheets: bool) -> Iterator[str]:
    """Say which pictures grew to whole tiles. A pack keeps its sheets at any size."""
    for name, asset in conversion.pack.items():
        size, padded = (asset.width, asset.height), (round_up(asset.width), round_up(asset.height))
        if padded != size and (sheets or not isinstance(asset, Sheet)):
            yield padding_note(conversion.sources[name].entry.path, size, padded)


def _hardware_data(conversion: Conversion, method: str | None) -> Iterator[_HardwareData]:
    def stored(parts: dict[str, bytes]) -> dict[str, bytes]:
        if method is None:
            return parts
        from dsengine.convert.compression import compress

        return {part: compress(data, method) for part, data in parts.items()}

    for name, asset in conversion.pack.items():
        path = conversion.sources[name].entry.path
        yield _HardwareData(name, path, stored(_parts(asset)), _facts(asset))
    deep = {asset.palette for asset in conversion.pack.values() if asset.bpp == 8}
    for name, palette in conversion.palettes.items():
        length = PALETTE_SIZE if palette in deep else round_up(used_length(palette), BANK_SIZE)
        data = little_endian(palette.colors[:length])
        yield _HardwareData(name, f"palette {name!r}", stored({"Pal": data}), {})


def _parts(asset: Asset) -> dict[str, bytes]:
    if isinstance(asset, Sheet):
        return {"Tiles": pack_bits(to_tiles(asset.pixels), asset.bpp)}
    entries = asset.entries
    if asset.bpp == 4:
        banks = banks_of(asset.tiles.reshape(-1, TILE * TILE)).astype(np.uint16)
        entries = entries | banks[entries & ENTRY_TILE] << 12
    return {"Tiles": pack_bits(asset.tiles, asset.bpp), "Map": little_endian(entries)}


def _facts(asset: Asset) -> dict[str, int]:
    facts = {"Width": round_up(asset.width), "Height": round_up(asset.height)}
    if isinstance(asset, Sheet):
        facts["Frames"] = asset.frame_count
        if asset.bpp == 4:
            facts["Bank"] = int(asset.pixels.max()) // BANK_SIZE
    return facts
