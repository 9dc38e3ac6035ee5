"""The entries that are settled before any art is added: pinned colours and cycles."""

from pathlib import Path

import numpy as np

from dsengine.color import channels
from dsengine.convert.banks import BANK_SIZE, units
from dsengine.convert.colors import CODE_COUNT, FIXED, Art
from dsengine.convert.decoding import read_picture
from dsengine.convert.images import CLEAR, FORMATS, to_words
from dsengine.convert.settings import CycleSettings, PaletteSettings
from dsengine.errors import BadFileError, DsError, LimitError
from dsengine.palette import PALETTE_SIZE, Palette


def start_palette(name: str, settings: PaletteSettings) -> tuple[Palette, int]:
    """Return a palette that holds its pinned colours and cycles, and how many are pinned."""
    palette = Palette()
    pinned = _read_pinned(settings.file) if settings.file else []
    palette.colors[: len(pinned)] = pinned
    palette.used[: len(pinned)] = True
    for cycle in sorted(settings.cycles, key=lambda it: it.start is None):
        try:
            _add_cycle(palette, cycle)
        except (ValueError, LimitError) as error:
            raise DsError(f"cycle {cycle.name!r} of palette {name!r}: {error}") from error
    return palette, len(pinned)


def fix_entries(art: Art, palette: Palette, pinned: int, cycles: tuple[str, ...]) -> Art:
    """Settle the pixels that name their entry, by a pinned index or by a cycle's colour."""
    if pinned and art.picture.table is not None:
        art = _keep_indices(art, palette, pinned)
    if not cycles:
        return art
    owners: dict[int, str] = {}
    lookup = np.arange(CODE_COUNT, dtype=np.uint16)
    for cycle in map(palette.named_cycle, cycles):
        for offset, color in reversed(list(enumerate(cycle.colors[: cycle.count]))):
            if owners.setdefault(color, cycle.name) != cycle.name:
                raise BadFileError(
                    art.picture.path,
                    f"joins the cycles {owners[color]!r} and {cycle.name!r}, which are both "
                    f"painted with #{bytes(channels(color)).hex()}. Change it in one of them.",
                )
            lookup[color] = FIXED + cycle.start + offset
    return art._replace(codes=lookup.take(art.codes))


def _keep_indices(art: Art, palette: Palette, pinned: int) -> Art:
    """Keep the indices of an image that was drawn with the pinned palette."""
    indices = art.picture.pixels
    visible = (art.codes != CLEAR) & (indices != 0)
    agrees = (indices < pinned) & (palette.colors.take(indices) == art.codes)
    if not agrees[visible].all():
        return art
    fixed = indices.astype(np.uint16) + FIXED
    kept = art._replace(codes=np.where(visible, fixed, art.codes))
    if art.bpp == 8 or _keeps_to_banks(kept):
        return kept
    return art._replace(codes=np.where(visible & palette.reserved.take(indices), fixed, art.codes))


def _keeps_to_banks(art: Art) -> bool:
    rows = units(art)
    banks = rows // BANK_SIZE
    agrees = (banks == banks.max(axis=1, keepdims=True)) & (rows % BANK_SIZE != 0)
    return bool((agrees | (rows == CLEAR)).all())


def _read_pinned(path: Path) -> list[int]:
    if path.suffix.lower() in FORMATS:
        picture = read_picture(path)
        if picture.table is None:
            raise BadFileError(path, "has no palette of its own. Save it as an indexed image.")
        colors: list[int] = to_words(picture.table).tolist()
    else:
        from dsengine.palette_files import read_palette

        colors = read_palette(path)
    if len(colors) == PALETTE_SIZE:  # Programs fill a palette out with black; that is free room.
        while colors[-2:] == [0, 0]:
            colors.pop()
    return colors


def _add_cycle(palette: Palette, cycle: CycleSettings) -> None:
    first = cycle.colors[: cycle.length]
    start = palette.reserve(first) if cycle.start is None else cycle.start
    if start + cycle.length > PALETTE_SIZE:
        raise ValueError(f"it runs past entry {PALETTE_SIZE - 1}. Lower its start or count.")
    if not first and not palette.used[start : start + cycle.length].all():
        raise ValueError("the palette's file does not pin all of its entries. Add them there.")
    for index, color in enumerate(first, start):
        if palette.used[index] and palette[index] != color:
            raise ValueError(f"entry {index} already holds another colour. Make the two agree.")
        palette[index] = color
    period, reverse, name = cycle.period, cycle.reverse, cycle.name
    if len(cycle.colors) > cycle.length:
        palette.step_through(start, cycle.colors, period=period, reverse=reverse, name=name)
    else:
        palette.cycle(start, cycle.length, period=period, reverse=reverse, name=name)
