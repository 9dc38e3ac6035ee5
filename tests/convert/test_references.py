"""What the real grit and PAGfx wrote, matched."""

from pathlib import Path

import numpy as np
import pytest

from tests.convert.support import DATA, bring, decompress, draw_files, symbols, tree, words_in

GRIT_CASES = sorted(path.name for path in (DATA / "grit").iterdir())
PAGFX_CASES = sorted(path.name for path in (DATA / "pagfx").iterdir())


@pytest.mark.parametrize("case", GRIT_CASES)
def test_grit_case(case, run):
    bring(f"grit/{case}")
    inputs = set(tree())
    run("grit " + Path("args.txt").read_text())
    expected = DATA / "grit" / case / "expected"
    assert set(tree()) - inputs == set(tree(expected))
    for line in Path("compare.txt").read_text().splitlines():
        name, *_, rule = line.split()
        ours, theirs = Path(name).read_bytes(), (expected / name).read_bytes()
        if rule == "exact":
            assert ours == theirs, name
        elif rule == "decompress":
            assert (ours[:4], decompress(ours)) == (theirs[:4], decompress(theirs))
            assert len(ours) <= len(theirs)
        elif rule == "symbols":
            assert symbols(name) == symbols(expected / name)
            assert symbols(name)
        else:
            stem = name.split(".")[0]
            assert np.array_equal(draw_files(stem, 1), draw_files(expected / stem, 1))


@pytest.mark.parametrize("case", PAGFX_CASES)
def test_pagfx_case(case, run):
    bring(f"pagfx/{case}")
    run("pagfx --layout 0.10")
    expected = DATA / "pagfx" / case / "expected"
    ours = tree("bin")
    assert set(ours) == set(tree(expected / "bin"))
    for name, theirs in tree(expected / "bin").items():
        if name.endswith(".bin"):
            assert ours[name] == theirs, name
        else:
            assert ours[name].split(b"#include")[1].split() == theirs.split(b"#include")[1].split()
    # PAGfx declares a 16-bit sprite at half its size.
    declared = [
        it.replace("t_Sprite[1024", "t_Sprite[2048") for it in symbols(expected / "all_gfx.h")
    ]
    assert symbols("all_gfx.h") == declared


@pytest.mark.parametrize("case", PAGFX_CASES)
def test_classic_layout_holds_the_same_data(case, run):
    bring(f"pagfx/{case}")
    run("pagfx")
    arrays = {name: it for path in Path().glob("*.c") for name, it in symbols(path).items()}
    for theirs in (DATA / "pagfx" / case / "expected" / "bin").glob("*.bin"):
        kind, count, values = arrays[theirs.stem]
        unit = {"unsigned char": 1, "unsigned short": 2, "unsigned int": 4}[kind]
        data = np.array(values, f"<u{unit}").tobytes()
        assert count == len(values)
        if theirs.stem.endswith("_Pal"):
            assert values == np.trim_zeros(words_in(theirs), "b").tolist()
            data += bytes(len(data) % 4)
        else:
            assert data == theirs.read_bytes()
        assert Path("bin", theirs.name).read_bytes() == data
