"""Lanternwake's frames, with the rules run and both screens drawn.

A seed always plays the same frames, so each is timed in several runs and its quickest time is
kept. That removes the machine's interruptions and whatever a process pays only once, and leaves
the hitches that come round again. The first-run rows show what is paid only once: they are one run
in a new process, in the thread's own CPU time, which leaves out the interruptions.
"""

import gc
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.rules.creatures import KINDS
from lanternwake.scenes import endless_play, intro

CROWD = 120
FRAME_US = 1e6 / 60


def frame_times(
    first: Callable[[Cabinet], ds.Scene],
    cabinet: Cabinet,
    *,
    frames: int,
    runs: int,
    before: Callable[[ds.Console], None] = lambda console: None,
    clock: Callable[[], float] = time.perf_counter,
) -> np.ndarray:
    """The microseconds that each frame takes. `before` is not timed."""
    times = np.zeros((runs, frames))
    for run in range(runs):
        console = ds.Console(lambda: first(cabinet), seed=1, controls=cabinet.controls)
        gc.collect()
        gc.freeze()  # As ds.run does.
        for frame in range(frames):
            before(console)
            began = clock()
            console.step()
            console.render()
            times[run, frame] = clock() - began
        gc.unfreeze()
    return times.min(axis=0) * 1e6


def worst_of_first_run(first: Callable[[Cabinet], ds.Scene], frames: int) -> float:
    """The microseconds of the longest frame, in a process that has played nothing yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return float(process.submit(_first_run, first, frames).result().max())


def _first_run(first: Callable[[Cabinet], ds.Scene], frames: int) -> np.ndarray:
    ds.warm_up()
    cabinet = Cabinet(autopilot=True)
    return frame_times(first, cabinet, frames=frames, runs=1, clock=time.thread_time)


def keep_crowded(console: ds.Console) -> None:
    """Top the reef up with creatures of every kind, and let nothing end the wave."""
    reef, random = console.scene.game.reef, console.random.stream("crowd")
    reef.wick.grace = 2
    reef.refill_air()
    if reef.lamps_lit == len(reef.lamps) - 1:
        next(lamp for lamp in reef.lamps if lamp.lit).put_out()
    while len(reef.creatures) < CROWD:
        kind = random.choice(list(KINDS.values()))
        reef.director.add(kind(reef, random.uniform(0, 1536), random.uniform(30, 150)))


def measure(quick: bool) -> list[dict]:
    """Each row is set beside its budget."""
    ds.warm_up()
    cabinet = Cabinet(wave=15, autopilot=True)
    runs, frames = (1, 300) if quick else (3, 12_000)
    play = frame_times(endless_play, cabinet, frames=frames, runs=runs)
    crowd = frame_times(endless_play, cabinet, frames=frames // 6, runs=runs, before=keep_crowded)
    attract = frame_times(intro, cabinet, frames=frames // 2, runs=runs)
    rows = (
        ("wave 15: mean frame", play.mean(), 300),
        ("wave 15: 99.9th percentile", np.percentile(play, 99.9), 4000),
        ("wave 15: worst frame, scene changes included", play.max(), 4000),
        ("attract loop: worst frame, scene changes included", attract.max(), 4000),
        ("first run from wave 1: worst frame", worst_of_first_run(endless_play, frames), 4000),
        (
            "first run of the attract loop: worst frame",
            worst_of_first_run(intro, frames // 2),
            4000,
        ),
        (f"{CROWD} creatures: mean frame", crowd.mean(), FRAME_US / 10),
    )
    return [
        {"name": name, "ours_us": float(ours), "peer": "budget", "peer_us": budget, "target": 1}
        for name, ours, budget in rows
    ]


if __name__ == "__main__":
    for row in measure(quick=False):
        print(f"{row['name']:52}{row['ours_us']:8.0f} µs   (budget {row['peer_us']:.0f})")
