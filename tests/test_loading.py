"""`ds.load`."""

import runpy

import pytest
from PIL import Image

import dsengine as ds


def test_a_path_is_sought_beside_the_caller_then_in_the_current_folder(tmp_path, monkeypatch):
    for folder, name in [("game/art", "beside"), ("art", "here"), ("more", "extra")]:
        (tmp_path / folder).mkdir(parents=True)
        Image.new("RGB", (1, 1)).save(tmp_path / folder / f"{name}.png")
    game = tmp_path / "game" / "game.py"
    game.write_text("import dsengine as ds\nnames = [*ds.load('art'), *ds.load('more')]")
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(str(game))["names"] == ["beside", "extra"]


def test_a_folder_gives_its_images_and_passes_over_the_rest(tmp_path):
    for name in ("walk.8x4.png", "fond é.BMP", "photo_8x4.tga", ".hidden.png"):
        Image.new("RGB", (16, 8), "red").save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("to do")
    (tmp_path / "old.png").mkdir()
    shapes = {name: sheet.pixels.shape for name, sheet in ds.load(tmp_path).items()}
    assert shapes == {"fond é": (1, 8, 16), "photo_8x4": (1, 8, 16), "walk": (4, 4, 8)}


@pytest.mark.parametrize("suffix", ["gif", "png"])
def test_an_animated_file_becomes_frames(suffix, tmp_path):
    first, *rest = (Image.new("RGB", (3, 2), color) for color in ("red", "magenta", "blue"))
    first.save(tmp_path / f"a.{suffix}", save_all=True, append_images=rest, duration=[50, 200, 0])
    sheet = ds.load(tmp_path / f"a.{suffix}")["a"]
    assert sheet.pixels[:, 0, 0].tolist() == [1, 0, 2]
    assert sheet.animations == {"default": ds.Animation((0, 1, 2), (3, 12, 6), loop=True)}


def test_what_art_loses_is_a_warning_at_the_callers_line(tmp_path):
    Image.new("RGBA", (1, 1), (255, 0, 0, 128)).save(tmp_path / "ghost.png")
    with pytest.warns(UserWarning, match="ghost.png: partly transparent") as caught:
        ds.load(tmp_path)
    assert [it.filename for it in caught] == [__file__]


def test_missing_and_empty_folders_are_explained(tmp_path):
    with pytest.raises(ds.BadFileError, match="was not found at"):
        ds.load(tmp_path / "art")
    with pytest.raises(ds.BadFileError, match="has no images"):
        ds.load(tmp_path)
