"""The kernel that finds the sprites in view, and fills OAM, matrices and video memory.

A *piece* is one part of one sprite's picture, in view. Each takes a slot.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.jit import SteadyKernel, as_int, inline, routine
from dsengine.oam import OAM_MATRICES, OAM_SLOTS
from dsengine.stage import table as col
from dsengine.stage.atlas import FIRST_PART, PART_COUNT, Part
from dsengine.stage.culling import SORTED, find_near
from dsengine.stage.table import (
    Bytes,
    Ints,
    Reals,
    Row,
    first_copy,
    is_turned,
    pixel_of,
    shown_frame,
    turn,
)
from dsengine.video import registers as reg

Words = NDArray[np.uint16]
Matrix = tuple[float, float, float, float]

# Sprite memory is counted in blocks, the unit of an entry's 10-bit tile number.
BLOCK_BYTES = 256
BLOCKS = 1024

# What one screen's layout keeps from frame to frame, and reports through.
LEDGER = np.dtype(
    [
        ("side", np.int64),
        ("layer_depths", np.int64, 3),  # Of the front three.
        ("near_count", np.int64),  # Of the rows that may be in view.
        ("next_block", np.int64),
        ("end", np.int64),  # The slots below this are leased, unless they are the game's own.
        ("is_own", np.int64, OAM_SLOTS + 1),
        ("rows", np.int64, OAM_SLOTS),  # What each leased slot shows.
        ("parts", np.int64, OAM_SLOTS),
        ("matrices", np.int64, OAM_MATRICES),  # Each is four 16-bit elements.
        ("matrix_count", np.int64),
        ("rough_turns", np.int64),
        ("dropped", np.int64),
        ("dropped_fragments", np.int64),
    ]
)
Ledger = Any  # A record of it.

# What `place` may have to tell.
UNSORTED, SLOTS_SHORT, MEMORY_SHORT, ANY_TRANSLUCENT = 1, 2, 4, col.TRANSLUCENT

# Sprites with none of these flags get a copy of the loop that has no code for them.
UNUSUAL = col.TURNS | col.SHATTERED | col.TRANSLUCENT | col.WINDOW | col.MOSAIC | col.FIXED

NUDGE = 1e-9  # Keeps a quarter turn's rounding error from moving a piece.


@inline
def _inverse(a: float, b: float, c: float, d: float) -> int:
    """The hardware's matrix, which takes the screen to the picture."""
    scale = 256 / (a * d - b * c)
    packed = 0
    for element in (a, -c, -b, d):
        packed = packed << 16 | as_int(np.rint(element * scale)) & 0xFFFF
    return packed


@inline
def _offset(part: Part, flags: int, spread: float) -> tuple[int, int]:
    """From a picture's centre to a part's, in half pixels. Fragments fly by whole ones."""
    across, down = part.center_x, part.center_y
    if flags & col.SHATTERED:
        across += 2 * as_int(np.rint(part.away_x * spread))
        down += 2 * as_int(np.rint(part.away_y * spread))
    return across, down


@inline
def _turned_offset(reals: Reals, row: Row, by: Matrix, across: int, down: int) -> tuple[int, int]:
    """Turn an offset in half pixels.

    The hardware samples each pixel at its corner, which would put a picture that is turned over
    one pixel too far right or down. Starting from one pixel further makes up for that.
    """
    u, v = across + 1 / reals[col.SCALE_X, row], down + 1 / reals[col.SCALE_Y, row]
    x, y = by[0] * u + by[1] * v, by[2] * u + by[3] * v
    return as_int(np.floor(x + NUDGE)) - 1, as_int(np.floor(y + NUDGE)) - 1


@inline
def _attributes(flags: int, depth: int, is_affine: bool, ledger: Ledger) -> int:
    """What all the entries of a sprite share, as one 48-bit word."""
    first = reg.OBJ_8BIT | (reg.OBJ_AFFINE | reg.OBJ_DOUBLE if is_affine else 0)
    second = 0
    if flags & (col.TRANSLUCENT | col.WINDOW | col.MOSAIC):
        mode = reg.MODE_TRANSLUCENT if flags & col.TRANSLUCENT else reg.MODE_NORMAL
        first |= reg.pack(reg.OBJ_MODE, reg.MODE_WINDOW if flags & col.WINDOW else mode)
        first |= reg.OBJ_MOSAIC if flags & col.MOSAIC else 0
    if not is_affine:
        second |= reg.OBJ_FLIP_X if flags & col.FLIP_X else 0
        second |= reg.OBJ_FLIP_Y if flags & col.FLIP_Y else 0
    # Layer n from the front has priority n, and a sprite is in front of its own priority.
    priority = 0
    for layer in range(3):
        priority += ledger.layer_depths[layer] < depth
    return first | second << 16 | reg.pack(reg.OBJ_PRIORITY, priority) << 32


@routine
def _load(part: Part, source: Bytes, vram: Bytes, ledger: Ledger) -> bool:
    """Copy a part into video memory, if there is room."""
    size, target = part.width * part.height, ledger.next_block * BLOCK_BYTES
    if target + size > BLOCKS * BLOCK_BYTES:
        return False
    for offset in range(size):
        vram[np.uint64(target + offset)] = source[np.uint64(part.source + offset)]
    part.block[ledger.side] = ledger.next_block
    ledger.next_block += (size + BLOCK_BYTES - 1) // BLOCK_BYTES
    return True


@routine
def _share_matrix(matrix: int, oam: Words, ledger: Ledger) -> int:
    """The number of an equal matrix, or of a new one, or with all 32 taken, of the nearest."""
    count = as_int(ledger.matrix_count)
    for number in range(count):
        if ledger.matrices[number] == matrix:
            return number
    if count < OAM_MATRICES:
        ledger.matrices[count] = matrix
        ledger.matrix_count += 1
        for element in range(4):
            oam[16 * count + 4 * element + 3] = matrix >> 16 * element & 0xFFFF
        return count
    ledger.rough_turns += 1
    nearest, least = 0, 1 << 62
    for number in range(OAM_MATRICES):
        error = 0
        for shift in range(0, 64, 16):
            ours = reg.signed(matrix >> shift, reg.MATRIX_ELEMENT)
            error += abs(ours - reg.signed(ledger.matrices[number] >> shift, reg.MATRIX_ELEMENT))
        if error < least:
            nearest, least = number, error
    return nearest


@inline
def _write_entry(oam: Words, slot: int, entry: int, left: int, top: int) -> None:
    """The fourth word belongs to a matrix."""
    oam[np.uint64(4 * slot)] = entry | reg.pack(reg.OBJ_Y, top)
    oam[np.uint64(4 * slot + 1)] = entry >> 16 | reg.pack(reg.OBJ_X, left)
    oam[np.uint64(4 * slot + 2)] = entry >> 32


@SteadyKernel
def place(
    reals: Reals,
    ints: Ints,
    row_count: int,
    ever: int,
    now: int,
    timeline: Ints,
    pictures: Ints,
    parts: Any,
    source: Bytes,
    view_x: int,
    view_y: int,
    world_width: int,
    world_height: int,
    near: Bytes,
    found: Ints,
    shares: Ints,
    rationed: bool,
    oam: Words,
    vram: Bytes,
    ledgers: Any,
) -> tuple[int, int]:
    """Deal the lowest free slots to the pieces in view, front first, unless they are UNSORTED.

    If `rationed`, each row shows no more pieces than `shares` says. If not, `shares` is told how
    many each has. Return the slot after the last one dealt, and what there is to tell.
    """
    ledger, view, rows = ledgers[0], (view_x, view_y, world_width, world_height), found[SORTED]
    side = ledger.side & 1
    count, is_sorted = find_near(reals, ints, row_count, ever, side, view, near, found)
    ledger.near_count = count
    if not is_sorted:
        return ledger.end, UNSORTED
    ledger.matrix_count = ledger.rough_turns = ledger.dropped = ledger.dropped_fragments = 0

    def deal(index: int, flags: int, slot: int, news: int) -> tuple[int, int]:
        row, seen = np.uint64(rows[index]), 0
        # Its centre, in half pixels, and one more to round with.
        x = 2 * pixel_of(reals[col.X, row]) + ints[col.SIZE_X, row] + 1
        y = 2 * pixel_of(reals[col.Y, row]) + ints[col.SIZE_Y, row] + 1
        wrap_x = wrap_y = matrix = 0
        if not flags & col.FIXED:
            x, y, wrap_x, wrap_y = x - 2 * view_x, y - 2 * view_y, world_width, world_height
        by = 1.0, 0.0, 0.0, 1.0
        if flags & col.TURNS and is_turned(reals, row):
            by = turn(reals, ints, row)
            matrix = _inverse(by[0], by[1], by[2], by[3])
        shared = _attributes(flags, ints[col.DEPTH, row], matrix != 0, ledger)
        spread = col.spread_of(reals, ints, row, now) if flags & col.SHATTERED else 0.0
        share = shares[index] if rationed else OAM_SLOTS
        picture = np.uint64(ints[col.PICTURE, row] + shown_frame(ints, timeline, row, now))
        number = pictures[picture, FIRST_PART]
        end = number + pictures[picture, PART_COUNT]
        while number < end:
            part = parts[np.uint64(number)]
            across, down = _offset(part, flags, spread)
            wide, tall = part.width, part.height
            if matrix:
                across, down = _turned_offset(reals, row, by, across, down)
                wide, tall = 2 * wide, 2 * tall
            elif flags & (col.FLIP_X | col.FLIP_Y):
                across = -across if flags & col.FLIP_X else across
                down = -down if flags & col.FLIP_Y else down
            # A world no larger than the screen shows a sprite on both sides of its seam.
            first_left = first_copy((x + across - wide) >> 1, wide, wrap_x)
            left, top = first_left, first_copy((y + down - tall) >> 1, tall, wrap_y)
            while -wide < left < WIDTH and -tall < top < HEIGHT:
                seen += 1
                while ledger.is_own[np.uint64(slot)]:
                    slot += 1
                has_slot = slot < OAM_SLOTS and seen <= share
                if has_slot and (part.block[side] >= 0 or _load(part, source, vram, ledger)):
                    entry = shared | part.shape_and_size | part.block[side] << 32
                    if matrix:
                        entry |= reg.pack(reg.OBJ_MATRIX, _share_matrix(matrix, oam, ledger)) << 16
                    _write_entry(oam, slot, entry, left, top)
                    ledger.rows[slot & 127], ledger.parts[slot & 127] = row, number
                    slot, news = slot + 1, news | flags & ANY_TRANSLUCENT
                else:
                    news |= MEMORY_SHORT if has_slot else SLOTS_SHORT
                    ledger.dropped_fragments += flags & col.SHATTERED != 0
                    ledger.dropped += flags & col.SHATTERED == 0
                left += wrap_x or 2 * WIDTH
                if left >= WIDTH:
                    left, top = first_left, top + (wrap_y or 2 * HEIGHT)
            number += 1
        shares[index] = share if rationed else seen
        return slot, news

    slot = news = 0
    for index in range(count):
        flags = ints[col.FLAGS, np.uint64(rows[index])]
        if flags & UNUSUAL:
            slot, news = deal(index, flags, slot, news)
        else:  # The mask changes nothing, but tells the compiler.
            slot, news = deal(index, flags & ~UNUSUAL, slot, news)

    for given_back in range(slot, ledger.end):
        if not ledger.is_own[given_back]:
            oam[4 * given_back] = reg.OBJ_HIDDEN
    ledger.end = slot
    return slot, news
