"""Seeded random use of the whole stage, in a process whose kernels check their bounds."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import dsengine as ds
from tests.stage.pictures import noise


def kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("dsengine.stage.")]
    names = [getattr(it, "dispatcher", it) for module in modules for it in vars(module).values()]
    return {it for it in names if hasattr(it, "signatures")}


def play(seed):
    random, screen = np.random.default_rng(seed), ds.Screen()
    screen.world = ds.World(*random.choice([0, 64, 256, 2048], 2).tolist())
    sheets = [noise(*random.integers(1, 90, 2), frames=3) for _ in range(4)]
    group, canvas = ds.Group(), screen.canvas()
    floor = screen.rotating_background(sheets[0], repeat=bool(seed % 2))

    def far(*shape):
        return random.normal(100, 10.0 ** random.integers(1, 8), shape or None)

    def some():
        return group[random.integers(len(group))]

    actions = [
        lambda: some().explode(grid=random.integers(1, 9), scatter=0.3, keep=seed % 2),
        lambda: some().implode(frames=random.integers(1, 9), speed=far()),
        lambda: some().stretch(*random.uniform(0, 8, 2)),
        lambda: some().move_to(far(), far()),
        lambda: some().contains(far(), far()),
        lambda: setattr(some(), "spin", far()),
        lambda: setattr(some(), "sheet", sheets[random.integers(4)]),
        lambda: setattr(some(), "fixed", True),
        lambda: screen.camera.look_at(far(), far()),
        lambda: ds.collisions(group),
        lambda: canvas.touches(some()),
        lambda: canvas.lines(far(9, 4), "red"),
        lambda: canvas.rects(far(9, 4), "red"),
        lambda: canvas.circle(*far(3), "red"),
        lambda: canvas.text("edge\ncase", *far(2), scale=random.integers(1, 40)),
        lambda: canvas.stamp(sheets[1], *far(2)),
        lambda: floor.lay_flat(int(far())),
    ]
    for _ in range(200):
        group.add(screen.sprite(sheets[random.integers(4)], *random.uniform(-50, 250, 2)))
        actions[random.integers(len(actions))]()
        screen.advance()
        screen.commit()
    group.remove_all()
    for _ in range(40):
        screen.advance()
    assert (screen.stats.sprites, screen.stats.slots) == (0, 0)


def test_nothing_is_out_of_bounds_leaked_or_compiled_after_warming_up():
    run = subprocess.run(
        [sys.executable, "-m", "tests.stage.test_random_use"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr


if __name__ == "__main__":
    ds.warm_up()
    assert {len(kernel.signatures) for kernel in kernels()} == {1}
    for seed in range(8):
        play(seed)
    assert {len(kernel.signatures) for kernel in kernels()} == {1}
