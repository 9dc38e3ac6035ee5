"""The BIOS's compressed streams."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsengine.convert.compression import compress
from dsengine.errors import LimitError
from tests.convert.support import decompress

METHODS = ["stored", "lz77", "rle", "huffman"]
runs = st.lists(st.tuples(st.binary(min_size=1, max_size=4), st.integers(1, 150)), max_size=8)
repetitive = runs.map(lambda pieces: b"".join(piece * count for piece, count in pieces))


@pytest.mark.parametrize("method", METHODS)
@given(data=st.binary(max_size=600) | repetitive)
def test_any_data_comes_back(method, data):
    assert decompress(compress(data, method)) == data


@pytest.mark.parametrize("method", METHODS)
def test_data_longer_than_a_block_comes_back(method):
    data = np.random.default_rng(1).integers(0, 3, 70_000, np.uint8).repeat(2).tobytes()
    assert decompress(compress(data, method)) == data


@given(st.lists(st.sampled_from(b"ab"), max_size=70).map(bytes))
def test_lz77_is_the_shortest_possible(data):
    @functools.cache
    def bits(at):
        lengths = [
            length
            for length in range(3, min(18, len(data) - at) + 1)
            if any(data.startswith(data[at : at + length], start) for start in range(at - 1))
        ]
        return at < len(data) and min([9 + bits(at + 1), *(17 + bits(at + it) for it in lengths)])

    assert len(compress(data, "lz77")) == 4 + -(-bits(0) // 32) * 4


@pytest.mark.parametrize(("gap", "is_found"), [(4096, True), (4097, False)])
def test_lz77_reaches_back_4096_bytes(gap, is_found):
    noise = np.random.default_rng(1).bytes(gap)
    stream = compress(noise * 2, "lz77")
    assert decompress(stream) == noise * 2
    assert (len(stream) < 1.5 * gap) == is_found


@pytest.mark.parametrize("spread", [0, 1, 3, 6])
def test_huffman_fits_trees_of_all_256_symbols(spread):
    rng = np.random.default_rng(spread)
    counts = (2 ** rng.uniform(0, spread, 256)).astype(int)
    data = np.arange(256, dtype=np.uint8).repeat(counts).tobytes() + b"\x12\xed" * 20_000
    stream = compress(data, "huffman")
    assert stream[0] == 0x28
    assert decompress(stream) == data


def test_data_too_long_for_the_header_is_refused():
    with pytest.raises(LimitError, match="16,777,216 bytes"):
        compress(bytes(1 << 24), "rle")
