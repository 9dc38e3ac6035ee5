"""The five waters, and what each wave asks of the player."""

from dataclasses import dataclass
from typing import NamedTuple


class Current(NamedTuple):
    """A band of water that carries the Wick sideways, in pixels a frame."""

    top: int
    bottom: int
    push: float


@dataclass(frozen=True)
class Water:
    """One level. `creatures` says how many of each kind it keeps on the first time round."""

    name: str
    motto: str
    lamps: int
    need: int
    creatures: dict[str, int]
    kelp: int = 9  # Clumps, at least.
    tall_kelp: bool = False
    currents: tuple[Current, ...] = ()
    vents: bool = False
    dark: bool = False
    chandelier: bool = False


WATERS = (
    Water(
        "Sunlit Shelf",
        "Light every lamp",
        lamps=3,
        need=5,
        creatures={"gulper": 2, "burr": 3},
    ),
    Water(
        "Kelp Cloister",
        "Guard the lamps you light",
        lamps=4,
        need=6,
        creatures={"gulper": 3, "burr": 3, "needle": 1, "whorl": 2, "snuffer": 1},
        kelp=12,
        tall_kelp=True,
    ),
    Water(
        "The Race",
        "Ride the currents",
        lamps=4,
        need=7,
        creatures={"gulper": 3, "burr": 1, "needle": 3, "whorl": 1, "ribbon": 2, "snuffer": 1},
        currents=(Current(24, 60, 0.9), Current(88, 124, -0.9)),
    ),
    Water(
        "Ember Vents",
        "Mind the updraughts",
        lamps=5,
        need=7,
        creatures={"gulper": 3, "burr": 3, "needle": 2, "whorl": 3, "ribbon": 1, "snuffer": 1},
        kelp=10,
        vents=True,
    ),
    Water(
        "Midnight Gallery",
        "Break the Chandelier",
        lamps=4,
        need=7,
        creatures={"gulper": 3, "burr": 2, "needle": 2, "whorl": 1, "ribbon": 1, "snuffer": 1},
        dark=True,
        chandelier=True,
    ),
)


@dataclass(frozen=True)
class Wave:
    """The figures of one wave."""

    number: int
    water: Water
    lamps: int
    need: int  # Glimmers that light one lamp.
    glimmers: int
    creatures: dict[str, int]
    pace: float  # Multiplies the creatures' speeds.
    form_period: int  # Frames between one creature forming and the next.

    @property
    def water_number(self) -> int:
        """From 1 to 5."""
        return (self.number - 1) % len(WATERS) + 1


def plan_wave(number: int) -> Wave:
    """Work out wave `number`, counting from 1. Each time round the waters is harder."""
    laps, place = divmod(number - 1, len(WATERS))
    laps = min(laps, 4)
    water = WATERS[place]
    lamps = water.lamps + min(laps, 1)
    need = water.need + min(laps // 2, 1)
    creatures = dict(water.creatures)
    if laps:
        for kind in ("gulper", "burr", "needle", "whorl"):
            creatures[kind] = creatures.get(kind, 0) + laps
        for kind in ("ribbon", "snuffer"):
            creatures[kind] = min(creatures.get(kind, 0) + 1, 2)
    # With none to spare, the last lamp cannot be lit until the Chandelier gives up its hoard.
    spare = 0 if water.chandelier else 4
    return Wave(
        number,
        water,
        lamps=lamps,
        need=need,
        glimmers=lamps * need + spare,
        creatures=creatures,
        pace=1 + laps / 8,
        form_period=max(90, 250 - 10 * number),
    )
