"""Times start-up, the window, the tools and replays. The window's rows need Linux and Xvfb.

`target` is the speed-up over the peer that we ask for, so "within 4 imports of numba" is 1/4.
Memory is no time: its rows have `megabytes`, and None for `ours_us`.
"""

import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

import dsengine as ds
from dsengine.input import InputFrame
from dsengine.input.replay import CHECK_EVERY, Replay
from dsengine.tools.captures import RecentFrames, save_gif
from dsengine.tools.inspector import PAGES, Inspector

Row = dict[str, Any]

HOUR = 60 * 60 * 60  # Frames.
GAME = "lanternwake"
IN_PLAY = ["--autopilot", "--wave", "15", "--seed", "1"]

# Plays the game as its own command does, noting when each step begins.
TIMED_GAME = f"""
import atexit, json, pathlib, runpy, time
from dsengine.session import Session
times, step = [], Session.step
def timed_step(session):
    if not times:
        print(flush=True)
    times.append(time.monotonic())
    step(session)
Session.step = timed_step
atexit.register(lambda: pathlib.Path("times.json").write_text(json.dumps(times)))
runpy.run_module("{GAME}", run_name="__main__")
"""


class Reef(ds.Scene):
    """Scrolling layers and a hundred sprites, which is hard on a GIF."""

    def start(self) -> None:
        art = ds.load(str(resources.files(GAME) / "assets" / "art.dspack"))
        self.top.background(art["panel"])
        self.bottom.backdrop = ds.gradient("#4acece", "#185a8c")
        self.bottom.background(art["far_1"]).vx = -0.5
        self.bottom.background(art["near_1"]).vx = -1
        self.bottom.world = ds.World(256)
        for name in ("gulper", "glimmer", "burr", "needle", "bubble") * 20:
            x, y = self.random.randint(0, 255), self.random.randint(0, 170)
            self.bottom.sprite(art[name], x, y, vx=self.random.uniform(-1, 1))


def row(name: str, seconds: float | None, peer: str | None = None, **more: Any) -> Row:
    ours = None if seconds is None else seconds * 1e6
    return {"name": name, "ours_us": ours, "peer": peer, "peer_us": None, "target": None} | more


def fastest(job: Callable[[], object], rounds: int, number: int = 1) -> float:
    return min(timeit.repeat(job, repeat=rounds, number=number)) / number


def tool_rows(folder: Path, quick: bool) -> Iterator[Row]:
    rounds = 2 if quick else 7
    yield row("step of an empty scene", fastest(ds.Console(ds.Scene).step, rounds, 5000))

    console, recent = ds.Console(Reef), RecentFrames()
    for _ in range(20 if quick else 160):
        console.step(3)
        recent.offer(console.render(), console.frame_count)
    seconds = fastest(lambda: save_gif(folder / "reef.gif", recent.take()), rounds // 2)
    yield row(f"GIF: export {len(recent) // 20} s", seconds)
    counts = itertools.count(console.frame_count + 3, 3)
    seconds = fastest(lambda: recent.offer(console.pixels, next(counts)), rounds, 50)
    yield row("GIF: keep a frame", seconds)

    inspector = Inspector(console)
    for page in PAGES:
        inspector.page = page
        yield row(f"inspector: {page}", fastest(inspector.draw, rounds, 20))


def replay_rows(folder: Path, quick: bool) -> Iterator[Row]:
    path, rounds = folder / "hour.replay", 1 if quick else 5
    hour = Replay("dsengine", 0, {}, [], 1, checks=[2**31] * (HOUR // CHECK_EVERY), last_check=0)
    hour.runs = [(10, InputFrame((change % 255,))) for change in range(HOUR // 10)]
    seconds = fastest(lambda: hour.save(path), rounds)
    yield row(f"replay: save an hour, {path.stat().st_size // 1000} kB", seconds)
    yield row("replay: load an hour", fastest(lambda: Replay.load(path), rounds))
    for name, option in (("plain", {}), ("record", {"record": path}), ("play", {"replay": path})):
        options = ds.RunOptions(headless=True, frames=6000, draw_every=0, **option)  # type: ignore[arg-type]
        seconds = min(ds.run(Reef, options=options).seconds for _ in range(rounds))
        yield row(f"replay: a frame, {name}", seconds / 6000)


@contextlib.contextmanager
def x_server() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout is not None
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextlib.contextmanager
def started_game(folder: Path, environment: dict[str, str], *flags: str) -> Iterator[int]:
    """Wait for the game's first step, yield its process id, and then wait for it to end."""
    with subprocess.Popen(
        [sys.executable, "-c", TIMED_GAME, *flags],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as game:
        try:
            if game.stdout is None or not game.stdout.readline():
                raise RuntimeError(f"{GAME} did not start")
            yield game.pid
            game.wait(30)
        finally:
            game.kill()


def start_up_rows(folder: Path, environment: dict[str, str], quick: bool) -> Iterator[Row]:
    def first_frame(**changes: str) -> float:
        began = time.monotonic()
        with started_game(folder, environment | changes, "--frames", "1"):
            return time.monotonic() - began

    def python(*arguments: str) -> float:
        command = [sys.executable, *arguments]
        return fastest(lambda: subprocess.check_output(command), 1)

    first_frame()
    rounds = [
        (python("-c", "import numba"), first_frame(), python("-m", "dsengine", "--help"))
        for _ in range(1 if quick else 7)
    ]
    unit, warm, usage = np.min(rounds, axis=0).tolist()
    yield row("start-up: dsengine --help", usage, "import numba", peer_us=unit * 1e6)
    yield row("start-up: first frame", warm, "import numba", peer_us=unit * 1e6, target=1 / 4)
    if not quick:
        cold = first_frame(NUMBA_CACHE_DIR=str(folder / "empty cache"))
        yield row("start-up: the very first", cold, "import numba", peer_us=unit * 1e6, target=0.02)


def window_rows(folder: Path, environment: dict[str, str], quick: bool) -> Iterator[Row]:
    def xdotool(*words: str) -> None:
        subprocess.run(["xdotool", *words], env=environment, check=True)

    def cpu_seconds() -> float:
        fields = Path(f"/proc/{game}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(field: str) -> float:
        status = Path(f"/proc/{game}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6

    def watch(seconds: float) -> tuple[float, float, float]:
        """Return when it began and ended, and the share of one core that the game took."""
        began, used = time.monotonic(), cpu_seconds()
        time.sleep(seconds)
        ended = time.monotonic()
        return began, ended, (cpu_seconds() - used) / (ended - began)

    with started_game(folder, environment, *IN_PLAY) as game:
        xdotool("search", "--name", "F1: keys", "windowfocus", "--sync")
        xdotool("key", "Return", "sleep", "0.5")
        playing = watch(2 if quick else 60)
        memory = megabytes("VmRSS")
        xdotool("key", "F9")
        exporting = watch(1 if quick else 3)
        xdotool("key", "F5")
        paused = watch(1 if quick else 10)
        peak = megabytes("VmHWM")
        os.kill(game, signal.SIGINT)
    times = np.array(json.loads((folder / "times.json").read_text()))
    gaps, export_gaps = (
        np.diff(times[(times > a) & (times < b)]) for a, b, _ in (playing, exporting)
    )
    yield row(f"window: a step, {1 / gaps.mean():.2f} a second", gaps.mean())
    yield row("window: longest wait for a step", gaps.max())
    yield row("window: longest wait while a GIF is saved", export_gaps.max())
    yield row(f"window: CPU a second in play, {playing[2]:.1%}", playing[2])
    yield row(f"window: CPU a second when paused, {paused[2]:.1%}", paused[2])
    yield row("window: memory in play", None, megabytes=memory)
    yield row("window: peak memory, with a GIF saved", None, megabytes=peak)


def measure(quick: bool) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [*tool_rows(folder, quick), *replay_rows(folder, quick)]
        if not (sys.platform == "linux" and shutil.which("Xvfb") and shutil.which("xdotool")):
            print(
                "Start-up and the window are not timed without Xvfb and xdotool.", file=sys.stderr
            )
            return rows
        with x_server() as display:
            environment = os.environ | {"DISPLAY": display, "DSENGINE_HOME": name}
            rows += start_up_rows(folder, environment, quick)
            if not quick:  # The run that has to compile is the one that could hold most memory.
                environment["NUMBA_CACHE_DIR"] = str(folder / "second empty cache")
            rows += window_rows(folder, environment, quick)
    return rows


if __name__ == "__main__":
    for found in measure(quick="--quick" in sys.argv):
        if found["ours_us"] is None:
            print(f"{found['name']:46}{found['megabytes']:13.0f} MB")
        else:
            units = (
                f"{found['ours_us'] / found['peer_us']:7.1f} x {found['peer']}"
                if found["peer"]
                else ""
            )
            print(f"{found['name']:46}{found['ours_us']:13.1f} µs{units}")
