"""Converting a PAGfx project's images to the arrays that PAlib loads."""

import enum
import itertools
from typing import NamedTuple

import numpy as np

from dsengine.assets import MAX_TILES, TILE
from dsengine.convert.colors import Art, share
from dsengine.convert.decoding import ImageReader
from dsengine.convert.images import (
    CLEAR,
    NO_KEY,
    Bytes,
    Picture,
    note_partial_alpha,
    padding_note,
    to_words,
)
from dsengine.convert.outputs import with_progress
from dsengine.convert.pagfx.ini import Item, Project
from dsengine.convert.source_code import OPAQUE, little_endian, pack_bits, with_alpha
from dsengine.errors import BadFileError, DsError, LimitError
from dsengine.palette import PALETTE_SIZE, Palette
from dsengine.tiles import (
    ALL_FLIPS,
    SCREENBLOCK,
    check_tile_count,
    cut,
    merge,
    pad,
    round_up,
    to_tiles,
)


class MapKind(enum.IntEnum):
    """PAlib's numbers for the kinds of tiled background."""

    NORMAL = 2
    ROTATING = 3
    LARGE = 4
    UNLIMITED = 5
    FONT_4BIT = 7
    FONT_8BIT = 8
    FONT_1BIT = 9


FONTS = {"16cfont": MapKind.FONT_4BIT, "8bitfont": MapKind.FONT_8BIT, "1bitfont": MapKind.FONT_1BIT}
_INDEX_BITS = {"16colors": 4, "4colors": 2, "16cfont": 4, "1bitfont": 1, "a3i5": 5, "a5i3": 3}
_KEPT = ("keeppal", "justpal")
_LINEAR_PART = {"sprite": "Sprite", "background": "Bitmap", "texture": "Texture"}


class Encoded(NamedTuple):
    """An item's arrays by part, as bytes and bytes an element. A map has a kind and a size."""

    item: Item
    parts: dict[str, tuple[bytes, int]]
    kind: MapKind | None = None
    size: tuple[int, int] = (0, 0)
    font_height: int = 0


def encode(project: Project, *, classic: bool) -> tuple[list[Encoded], dict[str, bytes]]:
    """Return the converted items, and the used entries of each palette."""
    reader = ImageReader()
    pictures = {}
    for item in with_progress(project.items):
        try:
            pictures[item] = reader.read_still(item.path, project.notes)
        except DsError as error:
            raise _on_line(project, item, error) from error
        if item.mode not in ("a3i5", "a5i3"):
            note_partial_alpha(pictures[item], project.notes)
    palettes, entries = _fill_palettes(project, pictures)
    results = []
    for item, picture in pictures.items():
        try:
            if item.mode == "16bit":
                results.append(_direct(item, picture, project.key))
            elif item.section == "background" and item.mode != "8bit":
                results.append(_tiled(item, entries[item], classic, project.notes))
            elif item.mode != "justpal":
                results.append(_paletted(item, picture, entries[item], project.notes))
        except DsError as error:
            raise _on_line(project, item, error) from error
    colors = {name: it.colors[: len(it)] | OPAQUE for name, it in palettes.items()}
    return results, {name: little_endian(words) for name, words in colors.items()}


def _on_line(project: Project, item: Item, error: DsError) -> DsError:
    return BadFileError(project.path, f"line {item.line}: {error}")


def _fill_palettes(
    project: Project, pictures: dict[Item, Picture]
) -> tuple[dict[str, Palette], dict[Item, Bytes]]:
    members: dict[str, list[Item]] = {}
    for item in pictures:
        if item.mode != "16bit":
            members.setdefault(item.palette, []).append(item)
    palettes = {name: Palette() for name in members}
    entries: dict[Item, Bytes] = {}
    for name, palette in palettes.items():
        palette[0] = project.key
        # Like items go in together, so that an overflow is counted over all of them.
        runs = itertools.groupby(members[name], lambda it: (it.mode in _KEPT, _bits(it)))
        for run in (list(items) for _, items in runs):
            try:
                if run[0].mode in _KEPT:
                    entries |= {it: _keep(pictures[it], palette, project) for it in run}
                    continue
                arts = [Art(pictures[it], pictures[it].words(project.key)) for it in run]
                remedy = "Use fewer colours, or give some images another palette name."
                placed = share(name, palette, arts, size=1 << _bits(run[0]), remedy=remedy)
                entries |= zip(run, placed, strict=True)
            except DsError as error:
                raise _on_line(project, run[-1], error) from error
    return palettes, entries


def _bits(item: Item) -> int:
    return _INDEX_BITS.get(item.mode, 8)


def _keep(picture: Picture, palette: Palette, project: Project) -> Bytes:
    if picture.table is None:
        raise BadFileError(picture.path, "has no palette to keep. Use the mode 256colors.")
    count = max(picture.color_count, int(picture.pixels.max()) + 1)
    colors = to_words(picture.table[:count])
    if (palette.used[:count] & (palette.colors[:count] != colors))[1:].any():
        raise BadFileError(
            picture.path, "has a palette unlike the one it shares. Give it another palette name."
        )
    if picture.pixels[picture.words(project.key) == CLEAR].any():
        project.notes.append(f"{picture.path}: keeps its indices, so only index 0 is transparent.")
    palette.colors[:count] = colors
    palette.used[:count] = True
    return picture.pixels


def _direct(item: Item, picture: Picture, key: int) -> Encoded:
    codes = picture.words(NO_KEY if item.section == "background" else key)
    words = np.where(codes == CLEAR, 0, codes | OPAQUE)
    if item.section == "sprite":
        words = pad(words, 1, TILE)
    return Encoded(item, {_LINEAR_PART[item.section]: (little_endian(words), 2)})


def _paletted(item: Item, picture: Picture, entries: Bytes, notes: list[str]) -> Encoded:
    if item.section == "sprite":
        width = next((side for side in (8, 16, 32, 64) if picture.width <= side), TILE)
        entries = to_tiles(_padded(item, entries, pad(entries, width).shape, notes))
    if item.mode in ("a3i5", "a5i3"):
        data = with_alpha(entries, picture.rgba()[..., 3], _bits(item)).tobytes()
    else:
        data = pack_bits(entries, _bits(item))
    return Encoded(item, {_LINEAR_PART[item.section]: (data, 1)})


def _padded(item: Item, entries: Bytes, shape: tuple[int, ...], notes: list[str]) -> Bytes:
    if shape != entries.shape:
        notes.append(
            padding_note(item.path, (entries.shape[1], len(entries)), (shape[1], shape[0]))
        )
    return pad(entries, shape[1], shape[0])


def _tiled(item: Item, entries: Bytes, classic: bool, notes: list[str]) -> Encoded:
    kind, width, height = _shape(item, entries.shape[1], entries.shape[0], classic)
    entries = _padded(item, entries, (height, width), notes)
    tiles = to_tiles(entries)
    can_flip = kind in (MapKind.NORMAL, MapKind.LARGE, MapKind.UNLIMITED)
    merged = merge(tiles, ALL_FLIPS if can_flip else ())
    count = len(merged.kept)
    if kind == MapKind.ROTATING:
        check_tile_count(item.path, count, PALETTE_SIZE)
    elif kind != MapKind.UNLIMITED and count > MAX_TILES:
        if not can_flip or (classic and item.mode == "tilebg" and kind == MapKind.NORMAL):
            check_tile_count(item.path, count)
        kind = MapKind.UNLIMITED
        notes.append(
            f"{item.path}: has {count} different tiles, more than {MAX_TILES}, "
            "so it became an InfiniteMap (UnlimitedBg)."
        )

    if kind == MapKind.UNLIMITED:
        cells = little_endian(merged.numbers | merged.flips << 29, 4), 4
    elif kind == MapKind.ROTATING:
        cells = little_endian(merged.numbers, 1), 1
    elif kind == MapKind.NORMAL:
        blocks = cut(merged.entries().reshape(height // TILE, -1), SCREENBLOCK, SCREENBLOCK)
        cells = little_endian(blocks.ravel()[: len(tiles)]), 2
    else:
        cells = little_endian(merged.entries()), 2
    parts = {"Map": cells, "Tiles": (pack_bits(tiles[merged.kept], _bits(item)), 1)}
    font_height = 0
    if item.mode in FONTS:
        widths, font_height = _measure_letters(entries)
        parts["Sizes"] = widths, 1
    return Encoded(item, parts, kind, (width, height), font_height)


def _shape(item: Item, width: int, height: int, classic: bool) -> tuple[MapKind, int, int]:
    """Return the kind of map that a mode asks for, and the size that it is padded to."""
    width, height = round_up(width), round_up(height)
    if item.mode in FONTS:
        return FONTS[item.mode], width, height
    if item.mode in ("infinitemap", "unlimitedbg"):
        return MapKind.UNLIMITED, width, height
    if item.mode == "largemap" and classic:
        return MapKind.LARGE, width, height
    if item.mode == "rotbg":
        for side in (128, 256, 512, 1024):
            if max(width, height) <= side:
                return MapKind.ROTATING, side, side
        raise LimitError(f"{item.path} is {width}x{height}. Cut it to a RotBg's 1024x1024.")
    if width <= 256:
        width, height = 256, max(height, 192)
    else:
        width, height = max(width, 512), max(height, 256)
    if max(width, height) > 512:
        return MapKind.LARGE, width, height
    # Blocks follow each other in VRAM, so one that has a neighbour to its right must be whole.
    return MapKind.NORMAL, width, 512 if width > 256 and height > 256 else height


def _measure_letters(entries: Bytes) -> tuple[bytes, int]:
    """Return the width of 256 letters, with a pixel of spacing, and the height of the tallest."""
    side = 16 if entries.shape[1] == 512 else TILE
    ink = cut(entries, side, side)[:256] != 0
    reach = np.arange(1, side + 1)
    widths = np.zeros(256, np.uint8)
    widths[: len(ink)] = (ink.any(axis=1) * (reach + 1)).max(axis=1)
    widths[ord(" ")] = widths[ord("!")]
    return widths.tobytes(), int((ink.any(axis=(0, 2)) * reach).max())
