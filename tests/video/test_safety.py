"""Any bits at all give a frame, the same each time, and touch nothing that they should not."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from dsengine.video import Engine
from dsengine.video.engine import FRAME_SHAPE
from dsengine.video.state import STATE
from dsengine.video.vector import LANES
from tests.video.states import ARRAYS, digests, noise

ROOT = Path(__file__).parents[2]
GUARD = 4096


def run_python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    "processor",
    [
        pytest.param({}, id="this processor"),
        pytest.param({"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}, id="16-byte vectors"),
        pytest.param(
            {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"},
            id="32-byte vectors",
            marks=pytest.mark.skipif(LANES != 64, reason="this processor has none wider"),
        ),
    ],
)
def test_random_states_stay_in_bounds_and_draw_the_same(processor):
    result = run_python("-m", "tests.video.states", "60", NUMBA_BOUNDSCHECK="1", **processor)
    assert result.returncode == 0, result.stderr
    assert [int(word) for word in result.stdout.split()] == digests(60)


def test_bounds_checking_covers_both_ends_of_a_vector():
    program = """
import numba, numpy as np
from dsengine.video import vector as vec
copy = numba.njit(lambda array, to, start: vec.store(array, to, vec.load(array, start, 8)))
for place in ((0, 8), (9, 0), (0, 9), (-1, 0), (0, -1)):
    try:
        copy(np.zeros(16, np.uint16), *place)
        print("allowed")
    except IndexError:
        print("refused")
"""
    result = run_python("-c", program, NUMBA_BOUNDSCHECK="1")
    assert result.stdout.split() == ["allowed"] + 4 * ["refused"], result.stderr


@pytest.mark.parametrize("seed", range(30))
def test_guard_bytes_and_state_are_untouched(seed):
    source = noise(seed)
    # The frame is at an odd address, so nothing may rely on its alignment either.
    sizes = STATE.itemsize, int(np.prod(FRAME_SHAPE))
    blocks = [np.full(size + 2 * GUARD + 8, 0xA5, np.uint8) for size in sizes]
    engine = Engine(source.main, blocks[1][GUARD + 1 : -GUARD - 7].reshape(FRAME_SHAPE))
    blocks[0][GUARD : -GUARD - 8] = source._state.view(np.uint8)
    engine._state = blocks[0][GUARD : -GUARD - 8].view(STATE)
    engine.hblank = source.hblank.copy()

    first = engine.render().copy()
    assert all((block[:GUARD] == 0xA5).all() for block in blocks)
    assert (blocks[0][-GUARD - 8 :] == 0xA5).all()
    assert (blocks[1][-GUARD - 7 :] == 0xA5).all()
    assert blocks[1][GUARD] == 0xA5
    for name in (*ARRAYS, "hblank"):
        np.testing.assert_array_equal(getattr(engine, name), getattr(source, name), name)
    assert (first[..., 3] == 255).all()
    np.testing.assert_array_equal(engine.render(), first)
    np.testing.assert_array_equal(source.render(), first)
