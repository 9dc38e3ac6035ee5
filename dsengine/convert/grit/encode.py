"""grit's later steps: tiles, metatiles and maps, and the bytes of each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import TILE
from dsengine.convert.banks import BANK_SIZE, banks_of
from dsengine.convert.grit.options import Options
from dsengine.convert.grit.pixels import Colored
from dsengine.convert.images import Bytes, check_size, padding_note
from dsengine.convert.source_code import OPAQUE, little_endian, pack_bits
from dsengine.errors import BadFileError, DsError
from dsengine.tiles import (
    FLIP_BOTH,
    FLIP_X,
    FLIP_Y,
    SCREENBLOCK,
    Merged,
    Scalar,
    check_tile_count,
    cut,
    merge,
    pad,
    round_up,
)

_BLOCK = SCREENBLOCK * TILE


class Product(NamedTuple):
    """What one image, or the shared data, comes to. `parts` is keyed by the symbols' endings."""

    source: Path | None
    parts: dict[str, bytes]
    depth: int
    size: tuple[int, int]


def encode(images: Sequence[Colored], options: Options, notes: list[str]) -> list[Product]:
    """Return each image's data, then the shared data if there is any."""
    products = []
    shared: dict[str, bytes] = {}
    mapped: list[tuple[Product, Bytes]] = []
    for image in images:
        pixels, depth = _padded(image, options, notes), image.area.depth
        product = Product(image.area.picture.path, {}, depth, (pixels.shape[1], pixels.shape[0]))
        products.append(product)
        if options.map and depth < 16:
            mapped.append((product, _map_tiles(product, pixels, options)))
        elif options.graphics:
            _add_graphics(product, pixels, options, notes)
        if options.palette and depth < 16:
            (shared if options.shares_palette else product.parts)["Pal"] = _palette(image, options)
    for group in [mapped] if options.shares_tiles and mapped else [[it] for it in mapped]:
        tiles = _add_maps(group, options, notes)
        if options.graphics:
            (shared if options.shares_tiles else group[0][0].parts)["Tiles"] = tiles
    if shared:
        products.append(Product(None, shared, products[0].depth, (0, 0)))
    return products


def _padded(image: Colored, options: Options, notes: list[str]) -> NDArray[Any]:
    width, height = (tile * meta for tile, meta in zip(options.tile, options.meta, strict=True))
    if options.map and options.layout == "blocks" and image.area.depth < 16:
        if _BLOCK % width or _BLOCK % height:
            raise DsError(f"-mLs needs tiles and metatiles that divide {_BLOCK} pixels.")
        width = height = _BLOCK
    rows, columns = image.pixels.shape
    size = round_up(columns, width), round_up(rows, height)
    if size != (columns, rows):
        check_size(image.area.picture.path, *size)
        notes.append(padding_note(image.area.picture.path, (columns, rows), size))
    return pad(image.pixels, width, height)


def _cut(blocks: NDArray[Scalar], width: int, height: int, options: Options) -> NDArray[Scalar]:
    if options.by_columns:
        return cut(blocks.swapaxes(-1, -2), height, width).swapaxes(-1, -2)
    return cut(blocks, width, height)


def _metatiles(pixels: NDArray[Scalar], options: Options) -> NDArray[Scalar]:
    if options.meta == (1, 1):
        return pixels
    (width, height), (columns, rows) = options.tile, options.meta
    return _cut(pixels, width * columns, height * rows, options)


def _add_graphics(
    product: Product, pixels: NDArray[Any], options: Options, notes: list[str]
) -> None:
    pixels = _metatiles(pixels, options)
    if options.tile != (1, 1):
        pixels = _cut(pixels, *options.tile, options)
    width = pixels.shape[-1]
    pixels = pad(pixels, 2 if product.depth == 16 else 4, 1)  # Rows are whole words, as in a BMP.
    if pixels.shape[-1] != width:
        rows = pixels.shape[-2]
        notes.append(padding_note(product.source, (width, rows), (pixels.shape[-1], rows)))
        if product.depth == 16 and (options.all_opaque or options.key):
            pixels[..., width:] = OPAQUE
    product.parts["Bitmap" if options.bitmap else "Tiles"] = _stored(pixels, product.depth, options)


def _stored(pixels: NDArray[Any], depth: int, options: Options) -> bytes:
    if depth == 16:
        return little_endian(pixels)
    data = pack_bits(pixels, 8 if options.has_alpha else depth)
    return data + bytes(-len(data) % 4)


def _palette(image: Colored, options: Options) -> bytes:
    start, held = options.palette_start, len(image.colors)
    count = min((options.palette_end or held) - start, held)
    if start >= held:
        raise BadFileError(image.area.picture.path, f"has only {held} colours. Lower -ps.")
    return little_endian(image.colors[start : start + count]).ljust(2 * count, b"\0")


def _with_blank(tiles: Bytes) -> Bytes:
    return np.concatenate([np.zeros_like(tiles[:1]), tiles])


def _map_tiles(product: Product, pixels: Bytes, options: Options) -> Bytes:
    """Return the tiles that the map lists, adding the metamap if there are metatiles."""
    if options.layout == "blocks":
        pixels = _cut(pixels, _BLOCK, _BLOCK, options)
    if options.meta != (1, 1):
        metatiles = _with_blank(_metatiles(pixels, options))
        merged = merge(metatiles, flips=())
        check_tile_count(f"the metamap of {product.source}", len(merged.kept) - 1, blank=True)
        product.parts["MetaMap"] = little_endian(merged.numbers[1:])
        pixels = metatiles[merged.kept]
    return _cut(pixels, *options.tile, options)


def _add_maps(group: list[tuple[Product, Bytes]], options: Options, notes: list[str]) -> bytes:
    """Give each product its map into one set of tiles, and return those."""
    names = ", ".join(str(product.source) for product, _ in group)
    depth = max(product.depth for product, _ in group)
    tiles = _with_blank(np.concatenate([tiles for _, tiles in group]))
    if options.merges:
        keys = tiles & np.uint8(BANK_SIZE - 1) if options.merges_banks and depth <= 4 else tiles
        merged = merge(keys, (FLIP_X, FLIP_BOTH, FLIP_Y) if options.merges_flips else ())
    else:
        every = np.arange(len(tiles))
        merged = Merged(every, every, np.zeros_like(every))

    fields = options.fields
    number_shift, number_bits = fields["i"]
    first = options.map_offset >> number_shift & (1 << number_bits) - 1
    check_tile_count(names, len(merged.kept) - 1, (1 << number_bits) - first, blank=True)
    values = {"i": merged.numbers, "h": merged.flips & FLIP_X, "v": merged.flips >> 1}
    values["p"] = _banks(names, tiles, depth, options, notes)
    offset = options.map_offset
    if options.bank is not None and "p" in fields:
        offset &= ~((1 << fields["p"][1]) - 1 << fields["p"][0])
    entries = np.full(len(tiles), offset, np.int64)
    for letter in values.keys() & fields.keys():
        entries += (values[letter] & (1 << fields[letter][1]) - 1) << fields[letter][0]

    entry_bytes = entries.astype("<u4").view(np.uint8).reshape(-1, 4)[1:, : options.entry_bits // 8]
    maps = np.split(entry_bytes, np.cumsum([len(tiles) for _, tiles in group])[:-1])
    for (product, _), cells in zip(group, maps, strict=True):
        product.parts["Map" if options.meta == (1, 1) else "MetaTiles"] = cells.tobytes()
    return _stored(tiles[merged.kept], depth, options)


def _banks(
    name: str, tiles: Bytes, depth: int, options: Options, notes: list[str]
) -> NDArray[np.intp]:
    """Return the palette bank that goes in each tile's entry."""
    rows = tiles.reshape(len(tiles), -1)
    banks = banks_of(rows).astype(np.intp)
    if options.merges_banks:
        return banks
    used = set(banks[(rows % BANK_SIZE).any(axis=1)].tolist()) if depth == 4 else set()
    # Art in a single bank may be shown with any palette that the game puts there.
    is_placed = options.bank is not None or options.palette_start or not options.palette
    if len(used) > 1 or (used - {0} and not is_placed):
        if options.bank is None and "p" in options.fields:
            notes.append(f"{name}: uses banks other than 0, so its map entries name them.")
            return banks
        notes.append(f"{name}: uses {len(used)} palette banks, but its map cannot tell them apart.")
    return np.full(len(tiles), options.bank or 0, np.intp)
