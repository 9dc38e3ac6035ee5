"""The table of what some art takes: colours, tiles and bytes."""

from collections.abc import Mapping

import numpy as np

from dsengine.assets import TILE, Asset, Pack, Sheet
from dsengine.convert.banks import BANK_SIZE
from dsengine.palette import PALETTE_SIZE, Palette


def summary(pack: Pack, palettes: Mapping[str, Palette]) -> str:
    """Return a line for each asset and each palette. Bytes are those of video memory."""
    names = {palette: name for name, palette in palettes.items()}
    rows = [["name", "kind", "size", "palette", "bpp", "colours", "tiles", "bytes"]]
    rows += [_row(asset, names[asset.palette]) for asset in pack.values()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<' if n < 4 else '>'}{width}}}" for n, width in enumerate(widths))
    lines = [layout.format(*row) for row in rows]
    for name, palette in palettes.items():
        cycles = "".join(
            f", cycle {it.name} at {it.start}-{it.start + it.count - 1}" for it in palette.cycles
        )
        lines.append(f"palette {name}: {len(palette)} of {PALETTE_SIZE} entries used{cycles}")
    return "\n".join(lines)


def _row(asset: Asset, palette: str) -> list[str]:
    size = f"{asset.width}x{asset.height}"
    if isinstance(asset, Sheet):
        kind, pixels, map_bytes = "sprite", asset.pixels, 0
        tiles = asset.frame_count * -(-asset.width // TILE) * -(-asset.height // TILE)
        size += f", {asset.frame_count} frames" if asset.frame_count > 1 else ""
        palette += f", bank {pixels.max() // BANK_SIZE}" if asset.bpp == 4 else ""
    else:
        kind, pixels, map_bytes = "background", asset.tiles, asset.entries.nbytes
        tiles = len(pixels)
    colors = np.count_nonzero(np.bincount(pixels.ravel())[1:])
    numbers = asset.bpp, colors, tiles, tiles * TILE * asset.bpp + map_bytes
    return [asset.name, kind, size, palette, *map(str, numbers)]
