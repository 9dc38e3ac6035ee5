"""WAV files. Python's `wave` writes them, but cannot read the float files that editors save."""

import io
import struct
import wave

import numpy as np
from numpy.typing import NDArray

from dsengine.audio.samples import MAX_SECONDS, RATE, Samples
from dsengine.errors import BadFileError
from dsengine.files import StrPath, read_bytes, write_file

MAX_BYTES = 128 << 20
MAX_CHUNKS = 1000
PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
UNKNOWN_SIZE = 0x7FFF_F000  # A program that writes to a pipe gives this size or more.
REMEDY = "Export it again as a 16-bit PCM WAV file."


def read_wav(path: StrPath) -> tuple[Samples, int]:
    """Return a file's samples, mixed down to one channel, and their rate."""
    header, body = _chunks(path, memoryview(read_bytes(path, limit=MAX_BYTES)))
    kind, channels, rate, _, block, _ = struct.unpack_from("<HHIIHH", header)
    if kind == EXTENSIBLE:
        kind = int.from_bytes(header[24:26], "little")
    if channels == 0 or block % channels or not 1000 <= rate <= 384_000:
        raise BadFileError(path, f"has a damaged header. {REMEDY}")
    width = block // channels
    if width not in {PCM: (1, 2, 3, 4), FLOAT: (4, 8)}.get(kind, ()):
        raise BadFileError(path, f"is compressed or in an unusual format. {REMEDY}")
    count = len(body) // block
    if count == 0:
        raise BadFileError(path, f"holds no sound. {REMEDY}")
    if count > MAX_SECONDS * rate:
        raise BadFileError(path, f"is over the limit of {MAX_SECONDS} seconds. Trim it.")
    samples = _decode(body[: count * block], kind, width)
    return samples.reshape(count, channels).mean(axis=1, dtype=np.float32), rate


def _chunks(path: StrPath, data: memoryview) -> tuple[memoryview, memoryview]:
    """Return the format chunk and the data chunk."""
    if bytes(data[:4]) != b"RIFF" or bytes(data[8:12]) != b"WAVE":
        raise BadFileError(path, f"is {'not a WAV file' if data else 'empty'}. {REMEDY}")
    header, at = data[:0], 12
    for _ in range(MAX_CHUNKS):
        if at + 8 > len(data):
            break
        name, size = struct.unpack_from("<4sI", data, at)
        chunk = data[at + 8 : at + 8 + size]
        if name == b"fmt ":
            header = chunk
        elif name == b"data" and len(header) >= 16 and (len(chunk) == size or size >= UNKNOWN_SIZE):
            return header, chunk
        at += 8 + size + size % 2
    raise BadFileError(path, f"is cut short or damaged. {REMEDY}")


def _decode(body: memoryview, kind: int, width: int) -> Samples:
    if kind == FLOAT:
        with np.errstate(invalid="ignore"):
            floats = np.frombuffer(body, f"<f{width}").clip(-1, 1)
            return np.asarray(np.nan_to_num(floats), np.float32)
    # Every width becomes the top of a 32-bit word. Only 8-bit samples are unsigned.
    words = np.zeros((len(body) // width, 4), np.uint8)
    words[:, 4 - width :] = np.frombuffer(body, np.uint8).reshape(-1, width)
    if width == 1:
        words[:, 3] ^= 0x80
    samples: Samples = words.view("<i4")[:, 0].astype(np.float32) / np.float32(2**31)
    return samples


def write_wav(path: StrPath, pcm: NDArray[np.int16]) -> None:
    """Write int16[count, channels]."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setnchannels(pcm.shape[1])
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(pcm.tobytes())
    write_file(path, buffer.getvalue())
