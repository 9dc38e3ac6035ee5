import io
import random
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from dsengine.errors import BadFileError, LimitError
from dsengine.video import Engine, load_snapshot, save_snapshot
from tests.video.states import ARRAYS, noise

DATA = Path(__file__).parent / "data"
VERSION_1 = DATA / "version-1.npz"


@pytest.fixture
def changed(tmp_path):
    """Write the version 1 file again, with some arrays replaced, or removed by None."""

    def write(**changes):
        with np.load(VERSION_1) as stored:
            arrays = {**stored, **changes}
        path = tmp_path / "changed.npz"
        np.savez(path, **{name: array for name, array in arrays.items() if array is not None})
        return path

    return write


@pytest.mark.parametrize("seed", [2, 6], ids=["main", "sub"])
def test_round_trip(tmp_path, seed):
    engine, path = noise(seed), tmp_path / "écran"
    save_snapshot(engine, path)
    loaded = load_snapshot(path)
    assert loaded.main == engine.main
    for name in (*ARRAYS, "hblank"):
        np.testing.assert_array_equal(getattr(loaded, name), getattr(engine, name), name)
    with np.load(path) as stored:
        assert stored["version"] == 1


def test_version_1_still_opens():
    engine = load_snapshot(VERSION_1)
    frame = engine.render()
    assert not engine.main
    assert frame[0, 0].tolist() == [251, 0, 0, 255]
    assert frame[96, 0].tolist() == [0, 0, 251, 255]
    assert (frame[20:28, 10:18] == [0, 251, 0, 255]).all()


def test_other_integer_types_and_orders_read_the_same(changed):
    rows = [[1, 0x05000000, 3], [4, 0x05000002, 6]]
    path = changed(palette=np.arange(512, dtype=">i8"), hblank=np.asfortranarray(rows), engine=0)
    engine = load_snapshot(path)
    assert engine.main
    assert engine.palette.tolist() == list(range(512))
    assert engine.hblank.tolist() == rows


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2 snapshot.*Upgrade dsengine"),
        ({"engine": 2}, "'engine' is 2"),
        ({"oam": None}, "has no 'oam' array"),
        ({"regs": np.zeros(55, np.uint16)}, r"'regs' has the shape \(55,\), but must be \(56,\)"),
        ({"bg_vram": np.zeros(131073, np.uint8)}, r"must be at most \(131072,\)"),
        ({"obj_vram": np.uint8(0)}, r"'obj_vram' has the shape \(\)"),
        ({"hblank": np.zeros((2, 4), np.int32)}, "'hblank' has the shape"),
        ({"palette": np.zeros(512)}, "'palette' holds float64"),
        ({"palette": np.full(512, -1)}, "values that do not fit uint16"),
        ({"palette": np.full(512, None)}, "'palette' holds object"),
    ],
)
def test_wrong_contents_are_named(changed, changes, message):
    with pytest.raises(BadFileError, match=f"changed.npz: .*{message}"):
        load_snapshot(changed(**changes))


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n", VERSION_1.read_bytes()[:-30]], ids=len)
def test_other_files_are_refused(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(BadFileError, match="file: is not a snapshot"):
        load_snapshot(tmp_path / "file")


@pytest.mark.parametrize(
    ("claimed", "method", "message"),
    [
        (1 << 40, zipfile.ZIP_DEFLATED, "has the shape"),
        (16, zipfile.ZIP_DEFLATED, "damaged"),
        (16, zipfile.ZIP_BZIP2, "compressed in a way"),
    ],
)
def test_a_huge_array_is_never_unpacked(changed, claimed, method, message):
    path, header = changed(bg_vram=None), io.BytesIO()
    description = {"descr": "|u1", "fortran_order": False, "shape": (claimed,)}
    np.lib.format.write_array_header_1_0(header, description)
    with zipfile.ZipFile(path, "a", method) as archive:
        archive.writestr("bg_vram.npy", header.getvalue() + bytes(40 << 20))
    tracemalloc.start()
    try:
        with pytest.raises(BadFileError, match=message):
            load_snapshot(path)
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()


def test_damaged_files_are_refused_or_read_unchanged(tmp_path):
    chance, path = random.Random(1), tmp_path / "damaged.npz"
    original, refused = load_snapshot(VERSION_1).render(), 0
    for _ in range(150):
        data = bytearray(VERSION_1.read_bytes())
        data[chance.randrange(len(data))] ^= chance.randrange(1, 256)
        path.write_bytes(data)
        try:
            np.testing.assert_array_equal(load_snapshot(path).render(), original)
        except BadFileError:
            refused += 1
    assert refused > 50


def test_a_snapshot_that_could_not_be_read_is_not_written(tmp_path):
    engine = Engine()
    engine.hblank = np.zeros((262145, 3), np.int32)
    with pytest.raises(LimitError, match="holds 262,144"):
        save_snapshot(engine, tmp_path / "big.npz")
    assert not list(tmp_path.iterdir())
