"""The burr: a moored sea urchin, and the spines that it lets go."""

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.events import Cue
from lanternwake.rules.space import SEABED, WIDTH, Body, sine

NOTICE = 96
RING = 8
SPINE_SPEED = 0.8
SPINE_FRAMES = 120


class Spine(Body):
    """A slow splinter, flying at an angle given in turns clockwise from the right."""

    def __init__(self, origin: Body, turns: float, pace: float) -> None:
        super().__init__(origin.x, origin.y)
        self.vx = sine(turns + 0.25) * SPINE_SPEED * pace
        self.vy = sine(turns) * SPINE_SPEED * pace
        self.age = 0

    def fly(self) -> bool:
        """Move for one frame, and say whether it lasts."""
        self.x = (self.x + self.vx) % WIDTH
        self.y += self.vy
        self.age += 1
        return self.age < SPINE_FRAMES and 0 < self.y < SEABED


def shed_spines(creature: Creature, count: int, pace: float) -> None:
    """Let go an even ring of spines."""
    twist = creature.reef.random.random()
    for spine in range(count):
        creature.reef.spines.add(Spine(creature, (spine + twist) / count, pace))
    creature.announce(Cue.SPINES)


class Burr(Creature):
    kind = "burr"
    points = 75
    half_width = 6
    half_height = 6

    def states(self) -> States:
        return {
            "idle": ds.State(self._idle),
            "swell": ds.State(enter=lambda: self.announce(Cue.GAPE), frames=54, then="spent"),
            "spent": ds.State(enter=self._let_fly, frames=170, then="idle"),
        }

    def _idle(self) -> str | None:
        return "swell" if self.within(self.reef.wick, NOTICE, NOTICE) else None

    def _let_fly(self) -> None:
        shed_spines(self, RING, self.pace)
