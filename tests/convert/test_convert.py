"""`dsengine convert` and `dsengine unpack`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import dsengine as ds
from dsengine.cli import main
from dsengine.convert import outputs
from dsengine.palette_files import read_palette
from dsengine.video import Engine
from tests.convert.support import (
    CLEAR,
    DATA,
    MAGENTA,
    compile_for_ds,
    decompress,
    draw_files,
    save,
    save_indexed,
    shown,
    source_words,
    symbols,
    tree,
    widen,
    words_in,
)

reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def pictures(draw, colors):
    """Pictures of any size whose tiles often repeat or mirror each other."""
    rng = np.random.default_rng(draw(st.integers(0, 1 << 30)))
    inks = np.append(rng.integers(0, 1 << 15, draw(st.integers(1, colors))), MAGENTA)
    tiles = rng.choice(inks, (draw(st.integers(1, 9)), 8, 8))
    cells = [[np.flip(rng.choice(tiles), rng.integers(2)) for _ in range(6)] for _ in range(5)]
    return np.block(cells)[: draw(st.integers(1, 40)), : draw(st.integers(1, 48))]


def banked_picture(seed, shared):
    """256 tiles that fit 16 banks, `shared` of whose 15 colours are common to all."""
    rng = np.random.default_rng(seed)
    banks = rng.choice(MAGENTA, (16, 15), replace=False)
    banks[:, :shared] = banks[0, :shared]
    inks = [rng.choice(banks[n % 16], rng.integers(3, 12), replace=False) for n in range(256)]
    tiles = [rng.choice(it, (8, 8)) for it in inks]
    return np.block([tiles[at : at + 16] for at in range(0, 256, 16)])


@reuses_folder
@given(data=st.data(), bpp=st.sampled_from([4, 8]), background=st.booleans())
def test_any_image_comes_back_unchanged(data, bpp, background, run):
    save("a.png", data.draw(pictures(15 if bpp == 4 else 255)))
    Path("out/a.map.bin").unlink(missing_ok=True)
    run(
        f"convert a.png --out out --preview --format bin --bpp {bpp}" + " --background" * background
    )
    expected = source_words("a.png")
    assert np.array_equal(source_words("out/a.preview.png", key=None), expected)
    padded = np.pad(expected, [(0, -side % 8) for side in expected.shape], constant_values=CLEAR)
    drawn = draw_files("out/a", padded.shape[1] // 8, palette="out/shared", bpp=bpp)
    assert np.array_equal(drawn, padded)


@settings(reuses_folder, max_examples=15)
@given(data=st.data(), bpp=st.sampled_from([4, 8]))
def test_any_background_draws_the_same_in_the_compositor(data, bpp, run):
    words = data.draw(pictures(15 if bpp == 4 else 255))
    save("a.png", words)
    run(f"convert a.png --out . --format bin --background --bpp {bpp}")
    tiles, colors = np.fromfile("a.img.bin", np.uint8), words_in("shared.pal.bin")
    cells = words_in("a.map.bin").reshape(-(-len(words) // 8), -1)
    engine = Engine()
    engine.regs[:2] = 0x0100, 0x0001  # Layer 0 on, display on.
    engine.regs[4] = 0x0004 | (0x80 if bpp == 8 else 0)  # Tiles at 16 KB, map at 0.
    engine.bg_vram[0x4000 : 0x4000 + len(tiles)] = tiles
    engine.bg_vram[:2048].view("<u2").reshape(32, 32)[: len(cells), : cells.shape[1]] = cells
    engine.palette[: len(colors)] = colors
    engine.palette[0] = MAGENTA
    frame = engine.render()[: words.shape[0], : words.shape[1], :3]
    assert np.array_equal(frame >> 3, widen(words) >> 3)


@pytest.mark.parametrize("shared", [0, 1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_tiles_are_packed_into_sixteen_banks(seed, shared, run):
    words = banked_picture(seed, shared)
    save("a.png", words)
    run("convert a.png --background --bpp 4 --format bin --out .")
    assert np.array_equal(draw_files("a", 16, palette="shared", bpp=4), words)


def test_an_artists_own_banks_always_fit(run):
    rng = np.random.default_rng(1)
    colors = np.concatenate([[MAGENTA, *rng.choice(40, 15, replace=False)] for _ in range(16)])
    tiles = [n % 16 * 16 + rng.choice(rng.integers(0, 16, 7), (8, 8)) for n in range(256)]
    save_indexed("a.png", np.block([tiles[at : at + 16] for at in range(0, 256, 16)]), colors)
    run("convert a.png --background --bpp 4 --format bin --out .")
    assert np.array_equal(draw_files("a", 16, palette="shared", bpp=4), source_words("a.png"))


def test_sprites_share_banks_where_they_fit(run):
    for name, colors in {"a": range(1, 11), "b": range(6, 16), "c": range(20, 30)}.items():
        save(f"{name}.png", [list(colors)])
    run("convert . --bpp 4 --format c --out out")
    banks = {it: Path(f"out/{it}.h").read_text().split("Bank ")[1][0] for it in "abc"}
    assert banks == {"a": "0", "b": "0", "c": "1"}
    assert "#define sharedPalLen 64" in symbols("out/shared.pal.h")
    compile_for_ds(*Path("out").glob("*.c"))


def test_art_that_fits_no_bank_is_refused_or_quantised(run, refuse):
    save("a.png", np.pad(np.arange(1, 17).reshape(4, 4), [(0, 0), (8, 0)], constant_values=1))
    assert "a.png has 16 colours, and a bank of 16 holds 15" in refuse("convert . --bpp 4 --out o")
    assert "16 colours in the tile at 8,0" in refuse("convert . --bpp 4 --background --out o")
    assert "from 16 colours to 15" in run("convert . --bpp 4 --quantize --out o")
    for number in range(17):
        save(f"many/{number}.png", [np.arange(8) + 8 * number])
    assert "the 136 colours of many/0.png" in refuse("convert many --bpp 4 --out o")
    assert "colours were lost" in run("convert many --bpp 4 --quantize --out o")


@pytest.mark.parametrize("options", ["", "--dither", "--bpp 4 --background", "--bpp 4 --dither"])
def test_quantising_keeps_transparency_and_reports_its_loss(options, run):
    y, x = np.mgrid[:64, :64]
    rgb = np.dstack([x * 4, y * 4, (x + y) % 32 * 2]).astype(np.uint8)
    rgb[:5] = 255, 0, 255
    Image.fromarray(rgb).save("a.png")
    printed = run(f"convert a.png --quantize --preview --out o {options}")
    result = source_words("o/a.preview.png", key=None)
    assert np.array_equal(result == CLEAR, y < 5)
    psnr = 10 * np.log10(255**2 / ((widen(result[5:]) - rgb[5:].astype(float)) ** 2).mean())
    assert f"PSNR {psnr:.1f} dB" in printed
    if not options:
        plain = Image.fromarray(rgb[5:]).quantize(255).convert("RGB")
        assert psnr > 10 * np.log10(
            255**2 / ((np.asarray(plain) - rgb[5:].astype(float)) ** 2).mean()
        )


def test_dithering_keeps_the_average_color(run):
    Path("full.gpl").write_text("GIMP Palette\n" + "0 0 0\n" * 255 + "255 255 255\n")
    Image.new("RGB", (32, 32), (64, 64, 64)).save("a.png")
    run("convert a.png --palette full.gpl --dither --preview --out o")
    assert (source_words("o/a.preview.png") == 0x7FFF).mean() == pytest.approx(0.25, abs=0.02)


def test_each_image_adds_only_its_new_colors():
    save("a.png", [[5, MAGENTA, 9]])
    save("b.png", [[9, 7, 5]])
    art = ds.load(Path.cwd())
    assert art["a"].pixels.tolist() == [[[1, 0, 2]]]
    assert art["b"].pixels.tolist() == [[[2, 3, 1]]]
    assert art["a"].palette is art["b"].palette


@pytest.mark.parametrize(
    ("alpha", "option", "visible"),
    [
        (255, "", [0, 1, 1]),
        (0, "", [1, 1, 0]),
        (0, "--transparent 00FF00", [1, 0, 0]),
        (255, "--transparent lime", [1, 0, 1]),
        (255, "--transparent none", [1, 1, 1]),
    ],
)
def test_what_is_transparent(alpha, option, visible, run):
    Image.fromarray(np.uint8([[[255, 0, 255, 255], [0, 255, 0, 255], [0, 0, 0, alpha]]])).save(
        "a.png"
    )
    run(f"convert a.png --out . {option}")
    assert (ds.load("art.dspack")["a"].pixels.ravel() != 0).tolist() == visible


def test_frames_are_cut_row_by_row_and_stored_one_after_another(run, refuse):
    words = np.arange(1, 5).reshape(2, 2).repeat(16, axis=0).repeat(16, axis=1)
    save("a.png", words)
    run("convert a.png --frame 16x16 --format bin --preview --out o")
    assert draw_files("o/a", 2, palette="o/shared")[::16, 0].tolist() == [1, 2, 3, 4]
    assert np.array_equal(source_words("o/a.preview.png"), words)
    assert "32x32, which does not divide into frames of 12x16" in refuse(
        "convert a.png --frame 12x16 --out o"
    )


@pytest.mark.parametrize("method", ["lz77", "rle", "huffman"])
def test_compressed_binaries_hold_the_plain_ones(method, run):
    save("a.png", banked_picture(1, 0)[:32])
    run("convert a.png --background --format bin --out plain")
    run(f"convert a.png --background --format bin --compress {method} --out small")
    assert {name: decompress(data) for name, data in tree("small").items()} == tree("plain")


@pytest.mark.parametrize(("kind", "suffix"), [("gimp", "gpl"), ("jasc", "pal"), ("raw", "pal.bin")])
def test_a_written_palette_pins_a_later_run(kind, suffix, run):
    save("a.png", [[5, 9]])
    save("b.png", [[3, 9]])
    run(f"convert a.png --write-palettes {kind} --out o")
    assert read_palette(f"o/shared.{suffix}") == [0, 5, 9]
    run(f"convert b.png --palette o/shared.{suffix} --out p")
    assert ds.load("p/art.dspack")["b"].pixels.tolist() == [[[3, 2]]]


def test_a_second_run_in_the_same_folder_changes_nothing(run):
    save("a.png", [[1, 2]])
    run("convert . --preview --out .")
    first = tree()
    assert set(first) == {"a.png", "a.preview.png", "art.dspack", "shared.pal.preview.png"}
    os.utime("art.dspack", (0, 0))
    run("convert . --preview --out .")
    assert tree() == first
    assert Path("art.dspack").stat().st_mtime > 0


def test_outputs_never_replace_inputs_or_each_other(run, refuse):
    save("a.png", [[1]])
    run("convert a.png --format bin --preview --out .")
    assert "is an input" in refuse("convert a.png --palette shared.pal.bin --format bin --out .")
    assert "is an input" in refuse("convert a.png a.preview.png --preview --out .")
    save("other/a.bmp", [[1]])
    assert "would both be named 'a'" in refuse("convert a.png other --out .")
    save("upper/A.png", [[1]])
    assert "would both be written" in refuse("convert a.png upper --format bin --out .")


def test_a_failed_run_leaves_the_old_outputs(run, refuse):
    save("art/a.png", [[1]])
    run("convert art --format bin --out o")
    save("art/a.png", [[2]])
    Path("art/z.png").write_text("not an image")
    assert "z.png" in refuse("convert art --format bin --out o")


@pytest.mark.parametrize("option", ["--frame 16", "--transparent nonsense", "--compress rle"])
def test_a_bad_option_is_named(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(f"convert a.png --out o {option}".split())
    assert f"error: {option.split()[0]}" in capsys.readouterr().err


def test_unpacked_art_converts_to_the_same_pixels(run):
    save("art/walk.2x1.png", [[1, 2, MAGENTA, 4]])
    assert "walk  sprite  2x1, 2 frames  shared     8        3      2    128" in run(
        "convert art --out ."
    )
    assert "2x1, 2 frames" in run("unpack art.dspack --out again")
    walk = ds.load(Path("again").absolute())["walk"]
    assert shown(walk.pixels, walk.palette.colors).tolist() == [[[1, 2]], [[CLEAR, 4]]]


def test_a_long_job_shows_a_bar_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(outputs, "_PROGRESS_DELAY", 0)
    assert list(outputs.with_progress("abc")) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(outputs.with_progress("abc")) == ["a", "b", "c"]
    assert "0/3" in capsys.readouterr().err


def test_conversion_loads_no_slow_library():
    save("a.png", [[1]])
    program = (
        "import sys; from dsengine.cli import main;"
        "assert not main('convert a.png --out o -q'.split());"
        "assert not main('grit a.png -Zl'.split());"
        "print({'numba', 'pyglet', 'tqdm', 'xml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_pack_is_not_taken_for_an_image(refuse):
    assert "`dsengine unpack`" in refuse("convert --out out", str(DATA / "version1.dspack"))
