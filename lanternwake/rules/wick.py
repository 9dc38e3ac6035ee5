"""The player's diving bell, the controls that steer it, and its chime."""

from typing import NamedTuple

from lanternwake.rules.space import Body, side

THRUST = 0.2
DRAG = 0.91  # The share of its speed that the Wick keeps each frame.
DIAGONAL = 0.75
RADIUS = 6  # Smaller than the picture, so that a near miss is a miss.

DART_SPEED = 5.0
DART_FRAMES = 12
DART_COOLDOWN = 60
CHIME_COOLDOWN = 14
GRACE_FRAMES = 150

CHIME_SPEED = 4.5
CHIME_FRAMES = 18
CHIME_REACH = 12  # Half the height of a full-grown chime with no wake behind it.
CHIME_REACH_PER_GLIMMER = 1
CHIME_REACH_MOST = 28


class Helm(NamedTuple):
    """What a pilot asks for on one frame. `dx` and `dy` are -1, 0 or 1."""

    dx: int = 0
    dy: int = 0
    chime: bool = False
    dart: bool = False
    flare: bool = False


class Wick(Body):
    """The bell. Each timer counts the frames that are left."""

    def __init__(self, x: float, y: float) -> None:
        super().__init__(x, y)
        self.vx = self.vy = 0.0
        self.facing = 1
        self.swimming = False
        self.darting = 0
        self.dart_wait = 0
        self.chime_wait = 0
        self.grace = 0
        self.wants_chime = False
        self._chime_held = False

    @property
    def safe(self) -> bool:
        """Whether glass passes through it."""
        return self.grace > 0 or self.darting > 0

    def steer(self, helm: Helm) -> None:
        """Swim for one frame."""
        self.dart_wait = max(0, self.dart_wait - 1)
        self.chime_wait = max(0, self.chime_wait - 1)
        self.grace = max(0, self.grace - 1)
        # A tap during the cooldown is remembered, so that none seems to be ignored.
        self.wants_chime |= helm.chime and not (self._chime_held and self.chime_wait)
        self._chime_held = helm.chime
        self.swimming = bool(helm.dx or helm.dy)
        if helm.dx:
            self.facing = helm.dx
        if self.darting:
            self.darting -= 1
            if not self.darting:
                self.vx *= 0.5
                self.vy *= 0.5
        else:
            thrust = THRUST * DIAGONAL if helm.dx and helm.dy else THRUST
            self.vx = self.vx * DRAG + helm.dx * thrust
            self.vy = self.vy * DRAG + helm.dy * thrust
        self.swim(self.vx, self.vy)

    def dart(self, helm: Helm) -> None:
        """Dash the way that the helm points, or else straight ahead."""
        dx = helm.dx if helm.dx or helm.dy else self.facing
        speed = DART_SPEED * DIAGONAL if dx and helm.dy else DART_SPEED
        self.vx, self.vy = dx * speed, helm.dy * speed
        self.darting = DART_FRAMES
        self.dart_wait = DART_COOLDOWN

    def reform(self) -> None:
        """Come back whole, at rest, with a moment's grace."""
        self.vx = self.vy = 0.0
        self.darting = self.dart_wait = 0
        self.wants_chime = False
        self.grace = GRACE_FRAMES


class Chime(Body):
    """An arc of sound. `reach` is half its height, which grows to `full_reach`."""

    def __init__(self, wick: Wick, wake_length: int) -> None:
        super().__init__(wick.x + 6 * wick.facing, wick.y)
        self.facing = wick.facing
        carried = abs(wick.vx) / 2 if side(wick.vx) == wick.facing else 0
        self.vx = wick.facing * (CHIME_SPEED + carried)
        self.full_reach = min(CHIME_REACH + CHIME_REACH_PER_GLIMMER * wake_length, CHIME_REACH_MOST)
        self.reach = self.full_reach / 2
        self.age = 0

    def travel(self) -> bool:
        """Move for one frame, and say whether it still sounds."""
        self.swim(self.vx, 0)
        self.age += 1
        self.reach = self.full_reach * min(1.0, 0.5 + self.age / 24)
        return self.age < CHIME_FRAMES
