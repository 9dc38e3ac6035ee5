"""The shape of the reef. Positions are centres, in pixels; x wraps and y points down."""

import math
from collections.abc import Iterable

import dsengine as ds

WIDTH = 1536
SURFACE = 14  # The highest that a swimmer's centre goes.
DEEPEST = 162  # And the lowest.
SEABED = 176  # Where things stand.

# Rounded, because the last bit of `math.sin` differs between systems and replays must not.
_SINES = tuple(round(math.sin(math.tau * step / 256), 6) for step in range(256))

RING = ds.World(WIDTH)
across = RING.dx  # How far right the second x is from the first, by the shorter way round.


def sine(turns: float) -> float:
    """The sine of an angle given in whole turns."""
    return _SINES[int(turns * 256) & 255]


def side(offset: float) -> int:
    """1 for an offset to the right, and -1 for one to the left."""
    return 1 if offset >= 0 else -1


def swimmable(y: float) -> float:
    """The nearest depth to `y` that is open water."""
    return SURFACE if y < SURFACE else DEEPEST if y > DEEPEST else y


class Body:
    """Anything that has a place on the reef."""

    def __init__(self, x: float, y: float) -> None:
        self.x = x % WIDTH
        self.y = y

    def within(self, other: "Body", reach_x: float, reach_y: float) -> bool:
        """Whether another's centre is inside a box around this one's."""
        return -reach_y < other.y - self.y < reach_y and abs(across(self.x, other.x)) < reach_x

    def distance(self, other: "Body") -> float:
        """The length of the shortest swim to another."""
        dx, dy = across(self.x, other.x), other.y - self.y
        return math.sqrt(dx * dx + dy * dy)

    def approach(self, x: float, y: float, speed: float) -> bool:
        """Take one step towards a point, and say whether that arrived."""
        dx, dy = across(self.x, x), y - self.y
        length = math.sqrt(dx * dx + dy * dy)
        share = 1 if length <= speed else speed / length
        self.x = (self.x + dx * share) % WIDTH
        self.y += dy * share
        return length <= speed

    def swim(self, dx: float, dy: float) -> None:
        """Move, staying in open water."""
        self.x = (self.x + dx) % WIDTH
        self.y = swimmable(self.y + dy)

    def tow(self, chain: Iterable["Body"], *, lead: float, gap: float) -> None:
        """Draw a chain along as if on elastic: the first link `lead` behind, the rest `gap`."""
        x, y, slack = self.x, self.y, lead
        for link in chain:
            dx, dy = across(link.x, x), y - link.y
            length = math.sqrt(dx * dx + dy * dy)
            if length > slack:
                pull = min((length - slack) * 0.75, 7) / length
                link.x = (link.x + dx * pull) % WIDTH
                link.y += dy * pull
            x, y, slack = link.x, link.y, gap
