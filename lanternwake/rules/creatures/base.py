"""What all glass creatures share: forming, being dazzled, being struck and shattering."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

import dsengine as ds
from lanternwake.rules.events import Cue
from lanternwake.rules.space import Body, across, side, sine

if TYPE_CHECKING:
    from lanternwake.rules.glimmers import Glimmer
    from lanternwake.rules.reef import Reef
    from lanternwake.rules.wick import Chime

FORM_FRAMES = 48
DAZZLE_FRAMES = 240

States = Mapping[str, ds.State[str]]


class Creature(Body, ABC):
    """A kind of creature gives its figures and a table of `states`, whose first is its rest."""

    kind: ClassVar[str]
    points: ClassVar[int]
    half_width: ClassVar[int]  # Of the box that hurts and can be struck.
    half_height: ClassVar[int]
    shatter_cue: ClassVar[Cue] = Cue.SHATTER

    def __init__(self, reef: "Reef", x: float, y: float) -> None:
        super().__init__(x, y)
        self.reef = reef
        self.pace = reef.wave.pace
        self.facing = side(across(self.x, reef.wick.x))
        self.vx = self.vy = 0.0
        self.belly: list[Glimmer] = []
        self._bob = reef.random.random()
        states = self.states()
        self.rest = next(iter(states))
        self.mind = ds.StateMachine(
            {
                "forming": ds.State(frames=FORM_FRAMES, then=self.rest),
                "dazzled": ds.State(frames=DAZZLE_FRAMES, then=self.rest),
                **states,
            }
        )

    @abstractmethod
    def states(self) -> States:
        """The creature's own states."""

    def touches(self, body: Body, reach_x: float, reach_y: float) -> bool:
        """Whether a box around `body` meets this creature."""
        return self.within(body, self.half_width + reach_x, self.half_height + reach_y)

    def struck(self, chime: "Chime") -> None:
        """Hook: a chime has reached it."""
        self.shatter()

    def bumped(self) -> None:
        """Hook: the Wick has touched it while it is dazzled."""
        self.shatter()

    def dazzle(self) -> None:
        """Freeze in a flare's light."""
        self.mind.go("dazzled")

    def shatter(self) -> None:
        """Break, scoring its points and freeing whatever it holds."""
        self.reef.creatures.remove(self)
        self.reef.emit(self.shatter_cue, self, points=self.points)
        if self.belly:
            self.reef.emit(Cue.FREED, self)
        for glimmer in self.belly:
            glimmer.scatter(self)
        self.belly.clear()

    def swallow(self, glimmer: "Glimmer") -> None:
        """Hold a glimmer until shattered."""
        glimmer.mind.go("swallowed")
        self.belly.append(glimmer)

    def cruise(self, speed: float) -> None:
        """Swim ahead, bobbing gently."""
        self._bob += 0.004
        self.swim(self.facing * speed * self.pace, 0.2 * sine(self._bob))

    def face(self, body: Body) -> None:
        """Turn towards something."""
        self.facing = side(across(self.x, body.x))

    def aim(self, body: Body, speed: float) -> None:
        """Set the course that `coast` will follow."""
        length = max(self.distance(body), 1)
        self.vx = across(self.x, body.x) * speed * self.pace / length
        self.vy = (body.y - self.y) * speed * self.pace / length

    def coast(self) -> None:
        """Hold the course that was set."""
        self.swim(self.vx, self.vy)

    def announce(self, cue: Cue) -> None:
        """Make a sound that the player can learn to dread."""
        self.reef.emit(cue, self)
