"""The compositor alone, beside pygame-ce and an estimate of melonDS.

Run `python -m benchmarks.compositor`; add `--scenes` to list all 112 family scenes.
"""

import argparse
import itertools
import os
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from dsengine.oam import SPRITE_SIZES
from dsengine.video import Engine, load_snapshot
from dsengine.video import registers as reg
from dsengine.video.engine import new_frame

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

DATA = Path(__file__).parent.parent / "tests" / "video" / "data"
SIZE = (reg.SCREEN_WIDTH, reg.SCREEN_HEIGHT)
STEPS = 16  # Frames in one timing, each with its own state.
MAGENTA = (255, 0, 255)  # The compositor's channels stop at 251, so no pixel has this colour.

# melonDS's time for a frame over the time of each yardstick, measured together on a Zen 3 core.
MELONDS_RATIOS = {"sprites": (2.20, 14.3), "typical": (3.49, 22.8), "worst": (5.24, 34.2)}
MELONDS_TARGETS = {"sprites": 15.0, "typical": 15.0, "worst": 10.0}

Job = Callable[[], float]  # Runs once, and returns microseconds for one frame.


def timed(function: Callable[[], object]) -> Job:
    """Time a function that always does the same work."""

    def job() -> float:
        start = time.perf_counter()
        function()
        return (time.perf_counter() - start) * 1e6

    return job


def yardsticks() -> dict[str, Job]:
    """Two fixed jobs, by which melonDS's figures are carried to this machine."""
    data = bytes(1 << 20)
    table = np.arange(256, dtype=np.uint32)
    indices = np.random.default_rng(0).integers(0, 256, 49152, np.uint8)
    return {"crc32": timed(lambda: zlib.crc32(data)), "take": timed(lambda: table.take(indices))}


def moving_states(engine: Engine) -> list[tuple[Any, Any, Any]]:
    """Registers, OAM and palette for each step: layers scroll, sprites move, colours cycle."""
    speeds = np.random.default_rng(1).integers(-2, 3, (2, 128))
    states = []
    for step in range(STEPS):
        regs, oam = engine.regs.copy(), engine.oam.copy()
        regs[reg.BGHOFS : reg.BGPA] += step
        regs[[reg.BGX, reg.BGX + reg.AFFINE_STRIDE]] += 100 * step
        for attribute, mask in enumerate((reg.OBJ_Y, reg.OBJ_X)):
            words = oam[attribute::4].astype(int)
            oam[attribute::4] = words & ~mask | (words + step * speeds[attribute]) & mask
        states.append((regs, oam, np.roll(engine.palette, step)))
    return states


def ours(path: Path) -> Job:
    """Time whole calls of `render`, with a new state before each."""
    engine, frame = load_snapshot(path), new_frame()
    states = moving_states(engine)

    def job() -> float:
        total = 0.0
        for engine.regs, engine.oam, engine.palette in states:
            start = time.perf_counter()
            engine.render(frame)
            total += time.perf_counter() - start
        return total / STEPS * 1e6

    return job


def _cut_out(engine: Engine, shown: int) -> Any:
    """Render only some layers, with MAGENTA wherever they are transparent."""
    engine.regs[reg.DISPCNT] = int(engine.regs[reg.DISPCNT]) & ~reg.SHOW_LAYERS | shown
    engine.palette[0] = 0
    on_black = engine.render()[..., :3]
    engine.palette[0] = 0x7FFF
    return np.where((on_black == engine.render()[..., :3]).all(2, keepdims=True), on_black, MAGENTA)


def _pictures(path: Path) -> list[tuple[Any, tuple[int, int]]]:
    """Take a scene of text layers and plain sprites apart: (pixels, position), back to front."""
    engine = load_snapshot(path)
    display, entries = int(engine.regs[reg.DISPCNT]), engine.oam.reshape(128, 4).tolist()
    found = []
    for layer in range(4):
        if display & reg.SHOW_BG0 << layer:
            depth = (reg.field(int(engine.regs[reg.BGCNT + layer]), reg.BG_PRIORITY), 1, layer)
            found.append((depth, _cut_out(engine, reg.SHOW_BG0 << layer), (0, 0)))
    engine.oam[::4] = reg.OBJ_HIDDEN
    for number, (a0, a1, a2, _) in enumerate(entries):
        engine.oam[:3] = a0 & ~reg.OBJ_Y, a1 & ~reg.OBJ_X, a2
        width, height = SPRITE_SIZES[reg.field(a0, reg.OBJ_SHAPE)][reg.field(a1, reg.OBJ_SIZE)]
        position = reg.signed(a1, reg.OBJ_X), (reg.field(a0, reg.OBJ_Y) + 64) % 256 - 64
        depth = (reg.field(a2, reg.OBJ_PRIORITY), 0, number)
        found.append((depth, _cut_out(engine, reg.SHOW_OBJ)[:height, :width], position))
    found.sort(key=lambda item: item[0], reverse=True)
    return [(pixels.astype(np.uint8), position) for _, pixels, position in found]


def _surface(pixels: Any, screen: pygame.Surface) -> pygame.Surface:
    surface = pygame.Surface(pixels.shape[1::-1], 0, screen)
    if screen.get_bitsize() == 8:
        surface.set_palette(screen.get_palette())
    surface.blit(pygame.surfarray.make_surface(pixels.swapaxes(0, 1)), (0, 0))
    if screen.get_bitsize() == 8:
        indices = np.maximum(pygame.surfarray.array2d(surface), 1)
        pygame.surfarray.blit_array(surface, indices * (pixels != MAGENTA).any(2).T)
    # Even for a picture with no holes, a run-length blit is quicker than a plain one.
    surface.set_colorkey(0 if screen.get_bitsize() == 8 else MAGENTA, pygame.RLEACCEL)
    return surface


def peer(path: Path, depth: int) -> Job:
    """pygame-ce at its best: everything decoded, the blit list built, and nothing moving.

    The 8-bit mode has one palette where the scene has two, so its colours are only close.
    """
    engine, pictures = load_snapshot(path), _pictures(path)
    frame = pygame.Surface(SIZE, 0, 32)
    screen = frame if depth == 32 else pygame.Surface(SIZE, 0, 8)
    if depth == 8:
        screen.set_palette(
            list(itertools.product(range(0, 256, 36), range(0, 256, 36), range(0, 256, 85)))
        )
    expected = engine.render()[..., :3]
    engine.regs[reg.DISPCNT] &= 0xFFFF ^ reg.SHOW_LAYERS
    # Folding the backdrop into the rearmost layer saves a fill, and makes that layer a plain copy.
    rear, position = pictures[0]
    assert rear.shape == expected.shape, "the rearmost picture must be a layer"
    holes = (rear == MAGENTA).all(2, keepdims=True)
    pictures[0] = np.where(holes, engine.render()[..., :3], rear), position
    blits = [(_surface(pixels, screen), position) for pixels, position in pictures]

    def draw() -> None:
        screen.fblits(blits)
        if screen is not frame:
            frame.blit(screen, (0, 0))

    draw()
    error = np.abs(pygame.surfarray.array3d(frame).swapaxes(0, 1).astype(int) - expected)
    assert error.max() <= (0 if depth == 32 else 85), "pygame-ce drew another scene"
    return timed(draw)


def least_times(jobs: dict[Any, Job], rounds: int) -> dict[Any, float]:
    """Interleave the jobs, and keep the least time of each."""
    least = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            least[name] = min(least[name], job(), job(), job())
    return least


def family_times(quick: bool) -> dict[str, float]:
    """Time every family scene, and `worst` beside them."""
    paths = [*sorted(DATA.glob("scenes/*.npz")), DATA / "bench" / "worst.npz"]
    least = dict.fromkeys((path.stem for path in paths), float("inf"))
    for path in paths * (1 if quick else 5):  # One at a time, as an engine takes some megabytes.
        least[path.stem] = min(least[path.stem], least_times({0: ours(path)}, 1)[0])
    return least


def measure(quick: bool) -> list[dict[str, Any]]:
    """Return rows of name, ours_us, peer, peer_us, and the target for peer_us / ours_us."""
    jobs: dict[Any, Job] = yardsticks()
    for name in MELONDS_RATIOS:
        path = DATA / "bench" / f"{name}.npz"
        jobs[name] = ours(path)
        if name != "worst":  # pygame-ce has no windows or blending of this kind.
            jobs[name, 8], jobs[name, 32] = peer(path, 8), peer(path, 32)
    least = least_times(jobs, 3 if quick else 200)

    rows = []
    for name, (by_crc32, by_take) in MELONDS_RATIOS.items():
        # The two estimates can disagree, as libraries differ. The lower one flatters us less.
        melonds = min(by_crc32 * least["crc32"], by_take * least["take"])
        rows.append((name, least[name], "melonDS (estimate)", melonds, MELONDS_TARGETS[name]))
        for depth in (8, 32):
            if (name, depth) in least:
                rows.append((name, least[name], f"pygame-ce {depth}-bit", least[name, depth], 2.0))
    times = family_times(quick)
    worst = times.pop("worst")
    slowest = max(times, key=times.__getitem__)
    rows.append((f"slowest scene ({slowest})", times[slowest], "our own worst", worst, 1.0))
    keys = ("name", "ours_us", "peer", "peer_us", "target")
    return [dict(zip(keys, row, strict=True)) for row in rows]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="take few timings")
    parser.add_argument("--scenes", action="store_true", help="list each family scene instead")
    options = parser.parse_args()
    if options.scenes:
        for name, microseconds in family_times(options.quick).items():
            print(f"{name:20}{microseconds:8.1f} µs")
        return
    for row in measure(options.quick):
        print(
            f"{row['name']:32}{row['ours_us']:7.1f} µs  {row['peer']:20}{row['peer_us']:7.1f} µs"
            f"{row['peer_us'] / row['ours_us']:7.2f}x  (target {row['target']:g}x)"
        )
    print("yardsticks, µs:", least_times(yardsticks(), 50))


if __name__ == "__main__":
    main()
