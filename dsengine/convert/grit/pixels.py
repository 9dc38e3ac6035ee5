"""grit's first steps: cutting out the area, and choosing each pixel's index or direct colour."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import TILE
from dsengine.color import channels
from dsengine.convert.banks import BANK_SIZE
from dsengine.convert.colors import Art, share, used_length
from dsengine.convert.fitting import fit
from dsengine.convert.grit.options import Options
from dsengine.convert.images import (
    CLEAR,
    NO_KEY,
    Bytes,
    Picture,
    Words,
    check_size,
    note_partial_alpha,
    to_words,
)
from dsengine.convert.settings import PaletteSettings
from dsengine.convert.source_code import OPAQUE, with_alpha
from dsengine.errors import BadFileError, LimitError
from dsengine.palette import PALETTE_SIZE, Palette
from dsengine.tiles import cut

_REMEDY = "Use fewer colours or a greater depth (-gB), and name the transparent one with -gT."


class Area(NamedTuple):
    """An input cut to its area, which reaches `margins` (rows, columns) beyond the picture."""

    picture: Picture
    depth: int
    margins: tuple[tuple[int, int], tuple[int, int]]


class Colored(NamedTuple):
    """An image's area as indices or direct colours, with the palette that grit would hold."""

    area: Area
    pixels: NDArray[Any]
    colors: Words


def cut_area(picture: Picture, options: Options) -> Area:
    """Cut out the area that the flags ask for."""
    left, top = options.left, options.top
    right = picture.width if options.right is None else options.right
    bottom = picture.height if options.bottom is None else options.bottom
    width, height = right - left, bottom - top
    pixels = picture.pixels[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if not pixels.size:
        raise BadFileError(picture.path, "has no pixel inside the area. Check the -a flags.")
    check_size(picture.path, width, height)
    if options.texture and (
        width & width - 1 or not 8 <= min(width, height) <= max(width, height) <= 1024
    ):
        raise BadFileError(
            picture.path,
            f"is {width}x{height}. Make a texture's sides 8 to 1024, and its width a power of two.",
        )
    margins = (
        (max(-top, 0), max(bottom - picture.height, 0)),
        (max(-left, 0), max(right - picture.width, 0)),
    )
    return Area(picture._replace(pixels=pixels), options.depth or min(picture.depth, 16), margins)


def assign_colors(areas: Sequence[Area], options: Options, notes: list[str]) -> list[Colored]:
    """Give every image its pixels and its palette, which with -pS is the same for all."""
    for area in areas:
        if not options.has_alpha:
            note_partial_alpha(area.picture, notes)
    indexed = [area for area in areas if area.depth < 16]
    if options.shares_palette and indexed:
        done = iter(_reindex(indexed, options, notes))
    else:
        done = (
            _keep_indices(it, options, notes) or _reindex([it], options, notes)[0] for it in indexed
        )
    results = []
    for area in areas:
        _, pixels, colors = next(done) if area.depth < 16 else _direct(area, options)
        if options.pixel_offset and area.depth < 16:
            pixels = _offset(area, pixels, options)
        if options.has_alpha:
            alphas = area.picture.rgba()[..., 3] * (_codes(area.picture, options) != CLEAR)
            pixels = with_alpha(pixels, alphas, area.depth)
        if np.any(area.margins):
            pixels = np.pad(pixels, area.margins)
        results.append(Colored(area, pixels, colors))
    return results


def _codes(picture: Picture, options: Options) -> Words:
    """Return a picture's 15-bit colours, with `CLEAR` for alpha 0 and what -gT or -pT names."""
    if picture.table is None:
        return picture.words(NO_KEY if options.key is None else options.key)
    words = to_words(picture.table)
    words[_clear_entries(picture, picture.table, options)] = CLEAR
    return words.take(picture.pixels)


def _clear_entries(picture: Picture, table: Bytes, options: Options) -> list[int]:
    """Return the transparent indices of an indexed picture, the one that becomes 0 first."""
    by_alpha = np.flatnonzero(table[:, 3] == 0).tolist()
    if options.key_index is not None:
        return [options.key_index, *by_alpha]
    if options.key is None or not len(matches := np.flatnonzero(to_words(table) == options.key)):
        return list(by_alpha)
    # One entry only, since art may hold the same colour again for the sake of being seen.
    errors = ((table[matches, :3].astype(int) - channels(options.key)) ** 2).sum(axis=1)
    is_unused = np.bincount(picture.pixels.ravel(), minlength=PALETTE_SIZE)[matches] == 0
    best = int(matches[np.lexsort((errors, is_unused))[0]])
    return (
        [best, *by_alpha]
        if best < max(picture.color_count, int(picture.pixels.max()) + 1)
        else by_alpha
    )


def _direct(area: Area, options: Options) -> Colored:
    picture = area.picture
    rgba = picture.rgba()
    words = to_words(rgba)
    visible = (rgba[..., 3] != 0) & (words != (NO_KEY if options.key is None else options.key))
    by_index = options.key_index is not None and picture.table is not None
    if by_index and options.key is None:
        visible &= picture.pixels != options.key_index
    if options.all_opaque:
        words |= OPAQUE
    elif options.key is not None or by_index or not visible.all():
        words[visible] |= OPAQUE
    return Colored(area, words, np.zeros(0, np.uint16))


def _swapped(area: Area, options: Options) -> tuple[Bytes, Words] | None:
    """Return an indexed picture and its palette, with the transparent entry swapped to 0."""
    picture = area.picture
    if picture.table is None:
        return None
    colors = to_words(picture.table)
    clear = _clear_entries(picture, picture.table, options)
    if not clear or options.has_alpha:
        return picture.pixels, colors
    lookup = np.arange(PALETTE_SIZE, dtype=np.uint8)
    lookup[0] = clear[0]
    lookup[clear] = 0
    colors[[0, clear[0]]] = colors[[clear[0], 0]]
    return lookup.take(picture.pixels), colors


def _keep_indices(area: Area, options: Options, notes: list[str]) -> Colored | None:
    """Return an indexed image as it is, unless its indices do not fit the depth."""
    if not (swapped := _swapped(area, options)):
        return None
    pixels, colors = swapped
    path = area.picture.path
    if int(pixels.max()) >> area.depth and not _keeps_to_banks(pixels, colors, area, options):
        notes.append(
            f"{path}: its indices do not fit in {area.depth} bits, so they are renumbered."
        )
        return None
    if int(pixels.max()) >> area.depth:
        if not options.map:
            notes.append(f"{path}: uses banks other than 0, and 4-bit tiles do not say which.")
        if (colors[pixels[pixels % BANK_SIZE == 0]] != colors[0]).any():
            notes.append(f"{path}: pixels that use the first entry of a bank become transparent.")
    if options.key not in (None, colors[0]) and options.key_index is None and not pixels.all():
        notes.append(f"{path}: has no pixel of the -gT colour. Its index 0 is transparent.")
    count = 1 << (area.depth if options.has_alpha else area.picture.depth)
    return Colored(area, pixels, colors[: max(count, int(pixels.max()) + 1)])


def _keeps_to_banks(pixels: Bytes, colors: Words, area: Area, options: Options) -> bool:
    """Whether each tile, or the whole of a bitmap, draws on one bank of 16 colours."""
    if area.depth != 4:
        return False
    units = pixels[None] if options.bitmap else cut(pixels, *options.tile)
    # A bank's first entry is transparent, and may stand anywhere if it looks like entry 0.
    is_blank = (units % BANK_SIZE == 0) & (colors.take(units) == colors[0])
    banks = units // BANK_SIZE
    highest = np.where(is_blank, 0, banks).max(axis=(1, 2), keepdims=True)
    return bool((is_blank | (banks == highest)).all())


def _reindex(areas: Sequence[Area], options: Options, notes: list[str]) -> list[Colored]:
    """Give images one new palette, whose entry 0 no visible pixel uses."""
    first = areas[0]
    depth = min(area.depth for area in areas)
    spare = int(options.has_alpha)  # Textures with alpha need no transparent entry.
    written = options.palette_end if options.palette and not options.palette_start else None
    size = min(1 << depth, written or PALETTE_SIZE) + spare
    by_tile = depth == 4 and options.map and options.merges_banks and options.tile == (TILE, TILE)
    by_tile = by_tile and (written or PALETTE_SIZE) >= PALETTE_SIZE and not options.palette_start
    name = "shared" if options.shares_palette else first.picture.path.stem

    palette = Palette()
    palette[0] = options.key or 0
    arts, in_order = [], []
    for area in areas:
        if swapped := _swapped(area, options):
            pixels, colors = swapped
            if area is first:
                palette[0] = int(colors[0])
            if not spare:
                colors[0] = CLEAR
            codes, order = colors.take(pixels), colors[np.flatnonzero(np.bincount(pixels.ravel()))]
        else:
            codes = order = _codes(area.picture, options)
        arts.append(Art(area.picture, codes, 4 if by_tile else 8, by_tile))
        in_order.append(Art(area.picture, order))
    # As in grit, only true colour is quantised. One bit would leave it a single colour.
    settings = PaletteSettings(quantize=depth > 1 and any(it.picture.table is None for it in arts))
    try:
        share(name, palette, in_order, size=size, remedy=_REMEDY)
    except LimitError:
        if not (settings.quantize or by_tile):
            raise
    pictures = fit(name, palette, arts, settings=settings, notes=notes, size=size, remedy=_REMEDY)

    if options.shares_palette:
        count = used_length(palette)
    elif spare:
        count = size
    else:
        count = PALETTE_SIZE if by_tile else 1 << min(first.picture.depth, 8)
    colors = palette.colors[spare : max(count, 1 + spare)]
    return [
        Colored(area, np.maximum(pixels, spare) - spare, colors)
        for area, pixels in zip(areas, pictures, strict=True)
    ]


def _offset(area: Area, pixels: Bytes, options: Options) -> Bytes:
    mask = (1 << area.depth) - 1
    if int((pixels & mask).max()) + options.pixel_offset > mask:
        raise BadFileError(area.picture.path, f"would have indices over {mask}. Lower -ga.")
    moved = options.offset_all | (pixels & mask != 0)
    return np.where(moved, pixels + options.pixel_offset, pixels).astype(np.uint8)
