"""art.toml: frames, animations, palettes and cycles."""

import re
from pathlib import Path

import numpy as np
import pytest

import dsengine as ds
from dsengine.assets import Animation
from dsengine.pack import encode_pack
from tests.convert.support import MAGENTA, save, save_indexed, shown, tree

RED, GREEN, BLUE = 0x001F, 0x03E0, 0x7C00
PINNED = "GIMP Palette\n255 0 255\n255 0 0\n0 255 0\n0 0 255\n255 0 0\n"


def load(manifest):
    Path("art.toml").write_bytes(manifest.encode())
    return ds.load(Path.cwd())


def documented_example():
    page = (Path(__file__).parents[2] / "docs" / "converter.md").read_text()
    save("gfx/moth.png", np.full((16, 64), 7))
    save("gfx/extra.png", [[8]])
    save("gfx/scenery/lake.png", np.full((8, 8), 9))
    Path("palettes").mkdir()
    Path("palettes/actors.gpl").write_text(PINNED)
    Path("gfx/art.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    return Path("gfx/art.toml")


def test_the_documented_example(run):
    manifest = documented_example()
    run("convert gfx --out .")
    art = ds.load("game.dspack")
    assert list(art) == ["moth", "lake", "extra"]
    assert art["moth"].animations == {
        "fly": Animation((0, 1, 2, 1), (4, 4, 4, 4)),
        "land": Animation((2, 3), (6, 20), loop=False),
    }
    assert art["extra"].palette is art["moth"].palette is not art["lake"].palette
    ripple = art["lake"].palette.named_cycle("ripple")
    assert (ripple.count, ripple.period, ripple.reverse) == (3, 10, True)
    assert isinstance(art["lake"], ds.TileMap)

    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b"  \r\n"))
    assert encode_pack(ds.load(manifest.absolute())) == Path("game.dspack").read_bytes()


def test_only_images_that_join_a_cycle_land_on_it():
    for name in ("fire", "wall"):
        save(f"{name}.png", [[RED, GREEN, BLUE]])
    art = load("""
        palettes.shared.cycles.flame = { rotate = ["red", "lime"], period = 1 }
        palettes.shared.cycles.blink = { step = ["blue", "white", "lime"], period = 1 }
        images.fire.cycles = ["flame", "blink"]
    """)
    palette = art["fire"].palette
    palette.advance()
    assert shown(art["fire"].pixels, palette.colors).tolist() == [[[GREEN, RED, 0x7FFF]]]
    assert shown(art["wall"].pixels, palette.colors).tolist() == [[[RED, GREEN, BLUE]]]


@pytest.mark.parametrize("bpp", [4, 8])
def test_an_index_of_the_pinned_palette_joins_its_cycle_but_a_color_does_not(bpp):
    Path("p.gpl").write_text(PINNED)
    save_indexed("same.png", [[1, 2, 4, 0]], [MAGENTA, RED, GREEN, BLUE, RED])
    save_indexed("other.png", [[1, 2]], [MAGENTA, RED, BLUE])
    save("true.png", [[RED, GREEN]])
    art = load(f"""
        defaults.bpp = {bpp}
        palettes.shared = {{ file = "p.gpl", cycles.flow = {{ start = 1, count = 2 }} }}
    """)
    assert art["same"].pixels.tolist() == [[[1, 2, 4, 0]]]
    assert art["other"].pixels.tolist() == [[[4, 3]]]
    assert art["true"].pixels.tolist() == [[[4, 5]]]


def test_quantising_leaves_cycles_and_pinned_entries_alone():
    Path("p.gpl").write_text(PINNED)
    save("a.png", np.arange(1024).reshape(32, 32))
    manifest = """
        palettes.shared = { file = "p.gpl", dither = true, cycles.c = { start = 1, count = 1 } }
        images.a.cycles = ["c"]
    """
    with pytest.warns(UserWarning, match="colours were lost"):
        art = load(manifest)
    assert np.flatnonzero(art["a"].pixels == 1).tolist() == [RED]
    assert art["a"].palette.colors[:5].tolist() == [MAGENTA, RED, GREEN, BLUE, RED]


def test_names_in_a_manifest_stay_inside_the_output_folder(run):
    save("in/a.png", [[1]])
    Path("in/art.toml").write_text(
        'palettes."/p" = {}\n[images."../../*/ x"]\nfile = "a.png"\npalette = "/p"'
    )
    for form in ("bin", "c", "pack"):
        run(f"convert in --format {form} --preview --write-palettes gimp --out deep/out")
    run("unpack deep/out/art.dspack --out deep/out")
    assert {Path(name).parent.as_posix() for name in tree()} == {"in", "deep/out"}


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("[images.a", "is not valid TOML"),
        ("version = 2\nnovelty = 1", "Update dsengine"),
        ("images = 3", "images: should be a table"),
        (
            "images.a.frames = 1",
            "images.a: there is no setting named 'frames'. Did you mean 'frame'",
        ),
        ("images.aa = {}", "Did you mean 'a'"),
        ("images.b.file = 'b.png'", "b.png: cannot be read"),
        ("images.a.frame = 8", "images.a.frame: '8' is not a size"),
        ("images.a.bpp = 5", "should be 4 or 8"),
        ("images.a.palette = 'shard'", "Did you mean 'shared'"),
        ("images.a.cycles = ['c']", "no cycle in palette 'shared' named 'c'"),
        ("images.a.animations.x.frames = [1]", "asks for frame 1"),
        ("images.a.animations.x = { frames = [0], durations = [1, 2] }", "but 2 durations"),
        ("images.a.animations.x = { frames = [0], period = 0 }", "from 1 to 65535"),
        ("palettes.shared.cycles.c = { period = 2 }", "needs one of"),
        ("palettes.shared.cycles.c = { start = 1, count = 2 }", "does not pin"),
        ("palettes.shared.cycles.c = { start = 255, rotate = ['red', 'blue'] }", "past entry 255"),
        ("palettes.shared.cycles.c.step = ['rouge']", "'rouge' is not a colour"),
        (
            "palettes.shared.cycles = { c.step = ['red'], d.step = ['red'] }\n"
            "images.a.cycles = ['c', 'd']",
            "both painted with #ff0000",
        ),
        ("pack = '../x'", "plain file name"),
    ],
)
def test_mistakes_are_explained(manifest, message, refuse):
    save("a.png", [[1]])
    Path("art.toml").write_text(manifest)
    assert message in refuse("convert art.toml --out out")
