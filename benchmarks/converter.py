"""The converter's speed: `python benchmarks/converter.py [--quick]`.

Commands are timed as whole processes, against a yardstick that travels between machines: starting
Python and importing numpy and Pillow. A target is the most yardsticks that a job may take.
"""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import dsengine as ds
from dsengine.convert.images import MAGENTA, to_rgb
from dsengine.pack import encode_pack
from dsengine.tiles import flipped, join

YARDSTICK = "importing numpy and Pillow"
# A name, the arguments with {} for the inputs' folder, and the target at the usual size.
COMMANDS = (
    ("one sprite", "convert {}/sprite.bmp --out out", 1.5),
    ("200 sheets, one palette", "convert {}/sheets --format bin --out out", 2.2),
    ("1024x1024 map", "convert {}/map.bmp --background --format bin --out out", 1.7),
    ("1024x768 photo, quantised", "convert {}/photo.bmp --quantize --format bin --out out", 2.9),
    ("sprite sheet, LZ77", "grit {}/lz77.bmp -gt -gB8 -gzl -p! -ftb -fh! -oout/lz", 2.0),
    ("200 sheets, as PAGfx 0.10", "pagfx {}/PAGfx.ini --layout 0.10 --out out", 2.2),
    ("1024x1024 map, as grit", "grit {}/map.bmp -gB8 -mRtf -ftb -fh! -oout/map", 1.7),
)
LOADS = (
    ("load a pack of 200 sheets", "art.dspack"),
    ("load a folder of 200 sheets", "sheets"),
    ("load a Tiled map of 256x256 cells", "world.tmx"),
)


def _save(path: Path, indices: NDArray[Any], colors: NDArray[Any]) -> None:
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(to_rgb(np.append(MAGENTA, colors)).tobytes().ljust(768, b"\0"))
    image.save(path)


def _orbs(rng: np.random.Generator, side: int, frames: int, colors: int) -> NDArray[Any]:
    """A column of striped discs on a transparent ground."""
    y, x = np.mgrid[:side, :side] - side / 2
    slopes = rng.uniform(-0.6, 0.6, (3, frames, 1, 1))
    stripes = np.hypot(x, y) * 0.7 + slopes[0] * x + slopes[1] * y + slopes[2] * 50
    inside = np.hypot(x, y) < side * 0.44
    return np.where(inside, stripes.astype(int) % colors + 1, 0).reshape(-1, side)


def _photo(rng: np.random.Generator, width: int, height: int) -> Image.Image:
    """Blurred patches of colour under finer light and shade, with a little grain."""

    def blur(cells: int, bands: int) -> NDArray[np.float32]:
        grids = rng.random((bands, cells, cells), np.float32)
        planes = [Image.fromarray(grid).resize((width, height)) for grid in grids]
        return np.dstack([np.asarray(plane) for plane in planes])

    light = 0.5 + 0.4 * blur(40, 1) + rng.uniform(-0.02, 0.02, (height, width, 1))
    return Image.fromarray(((30 + 200 * blur(5, 3)) * light).clip(0, 255).astype(np.uint8))


def make_inputs(folder: Path, scale: int) -> None:
    """Write every input, each with `scale` times the usual number of pixels or files."""
    rng = np.random.default_rng(1)
    (folder / "sheets").mkdir(parents=True)
    colors = rng.choice(MAGENTA, 255, replace=False)
    _save(folder / "sprite.bmp", _orbs(rng, 16, scale, 15), colors[:15])
    _save(folder / "lz77.bmp", _orbs(rng, 32, 8 * scale, 31), colors[:31])
    names = [f"sheets/s{number:04}.bmp" for number in range(200 * scale)]
    for name in names:
        _save(folder / name, _orbs(rng, 32, 8, 31), rng.choice(colors[:240], 31, replace=False))
    lines = ["#TranspColor Magenta", "#Sprites :", *(f"{it} 256colors shared" for it in names)]
    (folder / "PAGfx.ini").write_text("\n".join(lines))

    tiles = rng.integers(1, 256, (900, 8, 4), np.uint8).repeat(2, axis=2)
    variants = np.concatenate([flipped(tiles, flip) for flip in range(4)])
    _save(folder / "map.bmp", join(rng.choice(variants, 128 * 128 * scale), 128), colors)
    _photo(rng, 1024, 768 * scale).save(folder / "photo.bmp")

    _save(folder / "tileset.png", join(tiles, 30), colors)
    ids = rng.integers(1, 226, 256 * 256 * scale) | rng.integers(0, 4, 256 * 256 * scale) << 30
    size = f'width="256" height="{256 * scale}"'
    (folder / "world.tmx").write_text(
        f'<map version="1.10" tiledversion="1.11" orientation="orthogonal" {size} infinite="0" '
        'renderorder="right-down" tilewidth="16" tileheight="16" nextlayerid="2" nextobjectid="1">'
        '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="225" '
        'columns="15"><image source="tileset.png" width="240" height="240"/></tileset>'
        f'<layer id="1" name="ground" {size}><data encoding="csv">'
        f"{','.join(map(str, ids.tolist()))}</data></layer></map>"
    )
    (folder / "art.dspack").write_bytes(encode_pack(ds.load(folder / "sheets")))


def _python(folder: Path, *arguments: str) -> None:
    # An installed package has its bytecode, so keep some whatever the environment says.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "pyc")}
    subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=env, check=True, capture_output=True
    )


def measure(quick: bool) -> list[dict[str, Any]]:
    """Return the best of several interleaved runs of each job. `quick` skips the tenfold inputs."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        jobs: dict[str, Callable[[], object]] = {
            YARDSTICK: functools.partial(_python, root, "-c", "import numpy, PIL.Image")
        }
        targets = {}
        for scale in (1,) if quick else (1, 10):
            make_inputs(root / f"x{scale}", scale)
            suffix = "" if scale == 1 else f", x{scale}"
            for name, arguments, target in COMMANDS:
                words = arguments.format(f"x{scale}").split()
                jobs[name + suffix] = functools.partial(_python, root, "-m", "dsengine", *words)
                targets[name + suffix] = target * scale
            for name, file in LOADS:
                jobs[name + suffix] = functools.partial(ds.load, root / f"x{scale}" / file)
        best = dict.fromkeys(jobs, float("inf"))
        for _ in range(4 if quick else 7):
            for name, job in jobs.items():
                shutil.rmtree(root / "out", ignore_errors=True)
                start = time.perf_counter()
                job()
                best[name] = min(best[name], (time.perf_counter() - start) * 1e6)
    yardstick = best.pop(YARDSTICK)
    # As in the other benchmarks, `target` is the least that peer_us / ours_us may be.
    return [
        {
            "name": name,
            "ours_us": ours,
            "peer": YARDSTICK if name in targets else None,
            "peer_us": yardstick if name in targets else None,
            "target": 1 / targets[name] if name in targets else None,
        }
        for name, ours in best.items()
    ]


if __name__ == "__main__":
    for row in measure(quick="--quick" in sys.argv):
        line = f"{row['name']:40} {row['ours_us'] / 1000:8.1f} ms"
        if row["peer"]:
            line += f" {row['ours_us'] / row['peer_us']:6.2f} yardsticks of {1 / row['target']:.1f}"
        print(line)
