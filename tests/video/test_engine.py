import copy

import numpy as np
import pytest

from dsengine.video import Engine, warm_up
from dsengine.video import registers as reg
from dsengine.video.compositor import compose

RED, GREEN, WHITE = [251, 0, 0, 255], [0, 251, 0, 255], [255, 255, 255, 255]


@pytest.fixture
def engine():
    engine = Engine()
    engine.regs[reg.DISPCNT_HIGH] = 1
    engine.palette[0] = 31
    return engine


def test_a_new_engine_is_off_and_white():
    assert (Engine().render() == WHITE).all()


@pytest.mark.parametrize(("main", "bg_kib", "obj_kib"), [(True, 512, 256), (False, 128, 128)])
def test_memory_sizes(main, bg_kib, obj_kib):
    engine = Engine(main)
    assert engine.main is main
    assert (engine.bg_vram.size, engine.obj_vram.size) == (bg_kib << 10, obj_kib << 10)
    assert (engine.regs.shape, engine.palette.shape, engine.oam.shape) == ((56,), (512,), (512,))
    assert (engine.bg_ext_palette.shape, engine.obj_ext_palette.shape) == ((4, 16, 256), (16, 256))


def test_kept_frames_do_not_change(engine):
    before = engine.render()
    engine.palette[0] = 31 << 5
    after = engine.render()
    assert (before == RED).all()
    assert (after == GREEN).all()


def test_two_engines_share_one_buffer(engine):
    both = np.zeros((384, 256, 4), np.uint8)
    top = both[:192]
    assert Engine(pixels=top).render() is top
    engine.render(out=both[192:])
    assert (both[:192] == WHITE).all()
    assert (both[192:] == RED).all()


@pytest.mark.parametrize(
    "frame",
    [
        np.zeros((191, 256, 4), np.uint8),
        np.zeros((192, 256, 4), np.int8),
        np.zeros((192, 512, 4), np.uint8)[:, ::2],
        np.frombuffer(bytes(196608), np.uint8).reshape(192, 256, 4),
        [],
    ],
    ids=["short", "signed", "strided", "read-only", "list"],
)
def test_a_wrong_buffer_is_refused(engine, frame):
    with pytest.raises(ValueError, match="writable, contiguous uint8"):
        engine.render(frame)
    with pytest.raises(ValueError, match="writable, contiguous uint8"):
        Engine(pixels=frame)


def test_assigning_an_array_keeps_earlier_views_live(engine):
    view = engine.palette
    engine.palette = np.full(512, 31 << 5)
    assert view[0] == 31 << 5
    view[0] = 31
    assert (engine.render() == RED).all()


def test_hblank_rows_can_be_edited_in_place(engine):
    rows = engine.hblank = np.array([(10, reg.PALETTE_ADDRESS, 31 << 5)], np.int32)
    assert engine.render()[9:11, 0].tolist() == [RED, GREEN]
    rows[0, 0] = 20
    assert engine.render()[19:21, 0].tolist() == [RED, GREEN]
    engine.hblank = []
    assert (engine.render() == RED).all()


def test_stray_hblank_rows(engine):
    engine.hblank = [
        (5, 0x06000000, 1),  # Nothing is there.
        (10, reg.PALETTE_ADDRESS, 0),
        (3, reg.PALETTE_ADDRESS, 31 << 5),  # Too late, so made at line 10.
        (192, reg.PALETTE_ADDRESS, 0),
    ]
    assert engine.render()[:, 0].tolist() == 10 * [RED] + 182 * [GREEN]


def test_hblank_of_another_shape_is_refused(engine):
    with pytest.raises(ValueError, match=r"\(line, address, value\), not \(1, 2\)"):
        engine.hblank = [(1, 2)]


def test_bit_15_of_a_palette_entry_is_ignored(engine):
    engine.palette[0] |= 0x8000
    assert (engine.render() == RED).all()


def test_a_deep_copy_is_its_own_engine(engine):
    other = copy.deepcopy(engine)
    other.palette[0] = 31 << 5
    assert (other.render() == GREEN).all()
    assert (engine.render() == RED).all()


def test_nothing_is_compiled_after_warm_up(engine):
    warm_up()
    table = np.zeros((4, 6), np.int32)
    frozen = np.frombuffer(bytes(24), np.int32).reshape(2, 3)
    for engine.hblank in (table[:, ::2], table[:3, :3].T, table[:1, :3], frozen, [(1, 2, 3)], []):
        engine.render()
    Engine(main=False).render()
    assert len(compose.signatures) == 1
