"""Exact positions, the world that wraps them, and the camera that looks at it."""

import math
from dataclasses import dataclass
from typing import Any

from dsengine.dimensions import HEIGHT, WIDTH

# Positions are whole numbers of this many to the pixel, so that tenths, 32nds and 256ths all
# add up without drift.
UNIT = 1280
REAL_UNIT = float(UNIT)  # Python multiplies two floats faster than a float and an int.


def wrap_units(units: int, size: int) -> int:
    """Bring a position in units into a world `size` pixels round; 0 means that it is endless."""
    return units % (size * UNIT) if size else units


def shortest(offset: float, size: float) -> float:
    """The offset that reaches the same place by the shorter way round."""
    return (offset + size / 2) % size - size / 2 if size else offset


@dataclass(frozen=True, slots=True)
class World:
    """A space that wraps every `width` pixels across and `height` down. 0 means it never does.

    >>> world = World(2048)
    >>> world.wrap_x(2049), world.dx(1, 2040)
    (1.0, -9.0)
    """

    width: int = 0
    height: int = 0

    def __post_init__(self) -> None:
        for size in (self.width, self.height):
            if size != int(size) or (size and size < 64):
                raise ValueError(f"a world wraps at a whole 64 pixels or more, or 0, not {size}")
        # A whole float would have the kernels compiled again, in mid-game.
        object.__setattr__(self, "width", int(self.width))
        object.__setattr__(self, "height", int(self.height))

    def wrap_x(self, x: float) -> float:
        """The same place, from 0 up to the width."""
        return wrap_units(round(x * UNIT), self.width) / UNIT

    def wrap_y(self, y: float) -> float:
        """The same place, from 0 up to the height."""
        return wrap_units(round(y * UNIT), self.height) / UNIT

    def dx(self, start: float, end: float) -> float:
        """How far right `end` is from `start` by the shortest way; negative is left."""
        return shortest(end - start, self.width)

    def dy(self, start: float, end: float) -> float:
        """How far down `end` is from `start` by the shortest way; negative is up."""
        return shortest(end - start, self.height)

    def distance(self, start: tuple[float, float], end: tuple[float, float]) -> float:
        """The length of the shortest way between two points."""
        return math.hypot(self.dx(start[0], end[0]), self.dy(start[1], end[1]))


class Camera:
    """The point of the world that is at the screen's top-left corner."""

    __slots__ = ("travel_x", "travel_y", "world")

    def __init__(self) -> None:
        self.world = World()
        # In units, and never wrapped, so that parallax layers do not jump at the world's seam.
        self.travel_x = 0
        self.travel_y = 0

    @property
    def x(self) -> float:
        return wrap_units(self.travel_x, self.world.width) / UNIT

    @x.setter
    def x(self, value: float) -> None:
        step = round(value * UNIT) - self.travel_x
        self.travel_x += int(shortest(step, self.world.width * UNIT))

    @property
    def y(self) -> float:
        return wrap_units(self.travel_y, self.world.height) / UNIT

    @y.setter
    def y(self, value: float) -> None:
        step = round(value * UNIT) - self.travel_y
        self.travel_y += int(shortest(step, self.world.height * UNIT))

    def look_at(self, x: float, y: float, *, within: tuple[int, int] | None = None) -> None:
        """Centre the view on a point, showing nothing outside a map of size `within`."""
        x, y = x - WIDTH / 2, y - HEIGHT / 2
        if within:
            x = max(0, min(x, within[0] - WIDTH))
            y = max(0, min(y, within[1] - HEIGHT))
        self.x, self.y = x, y

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the world is on the screen, or off its nearer side."""
        return (
            self.world.dx(self.x + WIDTH / 2, x) + WIDTH / 2,
            self.world.dy(self.y + HEIGHT / 2, y) + HEIGHT / 2,
        )

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """The point of the world that a point of the screen shows."""
        return self.world.wrap_x(self.x + x), self.world.wrap_y(self.y + y)


class JoinedCamera(Camera):
    """Looks at what is some pixels below another camera's view. Moving either moves both."""

    __slots__ = ("_below", "_leader")

    def __init__(self, leader: Camera, below: int) -> None:
        self._leader, self._below = leader, below * UNIT

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._leader, name)
        return value + self._below if name == "travel_y" else value

    def __setattr__(self, name: str, value: Any) -> None:
        if name in Camera.__slots__:
            setattr(self._leader, name, value - self._below if name == "travel_y" else value)
        else:
            super().__setattr__(name, value)
