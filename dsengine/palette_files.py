"""Palettes as files: GIMP (.gpl), JASC (.pal) and raw DS colour words (.bin)."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dsengine.color import channels, rgb
from dsengine.errors import BadFileError
from dsengine.files import StrPath, read_bytes, read_text
from dsengine.palette import PALETTE_SIZE

MAX_FILE_BYTES = 1 << 20
SUFFIXES = {"gimp": ".gpl", "jasc": ".pal", "raw": ".pal.bin"}
_COLOR_LINE = re.compile(r"([0-9]{1,3})\s+([0-9]{1,3})\s+([0-9]{1,3})(\s.*)?")


def read_palette(path: StrPath) -> list[int]:
    """Return a palette file's entries as 15-bit colours, entry 0 first."""
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    heading = data[:64].lower()
    if b"gimp palette" in heading:
        colors = _read_gimp(path)
    elif b"jasc-pal" in heading:
        colors = _read_jasc(path)
    elif _is_raw(Path(path), data):
        colors = (np.frombuffer(data, "<u2") & 0x7FFF).tolist()
    else:
        raise BadFileError(
            path, "is not a GIMP, JASC or raw DS palette. Export it as a UTF-8 .gpl file."
        )
    if not 0 < len(colors) <= PALETTE_SIZE:
        raise BadFileError(
            path, f"has {len(colors)} colours. Give a palette from 1 to {PALETTE_SIZE}."
        )
    return colors


def encode_palette(colors: Iterable[int], kind: str) -> bytes:
    r"""Return the contents of a `gimp`, `jasc` or `raw` palette file.

    >>> encode_palette([31], "jasc")
    b'JASC-PAL\r\n0100\r\n1\r\n255 0 0\r\n'
    """
    words = [int(color) for color in colors]
    if kind == "raw":
        return np.array(words, "<u2").tobytes()
    rows = ["{} {} {}".format(*channels(word)) for word in words]
    if kind == "jasc":
        return "\r\n".join(["JASC-PAL", "0100", str(len(rows)), *rows, ""]).encode()
    if kind == "gimp":
        named = [f"{row}\tIndex {index}" for index, row in enumerate(rows)]
        return "\n".join(["GIMP Palette", "Name: dsengine", "Columns: 16", *named, ""]).encode()
    raise ValueError(f"a palette file is one of {', '.join(SUFFIXES)}, not {kind!r}")


def _is_raw(path: Path, data: bytes) -> bool:
    # Raw words have no signature, so rule out the other things that are named .pal.
    is_text = len(data) > 8 and re.fullmatch(rb"[\t\n\r -~]*", data)
    is_foreign = data.startswith((b"RIFF", b"\x89PNG")) or b"J\0A\0S\0C" in data[:16] or is_text
    fits = len(data) % 2 == 0 and len(data) != 3 * PALETTE_SIZE  # That many are RGB triples.
    return path.suffix.lower() in (".bin", ".pal", ".raw") and fits and not is_foreign


def _lines_after_heading(path: StrPath) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_text(path, limit=MAX_FILE_BYTES).splitlines()), 1)
    return [(number, line) for number, line in lines if line and line[0] != "#"][1:]


def _read_gimp(path: StrPath) -> list[int]:
    return [
        _color(path, number, line)
        for number, line in _lines_after_heading(path)
        if not line.lower().startswith(("name:", "columns:", "channels:"))
    ]


def _read_jasc(path: StrPath) -> list[int]:
    lines = _lines_after_heading(path)
    if len(lines) < 2 or lines[0][1] != "0100":
        raise BadFileError(path, "is not a version 0100 JASC palette. Export it again.")
    colors = [_color(path, number, line) for number, line in lines[2:]]
    if lines[1][1] != str(len(colors)):
        raise BadFileError(
            path, f"promises {lines[1][1]} colours but holds {len(colors)}. Export it again."
        )
    return colors


def _color(path: StrPath, number: int, line: str) -> int:
    match = _COLOR_LINE.fullmatch(line)
    levels = [int(level) for level in match.groups()[:3]] if match else []
    if not levels or max(levels) > 255:
        raise BadFileError(
            path, f"line {number}: {line[:40]!r} is not a colour. Write three numbers, 0 to 255."
        )
    return rgb(*levels)
