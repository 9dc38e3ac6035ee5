"""The ribbon: an eel of several segments that cuts the wake where it crosses."""

from typing import TYPE_CHECKING

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.events import Cue
from lanternwake.rules.space import Body, sine
from lanternwake.rules.wick import Chime

if TYPE_CHECKING:
    from lanternwake.rules.reef import Reef

SEGMENTS = 5
SEGMENT_GAP = 7
SEGMENT_POINTS = 25
NOTICE = 80
RUSH_SPEED = 2.6


class Ribbon(Creature):
    kind = "ribbon"
    points = 300
    half_width = 6
    half_height = 5

    def __init__(self, reef: "Reef", x: float, y: float) -> None:
        super().__init__(reef, x, y)
        step = -self.facing * SEGMENT_GAP
        self.segments = [Body(x + step * place, y) for place in range(1, SEGMENTS + 1)]

    def states(self) -> States:
        return {
            "wind": ds.State(self._wind),
            "coil": ds.State(enter=self._take_aim, frames=36, then="rush"),
            "rush": ds.State(self._rush, frames=44, then="wind"),
        }

    def touches(self, body: Body, reach_x: float, reach_y: float) -> bool:
        length = SEGMENTS * (SEGMENT_GAP + 2) + self.half_width
        return self.within(body, length + reach_x, length + reach_y) and (
            super().touches(body, reach_x, reach_y)
            or any(part.within(body, reach_x + 2, reach_y + 2) for part in self.segments)
        )

    def struck(self, chime: Chime) -> None:
        if self.segments and self.mind.state != "dazzled":
            self.reef.emit(Cue.SHATTER, self.segments.pop(), points=SEGMENT_POINTS)
        else:
            self.shatter()

    def shatter(self) -> None:
        while self.segments:
            self.reef.emit(Cue.SHATTER, self.segments.pop(), points=SEGMENT_POINTS)
        super().shatter()

    def _wind(self) -> str | None:
        to_middle = (88 - self.y) / 150
        self.vx = self.facing * 0.9 * self.pace
        self.vy = sine(self.mind.frames / 130) + to_middle
        self._rush()
        wake = self.reef.wake.glimmers
        if self.mind.frames >= 120 and wake and self.within(wake[len(wake) // 2], NOTICE, NOTICE):
            return "coil"
        return None

    def _take_aim(self) -> None:
        wake = self.reef.wake.glimmers
        prey = wake[len(wake) // 2]
        self.face(prey)
        self.aim(prey, RUSH_SPEED)
        self.announce(Cue.QUIVER)

    def _rush(self) -> None:
        self.coast()
        self.tow(self.segments, lead=SEGMENT_GAP, gap=SEGMENT_GAP)
        for place, glimmer in enumerate(self.reef.wake):
            if self.within(glimmer, 7, 7):
                self.reef.wake.cut(place)
                self.announce(Cue.WAKE_CUT)
                break
