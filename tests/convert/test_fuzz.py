"""Damaged input either converts or is refused with a message. FUZZ_ROUNDS makes a longer run."""

import os
import random
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from dsengine.cli import main
from tests.convert.support import DATA, MAGENTA, TILED_MAP, save, save_indexed

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
SCRAPS = b'0 1 -1 4 256 99999 1.5 true [] {} "" "x" [[1]] \0 \xff \xc2\xb2 .. \\ # null'.split()
FILES = {
    "art.toml": """version = 1
        defaults = { bpp = 4, transparent = "ff00ff", quantize = true }
        palettes.p = { file = "p.gpl", cycles.c = { start = 1, count = 2, period = 3 } }
        palettes.p2.cycles.d = { step = ["red", "blue"], reverse = true }
        [images.a]
        frame = [8, 8]
        palette = "p"
        cycles = ["c"]
        animations.x = { frames = [0, 1], durations = [2, 3], loop = false }""",
    "p.gpl": "GIMP Palette\nName: p\n#\n0 0 0 a\n8 0 0 b\n16 0 0\n",
    "p.pal": "JASC-PAL\r\n0100\r\n2\r\n0 0 0\r\n8 0 0\r\n",
    "PAGfx.ini": "#TranspColor Black\n#Sprites\na.png KeepPal p\n#Backgrounds\nsets\\b.png RotBg p",
    "a.grit": "-gB4 -gT FF00FF -mRtpf -mp 1 -ma 2 -Mw 2 -al 0 -aw 16 -pn 16 -gzl -mB i10 -ftr",
    "m.tmx": TILED_MAP.format('<data encoding="csv">1,0,1,2147483649,1,1</data>').replace(
        'name="doors"/>',
        '><object template="o.tx" x="1"><polygon points="0,0 1,2"/></object></objectgroup>',
    ),
    "o.tx": '<template><tileset firstgid="1" source="sets/stone.tsx"/><object gid="1" width="4">'
    '<properties><property name="a" type="int" value="1"/></properties></object></template>',
    "m.tmj": """{"type": "map", "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1,
        "image": "a.png", "tilewidth": 8, "tileheight": 8, "margin": 0, "tiles": [{"id": 0,
        "properties": [{"name": "a", "type": "color", "value": "ff102030"}]}]}], "layers": [
        {"type": "tilelayer", "width": 2, "height": 1, "data": [1, 4]},
        {"type": "objectgroup", "objects": [{"gid": 1, "polygon": [{"x": 1, "y": 2}]}]}]}""",
    "sets/stone.tsx": '<tileset name="s" tilewidth="16" tileheight="16" tilecount="1" columns="1">'
    '<image source="b.png" trans="ff00ff" width="16" height="16"/></tileset>',
}
COMMANDS = {
    "art.toml": "convert art.toml --out out",
    "p.gpl": "convert a.png --palette p.gpl --out out",
    "p.pal": "convert a.png --palette p.pal --out out",
    "PAGfx.ini": "pagfx --out out",
    "a.grit": "grit a.png -o out/a",
    "m.tmx": "convert m.tmx --out out",
    "o.tx": "convert m.tmx --out out",
    "m.tmj": "convert m.tmj --out out",
    "sets/stone.tsx": "convert m.tmx --out out",
    **{f"a.{it}": f"convert a.{it} --out out" for it in ("png", "bmp", "gif", "pcx", "tga")},
}


def mutate(rng, data):
    if rng.random() < 0.6:
        start, end = rng.choice([it.span() for it in re.finditer(rb'"[\w.]*"|[0-9]+|\w+', data)])
        return data[:start] + rng.choice(SCRAPS) + data[end:]
    at = rng.randrange(len(data))
    return data[:at] + rng.randbytes(rng.randrange(3)) + data[at + rng.choice([0, 1, 2, 9999]) :]


@pytest.mark.parametrize("name", COMMANDS)
def test_damaged_files(name):
    indices = np.arange(256).reshape(16, 16) % 3
    for suffix in ("png", "bmp", "gif", "pcx", "tga"):
        save_indexed(f"a.{suffix}", indices, [MAGENTA, 1, 2])
    save("sets/b.png", indices)
    for file, text in FILES.items():
        Path(file).write_text(text)
    if name == "art.toml":
        for path in Path().glob("a.[bgt]*"):
            path.unlink()
        Path("a.pcx").unlink()
    original, rng = Path(name).read_bytes(), random.Random(name)
    statuses = [main(COMMANDS[name].split())]
    for _ in range(ROUNDS):
        Path(name).write_bytes(mutate(rng, original))
        statuses.append(main(COMMANDS[name].split()))
    assert statuses[0] == 0
    assert set(statuses) == {0, 1}


def test_packs_whose_index_lies():
    data, rng = (DATA / "version1.dspack").read_bytes(), random.Random(1)
    size = struct.unpack_from("<I", data, 8)[0]
    statuses = set()
    for _ in range(ROUNDS * 2):
        index = mutate(rng, data[16 : 16 + size])
        body = index + data[16 + size :]
        Path("a.dspack").write_bytes(
            data[:8] + struct.pack("<II", len(index), zlib.crc32(body)) + body
        )
        statuses.add(main(["unpack", "a.dspack", "--out", "out"]))
    assert statuses == {0, 1}


def test_any_mixture_of_grit_flags():
    rng = random.Random(1)
    save_indexed("a.png", np.arange(512).reshape(32, 16) % 19, np.arange(19) * 50, transparency=3)
    save("b.png", np.arange(21 * 13).reshape(13, 21))
    flags = (
        "-gb -gB1 -gB2 -gB4 -gB8 -gB16 -gx -gBa3i5 -gT -gT! -gT0032 -pT2 -g! -p! -m -mR4 -mR! -mLs "
        "-mLa -mp2 -ma9 -Mw2 -Mh3 -tc -tw3 -th4 -ga1 -al-3 -aw8 -ah9 -ps3 -pn1 -pe40 -pS -gS -Zr "
        "-U8 -ftc -ftb -ftr -fr -fa -mBhi7"
    )
    statuses = {
        main(
            [
                "grit",
                *rng.sample(["a.png", "b.png"], rng.randint(1, 2)),
                *rng.sample(flags.split(), 5),
            ]
        )
        for _ in range(ROUNDS * 3)
    }
    assert statuses == {0, 1}
