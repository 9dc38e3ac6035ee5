from tests.video.test_safety import run_python

PROGRAM = """
import sys
from dsengine.stage import layout, warm_up
from dsengine.video.compositor import compose

{}
waits = []
warm_up(lambda: waits.append(1))
print(bool(waits), *(len(it.stats.cache_hits) for it in (layout.place.dispatcher, compose)))
"""


def start(cache, change=""):
    result = run_python("-c", PROGRAM.format(change), NUMBA_CACHE_DIR=str(cache))
    assert result.stderr == ""
    return result.stdout.split()


def test_only_a_first_start_waits_and_it_compiles_nothing_itself(tmp_path):
    assert start(tmp_path) == ["True", "1", "1"]
    assert start(tmp_path) == ["False", "1", "1"]


def test_what_the_other_processes_fail_to_compile_is_compiled_here(tmp_path):
    assert start(tmp_path, "sys.executable = 'false'")[1:] == ["0", "0"]
