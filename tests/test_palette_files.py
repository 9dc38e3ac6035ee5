"""GIMP, JASC and raw palette files."""

import pytest

from dsengine import BadFileError
from dsengine.palette_files import SUFFIXES, encode_palette, read_palette


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.gpl", b"GIMP Palette\nName: A\nColumns: 4\n#\n255   0 255\tPink one\n  8 16 24\n"),
        ("a.GPL", b"\xef\xbb\xbfgimp palette\r\n\r\n 255 0 255 ros\xc3\xa9 \r\n8\t16\t24"),
        ("a.gpl", b"GIMP Palette\nChannels: RGBA\n255 0 255 0 Clear\n8 16 24 255 Dark\n"),
        ("a.pal", b"JASC-PAL\r\n0100\r\n2\r\n255 0 255\r\n8 16 24\r\n"),
        ("a.pal.bin", bytes.fromhex("1ffc 410c")),
    ],
)
def test_reading(name, data, tmp_path):
    (tmp_path / name).write_bytes(data)
    assert read_palette(tmp_path / name) == [0x7C1F, 0x0C41]


@pytest.mark.parametrize("kind", SUFFIXES)
def test_what_is_written_reads_back(kind, tmp_path):
    colors = list(range(0, 1 << 15, 129))
    path = tmp_path / f"a{SUFFIXES[kind]}"
    path.write_bytes(encode_palette(colors, kind))
    assert read_palette(path) == colors


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.gpl", b"", "is not a GIMP"),
        ("a.bin", b"", "has 0 colours"),
        ("a.bin", b"\1\2\3", "is not a GIMP"),
        ("a.bin", bytes(514), "has 257 colours"),
        ("a.pal", b"RIFF\x10\0\0\0PAL data", "is not a GIMP"),
        ("a.pal", bytes(range(256)) * 3, "is not a GIMP"),
        ("a.pal", b"\x89PNG\r\n\x1a\n", "is not a GIMP"),
        ("a.pal", b"255 0 255\n8 16 24\n", "is not a GIMP"),
        ("a.pal", b"JASC-PAL\n0100\n3\n1 2 3\n", "promises 3 colours but holds 1"),
        ("a.pal", b"JASC-PAL\n0200\n1\n1 2 3\n", "version 0100"),
        ("a.gpl", b"GIMP Palette\n1 2 3\n1 2", "line 3"),
        ("a.gpl", b"GIMP Palette\n1 2 256", "line 2"),
    ],
)
def test_bad_files_are_explained(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BadFileError, match=message):
        read_palette(tmp_path / name)
