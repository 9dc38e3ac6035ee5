"""`dsengine pagfx` beyond the reference cases."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dsengine as ds
from tests.convert.support import (
    CLEAR,
    MAGENTA,
    bring,
    compile_for_ds,
    draw,
    save,
    save_indexed,
    shown,
    source_words,
    symbols,
    tree,
    words_in,
)

CLEAN = "#TranspColor Magenta\n#Sprites :\nart/Ship.png 16colors cast\nart/é.png 256colors cast\n"


def write_ini(section, *lines):
    Path("PAGfx.ini").write_text("\n".join(["#TranspColor Magenta", f"#{section} :", *lines]))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " \n\n# a remark\n\t").replace(" ", "  "),
        CLEAN.replace("colors", "COLOURS").replace("#Sprites :", "#SPRITES:"),
        CLEAN.replace("TranspColor Magenta", "transcolor FF00FF (pink)"),
        CLEAN.replace("art/", ".\\ART\\").replace("Ship.png", "Ship.PNG"),
        CLEAN.replace("art/", "D:\\My Games\\v1.2\\art\\"),
        CLEAN.replace("art/Ship.png", '"art/Ship.png"') + "#Sprites.png 256colors off\n",
    ],
)
def test_an_ini_as_people_write_it_reads_like_a_clean_one(text, run):
    save("art/Ship.png", np.full((8, 8), 1))
    save("art/é.png", np.full((8, 8), 2))
    Path("clean.ini").write_bytes(CLEAN.encode())
    Path("pagfx.INI").write_bytes(text.encode())
    run("pagfx clean.ini --out clean")
    assert "warning" not in run("pagfx --out messy")
    assert tree("messy") == tree("clean")
    assert words_in("clean/bin/cast_Pal.bin").tolist() == [0xFC1F, 0x8001, 0x8002, 0]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Sprites", "a.png", "", "gone.png"], "line 5: gone.png was not found"),
        (["Sprites", "256colors"], "line 3: '256colors' names no BMP"),
        (["Sprites", "a.png 16colors"], "line 3: palette 'a' needs 20 colours"),
        (["Sprites", "a.png KeepPal"], "line 3: a.png: has no palette to keep"),
        (["Sprites", "bad.png"], "line 3: bad.png: is not a BMP"),
        (
            ["Sprites", "a.png 256colors p", "own.png KeepPal p"],
            "line 4: own.png: has a palette unlike",
        ),
        (["Backgrounds", "wide.png RotBg"], "line 3: wide.png is 1032x8"),
        (["Sprites"], "lists no images"),
    ],
)
def test_mistakes_name_their_line(lines, message, refuse):
    save("a.png", [np.arange(20)])
    save("wide.png", np.ones((8, 1032), int))
    save_indexed("own.png", [[1]], [MAGENTA, 99])
    Path("bad.png").write_text("?")
    write_ini(*lines)
    assert message in refuse("pagfx")


def test_a_missing_ini_and_an_unknown_color_are_refused(refuse):
    assert "PAGfx.ini: cannot be read" in refuse("pagfx")
    Path("PAGfx.ini").write_text("#TranspColor Puce")
    assert "line 1: 'Puce' is not a colour" in refuse("pagfx")


def test_an_unknown_mode_is_the_default_with_a_warning(run):
    save("a.png", np.ones((8, 8), int))
    write_ini("Sprites", "a.png 246colors")
    assert "line 3: '246colors' is not a sprite mode" in run("pagfx")
    assert Path("bin/a_Sprite.bin").read_bytes() == bytes([1] * 64)


@pytest.mark.parametrize(("size", "padded"), [((320, 200), (512, 256)), ((512, 300), (512, 512))])
def test_wide_backgrounds_lie_right_in_vram(size, padded, run):
    words = np.random.default_rng(1).integers(1, 99, (38, 64)).repeat(8, 0).repeat(8, 1)
    save("a.png", words[: size[1], : size[0]])
    write_ini("Backgrounds", "a.png")
    run("pagfx")
    assert np.fromfile("bin/a_Info.bin", "<i4").tolist() == [2, *padded]
    cells = words_in("bin/a_Map.bin").reshape(-1, 2, 32, 32).swapaxes(1, 2).ravel()
    drawn = draw(Path("bin/a_Tiles.bin").read_bytes(), words_in("bin/a_Pal.bin"), 64, entries=cells)
    assert np.array_equal(drawn[: size[1], : size[0]], source_words("a.png"))


def test_an_easy_background_with_too_many_tiles_becomes_infinite(run):
    bring("cases/more-than-1024-tiles")
    write_ini("Backgrounds", "mural.png EasyBg")
    assert "became an InfiniteMap" in run("pagfx")
    assert np.fromfile("bin/mural_Info.bin", "<i4")[0] == 5
    assert (np.fromfile("bin/mural_Map.bin", "<u4") % (1 << 29)).max() >= 1279


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("256colors", "00010201"),
        ("16colors", "1012"),
        ("4colors", "64"),
        ("16bit", "00001f80e0831f80"),
        ("A3I5", "00e18221"),
        ("A5I3", "00f98221"),
    ],
)
def test_textures(mode, expected, run):
    pixels = [[0, 0, 0, 0], [255, 0, 0, 255], [0, 255, 0, 128], [255, 0, 0, 32]]
    Image.fromarray(np.uint8([pixels])).save("a.png")
    write_ini("Textures", f"a.png {mode}")
    run("pagfx")
    assert Path("bin/a_Texture.bin").read_bytes().hex() == expected


@pytest.mark.parametrize(("mode", "bpp"), [("16cFont", 4), ("8bitFont", 8), ("1bitFont", 1)])
def test_fonts(mode, bpp, run):
    words = np.full((64, 256), MAGENTA)
    words[8:14, 8:10] = words[16:20, 8:13] = 7  # "!" and "A".
    save("font.png", words)
    write_ini("Backgrounds", f"font.png {mode}")
    run("pagfx")
    widths = Path("bin/font_Sizes.bin").read_bytes()
    assert {chr(code): it for code, it in enumerate(widths) if it} == {" ": 3, "!": 3, "A": 6}
    assert "font_Height = 6;" in Path("font.c").read_text()
    tiles, cells = Path("bin/font_Tiles.bin").read_bytes(), words_in("bin/font_Map.bin")
    assert np.array_equal(draw(tiles, [0, 7], 32, entries=cells, bpp=bpp), source_words("font.png"))
    run("pagfx --layout 0.10 --out new")
    assert set(tree("new/bin")) == {"font.c", "font_Map.bin", "font_Sizes.bin", "font_Tiles.bin"}


@pytest.mark.parametrize("compiler", ["arm-none-eabi-gcc", "arm-none-eabi-g++"])
def test_classic_output_compiles(compiler, run):
    for name in ("default", "1 up", "font"):
        save(f"{name}.png", np.ones((8, 8), int))
    lines = ["default.png EasyBg */p", "font.png 8bitFont", "#Sprites", "1 up.png 16bit"]
    write_ini("Backgrounds", *lines, "#Textures", "1 up.png")
    run("pagfx")
    assert set(symbols("_1_up.c")) == {"_1_up_Sprite", "_1_up_Texture"}
    Path("main.c").write_text('#include "all_gfx.c"\n#include "all_gfx.h"\nvoid *p = &_default;')
    compile_for_ds("main.c", compiler=compiler)


def test_an_ini_loads_as_a_pack():
    bring("pagfx/01-shared-sprite-palette")
    art = ds.load("PAGfx.ini")
    assert art["Sprite1"].palette is art["Sprite2"].palette is not art["Shot"].palette
    sheet = art["Sprite1"]
    assert sheet.pixels.shape == (3, 16, 16)
    drawn = shown(sheet.pixels, sheet.palette.colors).reshape(-1, 16)
    assert np.array_equal(drawn, source_words("Sprite1.bmp"))
    assert (drawn == CLEAR).any()


@pytest.mark.parametrize("layout", ["classic", "0.10"])
def test_an_image_listed_twice_is_refused_with_both_lines(layout, refuse):
    save("a.png", np.ones((8, 8), int))
    Path("PAGfx.ini").write_text("#Sprites :\na.png 256colors one\n\na.png 16colors two")
    assert "a.png (line 2) and a.png (line 4)" in refuse(f"pagfx --layout {layout}")
    assert "a.png: is listed twice" in refuse("convert PAGfx.ini --out out")


def test_a_16_bit_background_has_no_holes_in_a_python_game_either():
    save("night.png", np.array([[0, 31]]))
    Path("PAGfx.ini").write_text("#TranspColor Black\n#Backgrounds :\nnight.png 16bit")
    assert ds.load(Path("PAGfx.ini").absolute())["night"].pixels.tolist() == [[[1, 2]]]
