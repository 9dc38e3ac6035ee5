"""Whole frames through the public API, beside the same frames in pygame-ce and Pyxel."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.workloads import with_dsengine, with_pygame, with_pyxel
from benchmarks.workloads.scenes import Scene

# Name, how many things, and about how many of them are in view if not all.
CASES = [
    ("movers", 128, None),
    ("movers", 32, None),
    ("scripted", 128, None),
    ("scripted", 32, None),
    ("parallax", 128, None),
    ("spin", 128, None),
    ("bursts", 10, None),
    ("crowd", 120, 100),
    ("crowd", 1_200, 100),
    ("crowd", 12_000, 100),
    ("raster", 1, None),
    ("canvas", 100, None),
    ("hits", 120, 80),
    ("hits", 1_200, 80),
    ("hits", 12_000, 80),
]
# The share of pixels that must agree. Engines round turned pictures and line steps differently,
# and the art is noise, so a turned picture that is half a pixel out agrees in few of them.
AGREEMENT = {"spin": 0.15, "canvas": 0.9, "scripted": 0.9}
BATCH = 32

Runner = tuple[Iterator[Any], Callable[[Any], np.ndarray]]


def runners(name: str, scene: Scene) -> dict[str, Runner]:
    """Each engine's frames, and how to read one."""
    found = {"dsengine": (getattr(with_dsengine, name)(scene), with_dsengine.to_rgb)}
    for depth in with_pygame.DEPTHS.get(name, (8, 32)):
        frames = getattr(with_pygame, name)(scene, depth)
        found[f"pygame-ce {depth}-bit"] = frames, with_pygame.to_rgb
    if hasattr(with_pyxel, name):
        found["Pyxel"] = getattr(with_pyxel, name)(scene), with_pyxel.to_rgb
    return found


def check_same_scene(name: str, engines: dict[str, Runner]) -> None:
    """Stop if a peer's 50th frame is not ours."""
    pictures = {
        engine: to_rgb(next(itertools.islice(frames, 49, None))).astype(int)
        for engine, (frames, to_rgb) in engines.items()
    }
    for engine, picture in pictures.items():
        agreement = (abs(picture - pictures["dsengine"]).max(axis=2) <= 8).mean()
        if agreement < AGREEMENT.get(name, 0.98):
            raise SystemExit(f"{name}: {engine} draws another scene ({agreement:.0%} agrees)")


def least_times(engines: dict[str, Runner], rounds: int) -> dict[str, float]:
    """Microseconds a frame in each engine's best batch, with the engines taking turns."""
    best = dict.fromkeys(engines, float("inf"))
    for _ in range(rounds):
        for engine, (frames, _) in engines.items():
            start = time.perf_counter()
            deque(itertools.islice(frames, BATCH), maxlen=0)
            best[engine] = min(best[engine], (time.perf_counter() - start) / BATCH * 1e6)
    return best


def measure(quick: bool, only: str = "") -> list[dict]:
    """A row for each case, against the fastest peer. The seed is new on every full run."""
    seed = 0 if quick else time.time_ns()
    rows = []
    for name, count, in_view in CASES:
        if not name.startswith(only):
            continue
        engines = runners(name, Scene(seed, count, in_view=in_view))
        check_same_scene(name, engines)
        times = least_times(engines, 2 if quick else 60)
        ours, peer = times.pop("dsengine"), min(times, key=times.__getitem__)
        label = name if count == 1 else f"{name}, {count:,}"
        rows.append(
            {"name": label, "ours_us": ours, "peer": peer, "peer_us": times[peer], "target": 2}
            | {"others": times}
        )
    return rows
