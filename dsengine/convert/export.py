"""Writing a native conversion as a pack, binaries or C, and summing it up."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dsengine.assets import ENTRY_TILE, TILE, Asset, Sheet
from dsengine.convert.banks import BANK_SIZE, banks_of
from dsengine.convert.build import Conversion
from dsengine.convert.outputs import Outputs, file_stem
from dsengine.convert.source_code import (
    BANNER,
    Array,
    Symbols,
    identifier,
    little_endian,
    pack_bits,
)
from dsengine.palette import PALETTE_SIZE
from dsengine.tiles import to_tiles

_SUFFIXES = {"Tiles": ".img.bin", "Map": ".map.bin", "Pal": ".pal.bin"}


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


def palette_lengths(conversion: Conversion) -> dict[str, int]:
    """Return how many entries of each palette to write: for 4-bit art, only the banks in use."""
    deep = {asset.palette for asset in conversion.pack.values() if asset.bpp == 8}
    return {
        name: PALETTE_SIZE
        if palette in deep
        else (int(np.flatnonzero(palette.used)[-1]) // BANK_SIZE + 1) * BANK_SIZE
        for name, palette in conversion.palettes.items()
    }


def padding_notes(conversion: Conversion, *, sheets: bool) -> Iterator[str]:
    """Say which pictures grew to whole tiles. A pack keeps its sheets at any size."""
    for name, asset in conversion.pack.items():
        width, height = (side + -side % TILE for side in (asset.width, asset.height))
        if (width, height) != (asset.width, asset.height) and (
            sheets or not isinstance(asset, Sheet)
        ):
            yield (
                f"{conversion.sources[name].entry.path}: padded from {asset.width}x{asset.height} "
                f"to {width}x{height} with transparent pixels."
            )


def _hardware_data(
    conversion: Conversion, method: str | None
) -> Iterator[tuple[str, object, dict[str, bytes], dict[str, int]]]:
    """Yield a name, what it is made from, its data by part, and numbers that describe it."""

    def stored(parts: dict[str, bytes]) -> dict[str, bytes]:
        if method is None:
            return parts
        from dsengine.convert.compression import compress

        return {part: compress(data, method) for part, data in parts.items()}

    for name, asset in conversion.pack.items():
        yield name, conversion.sources[name].entry.path, stored(_parts(asset)), _facts(asset)
    for name, length in palette_lengths(conversion).items():
        data = little_endian(conversion.palettes[name].colors[:length])
        yield name, f"palette {name!r}", stored({"Pal": data}), {}


def _parts(asset: Asset) -> dict[str, bytes]:
    if isinstance(asset, Sheet):
        return {"Tiles": pack_bits(to_tiles(asset.pixels), asset.bpp)}
    entries = asset.entries
    if asset.bpp == 4:
        banks = banks_of(asset.tiles.reshape(-1, TILE * TILE)).astype(np.uint16)
        entries = entries | banks[entries & ENTRY_TILE] << 12
    return {"Tiles": pack_bits(asset.tiles, asset.bpp), "Map": little_endian(entries)}


def _facts(asset: Asset) -> dict[str, int]:
    facts = {
        "Width": asset.width + -asset.width % TILE,
        "Height": asset.height + -asset.height % TILE,
    }
    if isinstance(asset, Sheet):
        facts["Frames"] = asset.frame_count
        if asset.bpp == 4:
            facts["Bank"] = int(asset.pixels.max()) // BANK_SIZE
    return facts
