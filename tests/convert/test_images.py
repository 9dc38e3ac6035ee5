"""Reading image files."""

import csv
import hashlib
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dsengine.convert.images import read_picture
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
    for data in (b"", whole[:20], whole[: len(whole) // 2], b"%!PS-Adobe-3.0 EPSF-3.0\n" * 9):
        path.write_bytes(data)
        assert f"{path}: is " in refuse(f"convert {path} --out out")


def test_a_file_is_read_by_its_contents_whatever_its_suffix():
    Image.new("RGB", (1, 1), "red").save("a.bmp", "PNG")
    assert read_picture(Path("a.bmp")).words().tolist() == [[31]]
