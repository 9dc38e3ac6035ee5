"""Screenshots, and a GIF of the last few seconds."""

import io
import itertools
import re
import time
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from dsengine.dimensions import FPS, WIDTH
from dsengine.files import StrPath, write_file

GIF_SECONDS = 8
# GIF counts in hundredths of a second, which every third frame fits exactly. An odd stride also
# shows both halves of anything that blinks on alternate frames.
GIF_STRIDE = 3
_GIF_MILLISECONDS = 1000 * GIF_STRIDE // FPS

Words = NDArray[np.uint16]


def encode_png(frame: NDArray[np.uint8]) -> bytes:
    """Return an RGBA frame as an RGB PNG."""
    data = io.BytesIO()
    Image.fromarray(frame).convert("RGB").save(data, "PNG")
    return data.getvalue()


def save_png(path: StrPath, frame: NDArray[np.uint8]) -> None:
    """Write a frame as a PNG file."""
    write_file(path, encode_png(frame))


def capture_stems(folder: StrPath, title: str) -> Iterator[Path]:
    """Yield names for a capture made now, without a suffix, the best first."""
    name = "-".join(re.findall(r"\w+", title.lower()))[:40] or "game"
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    yield Path(folder, stem)
    yield from (Path(folder, f"{stem}-{number}") for number in itertools.count(2))


class RecentFrames:
    """The last `GIF_SECONDS` of play, in 15-bit colour, deflated."""

    def __init__(self) -> None:
        self._frames: deque[bytes] = deque(maxlen=GIF_SECONDS * FPS // GIF_STRIDE)
        self._due = 0

    def __len__(self) -> int:
        return len(self._frames)

    def offer(self, frame: NDArray[np.uint8], frame_count: int) -> None:
        """Keep a frame if one is due; more than once if drawing fell behind, to keep time."""
        if not self._frames:
            self._due = frame_count
        if frame_count >= self._due:
            copies = (frame_count - self._due) // GIF_STRIDE + 1
            self._frames.extend([zlib.compress(_packed(frame).data, 1)] * copies)
            self._due += copies * GIF_STRIDE

    def take(self) -> list[bytes]:
        """Return the frames for `save_gif`, which may use them on another thread."""
        return list(self._frames)


def save_gif(path: StrPath, frames: Iterable[bytes]) -> None:
    """Write a looping GIF. Pillow's `save` would hold every frame at once, so they go singly."""
    data = io.BytesIO()
    before = None
    for frame in frames:
        words = np.frombuffer(zlib.decompress(frame), np.uint16).reshape(-1, WIDTH)
        top, bottom = (0, len(words)) if before is None else _changed_rows(before, words)
        picture = _paletted(words[top:bottom])
        if before is None:
            data.writelines(GifImagePlugin.getheader(picture.copy(), info={"loop": 0})[0])
        parts = GifImagePlugin.getdata(
            picture, (0, top), duration=_GIF_MILLISECONDS, include_color_table=True
        )
        data.writelines(parts)
        parts.clear()  # Pillow's list is in a cycle, so it would wait for the collector.
        before = words
    data.write(b";")
    write_file(path, data.getvalue())


def _changed_rows(before: Words, after: Words) -> tuple[int, int]:
    rows = np.flatnonzero((before != after).any(axis=1)).tolist() or [0]
    return rows[0], rows[-1] + 1


def widened(colors: NDArray[np.integer]) -> NDArray[np.uint8]:
    """Rows of red, green and blue for 15-bit colours, as the screen shows them."""
    fives = colors[:, None] >> np.array([0, 5, 10]) & 31
    return np.asarray(fives << 3 | fives >> 3, np.uint8)


def _packed(frame: NDArray[np.uint8]) -> Words:
    pixels = frame.view("<u4")[..., 0]
    words: Words = (pixels >> 3).astype(np.uint16) & 0x001F
    words |= (pixels >> 6).astype(np.uint16) & 0x03E0
    words |= (pixels >> 9).astype(np.uint16) & 0x7C00
    return words


def _paletted(words: Words) -> Image.Image:
    """Exact, if the frame has at most 256 colours."""
    colors = np.flatnonzero(np.bincount(words.ravel()))
    palette = widened(colors)
    indices = np.arange(len(colors))
    if len(colors) > 256:
        swatches = Image.fromarray(palette[None]).quantize(256, Image.Quantize.MAXCOVERAGE)
        indices = np.asarray(swatches)[0]
        palette = np.array(swatches.getpalette(), np.uint8)
    lookup = np.zeros(1 << 15, np.uint8)
    lookup[colors] = indices
    picture = Image.fromarray(lookup.take(words))
    picture.putpalette(palette.tobytes())
    return picture
