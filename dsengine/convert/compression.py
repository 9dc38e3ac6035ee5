"""The compressed streams that the DS's BIOS unpacks: LZ77, run lengths and Huffman."""

import heapq
import itertools
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.convert.images import Bytes
from dsengine.errors import LimitError

MAX_BYTES = (1 << 24) - 1  # The header holds the size in 24 bits.
_WINDOW, _SHORTEST_MATCH, _LONGEST_MATCH = 4096, 3, 18
_LITERAL_BITS, _MATCH_BITS = 9, 17
_BLOCK = 1 << 16  # Matches are sought a block at a time, which stays in the processor's cache.
_REACH = 64  # How many pairs of Huffman nodes ahead a node's children may lie.


def compress(data: bytes, method: str) -> bytes:
    """Return a stream by `lz77`, `rle`, `huffman`, or `stored`, which only adds the header.

    >>> compress(b"aaaaab", "rle").hex(" ", 4)
    '30060000 82610062'
    """
    if len(data) > MAX_BYTES:
        raise LimitError(
            f"cannot compress {len(data):,} bytes: a stream holds {MAX_BYTES:,}. Split the image."
        )
    encoders = {"lz77": _lz77, "rle": _rle, "huffman": _huffman}
    kind, body = (0, data) if method == "stored" else encoders[method](data)
    return (kind | len(data) << 8).to_bytes(4, "little") + body + bytes(-len(body) % 4)


def _lz77(data: bytes) -> tuple[int, bytes]:
    """The shortest stream there is that never uses distance 1, which VRAM cannot unpack."""
    values = np.frombuffer(data, np.uint8)
    longest, distances = np.zeros((2, len(data)), np.int32)
    for start in range(0, len(data), _BLOCK):
        first = max(start - _WINDOW, 0)
        found = _matches(values[first : start + _BLOCK + _LONGEST_MATCH])
        longest[start : start + _BLOCK], distances[start : start + _BLOCK] = found[
            :, start - first : start - first + _BLOCK
        ]
    starts = np.array(_cheapest_parse(longest.tolist()), np.intp)
    lengths, starts = np.diff(starts), starts[:-1]
    is_match = lengths > 1
    codes = (lengths - _SHORTEST_MATCH) << 12 | distances[starts] - 1

    # Each item gets room for a flag byte and two more; `keep` picks those that it really has.
    items = np.zeros((len(starts), 3), np.uint8)
    keep = np.zeros(items.shape, np.bool_)
    items[::8, 0], keep[::8, 0] = np.packbits(is_match), True
    items[:, 1], keep[:, 1] = np.where(is_match, codes >> 8, values[starts]), True
    items[:, 2], keep[:, 2] = codes & 255, is_match
    return 0x10, items[keep].tobytes()


def _matches(values: Bytes) -> NDArray[np.int32]:
    """Return the length and the distance of the longest match at every position.

    Positions are sorted into groups that begin with the same bytes, one byte more each round,
    so that a position's nearest match is just before it in its group.
    """
    found = np.zeros((2, len(values)), np.int32)
    positions: NDArray[np.int64] = np.arange(len(values), dtype=np.int64)
    groups = np.zeros_like(positions)
    for length in range(1, _LONGEST_MATCH + 1):
        inside = positions <= len(values) - length
        positions, groups = positions[inside], groups[inside]
        keys = np.sort((groups << 8 | values[positions + length - 1]) << 32 | positions)
        positions = (keys & 0xFFFFFFFF).astype(np.int64, copy=False)
        gaps = np.diff(keys, prepend=-1 << 32)  # Enormous where a new group begins.
        is_near = gaps <= _WINDOW
        distance = np.where(gaps == 1, 1 + np.roll(gaps, 1), gaps)  # Reach past distance 1.
        if length >= _SHORTEST_MATCH:
            usable = distance <= _WINDOW
            found[0, positions[usable]] = length
            found[1, positions[usable]] = distance[usable]
        has_company = is_near | np.roll(is_near, -1)
        positions = positions[has_company]
        groups = (~is_near).astype(np.int64).cumsum()[has_company]
    return found


def _cheapest_parse(longest: list[int]) -> list[int]:
    """Return where each item starts, and the end, for the fewest bits in all."""
    size = len(longest)
    bits = [0] * (size + 1)  # The cost of everything from a position on.
    following = list(range(1, size + 1))
    cost = 0
    for position in range(size - 1, -1, -1):
        cost += _LITERAL_BITS
        if length := longest[position]:
            choices = bits[position + _SHORTEST_MATCH : position + length + 1]
            best = min(choices)
            if best + _MATCH_BITS <= cost:
                cost = best + _MATCH_BITS
                following[position] = position + _SHORTEST_MATCH + choices.index(best)
        bits[position] = cost
    starts = [0]
    while starts[-1] < size:
        starts.append(following[starts[-1]])
    return starts


def _rle(data: bytes) -> tuple[int, bytes]:
    body = bytearray()

    def copy(literal: bytes) -> None:
        for at in range(0, len(literal), 128):
            piece = literal[at : at + 128]
            body.extend([len(piece) - 1, *piece])

    done = 0
    for run in re.finditer(rb"(.)\1{2,129}", data, re.DOTALL):
        copy(data[done : run.start()])
        body.extend([0x80 | len(run[0]) - 3, run[0][0]])
        done = run.end()
    copy(data[done:])
    return 0x30, bytes(body)


class _Node(NamedTuple):
    """A leaf holding `symbol`, or a fork with two children. `forks` counts those from here down."""

    weight: int
    symbol: int
    forks: int = 0
    children: tuple["_Node", ...] = ()


def _huffman(data: bytes) -> tuple[int, bytes]:
    """The smaller of the streams whose symbols are nibbles and bytes."""
    values = np.frombuffer(data, np.uint8)
    nibbles = np.stack([values & 15, values >> 4], axis=1).ravel()
    streams = [(0x24, _huffman_body(nibbles)), (0x28, _huffman_body(values))]
    return min(((kind, body) for kind, body in streams if body), key=lambda it: len(it[1]))


def _huffman_body(symbols: Bytes) -> bytes:
    counts = np.bincount(symbols, minlength=2)
    # The tree needs two leaves even if the data has one symbol.
    leaves = np.argsort(-counts, kind="stable")[: max(np.count_nonzero(counts), 2)]
    heap = sorted(_Node(int(counts[symbol]), int(symbol)) for symbol in leaves)
    for serial in range(256, 255 + len(leaves)):
        pair = heapq.heappop(heap), heapq.heappop(heap)
        forks = 1 + pair[0].forks + pair[1].forks
        heapq.heappush(heap, _Node(pair[0].weight + pair[1].weight, serial, forks, pair))
    table, codes = _lay_out(heap[0])
    if not table:
        return b""
    pieces = [np.zeros(0, np.uint8)]
    for at in range(0, len(symbols), _BLOCK):
        digits = b"".join(map(codes.__getitem__, symbols[at : at + _BLOCK].tolist()))
        pieces.append(np.frombuffer(digits, np.uint8))
    packed = np.packbits(np.concatenate(pieces)).tobytes()
    return table + np.frombuffer(packed + bytes(-len(packed) % 4), ">u4").astype("<u4").tobytes()


def _lay_out(root: _Node) -> tuple[bytes, dict[int, bytes]]:
    """Return the BIOS's table for a tree, and each symbol's bits; or nothing if it cannot fit.

    Row by row, a wide tree would put children out of reach. So small branches are finished
    first, which keeps few forks waiting, unless an old fork would then be left too far behind.
    """
    table = bytearray(2)
    codes: dict[int, bytes] = {}
    waiting = [(1, root, b"")]  # Forks in order of their place in the table, and their bits.
    for pair in itertools.takewhile(lambda _: waiting, itertools.count(1)):
        slack = [at // 2 + _REACH - pair - rank for rank, (at, _, _) in enumerate(waiting)]
        if min(slack) < 0:
            return b"", {}
        choices = slack.index(0) + 1 if 0 in slack else len(waiting)
        at, fork, code = waiting.pop(min(range(choices), key=lambda n: waiting[n][1].forks))
        table[at] = pair - at // 2 - 1
        for bit, child in enumerate(fork.children):
            if child.children:
                waiting.append((len(table), child, code + bytes([bit])))
            else:
                table[at] |= 0x80 >> bit
                codes[child.symbol] = code + bytes([bit])
            table.append(0 if child.children else child.symbol)
    table += bytes(-len(table) % 4)
    table[0] = len(table) // 2 - 1
    return bytes(table), codes
