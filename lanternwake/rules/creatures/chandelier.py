"""The Chandelier: a huge jellyfish that hoards one lamp's glimmers in its pendants and bell."""

from typing import TYPE_CHECKING

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.creatures.burr import shed_spines
from lanternwake.rules.events import Cue
from lanternwake.rules.space import WIDTH, across, side, sine
from lanternwake.rules.wick import Chime

if TYPE_CHECKING:
    from lanternwake.rules.reef import Reef

HANGING_PLACES = ((-24, 30), (-8, 38), (8, 38), (24, 30))
PENDANT_STRENGTH = 2
BELL_STRENGTH = 10
HOVER_Y = 56
NOTICE = 110
RING = 14
SWOOP_SPEED = 1.7


class Sturdy(Creature):
    """Glass that takes `strength` blows."""

    strength: int

    def struck(self, chime: Chime) -> None:
        self.crack()

    def crack(self) -> None:
        """Take one blow."""
        self.strength -= 1
        if self.strength:
            self.announce(Cue.CLANG)
        else:
            self.shatter()


class Pendant(Sturdy):
    kind = "pendant"
    points = 200
    half_width = 3
    half_height = 7
    strength = PENDANT_STRENGTH

    def states(self) -> States:
        return {"hang": ds.State()}  # The Chandelier carries it.


class Chandelier(Sturdy):
    kind = "chandelier"
    points = 3000
    half_width = 26
    half_height = 16
    shatter_cue = Cue.SHATTER_BIG
    strength = BELL_STRENGTH

    def __init__(self, reef: "Reef", x: float, y: float) -> None:
        super().__init__(reef, x, y)
        self.hangings = {Pendant(reef, x + dx, y + dy): (dx, dy) for dx, dy in HANGING_PLACES}

    @property
    def pendants(self) -> list[Pendant]:
        """Those that are not yet broken."""
        return [pendant for pendant in self.hangings if pendant in self.reef.creatures]

    def states(self) -> States:
        return {
            "drift": ds.State(self._drift),
            "shudder": ds.State(enter=lambda: self.announce(Cue.GAPE), frames=54, then="shed"),
            "shed": ds.State(self._after_shedding, enter=self._shed),
            "swoop": ds.State(self._swoop, enter=self._take_aim, frames=56, then="drift"),
        }

    def struck(self, chime: Chime) -> None:
        if self.pendants:
            self.announce(Cue.CLANG)
        else:
            self.crack()

    def bumped(self) -> None:
        """It is too big to break by touch, though harmless while dazzled."""

    def _drift(self) -> str | None:
        wick = self.reef.wick
        gap = across(self.x, wick.x)
        bob = HOVER_Y + 18 * sine(self.reef.frames / 300)
        self.approach(self.x + side(gap) * (abs(gap) > 56), bob, 0.4 * self.pace)
        for pendant, (dx, dy) in self.hangings.items():
            pendant.x, pendant.y = (self.x + dx) % WIDTH, self.y + dy
        return "shudder" if self.mind.frames >= 150 and abs(gap) < NOTICE else None

    def _shed(self) -> None:
        shed_spines(self, RING, 1.25 * self.pace)

    def _after_shedding(self) -> str | None:
        if self.mind.frames < 40:
            return None
        return "drift" if self.pendants else "swoop"

    def _take_aim(self) -> None:
        self.aim(self.reef.wick, SWOOP_SPEED)
        self.announce(Cue.STREAK)

    def _swoop(self) -> None:
        self.coast()
        self.y = max(32, min(self.y, 136))
