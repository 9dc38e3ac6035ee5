"""Maps from the Tiled editor."""

import base64
import gzip
import json
import re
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


@pytest.mark.parametrize("name", ["cave.tmj", "cave.json"])
def test_a_json_map(name):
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
    Path(name).write_text(json.dumps(document))
    check(ds.load(name)["ground"])


def test_a_map_in_a_folder_survives_a_pack(run):
    write_map()
    assert "warning" not in run("convert . --preview --out out")
    check(ds.load("out/art.dspack")["cave/ground"])
    assert Path("out/cave_ground.preview.png").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TILED_MAP.format(CSV), "", "cave.tmx: is empty"),
        ("</map>", "", "is not a Tiled map"),
        ("stone.tsx", "gone.tsx", "gone.tsx: cannot be read"),
        ("orthogonal", "isometric", "must be orthogonal"),
        ('version="1.10"', 'version="2.0"', "format 2.0"),
        ('tilewidth="16"', 'tilewidth="12"', "multiples of 8"),
        ('tilewidth="16"', 'tilewidth="8"', "tile 1 is 16x16"),
        (">1,", ">9,", "uses tile 9"),
        (">1,", ">", "layer 'ground' does not hold its 3x2 cells"),
        (">1,", ">-1,", "layer 'ground' does not hold its 3x2 cells"),
        ('tilewidth="16"', "", "the map has no tilewidth"),
        ('tilewidth="16"', 'tilewidth="wide"', "the map has 'wide' for its tilewidth"),
        ('infinite="0"', 'infinite="1"', "not infinite"),
        ('"csv"', '"base64" compression="zstd"', "Choose CSV, zlib or gzip"),
        ("sets/stone.tsx", "cave.tmx", "cave.tmx: is not a Tiled tileset"),
        ("</group>", '</group><layer name="ground" width="1" height="1"/>', "two tile layers"),
        ('"ground" width="3"', '"ground" width="2097153"', "limit of 4,194,304 cells"),
        ('name="doors"/>', '><object template="gone.tx"/></objectgroup>', "gone.tx: cannot be"),
    ],
)
def test_mistakes_are_explained(old, new, message, refuse):
    path = write_map()
    path.write_text(path.read_text().replace(old, new))
    assert message in refuse("convert cave.tmx --out out")


@pytest.mark.parametrize("compression", ["zlib", "gzip"])
def test_a_layer_that_unpacks_to_more_than_its_size_is_refused(compression, refuse):
    write_map(packed(compression, bytes(1 << 20)))
    assert "does not hold its 3x2 cells" in refuse("convert cave.tmx --out out")


def test_too_many_objects_are_refused(refuse):
    path = write_map()
    path.write_text(
        path.read_text().replace('"doors"/>', f'"">{"<object/>" * 65537}</objectgroup>')
    )
    assert "limit of 65,536 objects" in refuse("convert cave.tmx --out out")


def test_large_cells_lower_the_limit(refuse):
    layer = '<layer width="129" height="128"/>'
    Path("a.tmx").write_text(f'<map tilewidth="256" tileheight="256">{layer}</map>')
    assert "limit of 16,384 cells" in refuse("convert a.tmx --out out")


def test_a_map_needs_only_what_old_versions_of_tiled_wrote():
    write_map()
    tiles = "".join(f'<tile gid="{it}"/>' if it else "<tile/>" for it in np.ravel(IDS))
    tileset = re.sub(r'(tilecount|columns)="2"', "", Path("sets/stone.tsx").read_text())
    Path("sets/stone.tsx").write_text(tileset)
    path = Path("old.tmx").absolute()
    path.write_text(
        '<map tilewidth="16" tileheight="16"><tileset firstgid="1" source="sets\\stone.tsx"/>'
        f'<layer name="ground" width="3" height="2"><data>{tiles}</data></layer></map>'
    )
    check(ds.load(path)["ground"])


def test_a_collection_of_images_with_a_transparent_colour():
    save("wide.png", np.repeat([[5, 6, 0x3E0]], 8, axis=1).repeat(8, axis=0))
    image = '<image source="wide.png" trans="00ff00"/>'
    Path("a.tmx").write_text(
        '<map tilewidth="16" tileheight="8"><tileset firstgid="3">'
        f'<tile id="4" x="8" width="16" height="8">{image}</tile></tileset>'
        '<layer name="a" width="1" height="1"><data encoding="csv">7</data></layer></map>'
    )
    layer = ds.load(Path("a.tmx").absolute())["a"]
    assert shown(map_pixels(layer), layer.palette.colors)[0].tolist() == [6] * 8 + [CLEAR] * 8


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ('name="back"', 'name="back" opacity="0.5"', "'back' loses its opacity"),
        ('name="back"', 'name="back" offsetx="3"', "'ground' loses its offset"),
        ("<objectgroup", "<imagelayer", "'doors' holds neither tiles nor objects"),
    ],
)
def test_what_a_map_loses_is_said(old, new, warning):
    path = write_map()
    path.write_text(path.read_text().replace(old, new))
    with pytest.warns(UserWarning, match=warning):
        ds.load(path)


OBJECTS = """<group offsetx="100"><objectgroup name="things" offsety="10">
 <object id="1" name="start" type="player" x="8.5" y="4"><point/></object>
 <object id="2" class="door" x="16" y="0" width="8" height="24" rotation="90"><properties>
  <property name="key" type="object" value="3"/>
  <property name="sign">Two
lines</property>
  <property name="to" type="class"><properties><property name="x" type="float" value="1.5"/>
  </properties></property></properties></object>
 <object id="3" gid="2147483650" x="0" y="32"/>
 <object id="4" template="sets/crate.tx" x="0" y="32" width="20"><properties>
  <property name="coins" type="int" value="9.0"/></properties></object>
 <object id="5" x="1" y="2"><polyline points="0,0 5,-1.5"/></object>
</objectgroup></group></map>"""
CRATE = """<template><tileset firstgid="11" source="../sets/stone.tsx"/>
 <object name="crate" type="loot" gid="12" width="16" height="30"><properties>
  <property name="coins" type="int" value="1"/><property name="solid" type="bool" value="false"/>
 </properties></object></template>"""


def test_objects_are_read_and_survive_a_pack(run):
    path = write_map()
    top = f'<layer name="top" width="3" height="2">{CSV}</layer>'
    path.write_text(path.read_text().replace("</map>", top + OBJECTS))
    Path("sets/crate.tx").write_text(CRATE)
    door = {"key": 3, "sign": "Two\nlines", "to": {"x": 1.5}}
    stone = {"solid": True, "tint": "#102030"}
    crate = {"solid": False, "tint": "#102030", "coins": 9}
    expected = (
        ds.MapObject("start", "player", "things", 108.5, 14, id=1),
        ds.MapObject("", "door", "things", 116, 10, 8, 24, rotation=90, id=2, properties=door),
        # Tiled places a tile object by its bottom left corner.
        ds.MapObject("", "", "things", 100, 26, 16, 16, id=3, tile=2, properties=stone),
        ds.MapObject("crate", "loot", "things", 100, 12, 20, 30, id=4, tile=2, properties=crate),
        ds.MapObject("", "", "things", 101, 12, id=5, points=((101, 12), (106, 10.5))),
    )
    run("convert cave.tmx --out out")
    for art in (ds.load(path), ds.load("out/art.dspack")):
        assert art["ground"].objects == art["top"].objects == expected
    assert Path("out/art.dspack").read_bytes().count(b"player") == 1


def test_a_manifest_does_not_guess_between_a_map_and_its_namesake(refuse):
    write_map()
    save("cave.png", FIRST)
    Path("art.toml").write_text("[images.cave]\nbpp = 4")
    assert "could be cave.png or cave.tmx" in refuse("convert . --out out")


@pytest.mark.parametrize("text", ['{"frames": [], "meta": {}}', '{"type": "tileset"}', "<svg/>"])
def test_other_json_and_xml_is_not_taken_for_a_map(text, refuse):
    Path("a.json").write_text(text)
    assert "a.json: is not a Tiled map" in refuse("convert a.json --out out")


@pytest.mark.parametrize("source", ["", "a\0", "\ud800"])
def test_a_tileset_name_that_no_file_could_have_is_refused(source, refuse):
    layer = {"type": "tilelayer", "width": 1, "height": 1}
    document = {
        "tilewidth": 8,
        "tileheight": 8,
        "layers": [layer],
        "tilesets": [{"source": source}],
    }
    Path("a.tmj").write_text(json.dumps(document))
    assert "names no file as its source" in refuse("convert a.tmj --out out")
