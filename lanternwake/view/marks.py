"""The thin things in the water, drawn on a canvas: specks, moorings and floating scores."""

from dataclasses import dataclass

import numpy as np

import dsengine as ds
from lanternwake.rules import Reef
from lanternwake.rules.creatures import Burr
from lanternwake.rules.fixtures import VENT_LIFT, VENT_REACH
from lanternwake.rules.reef import FLARE_REACH
from lanternwake.rules.space import SEABED, Body, across
from lanternwake.view.theme import AMBER, CREAM, FOAM, MIDDLE, SHADOW, SLATE

FLOAT_FRAMES = 54
FLOAT_SPEED = 0.25
FIGURE_REACH = 28, FLOAT_FRAMES * FLOAT_SPEED + 1
RIPPLE_SPEED = 5
SPECKS = 14


@dataclass
class Floater:
    """A score on its way up from where it was earned."""

    place: Body
    points: int
    color: str
    age: int = 0


class Marks:
    """Redraws its canvas every frame."""

    def __init__(self, screen: ds.Screen, reef: Reef, random: ds.Random) -> None:
        self.canvas = screen.canvas(depth=-9)
        self.floaters: list[Floater] = []
        self._reef = reef
        self._ripple: tuple[Body, int] | None = None
        self._specks = np.array([(random.random(), random.random()) for _ in range(SPECKS)])

    def float_score(self, subject: Body, points: int, color: str, *, lift: float = 8) -> None:
        """Show points. Figures that would overlap add up, or 25 beside 25 would read as 2525."""
        place = Body(subject.x, max(subject.y - lift, 30))
        for floater in self.floaters:
            if floater.place.within(place, *FIGURE_REACH):
                floater.points += points
                floater.place.y = max(floater.place.y, place.y)
                floater.age = 0
                return
        self.floaters.append(Floater(place, points, color))

    def ripple(self, origin: Body) -> None:
        """Send out a ring that shows just how far a flare reaches."""
        self._ripple = Body(origin.x, origin.y), 0

    def update(self, center: float, frame: int) -> None:
        """Draw the view whose middle is at x = `center` in the world."""
        canvas, reef = self.canvas, self._reef
        canvas.clear()
        for creature in reef.creatures:
            if type(creature) is Burr and creature.mind.state != "forming":
                x = across(center, creature.x) + MIDDLE
                if 0 <= x < 256:
                    canvas.pixels[int(creature.y) + 7 : SEABED : 3, int(x)] = canvas.ink(SLATE)
        self._draw_ripple(center)
        self._draw_currents(center, frame)
        self._draw_updraughts(center, frame)
        for floater in self.floaters:
            floater.age += 1
            floater.place.y -= FLOAT_SPEED
            x, y = across(center, floater.place.x) + MIDDLE, floater.place.y
            canvas.text(str(floater.points), x + 1, y + 1, SHADOW, align="center")
            canvas.text(str(floater.points), x, y, floater.color, align="center")
        self.floaters = [floater for floater in self.floaters if floater.age < FLOAT_FRAMES]

    def _draw_ripple(self, center: float) -> None:
        if self._ripple is not None:
            origin, radius = self._ripple
            x = across(center, origin.x) + MIDDLE
            for inset, color in ((0, CREAM), (1, CREAM), (4, AMBER)):
                self.canvas.circle(x, origin.y, max(radius - inset, 0), color, fill=False)
            self._ripple = (origin, radius + RIPPLE_SPEED) if radius < FLARE_REACH else None

    def _draw_currents(self, center: float, frame: int) -> None:
        for top, bottom, push in self._reef.wave.water.currents:
            streaks = np.full((SPECKS, 4), (0.0, 0, 7, 1))
            streaks[:, 0] = (self._specks[:, 0] * 256 + 2 * push * frame - center) % 256 - 3
            streaks[:, 1] = top + self._specks[:, 1] * (bottom - top)
            self.canvas.rects(streaks, FOAM)

    def _draw_updraughts(self, center: float, frame: int) -> None:
        for vent in self._reef.vents:
            left = across(center, vent.x) + MIDDLE - VENT_REACH
            if -2 * VENT_REACH < left < 256:
                sparks = np.full((SPECKS, 4), (0.0, 0, 1, 4))
                sparks[:, 0] = left + self._specks[:, 0] * 2 * VENT_REACH
                sparks[:, 1] = (self._specks[:, 1] * 160 - 1.3 * VENT_LIFT * frame) % 160
                self.canvas.rects(sparks, AMBER)
