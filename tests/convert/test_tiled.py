"""Maps from the Tiled editor."""

import base64
import gzip
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

import dsengine as ds
from dsengine.tiles import map_pixels
from tests.convert.support import CLEAR, TILED_MAP, save, shown

FLIP_X, FLIP_Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
FIRST = np.arange(1, 129).reshape(16, 8).repeat(2, axis=1)
SECOND = FIRST // 4 + 200
IDS = [[1, 2 | FLIP_X, 0], [1 | FLIP_Y, 1 | DIAGONAL | FLIP_X, 2]]
EXPECTED = np.block(
    [
        [FIRST, np.fliplr(SECOND), np.full((16, 16), CLEAR)],
        [np.flipud(FIRST), np.rot90(FIRST, -1), SECOND],  # Tiled turns clockwise by those flips.
    ]
)
CSV = '<data encoding="csv">{}</data>'.format(",".join(map(str, np.ravel(IDS))))


def write_map(data=CSV):
    save("sets/stone.png", np.hstack([np.pad(FIRST, 1), np.pad(SECOND, 1)]))
    Path("sets/stone.tsx").write_text(
        '<tileset name="stone" tilewidth="16" tileheight="16" tilecount="2" columns="2" '
        'margin="1" spacing="2"><image source="stone.png" width="36" height="18"/><tile id="1">'
        '<properties><property name="solid" type="bool" value="true"/>'
        '<property name="tint" type="color" value="#ff102030"/></properties></tile></tileset>'
    )
    Path("cave.tmx").write_text(TILED_MAP.format(data))
    return Path("cave.tmx").absolute()


def packed(compression, raw):
    data = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[compression](raw)
    text = base64.b64encode(data).decode()
    return f'<data encoding="base64" compression="{compression}">{text}</data>'


def check(layer):
    assert np.array_equal(shown(map_pixels(layer), layer.palette.colors), EXPECTED)
    assert layer.cells.ids.tolist() == [[1, 2, 0], [1, 1, 2]]
    assert (layer.cells.width, layer.cells.height) == (16, 16)
    assert layer.cells.properties == {2: {"solid": True, "tint": "#102030"}}


@pytest.mark.parametrize("compression", [None, "", "zlib", "gzip"])
def test_a_layer_becomes_a_tile_map(compression):
    data = CSV if compression is None else packed(compression, np.array(IDS, "<u4").tobytes())
    check(ds.load(write_map(data))["ground"])


def test_a_map_saved_on_windows_reads_the_same():
    path = write_map()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    check(ds.load(path)["ground"])


def test_a_json_map():
    write_map()
    size = {"width": 3, "height": 2}
    layer = {"type": "tilelayer", "name": "ground", "opacity": 1, "visible": True, **size}
    document = {
        **size,
        "version": "1.10",
        "tiledversion": "1.11",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        "nextlayerid": 2,
        "nextobjectid": 1,
        "tilewidth": 16,
        "tileheight": 16,
        "tilesets": [{"firstgid": 1, "source": "sets/stone.tsx"}],
        "layers": [{**layer, "data": np.ravel(IDS).tolist()}],
    }
    Path("cave.tmj").write_text(json.dumps(document))
    check(ds.load("cave.tmj")["ground"])


def test_a_map_in_a_folder_survives_a_pack(run):
    write_map()
    assert "'doors' is not a tile layer" in run("convert . --preview --out out")
    check(ds.load("out/art.dspack")["cave/ground"])
    assert Path("out/cave_ground.preview.png").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TILED_MAP.format(CSV), "", "cave.tmx: is empty"),
        ("</map>", "", "is not a Tiled map"),
        ("stone.tsx", "gone.tsx", "gone.tsx, which cannot be read"),
        ("orthogonal", "isometric", "must be orthogonal"),
        ('version="1.10"', 'version="2.0"', "format 2.0"),
        ('tilewidth="16"', 'tilewidth="12"', "multiples of 8"),
        ('tilewidth="16"', 'tilewidth="8"', "tile 1 is 16x16"),
        (">1,", ">9,", "uses tile 9"),
        (">1,", ">", "layer 'ground' is damaged"),
    ],
)
def test_mistakes_are_explained(old, new, message, refuse):
    path = write_map()
    path.write_text(path.read_text().replace(old, new))
    assert message in refuse("convert cave.tmx --out out")


@pytest.mark.parametrize("compression", ["zlib", "gzip"])
def test_too_many_cells_are_refused_before_they_are_parsed(compression, refuse):
    write_map(packed(compression, bytes(4 * 2049 * 2048)))
    assert "limit of 4,194,304 cells" in refuse("convert cave.tmx --out out")
