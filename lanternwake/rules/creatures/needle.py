"""The needle: a needlefish that lines up with the Wick and streaks at it."""

import dsengine as ds
from lanternwake.rules.creatures.base import Creature, States
from lanternwake.rules.events import Cue
from lanternwake.rules.space import across

NOTICE = 150
STRIKE = 96  # Near enough to be on the screen when it quivers.
STREAK_SPEED = 4.5


class Needle(Creature):
    kind = "needle"
    points = 150
    half_width = 13
    half_height = 2

    def states(self) -> States:
        return {
            "idle": ds.State(self._idle),
            "line_up": ds.State(self._line_up, frames=240, then="idle"),
            "quiver": ds.State(enter=lambda: self.announce(Cue.QUIVER), frames=42, then="streak"),
            "streak": ds.State(self.coast, enter=self._launch, frames=42, then="idle"),
        }

    def _idle(self) -> str | None:
        self.cruise(0.5)
        rested = self.mind.frames >= 70
        return "line_up" if rested and self.within(self.reef.wick, NOTICE, 192) else None

    def _line_up(self) -> str | None:
        wick = self.reef.wick
        self.face(wick)
        gap, rise = abs(across(self.x, wick.x)), wick.y - self.y
        if gap < STRIKE and abs(rise) < 4:
            return "quiver"
        closing = 0.8 if gap > STRIKE - 12 else -0.4
        self.swim(self.facing * closing * self.pace, max(-1, min(rise, 1)) * 0.9 * self.pace)
        return None

    def _launch(self) -> None:
        self.vx, self.vy = self.facing * STREAK_SPEED * self.pace, 0
        self.announce(Cue.STREAK)
