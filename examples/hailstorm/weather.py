"""Hailstorm's figures. Speeds are in pixels a frame, and times are in frames."""

from typing import NamedTuple


class Hail(NamedTuple):
    name: str  # Also its picture.
    speed: float
    chip: int  # The frame of art["chip"] that it cuts out of the glass.


PIP = Hail("pip", speed=1.5, chip=0)
STONE = Hail("stone", speed=1.3, chip=1)
LUMP = Hail("lump", speed=1.1, chip=2)  # A flick splits it into two stones.
FLAKE = Hail("flake", speed=0.6, chip=0)  # It settles, and breaks nothing.


class Weather(NamedTuple):
    name: str  # Also its picture.
    temper: int  # The hits that it takes to calm it.
    speed: float
    sulk: int  # The least time between showers.
    shower: tuple[tuple[Hail, float], ...]  # Each piece, and its speed sideways.


GRUMBLER = Weather("grumbler", temper=2, speed=0.5, sulk=70, shower=((STONE, 0),))
SQUALL = Weather("squall", temper=2, speed=1.1, sulk=100, shower=((PIP, -0.12), (PIP, 0.12)))
FLURRY = Weather(
    "flurry", temper=2, speed=0.4, sulk=100, shower=((FLAKE, -0.1), (PIP, 0), (FLAKE, 0.1))
)
THUNDERHEAD = Weather("thunderhead", temper=5, speed=0.35, sulk=90, shower=((LUMP, 0),))


class Forecast(NamedTuple):
    day: str
    outlook: str
    sky: tuple[str, str, str]  # Overhead, between the screens, and at the horizon.
    clouds: tuple[Weather, ...]  # They come in this order, over and over.
    crowd: int  # How many at once.
    wind: float = 0  # The strongest gust, which swings from side to side.


WEEK = (
    Forecast(
        "Monday",
        "Bright, with some grumbling.\nFlick the hail back where it came from.",
        ("#397bd6", "#73bdf7", "#fff7de"),
        (GRUMBLER,),
        crowd=2,
    ),
    Forecast(
        "Tuesday",
        "Squalls, and a gusty wind.\nWatch which way the kite leans.",
        ("#31739c", "#73bdc6", "#e7f7d6"),
        (SQUALL, GRUMBLER),
        crowd=2,
        wind=0.35,
    ),
    Forecast(
        "Wednesday",
        "Snow patches a roof, but slows a kite.\nFlick to shake it off.",
        ("#6b73b5", "#a5a5de", "#ffe7ef"),
        (FLURRY, GRUMBLER, FLURRY),
        crowd=3,
        wind=0.1,
    ),
    Forecast(
        "Thursday",
        "Thunder, with hail like turnips.\nA flick splits one in two.",
        ("#42396b", "#9c6b94", "#ffbd84"),
        (THUNDERHEAD, GRUMBLER, SQUALL),
        crowd=3,
    ),
    Forecast(
        "Friday",
        "Everything at once.\nThe flower show is tomorrow!",
        ("#212952", "#5a5a94", "#f78c84"),
        (SQUALL, THUNDERHEAD, FLURRY, GRUMBLER),
        crowd=4,
        wind=0.3,
    ),
)
