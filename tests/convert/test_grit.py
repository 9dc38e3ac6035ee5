"""`dsengine grit` beyond the reference cases: other flags, and grit's bugs left out."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.convert.support import (
    CLEAR,
    MAGENTA,
    compile_for_ds,
    decompress,
    draw,
    draw_files,
    save,
    save_indexed,
    symbols,
    tree,
    words_in,
)

COLORS = np.append(MAGENTA, np.arange(1, 256) * 100)
NOISE = np.random.default_rng(1).integers(1, 16, (16, 16))


def data(name="a.img.bin"):
    return Path(name).read_bytes()


def numbered_tiles(rows, columns):
    return np.arange(1, rows * columns + 1).reshape(rows, columns).repeat(8, 0).repeat(8, 1)


@pytest.mark.parametrize("key", ["", "-gTFF00FF", "-gT00FF00"])
def test_true_color_never_puts_a_visible_color_at_index_0(key, run):
    words = np.resize([0, 5, 0x7C3E], (8, 8))  # The last is nearly magenta.
    save("a.png", words)
    run(f"grit a.png -gB8 -ftb {key}")
    assert np.array_equal(draw_files("a", 1), words)


def test_a_similar_color_is_not_the_key(run):
    save_indexed("a.png", np.resize([0, 1], (8, 8)), [5, 0x7C3E])
    assert "no pixel of the -gT colour" in run("grit a.png -gb -gB8 -gTFF00FF -ftb")
    assert data() == bytes([0, 1] * 32)


@pytest.mark.parametrize("key", ["-gT", "-gT FF00FF", "-gT7C1F", "-gT0xff00ff", "-gTFFOOFF"])
def test_spellings_of_the_key(key, run):
    save("a.png", [[MAGENTA, 5]])
    printed = run(f"grit a.png {key} -gb -ftb")
    assert words_in("a.img.bin").tolist() == [MAGENTA, 0x8005]
    assert ("letter O" in printed) == ("OO" in key)


@pytest.mark.parametrize(("depth", "count"), [(8, 255), (4, 15), (2, 3)])
def test_true_color_is_quantised_to_the_depth_and_says_so(depth, count, run):
    save("a.png", np.arange(1024).reshape(32, 32))
    assert f"from 1024 colours to {count}" in run(f"grit a.png -gB{depth} -ftb")
    assert len(set(draw_files("a", 4, bpp=depth).flat) - {CLEAR}) == count


def test_scattered_indices_are_renumbered_or_refused(run, refuse):
    save_indexed("a.png", NOISE * 7, COLORS)
    assert "renumbered" in run("grit a.png -gB4 -pn16 -ftb")
    assert np.array_equal(draw_files("a", 2, bpp=4), COLORS[NOISE * 7])
    save_indexed("a.png", np.arange(64).reshape(8, 8), COLORS)
    assert "needs 63 colours" in refuse("grit a.png -gB4 -ftb")


@pytest.mark.parametrize("flags", ["-gB4 -mRtf", "-gB4 -mR4", "-gB8 -mR4", "-gB4 -mR!"])
@pytest.mark.parametrize("suffix", ["png", "bmp"])
def test_maps_keep_their_banks(flags, suffix, run):
    indices = np.hstack([NOISE, NOISE + 32])
    save_indexed(f"a.{suffix}", indices, COLORS)
    run(f"grit a.{suffix} {flags} -ftb")
    assert np.array_equal(draw_files("a", 4, bpp=int(flags[3])), COLORS[indices])


def test_true_color_maps_are_packed_into_banks(run):
    save("a.png", np.hstack([NOISE, NOISE + 32]))
    assert run("grit a.png -gB4 -mR4 -ftb") == ""
    assert np.array_equal(draw_files("a", 4, bpp=4), np.hstack([NOISE, NOISE + 32]))


def test_affine_maps_never_flip_and_take_an_offset(run, refuse):
    save_indexed("a.png", np.hstack([NOISE[:8, :8], NOISE[:8, 7::-1]]), COLORS)
    run("grit a.png -mLa -ma3 -ftb")
    assert data("a.map.bin") == bytes([4, 5])
    assert "3 with the blank one), and its map can number only 2" in refuse(
        "grit a.png -mLa -ma254"
    )


def test_direct_color_tiles(run):
    save("a.png", numbered_tiles(1, 2))
    run("grit a.png -gt -gT! -ftb")
    assert words_in("a.img.bin").tolist() == [0x8001] * 64 + [0x8002] * 64


@pytest.mark.parametrize(
    ("flags", "order"),
    [
        ("-tc", [1, 5, 2, 6, 3, 7, 4, 8]),
        ("-Mw2 -Mh2", [1, 2, 5, 6, 3, 4, 7, 8]),
        ("-al 0x10 -at010", [7, 8]),
    ],
)
def test_order_of_tiles(flags, order, run):
    save_indexed("a.png", numbered_tiles(2, 4), COLORS)
    run(f"grit a.png {flags} -ftb")
    assert list(data()[::64]) == order


def test_an_area_beyond_the_image_is_transparent(run):
    save_indexed("a.png", [[0, 1]], [5, MAGENTA])
    run("grit a.png -gb -gB8 -gTFF00FF -al-1 -aw4 -ah2 -ftb")
    assert list(data()) == [0, 1, 0, 0, 0, 0, 0, 0]


def test_bitmap_rows_are_padded_to_words(run):
    save_indexed("a.png", [[1, 2, 3], [4, 5, 0]], COLORS)
    assert "padded from 3x2 to 4x2" in run("grit a.png -gb -gB4 -ga2 -ftb")
    assert data().hex() == "43057600"


def test_custom_map_entries(run):
    save_indexed("a.png", np.hstack([NOISE[:8, :8], NOISE[:8, 7::-1]]), COLORS)
    run("grit a.png -mB8:i6vh -ftb")
    assert list(data("a.map.bin")) == [0b100, 0b101]


@pytest.mark.parametrize(("form", "bits"), [("a3i5", 5), ("a5i3", 3)])
def test_textures_with_alpha(form, bits, run, refuse):
    rgba = np.zeros((8, 32, 4), np.uint8)
    rgba[..., 0], rgba[..., 3] = np.arange(32) % (1 << bits) * 8, np.arange(32) * 8 + 7
    Image.fromarray(rgba).save("a.png")
    assert run(f"grit a.png -gx -gb -gB{form} -ftb") == ""
    texels, colors = np.frombuffer(data(), np.uint8), words_in("a.pal.bin")
    assert len(colors) == 1 << bits
    assert np.array_equal(texels >> bits, rgba[..., 3].ravel() >> bits)
    assert np.array_equal(colors[texels % (1 << bits)], rgba[..., 0].ravel() >> 3)
    assert "power of two" in refuse("grit a.png -gx -aw24")


def test_shared_tiles_and_palette(run):
    pictures = {"a": NOISE, "b": np.hstack([NOISE[:, 8:], NOISE[:, 8:] + 20])}
    for name, words in pictures.items():
        save(f"{name}.png", words)
    run("grit a.png b.png -gB8 -m -gS -pS -Oout/all -ftb")
    assert len(data("out/all.img.bin")) == 7 * 64
    for name, words in pictures.items():
        cells = words_in(f"{name}.map.bin")
        assert np.array_equal(
            draw(data("out/all.img.bin"), words_in("out/all.pal.bin"), 2, entries=cells), words
        )


@pytest.mark.parametrize("method", "lrh0")
def test_every_part_is_compressed(method, run):
    save_indexed("a.png", NOISE, COLORS)
    run("grit a.png -m -Mw2 -ftB -fh! -oplain/")
    run(f"grit a.png -m -Mw2 -ftB -fh! -osmall/ -Z{method}")
    assert set(tree("plain")) == {"a.img", "a.map", "a.meta", "a.pal"}
    assert {name: decompress(it) for name, it in tree("small").items()} == tree("plain")


def test_grf_with_a_metamap(run):
    save_indexed("a.png", NOISE, COLORS)
    run("grit a.png -m -Mw2 -o a.grf")
    grf, chunks, at = data("a.grf"), {}, 12
    while at < len(grf):
        name, size = struct.unpack_from("<4sI", grf, at)
        chunks[name], at = grf[at + 8 : at + 8 + size], at + 8 + size
    assert list(chunks) == [b"HDR ", b"GFX ", b"MTIL", b"MMAP", b"PAL "]
    assert struct.unpack("<8B2I", chunks[b"HDR "]) == (8, 16, 16, 16, 8, 8, 2, 1, 16, 16)
    assert chunks[b"MMAP"] == bytes([1, 0, 2, 0])
    assert f"#define aGrfLen {len(grf)}" in symbols("a.h")


@pytest.mark.parametrize("kind", "cs")
def test_appending_replaces_a_block_and_keeps_the_rest(kind, run):
    for name in "ab":
        save_indexed(f"{name}.png", NOISE, COLORS)
    command = f"grit a.png b.png -ft{kind} -fa -U8 -pS -o all -O all -S both"
    run(command)
    first = tree()
    run(command)
    assert tree() == first
    run(f"grit a.png -ft{kind} -fa -o all -gb -p!")
    assert list(symbols(f"all.{kind}")) == ["aBitmap", "bTiles", "bothPal"]
    assert "extern const unsigned char bTiles[256]" in symbols("all.h")
    compile_for_ds(f"all.{kind}")


@pytest.mark.parametrize("kind", "cs")
def test_no_name_breaks_out_of_the_source(kind, run):
    save_indexed("a.png", NOISE, COLORS)
    run(f"grit a.png -ft{kind}", '-s*/ "é\n#error \\')
    compile_for_ds(f"a.{kind}", "-include", "a.h")


def test_a_grit_file_as_windows_saves_it(run):
    save_indexed("a.png", NOISE, COLORS)
    save_indexed("b.png", NOISE, COLORS)
    Path("a.grit").write_bytes("\ufeff# café\r\nb.png\r\n\r\n\t-gB 4#depth\r\n-ftb -p!".encode())
    run("grit a.png -p")
    assert len(data("b.img.bin")) == 128
    assert not Path("a.pal.bin").exists()


def test_an_empty_grit_file_gets_a_warning(run):
    save_indexed("a.png", NOISE, COLORS)
    Path("a.grit").touch()
    assert "a.grit: has no flags" in run("grit a.png")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.png -gq", "'-gq' is not a flag"),
        ("a.png -gB3", "-gB3 is not known"),
        ("a.png -ftg", "-ftg is not known"),
        ("a.png -gt -gb", "Keep one"),
        ("a.png -gBa3i5", "Add -gx"),
        ("a.png -Mw0", "-Mw takes a number from 1"),
        ("a.png -mRx", "-mRx is not known"),
        ("a.png -ffgone.grit", "gone.grit: cannot be read"),
        ("a.png gone.png -pS -Oall", "gone.png: cannot be read"),
        ("a.png b.png -oboth", "Add -fa"),
        ("a.png b.png -sboth", "one symbol"),
        ("a.png -gt b.png", "'b.png' belongs to no flag"),
        ("a.png -al99", "no pixel inside"),
        ("a.png -pS -Oa", "would both be"),
        ("-gt", "no image"),
    ],
)
def test_mistakes_are_explained(arguments, message, refuse):
    save_indexed("a.png", NOISE, COLORS)
    assert message in refuse(f"grit {arguments}")


@pytest.mark.parametrize(
    ("image", "out", "stem"),
    [
        ("a.png", "a.img.bin", "a"),  # A makefile's -o$@.
        ("a.png", "a.png", "a"),  # A makefile's -o$(BUILD)/$<.
        ("a.png", "b.raw", "b"),
        ("walk.v2.png", "walk.v2", "walk.v2"),
        ("walk.v2.png", "walk.v2.pal.bin", "walk.v2"),
    ],
)
def test_the_suffix_of_the_output_path_is_replaced(image, out, stem, run):
    save_indexed(image, NOISE, COLORS)
    run(f"grit {image} -ftb -obuild/{out}")
    assert set(tree("build")) == {f"{stem}.h", f"{stem}.img.bin", f"{stem}.pal.bin"}


def test_a_key_with_a_hash_works_as_an_argument_and_warns_as_a_comment(run):
    save("a.png", np.full((8, 8), 0x3E0))
    run("grit a.png -gB8 -ftb -gT #00FF00")
    assert data("a.img.bin") == bytes(64)
    Path("a.grit").write_text("-gT #00FF00")
    assert "-gT has no colour after it" in run("grit a.png -gB8 -ftb")
