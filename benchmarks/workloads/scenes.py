"""The art and starting state that every engine's version of a workload shares."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

# The world is a sprite larger than the screen each way, so that nothing pops in at an edge.
MARGIN = 16
WORLD_WIDTH, WORLD_HEIGHT = 256 + MARGIN, 192 + MARGIN
ANIMATION_PERIOD = 4
CYCLES = ((8, 8, 2), (40, 8, 3))  # Start, count and period: one in the map, one in the sprites.
PARALLAX = (0.25, 0.5, 1)
BURST_FRAMES, BURST_EVERY, BURST_GRID, BURST_SPEED = 40, 4, (4, 3), 1.5
LOOP = 64  # Inputs that change each frame are drawn up beforehand, and repeat after this many.


class Scene:
    """Random art and motion. Colours 1 to 31 are the maps', and 32 to 63 the sprites'."""

    def __init__(self, seed: int, count: int, *, in_view: int | None = None) -> None:
        self.random = random = np.random.default_rng(seed)
        self.count = count
        self.colors = random.integers(1, 0x8000, 64)
        self.colors[0] = 0
        self.width = WORLD_WIDTH if in_view is None else WORLD_WIDTH * count // in_view
        self.maps = [self._map(cover) for cover in (1, 0.5, 0.25)]
        self.frames = np.array([self.disc(16, 16) for _ in range(4)])
        self.mixed = [self.disc(*size) for size in ((8, 8), (16, 16), (32, 16), (32, 32))]
        self.shot = self.disc(8, 8)
        self.place, self.velocity = self.motion(count)
        self.shot_place, self.shot_velocity = self.motion(count // 5)
        self.depths = random.integers(0, 3, count)
        self.lines = random.integers(0, (256, 192, 256, 192), (LOOP, count, 4))
        self.points = random.integers(0, (256, 192), (LOOP, count * 16 // 5, 2))
        self.waves = np.rint(8 * np.sin(np.arange(192 + LOOP) * np.pi / 32)).astype(np.int64)
        self.sky = np.arange(192) // 6 << 10 | 4

    def motion(self, count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Places, and velocities in sixteenths so that every engine adds them up exactly."""
        place = self.random.integers(0, (self.width, WORLD_HEIGHT), (count, 2))
        return place.astype(float), self.random.integers(-24, 25, (count, 2)) / 16

    def disc(self, width: int, height: int) -> Pixels:
        """A speckled ellipse."""
        y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        speckles = self.random.integers(32, 64, (height, width), np.uint8)
        return speckles * (x * x + y * y < 1.1)

    def _map(self, cover: float) -> Pixels:
        tiles = self.random.integers(1, 32, (64, 8, 8), np.uint8)
        cells = tiles[self.random.integers(0, 64, (32, 64))]
        cells[self.random.random((32, 64)) >= cover] = 0
        return cells.transpose(0, 2, 1, 3).reshape(256, 512)


def rgb(words: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Colours as the DS's screen shows them."""
    six_bits = (np.asarray(words)[..., None] >> np.array([0, 5, 10]) & 31) * 2
    return (six_bits << 2 | six_bits >> 4).astype(np.uint8)


def cycled(colors: list, tick: int) -> list:
    """A palette after some frames of cycling."""
    colors = colors.copy()
    for start, count, period in CYCLES:
        cut = start + count - tick // period % count
        colors[start : start + count] = colors[cut : start + count] + colors[start:cut]
    return colors


def turns(tick: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The 32 angles and scales of a frame of `spin`."""
    steps = np.arange(32)
    return steps * 11.25 + tick * 1.7, 1 + 0.4 * np.sin(steps + tick * 0.05)


def text_lines(tick: int) -> list[str]:
    """200 characters that change each frame."""
    return [f"LINE {line} SCORE {tick * 37 + line:012} TIME {tick:09}" for line in range(5)]


def fade(tick: int) -> float:
    """How far toward black a frame of `raster` is."""
    return (1 + tick % 8) / 16


def burst_offsets() -> list[list[tuple[int, int]]]:
    """For each age of an explosion, each piece's offset from the sprite's corner."""
    return [
        [
            (
                left + round((2 * column - 3) / 3 * BURST_SPEED * age),
                top + round((2 * row - 2) / 3 * BURST_SPEED * age),
            )
            for row, top in enumerate((0, 5, 11))
            for column, left in enumerate((0, 4, 8, 12))
        ]
        for age in range(BURST_FRAMES + 1)
    ]


BURST_PIECES = [(x, y, 4, h) for y, h in ((0, 5), (5, 6), (11, 5)) for x in (0, 4, 8, 12)]


class Movers:
    """How a skilled user of either peer moves many sprites: whole sixteenths, in numpy."""

    def __init__(self, scene: Scene, place: NDArray, velocity: NDArray) -> None:
        self.place = np.ascontiguousarray(place.T * 16, np.int32)
        self.velocity = np.ascontiguousarray(velocity.T * 16, np.int32)
        self.width = scene.width
        self._size = np.array([[scene.width * 16], [WORLD_HEIGHT * 16]], np.int32)

    def step(self) -> None:
        place = self.place
        place += self.velocity
        if place.shape[1] < 1000:
            place %= self._size
        else:  # Two masked sums are quicker than a division, once there are enough.
            np.add(place, self._size, out=place, where=place < 0)
            np.subtract(place, self._size, out=place, where=place >= self._size)

    def in_view(self) -> tuple[list[int], list[int]]:
        """The screen positions of those that can be seen."""
        place = self.place
        if self.width > WORLD_WIDTH:
            place = place.compress(place[0] < WORLD_WIDTH * 16, axis=1)
        xs, ys = ((place >> 4) - MARGIN).tolist()
        return xs, ys


def box_hits(targets: Movers, shots: Movers) -> list[tuple[int, int]]:
    """The offset from target to shot of each pair whose boxes overlap, by sort and sweep."""
    (x, y), (shot_x, shot_y) = targets.place >> 4, shots.place >> 4
    if len(x) < 500:
        dx, dy = shot_x[:, None] - x, shot_y[:, None] - y
    else:
        order = x.argsort()
        first, last = x[order].searchsorted([shot_x - 15, shot_x + 8])
        counts = last - first
        shot = np.repeat(np.arange(len(counts)), counts)
        target = order[np.arange(len(shot)) + np.repeat(last - counts.cumsum(), counts)]
        dx, dy = shot_x[shot] - x[target], shot_y[shot] - y[target]
    near = ((dx + 7).view(np.uint32) < 23) & ((dy + 7).view(np.uint32) < 23)
    return list(zip(dx[near].tolist(), dy[near].tolist(), strict=True))
