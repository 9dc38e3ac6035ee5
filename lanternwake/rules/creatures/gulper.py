"""The gulper: an angler fish that preys on the tail of the wake."""

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.events import Cue
from lanternwake.rules.space import Body

SCENT = 220
STRIKE = 40
STALK_SPEED = 1.15
LUNGE_SPEED = 3.0
BELLY = 3
WORTH_HUNTING = 3  # The tail of a shorter wake is so near the Wick that a lunge would be unfair.


class Gulper(Creature):
    kind = "gulper"
    points = 100
    half_width = 11
    half_height = 8

    def states(self) -> States:
        return {
            "prowl": ds.State(self._prowl),
            "stalk": ds.State(self._stalk),
            "gape": ds.State(self._gape, enter=self._open, frames=30, then="lunge"),
            "lunge": ds.State(self._lunge, frames=17, then="chew"),
            "chew": ds.State(self._chew),
            "flee": ds.State(lambda: self.cruise(1.0), enter=self._turn, frames=110, then="doze"),
            "doze": ds.State(frames=420, then="prowl"),
        }

    def _prey(self) -> Body | None:
        wake = self.reef.wake.glimmers
        hungry = len(self.belly) < BELLY
        if hungry and len(wake) >= WORTH_HUNTING and self.within(wake[-1], SCENT, SCENT):
            return wake[-1]
        return None

    def _prowl(self) -> str | None:
        self.cruise(0.45)
        return "stalk" if self._prey() else None

    def _stalk(self) -> str | None:
        prey = self._prey()
        if prey is None:
            return "prowl"
        if self.distance(prey) < STRIKE:
            return "gape"
        if self.mind.frames % 10 == 0:
            self.face(prey)
            self.aim(prey, STALK_SPEED)
        self.coast()
        return None

    def _open(self) -> None:
        self.announce(Cue.GAPE)
        self._gape()

    def _gape(self) -> None:
        # It stops aiming half way, so that a pilot who heeds the warning gets clear.
        if self.mind.frames < 15 and (prey := self._prey()):
            self.face(prey)
            self.aim(prey, LUNGE_SPEED)

    def _lunge(self) -> None:
        self.coast()
        wake = self.reef.wake.glimmers
        for glimmer in reversed(wake):
            if len(self.belly) < BELLY and self.touches(glimmer, 3, 3):
                wake.remove(glimmer)
                self.swallow(glimmer)
                self.announce(Cue.GULP)
                break

    def _chew(self) -> str | None:
        if self.belly:
            return "flee"
        return "prowl" if self.mind.frames >= 45 else None

    def _turn(self) -> None:
        self.face(self.reef.wick)
        self.facing = -self.facing
