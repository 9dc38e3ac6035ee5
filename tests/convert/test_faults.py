"""Runs that are stopped, or that run out of room, while they write."""

import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.convert.support import save, tree

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

COMMAND = "convert a.png b.png --format bin --out {}"
# Sends the process a signal just before it moves its second file into place.
SIGNAL_HOOK = """
renames = []
def hook(event, arguments):
    if event == "os.rename" and str(arguments[1]).startswith("out"):
        renames.append(arguments)
        if len(renames) == 2:
            signal.raise_signal({})
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(hook)
"""


@pytest.fixture
def versions(run):
    """Fill out/ from some art and then change the art. Return the old outputs and the new."""
    for folder, color in (("out", 1), ("new", 5)):
        save("a.png", np.arange(64).reshape(8, 8) % color)
        save("b.png", np.full((64, 64), color))
        run(COMMAND.format(folder))
    return tree("out"), tree("new")


def convert_after(setup):
    ending = f"sys.exit(main({COMMAND.format('out').split()}))"
    script = f"import resource, signal, sys\nfrom dsengine.cli import main\n{setup}\n{ending}"
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_write_is_finished(name, versions):
    result = convert_after(SIGNAL_HOOK.format(f"signal.{name}"))
    assert (result.returncode, result.stderr) == (130, "")
    assert tree("out") == versions[1]


def test_a_kill_leaves_every_file_whole(versions):
    assert convert_after(SIGNAL_HOOK.format("signal.SIGKILL")).returncode == -signal.SIGKILL
    old, new = versions
    assert all(Path("out", name).read_bytes() in (old[name], new[name]) for name in old)


def test_a_full_disk_changes_nothing(versions):
    result = convert_after("resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert result.returncode == 1
    assert "b.img.bin: cannot be written" in result.stderr
    assert tree("out") == versions[0]
