"""The pack file."""

from pathlib import Path

import numpy as np
import pytest

from dsengine import BadFileError
from dsengine.assets import Animation, Cells, Pack, Sheet, TileMap
from dsengine.pack import encode_pack, read_pack
from dsengine.palette import Palette

VERSION_1 = Path(__file__).parent / "convert" / "data" / "version1.dspack"


def sample():
    palette = Palette()
    palette.cycle(palette.reserve([10, 20, 30]), 3, period=2, reverse=True, name="flow")
    palette.step_through(palette.reserve([40]), [40, 50], name="blink")
    palette.add(60)
    walk = {"walk": Animation((1, 0), (3, 4), loop=False)}
    cells = Cells(np.uint32([[7]]), 16, 8, {7: {"solid": True}})
    tiles, entries = np.eye(8, dtype=np.uint8)[None], np.uint16([[0, 0x400]])
    return Pack(
        [
            Sheet("hérisson", np.uint8([[[1, 2, 3]], [[4, 5, 0]]]), palette, walk, bpp=4),
            TileMap("wall", tiles, entries, palette, 16, 8, cells=cells),
        ]
    )


def test_a_version_1_pack_opens():
    sheet, wall = read_pack(VERSION_1).values()
    assert (sheet.name, sheet.bpp) == ("hérisson", 4)
    assert sheet.pixels.tolist() == [[[1, 2, 3]], [[4, 5, 0]]]
    assert sheet.animations == {"walk": Animation((1, 0), (3, 4), loop=False)}
    assert (wall.width, wall.height, wall.entries.tolist()) == (16, 8, [[0, 0x400]])
    assert np.array_equal(wall.tiles[0], np.eye(8))
    assert (wall.cells.ids.tolist(), wall.cells.properties) == ([[7]], {7: {"solid": True}})
    assert wall.palette is sheet.palette
    assert (wall.palette.find(10), wall.palette.find(60)) == (None, 5)
    wall.palette.advance()
    assert wall.palette.colors[1:6].tolist() == [10, 20, 30, 50, 60]
    wall.palette.advance()
    assert wall.palette.colors[1:6].tolist() == [20, 30, 10, 40, 60]


def test_the_same_art_gives_the_same_bytes_even_in_mid_cycle():
    pack = sample()
    for _ in range(3):
        assert encode_pack(pack) == VERSION_1.read_bytes()
        pack["wall"].palette.advance()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "is not a pack"),
        (lambda data: b"\x89PNG" + data, "is not a pack"),
        (lambda data: data[:-1], "damaged or cut short"),
        (lambda data: data[:-1] + b"\1", "damaged or cut short"),
        (lambda data: data[:6] + b"\2" + data[7:], "version 2 pack.*Update dsengine"),
    ],
)
def test_bad_packs_are_explained(change, message, tmp_path):
    (tmp_path / "a.dspack").write_bytes(change(VERSION_1.read_bytes()))
    with pytest.raises(BadFileError, match=message):
        read_pack(tmp_path / "a.dspack")
