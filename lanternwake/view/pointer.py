"""An arrow that shows the way to whatever the player needs next."""

import dsengine as ds
from lanternwake.rules import Reef
from lanternwake.rules.fixtures import Lamp
from lanternwake.rules.guide import next_goal
from lanternwake.rules.space import Body, across, side, sine
from lanternwake.view.art import Art
from lanternwake.view.theme import MIDDLE

RETHINK_PERIOD = 12
POINTER_DEPTH = -8


class Pointer:
    """At the edge of the screen while the goal is out of sight, and above a lamp that is in it."""

    def __init__(self, screen: ds.Screen, art: Art, reef: Reef) -> None:
        self._art = art
        self._reef = reef
        self._goal: Body | None = None
        self.arrow = screen.sprite(art["cursor"], depth=POINTER_DEPTH, fixed=True, visible=False)
        self._icon = screen.sprite(art["icon_lamp"], depth=POINTER_DEPTH, fixed=True, visible=False)
        # What is translucent is never shaded, so the way stays plain in dark water.
        self.arrow.translucent = self._icon.translucent = reef.wave.water.dark

    def update(self, center: float, frame: int, *, active: bool) -> None:
        """Point, in the view whose middle is at x = `center` in the world."""
        if frame % RETHINK_PERIOD == 0:
            self._rethink()
        goal, arrow = self._goal, self.arrow
        if goal is None or not active:
            arrow.visible = self._icon.visible = False
            return
        offset, nod = across(center, goal.x), 2 * sine(frame / 40)
        far = self._icon.visible = abs(offset) > MIDDLE
        arrow.visible = far or isinstance(goal, Lamp)
        if far:
            way, y = side(offset), max(goal.y - 4, 24)
            arrow.angle, arrow.flip_x = 0, way < 0
            arrow.move_to(MIDDLE - 4 + way * (120 + nod), y)
            self._icon.move_to(MIDDLE - 4 + way * 108, y)
        else:
            arrow.angle, arrow.flip_x = 90, False
            arrow.move_to(MIDDLE - 4 + offset, goal.y - 38 + nod)

    def _rethink(self) -> None:
        self._goal = next_goal(self._reef)
        if isinstance(self._goal, Lamp):
            self._icon.sheet = self._art["icon_lamp"]
            self._icon.play("lit" if self._goal.lit else "dark")
        else:
            self._icon.sheet = self._art["icon_glimmer"]
