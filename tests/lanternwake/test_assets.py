from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dsengine as ds
from dsengine.pack import encode_pack
from dsengine.palette_files import read_palette

ROOT = Path(__file__).parents[2]
GFX = ROOT / "gfx"
PACK = ROOT / "lanternwake" / "assets" / "art.dspack"
REBUILD = "dsengine convert gfx/art.toml --out lanternwake/assets"
COLORS_LEFT_FOR_TEXT = 40

CREATURES = {
    "gulper": (32, 24, "swim gape full doze"),
    "snuffer": (16, 16, "walk climb snuff"),
    "needle": (32, 8, "swim quiver streak"),
    "burr": (16, 16, "idle swell"),
    "whorl": (24, 24, "swim clang"),
    "ribbon_head": (16, 16, "swim"),
    "ribbon_body": (8, 8, "swim"),
    "chandelier": (64, 48, "pulse hurt"),
    "pendant": (8, 16, "hang"),
}
SPRITES = CREATURES | {
    "wick": (24, 24, "idle swim dart"),
    "glimmer": (8, 8, "drift happy scared"),
    "lamp": (16, 40, "dark lit"),
    "halo": (48, 48, ""),
    "kelp": (16, 48, "sway"),
    "vent": (24, 16, "idle"),
    "bubble": (8, 8, "rise pop"),
    "chime": (16, 32, "grow"),
    "flare": (64, 64, "burst"),
    "spine": (8, 8, "spin"),
    "logo": (208, 48, ""),
    "icon_hull": (8, 8, ""),
    "icon_lamp": (8, 8, "dark lit"),
    "icon_air": (8, 8, ""),
    "icon_glimmer": (8, 8, ""),
    "cursor": (8, 8, ""),
}
FAR = [f"far_{water}" for water in range(1, 6)]
NEAR = [f"near_{water}" for water in range(1, 6)]
BACKGROUNDS = dict.fromkeys([*FAR, "panel", "frame"], 256) | dict.fromkeys(NEAR, 512)


@pytest.fixture(scope="module")
def art():
    return ds.load(PACK)


def bitmap(name):
    with Image.open(GFX / f"{name}.png") as image:
        return np.asarray(image.convert("RGBA")).astype(int)


def entries(asset):
    used = np.unique(asset.pixels if isinstance(asset, ds.Sheet) else asset.tiles)
    return used[used != 0]


def test_the_pack_is_up_to_date():
    fresh = encode_pack(ds.load(GFX / "art.toml")) == PACK.read_bytes()
    assert fresh, f"{PACK.name} is stale. Run: {REBUILD}"


@pytest.mark.parametrize("name", SPRITES)
def test_sprite_has_the_size_and_animations_that_the_game_expects(art, name):
    width, height, animations = SPRITES[name]
    assert (art[name].width, art[name].height) == (width, height)
    assert set(art[name].animations) >= set(animations.split())
    assert art[name].pixels.any(axis=(1, 2)).all(), "a frame is empty"


@pytest.mark.parametrize("name", BACKGROUNDS)
def test_background_has_the_size_that_the_game_expects(art, name):
    assert isinstance(art[name], ds.TileMap)
    assert (art[name].width, art[name].height) == (BACKGROUNDS[name], 192)


def test_every_animation_moves(art):
    still = [
        f"{name}.{action}"
        for name in SPRITES
        for action, animation in art[name].animations.items()
        if len(animation.frames) > 1
        and len({art[name].pixels[frame].tobytes() for frame in animation.frames}) == 1
    ]
    assert still == []


@pytest.mark.parametrize("name", [*SPRITES, *BACKGROUNDS])
def test_bitmap_looks_the_same_at_15_bits(name):
    pixels = bitmap(name)
    assert set(np.unique(pixels[..., 3])) <= {0, 255}
    colors = pixels[pixels[..., 3] == 255][:, :3]
    assert np.array_equal(colors, colors & 0xF8 | colors >> 5)


def test_every_color_comes_from_a_palette_file(art):
    files = [read_palette(path) for path in (ROOT / "palettes").glob("*.gpl")]
    strays = [
        name
        for name, it in art.items()
        if it.palette.colors[: len(it.palette)].tolist() not in files
    ]
    assert strays == [], "add the new colours to the file in palettes/"


@pytest.mark.parametrize("names", [list(SPRITES), FAR + NEAR], ids=["sprites", "waters"])
def test_colors_leave_room_for_text(art, names):
    palettes = {art[name].palette for name in names}
    assert sum(len(palette) - 1 for palette in palettes) <= 255 - COLORS_LEFT_FOR_TEXT


@pytest.mark.parametrize(
    ("name", "cycle"),
    [
        *((creature, "glint") for creature in CREATURES),
        ("lamp", "glow"),
        ("halo", "glow"),
        ("vent", "embers"),
        ("far_1", "caustics"),
        ("near_1", "sand_caustics"),
        ("far_2", "dapple"),
        ("far_3", "current"),
        ("near_4", "lava"),
        ("far_5", "motes"),
    ],
)
def test_picture_is_painted_with_its_cycle(art, name, cycle):
    span = art[name].palette.named_cycle(cycle)
    assert set(entries(art[name])) & set(range(span.start, span.start + span.count))


@pytest.mark.parametrize("name", [*CREATURES, "spine"])
def test_threat_has_darks_for_bright_water_and_lights_for_dark_water(name):
    pixels = bitmap(name)
    luma = pixels[pixels[..., 3] > 0][:, :3] @ (0.299, 0.587, 0.114)
    assert (luma < 50).mean() > 0.15
    assert (luma > 150).mean() > 0.2


@pytest.mark.parametrize("name", FAR + NEAR)
def test_water_tiles_without_a_seam(name):
    pixels = bitmap(name)
    changes = (pixels != np.roll(pixels, 1, axis=1)).any(axis=2).sum(axis=0)
    assert changes[0] <= changes[1:].max()


@pytest.mark.parametrize("name", NEAR)
def test_reef_keeps_to_the_seabed(name):
    solid = bitmap(name)[..., 3] > 0
    assert not solid[:132].any()
    assert solid[:152].mean() < 0.02
    assert solid[174:].all()
