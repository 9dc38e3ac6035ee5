"""Kinds of image that trouble converters, through every front end that takes them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dsengine as ds
from tests.convert.support import (
    CLEAR,
    bring,
    compile_for_ds,
    decompress,
    draw,
    draw_files,
    source_words,
    symbols,
    words_in,
)


def write_ini(*lines, section="Sprites"):
    Path("PAGfx.ini").write_text("\n".join(["#TranspColor Magenta", f"#{section} :", *lines]))


@pytest.mark.parametrize("bpp", [4, 8])
@pytest.mark.parametrize(
    ("case", "file"),
    [
        ("alpha-png-with-opaque-black", "icon.png"),
        ("indexed-png-with-trns", "leaf.png"),
        ("key-colour-at-last-index", "knight.bmp"),
    ],
)
def test_exactly_the_transparent_pixels_get_index_0(case, file, bpp, run):
    bring(f"cases/{case}")
    expected, stem = source_words(file), Path(file).stem
    columns = expected.shape[1] // 8
    assert (expected == CLEAR).any()

    run(f"convert {file} --format bin --bpp {bpp} --out out")
    assert np.array_equal(
        draw_files(f"out/{stem}", columns, palette="out/shared", bpp=bpp), expected
    )

    run(f"grit {file} -gB{bpp} -ftb" + " -gTFF00FF" * file.endswith("bmp"))
    assert np.array_equal(draw_files(stem, columns, bpp=bpp), expected)

    write_ini(f"{file} {1 << bpp}colors")
    run("pagfx")
    tiles, colors = Path(f"bin/{stem}_Sprite.bin").read_bytes(), words_in(f"bin/{stem}_Pal.bin")
    assert np.array_equal(draw(tiles, colors, columns, bpp=bpp), expected)


def test_opaque_black_is_visible_in_direct_color(run):
    bring("cases/alpha-png-with-opaque-black")
    run("grit icon.png -gb -gB16 -ftb")
    expected, words = source_words("icon.png").ravel(), words_in("icon.img.bin")
    assert set(words[expected == 0]) == {0x8000}
    assert np.array_equal(words < 0x8000, expected == CLEAR)


def test_bright_channels_are_cut_and_never_rounded(run):
    bring("cases/brightest-channel-values")
    run("grit swatch.png -ftb")
    expected = [0x7C1F, 0x7FFF, 0x7FFF, 0x001F, 0x03E0, 0x7C00, 0x001F, 0]
    assert words_in("swatch.pal.bin")[:8].tolist() == expected


def test_colors_equal_at_15_bits_share_entries(run):
    bring("cases/colours-equal-at-15-bits")
    assert len(ds.load(Path.cwd())["rip_a"].palette) == 201
    assert run("grit rip_a.png rip_b.png -gB8 -gTFF00FF -pS -Oboth -ftb") == ""
    assert len(words_in("both.pal.bin")) == 201
    expected = source_words("rip_b.png")
    assert np.array_equal(draw_files("rip_b", expected.shape[1] // 8, palette="both"), expected)


@pytest.mark.parametrize("command", ["convert . --format c --out .", "grit {} -ftc"])
def test_odd_file_names_become_distinct_identifiers(command, run):
    bring("cases/file-names-not-c-identifiers")
    run(command.format("021.bmp 121.bmp big-boss.v2.bmp"))
    includes = "".join(f'#include "{path}"\n' for path in Path().glob("*.[hc]"))
    Path("main.c").write_text(
        includes + "const void *all[] = {_021Tiles, _121Tiles, big_boss_v2Tiles};"
    )
    compile_for_ds("main.c")


@pytest.mark.parametrize(
    "command", ["convert . --format c --out .", "grit a-b.bmp a_b.bmp", "pagfx"]
)
def test_names_that_collide_are_refused(command, refuse):
    for name in ("a-b.bmp", "a_b.bmp"):
        Image.new("P", (8, 8)).save(name)
    write_ini("a-b.bmp", "a_b.bmp")
    message = refuse(command)
    assert "a-b.bmp" in message
    assert "a_b.bmp" in message


def test_lz77_is_safe_for_the_bios(run):
    bring("cases/lz77-safe-for-the-bios")
    run("grit flat.png -gb -gB8 -gzl -ftb")
    with Image.open("flat.png") as image:
        assert decompress(Path("flat.img.bin").read_bytes()) == image.tobytes()


@pytest.mark.parametrize(
    "command", ["convert mural.png --background --out out", "grit mural.png -gB8 -m", "pagfx"]
)
def test_too_many_tiles_are_refused(command, refuse):
    bring("cases/more-than-1024-tiles")
    write_ini("mural.png TileBg", section="Backgrounds")
    message = refuse(command)
    count = 1281 if command == "pagfx" else 1280  # PAGfx's padding is one more tile.
    assert f"mural.png has {count} different tiles" in message
    assert "only 1024" in message


def test_a_kept_palette_keeps_its_order_and_indices(run):
    bring("cases/palette-order-and-unused-entries")
    with Image.open("lamp.png") as image:
        indices, levels = np.asarray(image), np.reshape(image.getpalette(), (-1, 3)) >> 3
    colors = (levels @ [1, 32, 1024]).tolist()
    run("grit lamp.png -gb -gB8 -ftb")
    assert Path("lamp.img.bin").read_bytes() == indices.tobytes()
    assert words_in("lamp.pal.bin")[:16].tolist() == colors

    write_ini("lamp.png KeepPal")
    run("pagfx")
    assert (words_in("bin/lamp_Pal.bin") & 0x7FFF).tolist() == colors
    drawn = draw(Path("bin/lamp_Sprite.bin").read_bytes(), range(256), indices.shape[1] // 8)
    assert np.array_equal(drawn.clip(0), indices)

    run("convert lamp.png --palette lamp.png --out .")
    assert np.array_equal(ds.load("art.dspack")["lamp"].pixels[0], indices)


def test_a_shared_palette_never_overflows_in_silence(run, refuse):
    bring("cases/shared-palette-overflow")
    write_ini("day.png 256colors sky", "night.png 256colors sky")
    for command, name in [("convert . --out out", "shared"), ("pagfx", "sky")]:
        message = refuse(command)
        assert f"palette '{name}' needs 400 colours" in message
        assert "day.png brings 200, night.png brings 200" in message
    assert "400" in refuse("grit day.png night.png -gB8 -gTFF00FF -pS -Oboth")
    assert "colours were lost" in run("convert . --quantize --out out")


def test_a_sixteen_color_palette_is_32_bytes(run):
    bring("cases/sixteen-colour-palette-length")
    run("convert rock.png --bpp 4 --format bin --out .")
    assert len(words_in("shared.pal.bin")) == 16
    run("grit rock.png -gB4 -pn16 -ftb")
    assert len(words_in("rock.pal.bin")) == 16
    run("grit rock.png -gB4 -ftb")
    assert len(words_in("rock.pal.bin")) == 256
    assert "#define rockPalLen 512" in symbols("rock.h")


@pytest.mark.parametrize(
    ("command", "palette"),
    [
        ("convert banner.png --background --format bin --out .", "shared"),
        ("grit banner.png -gB8 -gTFF00FF -m -ftb", None),
    ],
)
def test_odd_sizes_are_padded_and_the_user_is_told(command, palette, run):
    bring("cases/width-not-multiple-of-8")
    assert "from 60x37 to 64x40" in run(command)
    expected = np.pad(source_words("banner.png"), [(0, 3), (0, 4)], constant_values=CLEAR)
    assert np.array_equal(draw_files("banner", 8, palette=palette), expected)
