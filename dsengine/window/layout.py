"""Where the screens go in a window, at a whole-number scale. Positions count from the top left."""

import math
from typing import NamedTuple

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.input import Point

GAP = 8  # Between screens, in game pixels.
DESKTOP_SHARE = 0.9  # The rest is for the title bar and the task bar.


class Layout(NamedTuple):
    """Two screens, stacked or side by side, each with an inspector panel if `inspecting`."""

    side_by_side: bool = False
    inspecting: bool = False

    @property
    def grid(self) -> tuple[int, int]:
        """How many columns and rows there are."""
        across = 1 + self.inspecting
        return (2, across) if self.side_by_side else (across, 2)

    def size(self, scale: int) -> tuple[int, int]:
        """The window size that fits exactly."""
        columns, rows = self.grid
        return (columns * (WIDTH + GAP) - GAP) * scale, (rows * (HEIGHT + GAP) - GAP) * scale

    def scale_for_desktop(self, width: int, height: int) -> int:
        """The largest scale that leaves some of a desktop free."""
        own_width, own_height = self.size(1)
        return max(1, int(DESKTOP_SHARE * min(width / own_width, height / own_height)))

    def place(self, width: int, height: int) -> "Placement":
        """Centre the screens in a window. The gap gives way before the scale does."""
        columns, rows = self.grid
        scale = max(1, min(width // (columns * WIDTH), height // (rows * HEIGHT)))
        xs = _spread(columns, WIDTH * scale, GAP * scale, width)
        ys = _spread(rows, HEIGHT * scale, GAP * scale, height)
        if self.side_by_side:
            return Placement(scale, [(x, y) for y in ys for x in xs])
        return Placement(scale, [(x, y) for x in xs for y in ys])


class Placement(NamedTuple):
    """`corners` are those of the top screen, the bottom screen, then any panels."""

    scale: int
    corners: list[Point]

    def stylus(self, x: float, y: float, *, clamp: bool = False) -> Point | None:
        """The bottom screen's pixel at a window position; outside, None or else the nearest."""
        left, top = self.corners[1]
        point = math.floor((x - left) / self.scale), math.floor((y - top) / self.scale)
        nearest = min(max(point[0], 0), WIDTH - 1), min(max(point[1], 0), HEIGHT - 1)
        return nearest if clamp or nearest == point else None


def _spread(count: int, size: int, gap: int, room: int) -> list[int]:
    gap = min(gap, max(room - count * size, 0))
    first = (room - count * (size + gap) + gap) // 2
    return [first + index * (size + gap) for index in range(count)]
