"""What stands on the seabed: lamps, kelp and vents, and the lamps' bubbles."""

from typing import TYPE_CHECKING

from lanternwake.rules.events import Cue
from lanternwake.rules.space import SEABED, Body, across, sine

if TYPE_CHECKING:
    from lanternwake.rules.glimmers import Glimmer
    from lanternwake.rules.reef import Reef

GLOBE_Y = SEABED - 32
LAMP_REACH = 38
LAMP_POINTS = 250
DELIVERY_PERIOD = 4  # So that the lamp lights while a passing pilot can still see it.
DELIVERY_POINTS = 20  # Times the length of the wake that a glimmer leaves.
BUBBLE_PERIOD = 200

VENT_REACH = 16
VENT_LIFT = 1.5


class Lamp(Body):
    """A lamp, placed by its globe. It is lit once `need` glimmers have lodged in it."""

    def __init__(self, reef: "Reef", x: float) -> None:
        super().__init__(x, GLOBE_Y)
        self.reef = reef
        self.need = reef.wave.need
        self.promised = 0  # Glimmers that are lodged or on their way.
        self.lodged: list[Glimmer] = []
        self.lit = False
        self.threat = 0.0  # How near a snuffer is to putting it out, from 0 to 1.
        self._calling = False
        self._wait = 0

    def update(self) -> None:
        """Give off bubbles if lit, or else call glimmers from a wake that has come near."""
        self._wait -= 1
        if self._wait > 0:
            return
        reef = self.reef
        if self.lit:
            self._wait = BUBBLE_PERIOD
            reef.bubbles.add(Bubble(self.x, self.y - 8))
        elif reef.wake and self.promised < self.need:
            # Once begun, a delivery goes on, so that the pilot need not stop for it.
            self._calling = self._calling or self.within(reef.wick, LAMP_REACH, LAMP_REACH)
            if self._calling:
                self._call_one()
        else:
            self._calling = False

    def lodge(self, glimmer: "Glimmer") -> None:
        """Take in a glimmer that has arrived."""
        self.lodged.append(glimmer)
        if len(self.lodged) == self.need:
            self.lit = True
            self._calling = False
            self._wait = BUBBLE_PERIOD // 2
            self.reef.refill_air()
            self.reef.emit(Cue.LAMP_LIT, self, points=LAMP_POINTS)

    def put_out(self) -> None:
        """Go dark, and spill the glimmers."""
        for glimmer in self.lodged:
            glimmer.scatter(self)
        self.lodged.clear()
        self.promised = self._wait = 0
        self.lit = False
        self.reef.emit(Cue.LAMP_OUT, self)

    def _call_one(self) -> None:
        wake = self.reef.wake
        points = DELIVERY_POINTS * len(wake)
        glimmer = wake.glimmers.pop(0)
        glimmer.lamp = self
        glimmer.mind.go("homing")
        self.reef.emit(Cue.DELIVER, self, points=points, step=self.promised)
        self.promised += 1
        self._wait = DELIVERY_PERIOD


class Bubble(Body):
    """A breath of air on its way to the surface."""

    def rise(self) -> bool:
        """Move for one frame, and say whether it is still under water."""
        self.y -= 0.45
        self.x += 0.25 * sine(self.y / 40)
        return self.y > 4


class Kelp(Body):
    """A clump of weed, placed by its root."""

    def __init__(self, x: float, *, tall: bool) -> None:
        super().__init__(x, SEABED)
        self.height = 96 if tall else 48


class Vent(Body):
    """A crack in the seabed, with a column of rising water above it."""

    def __init__(self, x: float) -> None:
        super().__init__(x, SEABED)

    def lifts(self, body: Body) -> bool:
        """Whether a swimmer is in the updraught."""
        return abs(across(self.x, body.x)) < VENT_REACH
