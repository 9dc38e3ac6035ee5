"""Packing 4-bit art into the sixteen 16-colour banks of a palette.

A unit is what must lie in one bank: a whole sprite sheet, or one tile of a background.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dsengine.assets import MAX_TILES, TILE
from dsengine.convert.colors import FIXED, Art, add_colors, distinct, entry_lookup
from dsengine.convert.images import CLEAR, Bytes, Words
from dsengine.errors import LimitError
from dsengine.palette import Palette
from dsengine.tiles import Scalar, check_tile_count, join, merge, to_tiles

BANK_SIZE = 16
BANK_COUNT = 16
BANK_COLORS = BANK_SIZE - 1  # The first entry of every bank is transparent.
_ATTEMPTS = 12

Codes = frozenset[int]


def units(art: Art) -> Words:
    """Return a picture's units, one to a row."""
    if not art.by_tile:
        return art.codes.reshape(1, -1)
    # Cutting pads with zeros, which must come out as transparent.
    clear = np.uint16(CLEAR)
    return (to_tiles(art.codes ^ clear) ^ clear).reshape(-1, TILE * TILE)


def from_units(art: Art, rows: NDArray[Scalar]) -> NDArray[Scalar]:
    """Put rows like those of `units` back in the shape of the picture."""
    height, width = art.codes.shape
    if not art.by_tile:
        return rows.reshape(height, width)
    return join(rows.reshape(-1, TILE, TILE), -(-width // TILE))[:height, :width]


def bank_entries(bank: int) -> slice:
    """Return the entries of a bank that can hold colours."""
    return slice(bank * BANK_SIZE + 1, (bank + 1) * BANK_SIZE)


def banks_of(rows: Bytes) -> Bytes:
    """Return the bank of each row of entries: that of its first visible pixel."""
    first = (rows % BANK_SIZE != 0).argmax(axis=1)
    banks: Bytes = rows[np.arange(len(rows)), first] // BANK_SIZE
    return np.where((rows % BANK_SIZE).any(axis=1), banks, 0)


def pack_banks(
    name: str, palette: Palette, arts: Sequence[Art], *, remedy: str, known: Sequence[Codes] = ()
) -> list[Bytes]:
    """Find every unit a bank, adding colours to the palette, and return the pictures as entries.

    `known` is a grouping of the colours that is worth trying first. If the pictures do not fit,
    the palette is left as it was.
    """
    rows = [units(art) for art in arts]
    needs = [_needs(art, it, remedy) for art, it in zip(arts, rows, strict=True)]
    wanted = list(dict.fromkeys(need for art_needs in needs for need in art_needs))
    for groups in itertools.chain([known], _groupings(wanted), _own_banks(arts)):
        rest = [need for need in wanted if not any(need <= group for group in groups)]
        if groups and (contents := _place([*groups, *rest], palette)):
            break
    else:
        count = len({code for need in wanted for code in need})
        files = ", ".join(str(art.picture.path) for art in arts[:10])
        raise LimitError(
            f"palette {name!r} cannot fit the {count} colours of {files} into {BANK_COUNT} banks "
            f"of {BANK_COLORS}, with one bank for each sprite or tile. {remedy}"
        )
    homes = {need: next(n for n, it in enumerate(contents) if need <= it) for need in wanted}
    pictures = []
    for art, codes, art_needs in zip(arts, rows, needs, strict=True):
        banks = np.array([homes[need] for need in art_needs])
        entries = np.zeros(codes.shape, np.uint8)
        for bank in set(banks.tolist()):
            entries[banks == bank] = _enter(palette, bank, codes[banks == bank])
        pictures.append(from_units(art, entries))
    return pictures


def _needs(art: Art, rows: Words, remedy: str) -> list[Codes]:
    """Return the codes that each unit needs, refusing a unit that no bank could hold."""
    merged = merge(rows, flips=())
    needs = []
    for unit in merged.kept.tolist():
        row = rows[unit] if art.by_tile else distinct(rows[unit])
        need = frozenset(row.tolist()) - {CLEAR}
        if len(need) > BANK_COLORS:
            y, x = divmod(unit, -(-art.codes.shape[1] // TILE))
            where = f" in the tile at {x * TILE},{y * TILE}" if art.by_tile else ""
            raise LimitError(
                f"{art.picture.path} has {len(need)} colours{where}, and a bank of {BANK_SIZE} "
                f"holds {BANK_COLORS} beside the transparent one. {remedy}"
            )
        needs.append(need)
    if len(set(needs)) > MAX_TILES:  # Hopeless as a map, and slow to pack.
        check_tile_count(art.picture.path, len(merge(rows.reshape(-1, TILE, TILE)).kept))
    return [needs[number] for number in merged.numbers.tolist()]


def _own_banks(arts: Sequence[Art]) -> Iterator[list[Codes]]:
    """Yield the banks that the artist laid out in indexed images, which guesses may miss."""
    yield [
        frozenset(distinct(art.codes[art.picture.pixels // BANK_SIZE == bank]).tolist()) - {CLEAR}
        for art in arts
        if art.picture.table is not None
        for bank in range(BANK_COUNT)
    ]


def _groupings(needs: list[Codes]) -> Iterator[list[Codes]]:
    """Yield ways to gather needs into bankfuls. Packing is NP-hard, so these are good guesses."""
    codes = sorted({code for need in needs for code in need})
    if len(codes) > BANK_COUNT * BANK_COLORS:
        return
    columns = {code: column for column, code in enumerate(codes)}
    table = np.zeros((len(needs), len(codes)), np.bool_)
    for row, need in zip(table, needs, strict=True):
        row[[columns[code] for code in need]] = True
    table = table[np.argsort(-table.sum(axis=1), kind="stable")]
    for attempt in range(_ATTEMPTS):
        groups = _grow_groups(table, attempt)
        yield [frozenset(codes[column] for column in np.flatnonzero(it)) for it in groups]
    yield needs  # Pinned banks may suit the needs one by one, though not in groups.


def _grow_groups(table: NDArray[np.bool_], attempt: int) -> Iterator[NDArray[np.bool_]]:
    """Grow each group from a large need, adding the needs that it most nearly holds already."""
    while len(table):
        together = table.T.astype(np.float32) @ table  # How often two colours share a unit.
        group = table[attempt % min(len(table), 1 + attempt // 2 * 2)].copy()
        while True:
            extra = table & ~group
            missing = extra.sum(axis=1)
            table, extra, missing = table[missing > 0], extra[missing > 0], missing[missing > 0]
            shared = table.sum(axis=1) - missing
            fits = (shared > 0) & (missing <= BANK_COLORS - group.sum())
            if not fits.any():
                break
            kinship = extra @ (together[group] > 0).sum(axis=0) / missing
            score = shared - missing if attempt % 2 else kinship + shared / BANK_SIZE
            group |= table[np.where(fits, score, -np.inf).argmax()]
        yield group


def _place(groups: list[Codes], palette: Palette) -> list[set[int]] | None:
    """Return the codes that each bank would hold, or None if some group finds no room."""
    contents: list[set[int]] = []
    room: list[int] = []
    for bank in range(BANK_COUNT):
        entries = bank_entries(bank)
        ordinary = palette.colors[entries][(palette.used & ~palette.reserved)[entries]]
        contents.append({*ordinary.tolist(), *range(FIXED + entries.start, FIXED + entries.stop)})
        room.append(int((~palette.used[entries]).sum()))
    for group in sorted(groups, key=len, reverse=True):
        choices = [
            (len(new), bank)
            for bank in range(BANK_COUNT)
            if len(new := group - contents[bank]) <= room[bank] and max(new, default=0) < FIXED
        ]
        if not choices:
            return None
        added, bank = min(choices)
        contents[bank] |= group
        room[bank] -= added
    return contents


def _enter(palette: Palette, bank: int, codes: Words) -> NDArray[np.int16]:
    """Add to a bank the colours that it lacks, and return the codes as entries."""
    entries = bank_entries(bank)
    new = distinct(codes[entry_lookup(palette, entries).take(codes) < 0])
    add_colors(palette, entries.start + np.flatnonzero(~palette.used[entries]), new)
    return entry_lookup(palette, entries).take(codes)
