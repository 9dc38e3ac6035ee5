"""Every pixel of every frame: against melonDS's frames, and against the rules on random scenes."""

from pathlib import Path

import numpy as np
import pytest

from dsengine.video import Engine, load_snapshot
from dsengine.video import registers as reg
from tests.video.model import Model
from tests.video.states import ARRAYS, scene

DATA = Path(__file__).parent / "data"
REFERENCES = sorted(DATA.glob("*/*.npz"))


def expected_frame(path):
    with np.load(path) as arrays:
        return arrays["expected"]


def test_all_the_references_are_here():
    assert len(REFERENCES) == 115


@pytest.mark.parametrize("path", REFERENCES, ids=lambda path: path.stem)
def test_reference_frame(path):
    levels = expected_frame(path)
    frame = load_snapshot(path).render()
    np.testing.assert_array_equal(frame[..., :3], levels << 2 | levels >> 4)
    assert (frame[..., 3] == 255).all()


@pytest.mark.parametrize("path", REFERENCES[2::8], ids=lambda path: path.stem)
def test_the_model_agrees_with_the_reference(path):
    np.testing.assert_array_equal(Model(load_snapshot(path)).frame(), expected_frame(path))


@pytest.mark.parametrize("seed", range(40))
def test_random_scene_follows_the_rules(seed):
    engine = scene(seed)
    np.testing.assert_array_equal(engine.render()[..., :3] >> 2, Model(engine).frame())


def test_a_frame_owes_nothing_to_the_one_before():
    engines = {True: Engine(), False: Engine(main=False)}
    for path in REFERENCES:
        source = load_snapshot(path)
        engine = engines[source.main]
        for name in (*ARRAYS, "hblank"):
            setattr(engine, name, getattr(source, name))
        np.testing.assert_array_equal(
            engine.render()[..., :3] >> 2, expected_frame(path), path.stem
        )


@pytest.mark.parametrize("used", [1, 16, 17, 32, 33, 128, 129, 256])
def test_palettes_that_end_in_black(used):
    """The size of the used part of the palettes chooses how colours are looked up."""
    engine = load_snapshot(DATA / "bench" / "typical.npz")
    engine.palette.reshape(2, 256)[:, used:] = 0
    engine.hblank = [(100, reg.PALETTE_ADDRESS + 2 * (used & 255), 0x7FFF)]
    np.testing.assert_array_equal(engine.render()[..., :3] >> 2, Model(engine).frame())


@pytest.mark.parametrize("size", range(4))
def test_a_wave_over_a_mostly_blank_layer(size):
    engine = Engine()
    engine.regs[:2] = reg.SHOW_BG0, 1
    engine.regs[reg.BGCNT] = reg.pack(reg.BG_SIZE, size) | reg.pack(reg.BG_MAP_BLOCK, 1)
    engine.palette = np.arange(512) * 63
    engine.bg_vram[32:64] = np.arange(32) * 7
    engine.bg_vram[0x800:0x2800].view(np.uint16)[::149] = 1
    engine.hblank = [
        (y, reg.REGISTER_ADDRESS + 2 * register, round(40 * np.sin(y / period)) & 511)
        for y in range(96, 192)
        for register, period in ((reg.BGHOFS, 5), (reg.BGVOFS, 17))
    ]
    expected = Model(engine).frame()
    assert expected.any()
    np.testing.assert_array_equal(engine.render()[..., :3] >> 2, expected)
