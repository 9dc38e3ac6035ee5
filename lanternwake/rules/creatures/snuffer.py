"""The snuffer: a hermit crab that climbs lit lamps and puts them out."""

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.events import Cue
from lanternwake.rules.fixtures import GLOBE_Y, Lamp
from lanternwake.rules.space import SEABED

FLOOR_Y = SEABED - 8
PERCH_Y = GLOBE_Y - 12
WALK_SPEED = 0.4
CLIMB_SPEED = 0.3
SNUFF_FRAMES = 600
WARNING_PERIOD = 150


class Snuffer(Creature):
    kind = "snuffer"
    points = 200
    half_width = 6
    half_height = 7
    lamp: Lamp | None = None

    def states(self) -> States:
        return {
            "drop": ds.State(self._drop, enter=self._let_go),
            "walk": ds.State(self._walk),
            "climb": ds.State(self._climb),
            "snuff": ds.State(self._snuff),
        }

    def dazzle(self) -> None:
        self._let_go()
        super().dazzle()

    def shatter(self) -> None:
        self._let_go()
        super().shatter()

    def _let_go(self) -> None:
        if self.lamp is not None:
            self.lamp.threat = 0
            self.lamp = None

    def _drop(self) -> str | None:
        return "walk" if self.approach(self.x, FLOOR_Y, 0.8) else None

    def _walk(self) -> str | None:
        lamps = [lamp for lamp in self.reef.lamps if lamp.lit and not lamp.threat]
        if not lamps:
            self.approach(self.x + self.facing, FLOOR_Y, WALK_SPEED / 2)
            return None
        lamp = min(lamps, key=self.distance)
        self.face(lamp)
        if not self.approach(lamp.x, FLOOR_Y, WALK_SPEED * self.pace):
            return None
        self.lamp = lamp
        lamp.threat = 1 / SNUFF_FRAMES
        self.reef.emit(Cue.LAMP_WARNING, lamp)
        return "climb"

    def _climb(self) -> str | None:
        return "snuff" if self.approach(self.x, PERCH_Y, CLIMB_SPEED) else None

    def _snuff(self) -> str | None:
        assert self.lamp is not None
        frames = self.mind.frames + 1
        self.lamp.threat = frames / SNUFF_FRAMES
        if frames == SNUFF_FRAMES:
            self.lamp.put_out()
            return "drop"
        if frames % WARNING_PERIOD == 0:
            self.reef.emit(Cue.LAMP_WARNING, self.lamp)
        return None
