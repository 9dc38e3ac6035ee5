"""Every sprite of a screen as columns of numbers, so that one kernel call moves them all."""

import numpy as np
from numpy.typing import NDArray

from dsengine.jit import SteadyKernel, as_int, inline
from dsengine.stage.world import UNIT, World
from dsengine.video.state import aligned_bytes

# Columns of `reals`, in pixels and in degrees clockwise. Positions are stored as they were given,
# and rounded to units as they are read. REACH bounds how far from its position a sprite can draw.
# SPREAD is how many units its fragments had flown at BIRTH.
X, Y, VX, VY, ANGLE, SPIN, SCALE_X, SCALE_Y, REACH, SPREAD, SPREAD_RATE = range(11)
REALS = 11

# Columns of `ints`. PICTURE is that of frame 0. The frames to show, one for each tick from
# START, are the LENGTH entries of the atlas's timeline from TIMELINE.
FLAGS, DEPTH, SERIAL, IMPORTANCE, PICTURE, SIZE_X, SIZE_Y = range(7)
TIMELINE, LENGTH, START, BIRTH = range(7, 11)
INTS = 11

# Bits of FLAGS. A free row has none. TURNS is set once a row has been rotated or scaled.
# JOINED marks a row made on the screen that joined the world, which is where it shows if FIXED.
VISIBLE, FIXED, FLIP_X, FLIP_Y, LOOPS, TRANSLUCENT, MOSAIC, WINDOW, SHATTERED, TURNS, JOINED = (
    1 << bit for bit in range(11)
)

# Positions beyond this, or that are not numbers, count as here, so that sums cannot overflow.
FARTHEST = 2.0**40

# Whole cache lines, but not a power of two, or the columns would all compete for the same ones.
FIRST_CAPACITY = 168

Bytes = NDArray[np.uint8]
Reals = NDArray[np.float64]
Ints = NDArray[np.int64]
Row = int | np.uint64  # Kernels index without a sign, which spares numba's test for negatives.

BLANK = np.zeros(REALS + INTS, np.int64)
BLANK.view(np.float64)[[SCALE_X, SCALE_Y]] = 1
BLANK[REALS + FLAGS] = VISIBLE


@inline
def _wrapped(value: float, size: float) -> float:
    """The half keeps rounding from losing a lap, and so spares a division."""
    return value - np.floor((value + 0.5) * (1 / size)) * size if size else value


@SteadyKernel
def _move(reals: Reals, ints: Ints, count: int, width: int, height: int, ever: int) -> None:
    flags = ints[FLAGS]
    for position, velocity, size in ((X, VX, width), (Y, VY, height)):
        positions, velocities = reals[position], reals[velocity]
        for row in range(count):
            moved = np.rint(positions[row] * UNIT) + np.rint(velocities[row] * UNIT)
            fixed = ever & FIXED and flags[row] & FIXED
            positions[row] = (moved if fixed else _wrapped(moved, size * UNIT)) * (1 / UNIT)
    angles, spins = reals[ANGLE], reals[SPIN]
    for row in range(count if ever & TURNS else 0):
        angles[row] += spins[row]


@inline
def shown_frame(ints: Ints, timeline: Ints, row: Row, now: int) -> int:
    """The frame of its sheet that a row shows. Only sprites in view ever need to know."""
    age, length = now - ints[START, row], ints[LENGTH, row]
    if age >= length:
        age = as_int(np.uint64(age) % np.uint64(length)) if ints[FLAGS, row] & LOOPS else length - 1
    return as_int(timeline[np.uint64(ints[TIMELINE, row] + age)])


@SteadyKernel
def frame_of(ints: Ints, timeline: Ints, row: int, now: int) -> int:
    """`shown_frame`, for callers in Python."""
    return shown_frame(ints, timeline, row, now)


@inline
def turn(reals: Reals, ints: Ints, row: Row) -> tuple[float, float, float, float]:
    """The matrix that takes an offset in a row's picture to one in the world, flips included."""
    flags = ints[FLAGS, row]
    if not flags & TURNS:
        return -1.0 if flags & FLIP_X else 1.0, 0.0, 0.0, -1.0 if flags & FLIP_Y else 1.0
    scale_x = -reals[SCALE_X, row] if flags & FLIP_X else reals[SCALE_X, row]
    scale_y = -reals[SCALE_Y, row] if flags & FLIP_Y else reals[SCALE_Y, row]
    radians = np.deg2rad(reals[ANGLE, row])
    cos, sin = np.cos(radians), np.sin(radians)
    return cos * scale_x, -sin * scale_y, sin * scale_x, cos * scale_y


@inline
def is_turned(reals: Reals, row: Row) -> bool:
    """Whether a row is rotated or scaled."""
    return bool(reals[ANGLE, row] != 0 or reals[SCALE_X, row] != 1 or reals[SCALE_Y, row] != 1)


@inline
def spread_of(reals: Reals, ints: Ints, row: Row, now: int) -> float:
    """How far a row's fragments have flown, in pixels for each 256th of their heading."""
    flown = reals[SPREAD_RATE, row] * (now - ints[BIRTH, row])
    return float(reals[SPREAD, row] + flown) / (256 * UNIT)


@inline
def pixel_of(position: float) -> int:
    """The pixel that a position lies in."""
    held = min(position, FARTHEST) if position > -FARTHEST else -FARTHEST
    return int(np.floor(held + 0.5 / UNIT))  # The half rounds to a whole unit.


@inline
def first_copy(edge: int, size: int, world_size: int) -> int:
    """The edge of the first copy of a box that ends after 0, in a world that may wrap."""
    if world_size and not -size < edge <= world_size - size:
        edge = (edge + size - 1) % world_size - size + 1
    return edge


class SpriteTable:
    """Rows that are handed out, reused and added to without limit."""

    def __init__(self) -> None:
        self.world = World()
        self.now = 0
        self.count = 0  # Rows from here on have never been used.
        self.removals = 0  # Of sprites, so that a group knows when to look for them.
        self.flags_ever = 0  # Those that any row has had. Moving skips the work for the rest.
        self._free: list[int] = []
        self._serial = 0
        self._rows = np.zeros((0, REALS + INTS), np.int64)
        self._grow(FIRST_CAPACITY)

    def __len__(self) -> int:
        return self.count - len(self._free)

    def add(self, like: Ints = BLANK) -> int:
        """Take a row that is the same as one from `values`, but newer."""
        if self._free:
            row = self._free.pop()
        else:
            row = self.count
            self.count += 1
            if row == len(self._rows):
                self._grow(2 * row + 8)
        self._rows[row] = like
        self._serial += 1
        self.int[SERIAL][row] = self._serial
        return row

    def values(self, row: int) -> Ints:
        """A copy of all that a row holds."""
        values: Ints = self._rows[row].copy()
        return values

    def remove(self, row: int) -> None:
        """Give a row back."""
        self.int[FLAGS][row] = 0
        self._free.append(row)

    def advance(self) -> None:
        """Let one frame pass."""
        self.now += 1
        world = self.world
        _move.call(self.reals, self.ints, self.count, world.width, world.height, self.flags_ever)

    def _grow(self, capacity: int) -> None:
        columns = aligned_bytes(8 * (REALS + INTS) * capacity).view(np.int64).reshape(-1, capacity)
        columns[:, : len(self._rows)] = self._rows.T
        self._rows = columns.T
        self.reals, self.ints = reals, ints = columns[:REALS].view(np.float64), columns[REALS:]
        # One number goes through a memoryview three times as fast as through numpy.
        self.real: list[memoryview[float]] = [column.data for column in reals]
        self.int: list[memoryview] = [column.data for column in ints]
        self.x, self.y = self.real[X], self.real[Y]
