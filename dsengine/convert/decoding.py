"""Reading image files into pictures, the same way for every front end."""

import contextlib
import io
import itertools
import re
import struct
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from dsengine.convert.images import FORMATS, MAX_PIXELS, Bytes, Picture, check_size
from dsengine.errors import BadFileError, DsError, LimitError
from dsengine.palette import PALETTE_SIZE

MAX_FRAMES = 4096
MAX_RUN_PIXELS = 8 * MAX_PIXELS
_GIF_TRAILER = b";"
_CLEAR_GIF_FRAME = bytes.fromhex(
    "21f9 04 05 0000 00 00"  # Index 0 is transparent, and the frame stays.
    "2c 0000 0000 0100 0100 80 000000 000000"  # It is 1x1, with two colours of its own.
    "02 02 4401 00"  # Its pixel is index 0.
)
_EXIF_ORIENTATION = 0x0112


class ImageReader:
    """Reads the images of one run, which are all held at once and so are limited together."""

    def __init__(self) -> None:
        self.paths: list[Path] = []
        self._pixels = 0

    def read(self, path: Path) -> Picture:
        """Read an image, with every frame if it is animated."""
        self.paths.append(path)
        return self.counted(read_picture(path))

    def read_still(self, path: Path, notes: list[str]) -> Picture:
        """Read an image, keeping only the first frame of an animated one."""
        picture = self.read(path)
        if not picture.durations:
            return picture
        notes.append(f"{path}: only the first of its {len(picture.durations)} frames is converted.")
        return Picture(path, picture.pixels[: picture.height // len(picture.durations)])

    def counted(self, picture: Picture) -> Picture:
        """Return a picture, unless it takes the run past its limit."""
        self._pixels += picture.width * picture.height
        if self._pixels > MAX_RUN_PIXELS:
            raise LimitError(
                f"{picture.path} takes the images past the limit of {MAX_RUN_PIXELS:,} pixels in "
                "all. Convert fewer at a time."
            )
        return picture


def read_picture(path: Path) -> Picture:
    """Read an image, with every frame if it is an animated GIF or PNG."""
    # Naming the formats keeps Pillow from those that run other programs. It loads their
    # plugins in order, so the likeliest goes first.
    formats = list(dict.fromkeys([FORMATS.get(path.suffix.lower(), "PNG"), *FORMATS.values()]))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
            check_size(path, *image.size)
            if image.format == "GIF":
                return _read_gif(path, image)
            if image.format == "PNG" and getattr(image, "is_animated", False):
                # An APNG may start with a still for viewers that cannot play it.
                return _read_frames(path, image, first=int(image.info.get("default_image", 0)))
            return _read_single(path, image)
    except DsError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds of error on damaged files.
        raise BadFileError(path, _problem(path, error)) from error


def _problem(path: Path, error: Exception) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return f"is over the limit of {MAX_PIXELS:,} pixels. Split it."
    if isinstance(error, MemoryError):
        return "needs more memory than is free. Convert fewer or smaller images at a time."
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read ({error.strerror}). Check the path."
    if not isinstance(error, UnidentifiedImageError):
        return f"is damaged, cut short or of a rare kind ({error}). Save it again as a PNG."
    if not path.stat().st_size:
        return "is empty. Save it again."
    return "is not a BMP, PNG, PCX, GIF, TGA or JPEG of a kind that can be read. Save it as a PNG."


def _read_gif(path: Path, image: Image.Image) -> Picture:
    if not getattr(image, "is_animated", False):
        picture = _read_single(path, image)
        with contextlib.suppress(EOFError):
            image.seek(1)
        _check_gif_end(path, image)
        return picture
    # Pillow keeps an animation's alpha only if it starts with some, whereas viewers start from a
    # transparent canvas. Two clear frames in front bring it to that state.
    data = path.read_bytes()
    color_count = 2 << (data[10] & 7) if data[10] & 0x80 else 0
    start = 13 + 3 * color_count
    with Image.open(io.BytesIO(data[:start] + _CLEAR_GIF_FRAME * 2 + data[start:])) as primed:
        primed.seek(1)
        primed.info["transparency"] = 0  # So that a frame is erased to nothing, not to a colour.
        picture = _read_frames(path, primed, first=2)
        _check_gif_end(path, primed)
    return picture


def _check_gif_end(path: Path, image: Image.Image) -> None:
    """Once Pillow has run out of frames, see whether it met the GIF's end or only the file's."""
    file = getattr(image, "fp")  # noqa: B009 (it is not in Pillow's type hints)
    file.seek(-1, io.SEEK_CUR)
    if file.read(1) != _GIF_TRAILER:
        raise BadFileError(path, "is cut short, and may have lost frames. Save it again.")


def _read_frames(path: Path, image: Image.Image, *, first: int) -> Picture:
    frames: list[Bytes] = []
    durations = []
    for number in itertools.count(first):
        try:
            image.seek(number)
        except EOFError:
            break
        if len(frames) == MAX_FRAMES:
            raise BadFileError(path, f"is over the limit of {MAX_FRAMES} frames. Split it.")
        check_size(path, image.width, image.height * (len(frames) + 1))
        frames.append(np.asarray(image.convert("RGBA")))
        milliseconds = image.info.get("duration") or 100  # Browsers play a delay of 0 so.
        durations.append(max(1, round(milliseconds * 60 / 1000)))
    return Picture(path, np.concatenate(frames), durations=tuple(durations))


def _read_single(path: Path, image: Image.Image) -> Picture:
    layout = str(getattr(image, "tile", [()])[0][-1:])  # Pillow's raw mode, such as "P;4".
    stored = re.search(r";(16|[124])", layout)
    bits = int(stored[1]) if stored else 1 if image.mode == "1" else 8
    clear = image.info.get("transparency")
    if image.mode == "P":
        table = _color_table(image)
        if image.format == "GIF":
            bits = (len(table) - 1).bit_length()
        return _indexed(path, np.asarray(image), table, clear, bits)
    if image.mode in ("1", "L"):
        # Pillow stretches shallow greys to 0..255, but leaves a PNG's transparent one as it was.
        levels = 1 << bits if image.format == "PNG" or image.mode == "1" else PALETTE_SIZE
        step = 255 // (levels - 1)
        table = np.full((levels, 4), 255, np.uint8)
        table[:, :3] = np.arange(levels)[:, None] * step
        if isinstance(clear, int) and clear >= levels:
            clear //= step
        return _indexed(path, np.asarray(image.convert("L")) // step, table, clear, bits)
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
        grey = np.asarray(image)
        alpha = np.where(grey == clear, 0, 255)
        return Picture(path, np.dstack([*[grey >> 8] * 3, alpha]).astype(np.uint8))
    if bits == 16 and isinstance(clear, tuple):
        image.info["transparency"] = tuple(level >> 8 for level in clear)
    if image.format == "BMP" and "BGR;15" in layout:
        image = _with_bmp_alpha(path, image)
    elif image.format in ("JPEG", "MPO") and image.getexif().get(_EXIF_ORIENTATION, 1) != 1:
        from PIL import ImageOps

        image = ImageOps.exif_transpose(image)  # Cameras store a photo as the sensor lay.
    return Picture(path, np.asarray(image.convert("RGBA")))


def _with_bmp_alpha(path: Path, image: Image.Image) -> Image.Image:
    """Read a 16-bit BMP again if it has an alpha bit (A1 R5 G5 B5), which Pillow passes over."""
    _, _, offset, (_, stride, direction) = getattr(image, "tile")[0]  # noqa: B009
    with path.open("rb") as file:
        header_size, alpha_mask = struct.unpack("<14xI48xI", file.read(70).ljust(70, b"\0"))
        if header_size < 56 or alpha_mask != 0x8000:
            return image
        file.seek(offset)
        data = file.read(stride * image.height)
    return Image.frombytes("RGBA", image.size, data, "raw", "BGRA;15", stride, direction)


def _color_table(image: Image.Image) -> Bytes:
    image.load()
    return np.frombuffer(image.im.getpalette("RGBA", "RGBA"), np.uint8).reshape(-1, 4)


def _indexed(path: Path, pixels: Bytes, colors: Bytes, clear: object, bits: int) -> Picture:
    table = np.zeros((PALETTE_SIZE, 4), np.uint8)
    table[:, 3] = 255
    table[: len(colors)] = colors
    if isinstance(clear, bytes):
        table[: len(clear), 3] = list(clear[:PALETTE_SIZE])
    elif isinstance(clear, int) and clear < PALETTE_SIZE:
        table[clear, 3] = 0
    return Picture(path, pixels, table, 1 if bits <= 1 else 4 if bits <= 4 else 8, len(colors))
