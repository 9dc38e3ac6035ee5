import random
import struct
import wave

import numpy as np
import pytest

from dsengine.audio import Sound
from dsengine.errors import BadFileError


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def wav(body, *, kind=1, bits=16, channels=1, rate=48_000, extensible=False):
    block = channels * bits // 8
    tag = 0xFFFE if extensible else kind
    header = struct.pack("<HHIIHH", tag, channels, rate, rate * block, block, bits)
    if extensible:
        header += struct.pack("<HHIH", 22, bits, 0, kind)
        header += bytes.fromhex("000000001000800000aa00389b71")
    chunks = chunk(b"JUNK", b"odd") + chunk(b"fmt ", header) + chunk(b"data", body)
    return chunk(b"RIFF", b"WAVE" + chunks + chunk(b"LIST", b"INFO"))


@pytest.fixture
def load(tmp_path):
    def load(data):
        path = tmp_path / "Bruit é.WAV"
        path.write_bytes(data)
        return Sound.load(path)

    return load


@pytest.mark.parametrize("extensible", [False, True])
@pytest.mark.parametrize(
    ("kind", "bits", "body"),
    [
        (1, 8, bytes([128, 192, 0])),
        (1, 16, struct.pack("<3h", 0, 1 << 14, -(1 << 15))),
        (1, 24, bytes.fromhex("000000 000040 000080")),
        (1, 32, struct.pack("<3i", 0, 1 << 30, -(1 << 31))),
        (3, 32, struct.pack("<3f", float("nan"), 0.5, -1)),
        (3, 64, struct.pack("<3d", 0, 0.5, -1e300)),
    ],
)
def test_every_depth_reads_the_same(load, kind, bits, body, extensible):
    sound = load(wav(body, kind=kind, bits=bits, extensible=extensible))
    assert (sound.name, sound.samples.tolist()) == ("Bruit é", [0, 0.5, -1])


def test_stereo_is_mixed_down(load):
    assert load(wav(bytes([192, 128, 0, 0]), bits=8, channels=2)).samples.tolist() == [0.25, -1]


def test_a_file_written_to_a_pipe_has_no_size(load):
    data = wav(b"")[:-16] + b"\xff\xff\xff\xff" + struct.pack("<h", 1 << 14)
    assert load(data).samples.tolist() == [0.5]


@pytest.mark.parametrize("rate", [8000, 44_100, 96_000])
def test_other_rates_keep_their_pitch_and_length(load, rate):
    def tone(rate):
        return 0.5 * np.sin(2 * np.pi * 1000 * np.arange(rate // 10) / rate)

    sound = load(wav(tone(rate).astype("<f4").tobytes(), kind=3, bits=32, rate=rate))
    assert sound.samples == pytest.approx(tone(48_000), abs=1e-4)


def test_a_saved_sound_opens_elsewhere_and_is_clipped(tmp_path):
    Sound([0, 0.25, 2, -2]).save(tmp_path / "out.wav")
    with wave.open(str(tmp_path / "out.wav")) as file:
        assert file.getparams()[:4] == (1, 2, 48_000, 4)
        assert file.readframes(4) == struct.pack("<4h", 0, 8192, 32767, -32767)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"OggS" + bytes(60), "not a WAV file"),
        (wav(bytes(100))[:90], "cut short"),
        (wav(b""), "holds no sound"),
        (wav(bytes(8), kind=2), "is compressed"),
        (wav(bytes(8), channels=0), "damaged header"),
        (wav(bytes(301_000), bits=8, rate=1000), "limit of 300 seconds"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_and_explained(load, data, message):
    with pytest.raises(BadFileError, match=f"Bruit é.WAV: .*{message}"):
        load(data)


def test_mangled_files_load_or_are_refused(load):
    rng, refused = random.Random(1), 0
    for _ in range(500):
        data = bytearray(wav(rng.randbytes(48), kind=rng.choice([1, 3]), bits=32, extensible=True))
        for _ in range(2):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 255, rng.randrange(256)])
        try:
            assert load(data).peak < 4
        except BadFileError:
            refused += 1
    assert 50 < refused < 450
