import errno
import math
import sys

import numpy as np
import pytest
from PIL import Image

import dsengine as ds
from dsengine.tools import memory
from dsengine.tools.inspector import PAGES
from dsengine.tools.toolbox import Toolbox


def rings(size):
    palette = ds.Palette()
    first = palette.reserve(["red", "gold", "teal", "navy"])
    y, x = np.indices((size, size))
    return ds.Sheet("rings", (first + (x // 3 + y // 5) % 4)[None].astype(np.uint8), palette)


class Busy(ds.Scene):
    def start(self):
        self.top.background(rings(32))
        self.big = self.top.sprite(rings(32), x=20, y=20)
        self.small = self.top.sprite(rings(8), x=90, y=20)
        self.bottom.sprites(rings(16), x=np.arange(130), y=50)
        self.watch("pi", math.pi)
        self.watch("x", lambda: self.small.x)


@pytest.fixture
def console():
    return ds.Console(Busy, controls=ds.Controls({"menu": "escape"}))


@pytest.fixture
def tools(console, tmp_path):
    toolbox = Toolbox(console, title="Busy", folder=tmp_path / "captures")
    yield toolbox
    toolbox.close()


def test_screenshots_leave_out_notices_and_never_overwrite(console, tools, tmp_path):
    tools.press("f5")
    assert not np.array_equal(tools.pictures()[0], console.pixels)
    tools.press("f8")
    tools.press("f8")
    tools.close()
    paths = list(tmp_path.glob("captures/busy-*.png"))
    assert len(paths) == 2
    with Image.open(paths[0]) as image:
        assert np.array_equal(image, console.frame()[..., :3])


def test_snapshots_render_as_the_screens_did(console, tools, tmp_path):
    tools.press("f7")
    for screen in (console.top, console.bottom):
        [path] = tmp_path.glob(f"captures/*-{screen.name}.npz")
        assert np.array_equal(ds.load_snapshot(path).render(), screen.render())


def test_a_saved_gif_is_announced_for_a_while(tools, tmp_path):
    tools.press("f9")
    tools.close()
    assert tools.update(0)
    assert tools.message[-1] == next(tmp_path.glob("captures/*.gif")).name
    assert not tools.update(0)
    assert tools.update(math.inf)
    assert tools.message == []


@pytest.mark.parametrize("key", ["f7", "f8", "f9"])
def test_a_capture_that_cannot_be_written_is_only_a_message(tools, tmp_path, key):
    (tmp_path / "captures").write_text("in the way")
    tools.press(key)
    tools.close()
    tools.update(0)
    assert tools.message[0] == "Not saved"


def test_f3_is_left_for_games(tools):
    assert not tools.press("f3")


def test_the_help_page(tools, golden):
    tools.press("f1")
    golden(tools.pictures()[0], "help")


def test_the_inspector_has_four_pages_and_then_closes(tools, golden):
    for frame in range(200):
        tools.note_frame(0.02 if frame == 150 else 0.002 + frame % 7 / 2000, drawn=False)
    pages = []
    for _ in PAGES:
        tools.press("f2")
        pages.append(tools.pictures()[1].copy())
    golden(np.hstack(pages), "inspector")
    tools.press("f2")
    assert len(tools.pictures()) == 1


def test_more_tiles_than_fit_are_shrunk_and_not_left_out(console, tools):
    palette = ds.Palette()
    palette.reserve(["red", "lime"])
    noise = np.random.default_rng(1).integers(1, 3, (1, 192, 256), np.uint8)  # 768 tiles.
    console.bottom.background(ds.Sheet("noise", noise, palette))
    console.render()
    tools.inspector.page = "map tiles"
    pure = tools.inspector.draw()[192 + 24 :, :, 2] == 0
    assert pure.sum() == 768 * 4 * 4


def test_watches_are_live_and_one_that_fails_shows_its_error(console, tools):
    console.scene.small.x = 12.5
    assert tools.inspector.watch_lines() == ["pi 3.14159", "x 12.5"]
    console.scene.small.remove()
    assert tools.inspector.watch_lines()[1] == "x RemovedError"


def test_thumbnails_are_the_sprites_centred_or_shrunk(console):
    scene, screen = console.scene, console.top
    screen.commit()
    pictures = screen.sprite_palette.colors[memory.slot_thumbnails(screen.engine)]
    small, big = (it.sheet.palette.colors[it.sheet.pixels[0]] for it in (scene.small, scene.big))
    assert np.array_equal(pictures[scene.small.slots[0]], np.pad(small, 4))
    assert np.array_equal(pictures[scene.big.slots[0]], big[::2, ::2])
    assert not pictures[2:].any()


def test_tiles_are_counted_once_however_many_use_them(console):
    console.render()
    assert len(memory.sprite_tiles(console.top.engine)) == 16 + 1
    assert len(memory.sprite_tiles(console.bottom.engine)) == 4
    assert len(memory.background_tiles(console.bottom.engine)) == 0


def test_a_log_on_a_full_disk_does_not_end_the_game(tools, monkeypatch):
    class FullLog:
        def write(self, text):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stderr", FullLog())
    tools.press("f7")
    assert tools.message[0].startswith("Saved in")
