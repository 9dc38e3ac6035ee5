"""Kernels that turn the sprite table into OAM entries, matrices and video memory."""

import numpy as np
from numpy.typing import NDArray

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.jit import as_int, inline, kernel
from dsengine.oam import OAM_MATRICES
from dsengine.stage import atlas as at
from dsengine.stage import table as col
from dsengine.stage.table import Ints, Reals, first_copy, is_turned, pixel_of, shown_frame, turn
from dsengine.stage.world import UNIT
from dsengine.video import registers as reg

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint16]

# Fields of a piece: one part of one sprite's picture, in view. MATRIX holds the hardware's four
# 16-bit elements, or 0 for a plain piece.
ROW, PART, LEFT, TOP, MATRIX = range(5)
PIECE_FIELDS = 5

# Sprite memory is counted in blocks, the unit of an entry's 10-bit tile number.
BLOCK_BYTES = 256
BLOCKS = 1024

# Entries of the ledger, which the kernels keep one screen's state in and report through.
SIDE, IN_ORDER, NEXT_BLOCK, COMMIT, BLOCKS_SHOWN, MATRICES, ROUGH, UNLOADED, ALL_FLAGS = range(9)
FIRST_MATRIX = 9
LEDGER_SIZE = FIRST_MATRIX + OAM_MATRICES


@inline
def _mark_near(reals: Reals, ints: Ints, count: int, x: int, width: int, near: Bytes) -> None:
    """Rule out the rows far to either side of the view, in a loop that has no branches."""
    xs, reaches, flags = reals[col.X], reals[col.REACH], ints[col.FLAGS]
    middle, around = (x + WIDTH // 2) * UNIT, width * UNIT
    per_lap = 1 / around if around else 0.0
    for row in range(count):
        offset = xs[row] - middle
        close = abs(offset - np.rint(offset * per_lap) * around) < reaches[row] + WIDTH // 2 * UNIT
        near[row] = (close | (flags[row] & col.FIXED != 0)) & (flags[row] & col.VISIBLE != 0)


@inline
def _inverse(a: float, b: float, c: float, d: float) -> int:
    """The hardware's matrix, which takes the screen to the picture."""
    scale = 256 / (a * d - b * c)
    packed = 0
    for element in (a, -c, -b, d):
        packed = packed << 16 | as_int(np.rint(element * scale)) & 0xFFFF
    return packed


@kernel
def gather(
    reals: Reals,
    ints: Ints,
    count: int,
    now: int,
    timeline: Ints,
    pictures: Ints,
    parts: Ints,
    view_x: int,
    view_y: int,
    world_width: int,
    world_height: int,
    near: Bytes,
    pieces: Ints,
    keys: Ints,
    ledger: Ints,
) -> int:
    """Count the pieces in view, storing as many as fit, with keys that sort them front first."""
    _mark_near(reals, ints, count, view_x, world_width, near)
    found, eights, index = 0, near.view(np.uint64), count
    in_order, last_key = True, -(1 << 62)
    while index > 0:  # Newest first, which is nearly in order already.
        index -= 1
        row = np.uint64(index)
        if not near[row]:
            while index % 8 == 0 and index > 0 and not eights[np.uint64(index // 8 - 1)]:
                index -= 8  # Most of a large world goes by in eights.
            continue
        flags = ints[col.FLAGS, row]
        x = pixel_of(reals[col.X, row]) + ints[col.SIZE_X, row] / 2
        y = pixel_of(reals[col.Y, row]) + ints[col.SIZE_Y, row] / 2
        wrap_x = wrap_y = 0
        if not flags & col.FIXED:
            x, y, wrap_x, wrap_y = x - view_x, y - view_y, world_width, world_height
        elif (flags & col.JOINED != 0) != ledger[SIDE]:
            continue
        key = (ints[col.DEPTH, row] << 42) - (ints[col.SERIAL, row] << 10)
        in_order, last_key = in_order & (key > last_key), key
        a, b, c, d = turn(reals, ints, row)
        matrix = _inverse(a, b, c, d) if flags & col.TURNS and is_turned(reals, row) else 0
        if matrix:
            # The hardware samples each pixel at its corner, which would put a picture that is
            # turned over one pixel too far right or down.
            x += (a / reals[col.SCALE_X, row] + b / reals[col.SCALE_Y, row] - 1) / 2
            y += (c / reals[col.SCALE_X, row] + d / reals[col.SCALE_Y, row] - 1) / 2
        spread = 0.0
        if flags & col.SHATTERED:
            flown = reals[col.SPREAD_RATE, row] * (now - ints[col.BIRTH, row])
            spread = (reals[col.SPREAD, row] + flown) / (256 * UNIT)
        picture = np.uint64(ints[col.PICTURE, row] + shown_frame(ints, timeline, row, now))
        for number in range(pictures[picture, at.PART_COUNT]):
            part = np.uint64(pictures[picture, at.FIRST_PART] + number)
            across = parts[part, at.CENTER_X] / 2 + np.rint(parts[part, at.AWAY_X] * spread)
            down = parts[part, at.CENTER_Y] / 2 + np.rint(parts[part, at.AWAY_Y] * spread)
            wide = parts[part, at.PART_WIDTH] << (matrix != 0)
            tall = parts[part, at.PART_HEIGHT] << (matrix != 0)
            left = np.int64(np.floor(x + a * across + b * down + 0.5)) - (wide >> 1)
            top = np.int64(np.floor(y + c * across + d * down + 0.5)) - (tall >> 1)
            # A world no larger than the screen shows a sprite on both sides of its seam.
            top = first_copy(top, tall, wrap_y)
            while -tall < top < HEIGHT:
                edge = first_copy(left, wide, wrap_x)
                while -wide < edge < WIDTH:
                    if found < len(keys):
                        piece = np.uint64(found)
                        pieces[piece, ROW], pieces[piece, PART] = row, part
                        pieces[piece, LEFT], pieces[piece, TOP] = edge, top
                        pieces[piece, MATRIX] = matrix
                        keys[piece] = key + min(number, 1023)
                    found += 1
                    edge += wrap_x or 2 * WIDTH
                top += wrap_y or 2 * HEIGHT
    ledger[IN_ORDER] = in_order
    return found


@inline
def _load(pieces: Ints, order: Ints, parts: Ints, source: Bytes, vram: Bytes, ledger: Ints) -> None:
    """Copy into video memory each part that is not there yet, counting those that do not fit."""
    block, shown = np.uint64(at.BLOCK + ledger[SIDE]), np.uint64(at.SHOWN + ledger[SIDE])
    ledger[COMMIT] += 1
    ledger[BLOCKS_SHOWN] = ledger[UNLOADED] = 0
    for index in order:
        part = np.uint64(pieces[np.uint64(index), PART])
        size = parts[part, at.PART_WIDTH] * parts[part, at.PART_HEIGHT]
        blocks = (size + BLOCK_BYTES - 1) // BLOCK_BYTES
        if parts[part, block] < 0:
            if ledger[NEXT_BLOCK] + blocks > BLOCKS:
                ledger[UNLOADED] += 1
                continue
            start, target = parts[part, at.SOURCE], ledger[NEXT_BLOCK] * BLOCK_BYTES
            for offset in range(size):
                vram[np.uint64(target + offset)] = source[np.uint64(start + offset)]
            parts[part, block] = ledger[NEXT_BLOCK]
            ledger[NEXT_BLOCK] += blocks
        if parts[part, shown] != ledger[COMMIT]:
            parts[part, shown] = ledger[COMMIT]
            ledger[BLOCKS_SHOWN] += blocks


@inline
def _share_matrix(matrix: int, oam: Words, ledger: Ints) -> int:
    """The number of an equal matrix, or of a new one, or with all 32 taken, of the nearest."""
    count = ledger[MATRICES]
    for number in range(count):
        if ledger[FIRST_MATRIX + number] == matrix:
            return number
    if count < OAM_MATRICES:
        ledger[FIRST_MATRIX + count] = matrix
        ledger[MATRICES] += 1
        for element in range(4):
            oam[16 * count + 4 * element + 3] = matrix >> 16 * element & 0xFFFF
        return count  # type: ignore[no-any-return]
    ledger[ROUGH] += 1
    nearest, least = 0, 1 << 62
    for number in range(OAM_MATRICES):
        error = 0
        for shift in range(0, 64, 16):
            ours = reg.signed(matrix >> shift, reg.MATRIX_ELEMENT)
            error += abs(ours - reg.signed(ledger[FIRST_MATRIX + number] >> shift, 0xFFFF))
        if error < least:
            nearest, least = number, error
    return nearest


@kernel
def place(
    pieces: Ints,
    order: Ints,
    slots: Ints,
    count: int,
    ints: Ints,
    parts: Ints,
    source: Bytes,
    layer_depths: Ints,
    oam: Words,
    vram: Bytes,
    ledger: Ints,
) -> None:
    """Write the first `count` pieces that `order` picks into `slots`, one each."""
    block = np.uint64(at.BLOCK + ledger[SIDE])
    for attempt in range(2):
        _load(pieces, order[:count], parts, source, vram, ledger)
        if attempt or not ledger[UNLOADED]:
            break
        # Memory is full: reclaim all of it, and load only what is in view.
        ledger[NEXT_BLOCK] = 0
        for every in range(len(parts)):
            parts[every, block] = -1

    ledger[MATRICES] = ledger[ROUGH] = ledger[ALL_FLAGS] = 0
    for index in range(count):
        piece, entry = np.uint64(order[index]), np.uint64(4 * slots[index])
        row, part = np.uint64(pieces[piece, ROW]), np.uint64(pieces[piece, PART])
        if parts[part, block] < 0:
            oam[entry] = reg.OBJ_HIDDEN
            continue
        flags = ints[col.FLAGS, row]
        ledger[ALL_FLAGS] |= flags
        mode = reg.MODE_TRANSLUCENT if flags & col.TRANSLUCENT else reg.MODE_NORMAL
        first = (
            reg.pack(reg.OBJ_Y, pieces[piece, TOP])
            | reg.pack(reg.OBJ_MODE, reg.MODE_WINDOW if flags & col.WINDOW else mode)
            | (reg.OBJ_MOSAIC if flags & col.MOSAIC else 0)
            | reg.OBJ_8BIT
            | reg.pack(reg.OBJ_SHAPE, parts[part, at.SHAPE])
        )
        second = reg.pack(reg.OBJ_X, pieces[piece, LEFT])
        second |= reg.pack(reg.OBJ_SIZE, parts[part, at.SIZE])
        if pieces[piece, MATRIX]:
            first |= reg.OBJ_AFFINE | reg.OBJ_DOUBLE
            second |= reg.pack(reg.OBJ_MATRIX, _share_matrix(pieces[piece, MATRIX], oam, ledger))
        else:
            second |= reg.OBJ_FLIP_X if flags & col.FLIP_X else 0
            second |= reg.OBJ_FLIP_Y if flags & col.FLIP_Y else 0
        # Layer n from the front has priority n, and a sprite is in front of its own priority.
        priority = 0
        for layer in range(3):
            priority += layer_depths[layer] < ints[col.DEPTH, row]
        oam[entry], oam[entry + np.uint64(1)] = first, second
        oam[entry + np.uint64(2)] = parts[part, block] | reg.pack(reg.OBJ_PRIORITY, priority)
