"""Reading image files."""

import csv
import hashlib
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dsengine.convert import decoding
from dsengine.convert.decoding import read_picture
from dsengine.errors import BadFileError
from tests.convert.support import CLEAR, source_words

SUITES = Path(__file__).parents[3] / "shared" / "converter" / "images"


def write_png(path, size, depth, kind, rows, *extra):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = struct.pack(">2I5B", *size, depth, kind, 0, 0, 0)
    chunks = [(b"IHDR", header), *extra, (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*it) for it in chunks))


@pytest.mark.skipif(not SUITES.exists(), reason="the public image suites are not in ../shared")
def test_public_suites(run, refuse):
    rows = list(csv.DictReader((SUITES / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 215
    for row in rows:
        path = SUITES / row["file"]
        if row["pillow"] == "FAILS":
            assert path.name in refuse("convert --out out", str(path))
            continue
        rgba = read_picture(path).rgba()
        cut = (rgba * (rgba[..., 3:] > 0)) >> np.array([3, 3, 3, 0], np.uint8)
        assert hashlib.sha256(cut).hexdigest() == row["sha256_rgb5a"], path

        printed = run("convert --transparent none --quantize --preview --out out", str(path))
        expected = np.where(rgba[..., 3] > 0, cut[..., :3] @ [1, 32, 1024], CLEAR)
        preview = source_words(f"out/{path.stem}.preview.png", key=None)
        if len(set(expected.flat) - {CLEAR}) < 256:
            assert np.array_equal(preview, expected), path
        else:
            assert "colours were lost" in printed


@pytest.mark.parametrize(
    ("depth", "kind", "row", "clear", "expected"),
    [
        (16, 0, "8000 8001", "8001", [[128, 128, 128, 255], [128, 128, 128, 0]]),
        (4, 0, "5f", "0005", [[85, 85, 85, 0], [255, 255, 255, 255]]),
        (2, 0, "60", "0002", [[85, 85, 85, 255], [170, 170, 170, 0]]),
        (1, 0, "40", "0001", [[0, 0, 0, 255], [255, 255, 255, 0]]),
        (16, 2, "100120023003 010002000300", "100120023003", [[16, 32, 48, 0], [1, 2, 3, 255]]),
    ],
)
def test_png_depths_with_a_transparent_value(depth, kind, row, clear, expected):
    write_png(
        "a.png", (2, 1), depth, kind, bytes.fromhex("00" + row), (b"tRNS", bytes.fromhex(clear))
    )
    assert read_picture(Path("a.png")).rgba().tolist() == [expected]


@pytest.mark.parametrize("side", [4097, 12_000, 60_000])
def test_a_huge_image_is_refused_before_it_is_decoded(side, refuse):
    write_png("huge.png", (side, side), 8, 2, b"")
    message = refuse("convert huge.png --out out")
    assert "huge.png" in message
    assert "limit of 16,777,216 pixels" in message


def test_what_padding_would_make_huge_is_refused(refuse):
    write_png("thin.png", (1, 3_000_000), 8, 2, b"")
    assert "limit of 16,777,216 pixels" in refuse("convert thin.png --out out")
    Image.new("P", (257, 256)).save("dots.1x1.png")
    assert "limit of 65,536 frames" in refuse("convert dots.1x1.png --out out")


@pytest.mark.parametrize("suffix", ["bmp", "png", "pcx", "gif", "tga"])
def test_missing_empty_cut_and_foreign_files_are_refused(suffix, refuse):
    path = Path(f"a.{suffix}")
    assert f"{path}: cannot be read" in refuse(f"convert {path} --out out")
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (40, 40, 3), np.uint8)).save(path)
    whole = path.read_bytes()
    path.write_bytes(b"")
    assert f"{path}: is empty" in refuse(f"convert {path} --out out")
    for data in (whole[:20], whole[: len(whole) // 2], b"%!PS-Adobe-3.0 EPSF-3.0\n" * 9):
        path.write_bytes(data)
        assert f"{path}: is " in refuse(f"convert {path} --out out")


def test_a_file_is_read_by_its_contents_whatever_its_suffix():
    Image.new("RGB", (1, 1), "red").save("a.bmp", "PNG")
    assert read_picture(Path("a.bmp")).words().tolist() == [[31]]


def random_gif(rng):
    """Return a 4x4 animation that uses every kind of frame, and what a browser shows of it."""

    def table():
        greys = bytes(level for level in range(128) for _ in "rgb")  # Pillow treats these apart.
        return rng.choice([greys, rng.randbytes(3 * 128)])

    shared = rng.choice([b"", table()])
    data = b"GIF89a" + struct.pack("<2H3B", 4, 4, 0x86 if shared else 0, 1, 0) + shared
    canvas, shown = np.zeros((4, 4, 4), np.uint8), []
    for _ in range(rng.randint(2, 5)):
        x, y = rng.randrange(3), rng.randrange(3)
        width, height = rng.randint(1, 4 - x), rng.randint(1, 4 - y)
        disposal, clear = rng.randint(1, 3), rng.choice([None, 0, 2])
        own = table() if not shared or rng.random() < 0.3 else b""
        indices = np.reshape([rng.randrange(4) for _ in range(width * height)], (height, width))
        codes = bytes(code for index in indices.flat for code in (0x80, index)) + b"\x81"
        data += struct.pack(
            "<4BH2B", 33, 249, 4, disposal << 2 | (clear is not None), 5, clear or 0, 0
        )
        data += struct.pack("<B4HB", 44, x, y, width, height, 0x86 if own else 0) + own
        data += bytes([7, len(codes)]) + codes + b"\0"

        colors = np.insert(np.frombuffer(own or shared, np.uint8).reshape(-1, 3), 3, 255, axis=1)
        area = canvas[y : y + height, x : x + width]
        before = area.copy()
        area[indices != clear] = colors[indices[indices != clear]]
        shown.append(canvas.copy())
        area[:] = {1: area, 2: 0, 3: before}[disposal]
    return data + b";", np.concatenate(shown)


def test_an_animated_gif_reads_as_browsers_show_it():
    rng = random.Random(1)
    for _ in range(200):
        data, expected = random_gif(rng)
        Path("a.gif").write_bytes(data)
        rgba = read_picture(Path("a.gif")).rgba()
        assert np.array_equal(rgba * (rgba[..., 3:] > 0), expected)


def test_a_gif_cut_anywhere_is_refused_but_one_with_padding_is_not():
    first, *rest = (Image.new("RGB", (2, 2), color) for color in ("red", "lime", "blue"))
    path = Path("a.gif")
    first.save(path, save_all=True, append_images=rest)
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(BadFileError):
            read_picture(path)
    path.write_bytes(whole + b"\0\0junk")
    assert read_picture(path).words()[::2, 0].tolist() == [31, 31 << 5, 31 << 10]


def test_the_still_in_front_of_an_animated_png_is_not_a_frame():
    still, *frames = (Image.new("RGB", (1, 1), color) for color in ("white", "red", "blue"))
    still.save("a.png", save_all=True, append_images=frames, default_image=True)
    assert read_picture(Path("a.png")).words().tolist() == [[31], [31 << 10]]


@pytest.mark.parametrize(("alpha_mask", "alpha"), [(0x8000, 0), (0, 255)])
def test_a_16_bit_bmp_keeps_its_alpha_bit(alpha_mask, alpha):
    header = struct.pack("<I2i2H10I", 56, 1, 2, 1, 16, 3, *[0] * 5, 0x7C00, 0x3E0, 31, alpha_mask)
    rows = struct.pack("<2I", 0x001F, 0xFC00)  # From the bottom: blue without the bit, red with.
    Path("a.bmp").write_bytes(b"BM" + struct.pack("<3I", 78, 0, 70) + header + rows)
    assert read_picture(Path("a.bmp")).rgba().tolist() == [[[255, 0, 0, 255]], [[0, 0, 255, alpha]]]


def test_a_photo_is_turned_as_its_camera_says():
    photo, exif = Image.new("RGB", (32, 16)), Image.Exif()
    photo.paste("white", (0, 0, 16, 16))
    exif[0x0112] = 6  # Turn it clockwise, which takes the left to the top.
    photo.save("a.jpg", exif=exif)
    assert read_picture(Path("a.jpg")).words()[::31, ::15].tolist() == [[0x7FFF] * 2, [0] * 2]


@pytest.mark.parametrize("command", ["convert a.png b.png --out out", "grit a.png b.png", "pagfx"])
def test_the_images_of_a_run_are_limited_together(command, refuse, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_RUN_PIXELS", 100)
    for name in "ab":
        Image.new("P", (8, 8)).save(f"{name}.png")
    Path("PAGfx.ini").write_text("a.png\nb.png")
    assert "b.png takes the images past the limit of 100 pixels" in refuse(command)


def test_running_out_of_memory_is_not_blamed_on_the_file(refuse, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    Image.new("RGB", (1, 1)).save("a.png")
    monkeypatch.setattr(Image.Image, "convert", exhausted)
    assert "a.png: needs more memory than is free" in refuse("convert a.png --out out")
