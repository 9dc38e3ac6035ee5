"""The glimmers, and the wake that they form behind the Wick."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import dsengine as ds
from lanternwake.rules.events import Cue
from lanternwake.rules.space import Body, swimmable

if TYPE_CHECKING:
    from lanternwake.rules.fixtures import Lamp
    from lanternwake.rules.reef import Reef

LOOSE = frozenset({"hiding", "drifting"})  # The states in which the Wick can gather one.
CARRIED = frozenset({"following", "swallowed", "lodged"})  # And those with no will of their own.

GATHER_REACH = 22
SCATTER_FRAMES = 45
DRIFT_SPEED = 0.35
DRIFT_FRAMES = 720
HOMING_SPEED = 5.0

WAKE_LEAD = 15  # From the Wick to the first glimmer.
WAKE_GAP = 9
WAKE_TIGHT_GAP = 2
WAKE_TIGHT_FRAMES = 50


class Glimmer(Body):
    """One jelly-fry. It lives in the kelp at `home`, and wanders from there to `haunt`."""

    def __init__(self, reef: "Reef", home: Body) -> None:
        super().__init__(home.x, home.y)
        self.reef = reef
        self.home = home
        self.haunt: Body | None = None
        self.lamp: Lamp | None = None
        self.vx = self.vy = 0.0
        self.mind = ds.StateMachine(
            {
                "hiding": ds.State(frames=reef.random.randint(200, 900), then="drifting"),
                "drifting": ds.State(self._drift, enter=self._choose_haunt),
                "following": ds.State(),  # The wake moves it.
                "scattered": ds.State(self._tumble, frames=SCATTER_FRAMES, then="drifting"),
                "swallowed": ds.State(),  # It rides in a creature.
                "homing": ds.State(self._fly_to_lamp),
                "lodged": ds.State(),
            }
        )

    def scatter(self, origin: Body) -> None:
        """Flee from a point, too frightened for a moment to be gathered."""
        random = self.reef.random
        self.x, self.y = origin.x, swimmable(origin.y)
        self.vx, self.vy = random.uniform(-2.2, 2.2), random.uniform(-1.8, 1.2)
        self.lamp = None
        self.mind.go("scattered")

    def _choose_haunt(self) -> None:
        random = self.reef.random
        self.haunt = Body(self.x + random.uniform(-40, 40), random.uniform(36, 124))

    def _drift(self) -> str | None:
        if self.mind.frames >= DRIFT_FRAMES:
            return "hiding" if self.approach(self.home.x, self.home.y, DRIFT_SPEED) else None
        if self.haunt and self.approach(self.haunt.x, self.haunt.y, DRIFT_SPEED):
            self.haunt = None
        return None

    def _tumble(self) -> None:
        self.swim(self.vx, self.vy)
        self.vx *= 0.95
        self.vy *= 0.95

    def _fly_to_lamp(self) -> str | None:
        assert self.lamp is not None
        if not self.approach(self.lamp.x, self.lamp.y, HOMING_SPEED):
            return None
        self.lamp.lodge(self)
        return "lodged"


class Wake:
    """The chain of glimmers behind the Wick, nearest first."""

    def __init__(self, reef: "Reef") -> None:
        self.reef = reef
        self.glimmers: list[Glimmer] = []
        self.tight = 0  # Frames for which a dart holds it close.

    def __len__(self) -> int:
        return len(self.glimmers)

    def __iter__(self) -> Iterator[Glimmer]:
        return iter(self.glimmers)

    def join(self, glimmer: Glimmer) -> None:
        """Add a glimmer at the tail."""
        glimmer.mind.go("following")
        self.reef.emit(Cue.GATHER, glimmer, step=len(self.glimmers))
        self.glimmers.append(glimmer)

    def cut(self, place: int) -> None:
        """Scatter the glimmer at `place` and all behind it."""
        for glimmer in self.glimmers[place:]:
            glimmer.scatter(glimmer)
        del self.glimmers[place:]

    def follow(self) -> None:
        """Trail after the Wick for one frame."""
        self.tight = max(0, self.tight - 1)
        gap = WAKE_TIGHT_GAP if self.tight else WAKE_GAP
        self.reef.wick.tow(self.glimmers, lead=WAKE_LEAD, gap=gap)
