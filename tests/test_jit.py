"""The kernel cache, tried on a small package in fresh processes."""

import os
import subprocess
import sys

import numpy as np
import pytest

from dsengine.jit import SteadyKernel, inline, kernel, routine

KERNELS = """
from dsengine.jit import kernel
from toy.helpers import scale

@kernel
def scaled(array, index):
    return scale(array[index])
"""
HELPERS = """
from dsengine.jit import inline
from . import constants

@inline
def scale(number):
    return number * constants.FACTOR
"""
PROGRAM = """
import numpy as np
from dsengine.jit import on_compile
from toy.kernels import scaled

with on_compile(lambda: print("compiling")):
    try:
        print(scaled(np.arange(8)[:4], 5))
    except IndexError:
        print("refused")
"""


@pytest.fixture
def toy(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    sources = {"__init__": "", "kernels": KERNELS, "helpers": HELPERS, "constants": "FACTOR = 2"}
    for name, source in sources.items():
        (package / f"{name}.py").write_text(source)
    return package


def run(toy, **changes):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    result = subprocess.run(
        [sys.executable, "-B", "-c", PROGRAM],
        cwd=toy.parent,
        env=kept | changes,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_turning_the_compiler_off_is_explained(toy):
    with pytest.raises(AssertionError, match="Unset NUMBA_DISABLE_JIT"):
        run(toy, NUMBA_DISABLE_JIT="1")


def test_the_cache_follows_what_a_kernel_imports(toy):
    assert run(toy) == ["compiling", "10"]
    (toy / "unrelated.py").write_text("FACTOR = 9")
    assert run(toy) == ["10"]
    (toy / "constants.py").write_text("FACTOR = 3")
    assert run(toy) == ["compiling", "15"]


def test_checked_and_unchecked_code_are_cached_apart(toy):
    assert run(toy) == ["compiling", "10"]
    assert run(toy, NUMBA_BOUNDSCHECK="1") == ["compiling", "refused"]
    assert run(toy) == ["10"]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_truncated_cache_is_rebuilt(toy, pattern):
    run(toy)
    (path,) = toy.rglob(pattern)
    path.write_bytes(path.read_bytes()[:40])
    assert run(toy) == ["compiling", "10"]
    assert run(toy) == ["10"]


def test_old_code_under_a_new_index_is_not_run(toy):
    run(toy)
    (path,) = toy.rglob("*.nbc")
    old_code = path.read_bytes()
    (toy / "constants.py").write_text("FACTOR = 3")
    run(toy)
    path.write_bytes(old_code)  # As if the disk had filled between the two writes.
    assert run(toy) == ["compiling", "15"]


def test_kernels_run_with_nowhere_to_cache(toy):
    blocked = toy / "__pycache__"
    blocked.write_text("a file, so no folder can be made here")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(blocked))
    assert run(toy, **homes) == ["compiling", "10"]
    assert not list(toy.parent.rglob("*.nbi"))


def test_helpers_work_in_kernels_and_in_python():
    @routine
    def difference(first, second):
        return first - second

    @inline
    def negated(number):
        return difference(second=number, first=0)

    @kernel
    def both(number):
        return negated(number), negated(number / 2)

    both._cache.disable()  # A closure over functions gets a new cache entry on every run.
    assert both(3) == (-3, -1.5)
    assert negated(3) == -3


def test_a_steady_kernel_gives_the_same_answers_after_its_first_call():
    @SteadyKernel
    def element(array, index):
        return array[index]

    squares = np.arange(9) ** 2
    assert [element.call(squares, index) for index in (2, 3, np.int64(4))] == [4, 9, 16]
    assert element.call(squares[5:], 1) == 36


def test_bounds_checking_catches_a_steady_kernel_given_another_type(monkeypatch):
    monkeypatch.setattr("numba.config.BOUNDSCHECK", 1)

    @SteadyKernel
    def first(array):
        return array[0]

    assert first.call(np.array([7])) == 7
    with pytest.raises(TypeError, match="No matching definition"):
        first.call(np.array([7.0]))
