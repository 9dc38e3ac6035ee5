from tests.video.test_safety import run_python

PROGRAM = """
from dsengine.stage import layout, warm_up
from dsengine.video.compositor import compose

warm_up()
print(*(len(kernel.stats.cache_hits) for kernel in (layout.place, compose)))
"""


def test_a_first_start_has_the_compositor_compiled_beside_it(tmp_path):
    result = run_python("-c", PROGRAM, NUMBA_CACHE_DIR=str(tmp_path))
    assert (result.stdout.split(), result.stderr) == (["0", "1"], "")
