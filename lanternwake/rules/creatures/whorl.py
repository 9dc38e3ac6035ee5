"""The whorl: a nautilus whose shell turns chimes away from the front."""

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.events import Cue
from lanternwake.rules.space import across, side
from lanternwake.rules.wick import Chime

NOTICE = 140
STRIKE = 60
TURN_FRAMES = 80
RAM_SPEED = 2.4


class Whorl(Creature):
    kind = "whorl"
    points = 250
    half_width = 9
    half_height = 9

    def states(self) -> States:
        return {
            "cruise": ds.State(self._cruise),
            "turn": ds.State(self._turn),
            "wind": ds.State(self._wind, enter=self._take_aim, frames=40, then="ram"),
            "ram": ds.State(self.coast, frames=32, then="cruise"),
        }

    def struck(self, chime: Chime) -> None:
        if chime.facing == self.facing or self.mind.state == "dazzled":
            self.shatter()
        else:
            self.swim(3 * chime.facing, 0)
            self.announce(Cue.CLANG)

    def _cruise(self) -> str | None:
        self.cruise(0.5)
        wick = self.reef.wick
        gap = across(self.x, wick.x)
        if abs(gap) > NOTICE:
            return None
        if side(gap) != self.facing:
            return "turn"
        self.swim(0, 0.3 * side(wick.y - self.y))
        rested = self.mind.frames >= 40
        return "wind" if rested and self.within(wick, STRIKE, 14) else None

    def _turn(self) -> str | None:
        if self.mind.frames + 1 < TURN_FRAMES:
            return None
        self.facing = -self.facing
        return "cruise"

    def _take_aim(self) -> None:
        self.vx, self.vy = self.facing * RAM_SPEED * self.pace, 0
        self.announce(Cue.QUIVER)

    def _wind(self) -> None:
        self.swim(-0.25 * self.facing, 0)
