"""Makers of test images, and decoders written from the hardware's formats, not from our code."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

DATA = Path(__file__).parent / "data"
MAGENTA = 0x7C1F
CLEAR = -1
TILED_MAP = """<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" tiledversion="1.11" orientation="orthogonal" renderorder="right-down"
 width="3" height="2" tilewidth="16" tileheight="16" infinite="0" nextlayerid="4" nextobjectid="1">
 <tileset firstgid="1" source="sets/stone.tsx"/>
 <group id="1" name="back"><layer id="2" name="ground" width="3" height="2">{}</layer></group>
 <objectgroup id="3" name="doors"/>
</map>
"""


def widen(words):
    levels = np.stack([np.asarray(words) >> shift & 31 for shift in (0, 5, 10)], axis=-1)
    return (levels << 3 | levels >> 2).astype(np.uint8)


def save(path, words):
    """Save 15-bit colours as a true-colour image."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(widen(words)).save(path)


def save_indexed(path, indices, words, **options):
    image = Image.fromarray(np.asarray(indices, np.uint8))
    image.putpalette(widen(words).tobytes())
    image.save(path, **options)


def source_words(path, key=MAGENTA):
    """An image's 15-bit colours, with CLEAR where it is transparent."""
    with Image.open(path) as image:
        rgba = np.asarray(image.convert("RGBA")).astype(int)
    words = rgba[..., 0] >> 3 | rgba[..., 1] >> 3 << 5 | rgba[..., 2] >> 3 << 10
    return np.where((rgba[..., 3] == 0) | (words == key), CLEAR, words)


def shown(entries, colors):
    return np.where(entries == 0, CLEAR, np.asarray(colors).astype(int)[entries] & 0x7FFF)


def words_in(path):
    return np.fromfile(path, "<u2")


def unpack_bits(data, bpp):
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").reshape(-1, bpp)
    return bits @ (1 << np.arange(bpp))


def draw(tile_data, colors, columns, *, entries=None, bpp=8):
    """Draw tiles in order, or through a regular map, as the hardware would."""
    tiles = unpack_bits(tile_data, bpp).reshape(-1, 8, 8)
    if entries is not None:
        cells = []
        for entry in map(int, entries):
            tile = tiles[entry & 1023][:: -1 if entry & 2048 else 1, :: -1 if entry & 1024 else 1]
            cells.append(np.where(tile, tile + (entry >> 12) * 16, 0) if bpp == 4 else tile)
        tiles = cells
    rows = [list(tiles[at : at + columns]) for at in range(0, len(tiles), columns)]
    return shown(np.block(rows), colors)


def draw_files(stem, columns, *, palette=None, bpp=8):
    """Draw STEM.img.bin, through STEM.map.bin if there is one."""
    cells = Path(f"{stem}.map.bin")
    return draw(
        Path(f"{stem}.img.bin").read_bytes(),
        words_in(f"{palette or stem}.pal.bin"),
        columns,
        entries=words_in(cells) if cells.exists() else None,
        bpp=bpp,
    )


def decompress(stream):
    """Unpack as the BIOS does, checking what it would not forgive."""
    assert len(stream) % 4 == 0
    kind, size = stream[0], int.from_bytes(stream[1:4], "little")
    decoders = {0: lambda *_: stream[4 : 4 + size], 0x10: _unlz, 0x30: _unrle}
    data = _unhuff(stream, size) if kind in (0x24, 0x28) else decoders[kind](iter(stream[4:]), size)
    assert len(data) == size
    return bytes(data)


def _unlz(source, size):
    data = bytearray()
    while len(data) < size:
        flags = next(source)
        for bit in range(7, -1, -1):
            if len(data) >= size:
                break
            if not flags >> bit & 1:
                data.append(next(source))
                continue
            code = next(source) << 8 | next(source)
            distance = (code & 0xFFF) + 1
            assert 1 < distance <= len(data)
            for _ in range((code >> 12) + 3):
                data.append(data[-distance])
    return data


def _unrle(source, size):
    data = bytearray()
    while len(data) < size:
        control = next(source)
        if control & 128:
            data += bytes([next(source)]) * (control - 125)
        else:
            data += bytes(next(source) for _ in range(control + 1))
    return data


def _unhuff(stream, size):
    width, start = stream[0] & 15, 4 + 2 * (stream[4] + 1)
    assert start % 4 == 0
    bits = np.unpackbits(np.frombuffer(stream[start:], "<u4").astype(">u4").view(np.uint8))
    symbols, at = [], 5
    for bit in bits.tolist():
        child = (at & ~1) + (stream[at] & 63) * 2 + 2 + bit
        if stream[at] & 0x80 >> bit:
            symbols.append(stream[child])
            child = 5
        at = child
    symbols = symbols[: size * 8 // width]
    if width == 8:
        return bytes(symbols)
    return bytes(low | high << 4 for low, high in zip(symbols[::2], symbols[1::2], strict=True))


def symbols(path):
    """What a C, assembly or header file defines and declares, whatever its layout."""
    text = re.sub(r"(//|@).*", "", Path(path).read_text())
    if Path(path).suffix == ".h":
        return re.findall(r"#define \w+Len \d+|extern const[^;]*?(?= _GFX_ALIGN|;)", text)
    if Path(path).suffix == ".c":
        found = re.findall(r"const ([\w ]+) (\w+)\[(\d+)\][^=;]*=\s*{([^}]*)}", text)
        return {name: (kind, int(n), _numbers(body)) for kind, name, n, body in found}
    found = re.findall(r"^(\w+):((?:\s*\.(byte|hword|word) .*)+)", text, re.MULTILINE)
    return {name: (kind, _numbers(body)) for name, body, kind in found}


def _numbers(text):
    return [int(word, 0) for word in re.findall(r"\b\d\w*", text)]


def compile_for_ds(*arguments, compiler="arm-none-eabi-gcc"):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    command = [compiler, "-mcpu=arm946e-s", "-Wall", "-Werror", "-c", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def tree(folder="."):
    """Every file under a folder, with its contents."""
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def bring(folder):
    """Copy a folder of reference inputs into the current one."""
    shutil.copytree(
        DATA / folder, ".", ignore=shutil.ignore_patterns("expected"), dirs_exist_ok=True
    )
