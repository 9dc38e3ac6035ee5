"""What is in the garden and over it. Both screens share one world, 384 pixels tall."""

import math

import numpy as np
from numpy.typing import NDArray
from weather import Hail, Weather

import dsengine as ds

art = ds.load("../art/hailstorm")

HINGE = 192  # Where the top screen ends and the bottom one begins.
GROUND = 364
GRAVITY = 0.04
ROOF_X, ROOF_Y, PANES, PANE_WIDTH = 32, 116, 12, 16  # On the bottom screen.
KITE_SPEED = 3.2
FLICK_FRAMES, RECOVERY_FRAMES = 14, 10
HEAVIEST_SNOW = 2
STAGE = 450  # Frames of sunshine from one stage of a seedling to the next.
BLOOM = 4 * STAGE

Holes = NDArray[np.bool_]


class Stone:
    """A piece of hail, which falls from behind the clouds and in front of the kite."""

    def __init__(self, scene: ds.Scene, kind: Hail, x: float, y: float, *, vx: float = 0) -> None:
        self.kind, self.x, self.y, self.vx, self.vy = kind, x, y, vx, kind.speed
        self.flicked = self.bounced = False
        self.sprite = scene.top.sprite(art[kind.name], center=(x, y), depth=-1)

    def move(self, wind: float) -> None:
        self.vy = min(self.vy + GRAVITY, self.kind.speed)
        self.flicked &= self.vy < 0  # It is plain hail again once it falls.
        self.x += self.vx + (0 if self.flicked else wind)
        self.y += self.vy
        self.sprite.center, self.sprite.frame = (self.x, self.y), int(self.flicked)


class Kite:
    """The umbrella, and the gardener who trots after it with the string."""

    def __init__(self, screen: ds.Screen) -> None:
        self.sprite = screen.sprite(art["kite"], x=104, y=240)
        self.gardener = screen.sprite(art["gardener"], x=90, y=GROUND - 24, depth=-3)
        self.string = screen.canvas(depth=-2)
        self.snow = 0
        self.swing = ds.StateMachine[str](
            {
                "ready": ds.State(),
                "flicking": ds.State(enter=self.shake_off, frames=FLICK_FRAMES, then="recovering"),
                "recovering": ds.State(frames=RECOVERY_FRAMES, then="ready"),
            }
        )

    @property
    def flicking(self) -> bool:
        return self.swing.state == "flicking"

    def shake_off(self) -> None:
        self.snow = 0

    def fly(self, pad: ds.Pad, wind: float) -> None:
        kite, speed = self.sprite, KITE_SPEED / (1 + self.snow / 2)
        kite.vx += (speed * pad.dx - kite.vx) / 4
        kite.vy += (speed * pad.dy * 0.6 - kite.vy) / 4
        kite.move_to(min(max(kite.x, -8), 216), min(max(kite.y, HINGE + 8), HINGE + 84))
        kite.angle = round(3 * kite.vx + 30 * wind)
        self.swing.update()
        kite.play("flicking" if self.flicking else ("flying", "dusted", "laden")[self.snow])

        gardener, (x, y) = self.gardener, kite.center
        gardener.vx = (x - 36 - gardener.x) / 24 if gardener.x > 0 or x > 36 else 0
        gardener.play("walk" if abs(gardener.vx) > 0.2 else "stand")
        self.string.clear()
        self.string.line(x, y + 10 - HINGE, gardener.x + 17, gardener.y + 10 - HINGE, "#bd8c63")


class Cloud:
    """Drifts to a spot over the seedlings, grumbles there as a warning, and lets go."""

    def __init__(
        self, scene: ds.Scene, kind: Weather, targets: "list[Seedling]", *, y: int
    ) -> None:
        self.kind, self.temper = kind, kind.temper
        self.random, self.targets = scene.random, targets
        self.sprite = scene.top.sprite(art[kind.name], y=y, depth=-2)
        self.sprite.x = self.random.choice([-self.sprite.width, 256])
        self.mood = ds.StateMachine[str](
            {
                "drifting": ds.State(self.drift, enter=self.choose_spot),
                "grumbling": ds.State(self.shudder, frames=40, then="hailing"),
                "hailing": ds.State(frames=1, then="drifting"),
                "wincing": ds.State(enter=self.wince, frames=30, then="drifting"),
                "raining": ds.State(enter=self.soften, frames=150, then="leaving"),
                "leaving": ds.State(self.rise),
            }
        )

    @property
    def cross(self) -> bool:
        return self.temper > 0

    def take_hit(self) -> None:
        self.temper -= 1
        self.mood.go("wincing" if self.cross else "raining")

    def choose_spot(self) -> None:
        growing = [seedling for seedling in self.targets if seedling.growing] or self.targets
        self.spot = self.random.choice(growing).sprite.center[0] + self.random.uniform(-8, 8)
        self.sprite.frame = 0

    def drift(self) -> str | None:
        gap = self.spot - self.sprite.center[0]
        self.sprite.x += min(max(gap, -self.kind.speed), self.kind.speed)
        return "grumbling" if abs(gap) < 1 and self.mood.frames >= self.kind.sulk else None

    def shudder(self) -> None:
        self.sprite.frame = 1
        self.sprite.x += (1, -1, -1, 1)[self.mood.frames % 4]

    def wince(self) -> None:
        self.sprite.frame = 2

    def soften(self) -> None:
        self.sprite.frame = 3

    def rise(self) -> None:
        self.sprite.y -= 1


class Seedling:
    """Grows through four stages to a flower, which nothing can then harm."""

    def __init__(self, screen: ds.Screen, x: float) -> None:
        self.sprite = screen.sprite(art["seedling"], x=x - 10, y=GROUND - 33)
        self.growth = 0.0
        self.lost = False

    @property
    def flowering(self) -> bool:
        return self.growth >= BLOOM

    @property
    def growing(self) -> bool:
        return not (self.lost or self.flowering)

    def grow(self, amount: float) -> None:
        self.growth = min(self.growth + amount, BLOOM)
        self.sprite.frame = int(self.growth // STAGE)

    def bruise(self) -> None:
        """Hail knocks it back a stage, and is the end of one that has none to lose."""
        if self.growth >= STAGE:
            self.grow(-STAGE)
        else:
            self.lost, self.sprite.frame = True, 5


class Roof:
    """The glasshouse's panes, on a canvas so that they can be chipped by the pixel."""

    def __init__(self, screen: ds.Screen, holes: Holes | None) -> None:
        self.canvas = screen.canvas(depth=5)
        self.canvas.stamp(art["roof"], ROOF_X, ROOF_Y)
        self.whole = self.canvas.pixels.copy()
        if holes is not None:
            self.canvas.pixels[holes] = 0

    @property
    def holes(self) -> Holes:
        holes: Holes = (self.whole > 0) & (self.canvas.pixels == 0)
        return holes

    def chip(self, stone: Stone) -> None:
        x, y = stone.x, stone.y - HINGE + stone.sprite.height / 2
        self.canvas.erase(art["chip"], x - 16, y - 16, frame=stone.kind.chip)

    def catch_snow(self, flake: Stone) -> bool:
        """Let a flake settle if it has reached the roof's line, where it plugs any hole."""
        x, y = math.floor(flake.x), math.floor(flake.y) - HINGE
        if not (0 <= x < 256 and 0 <= y < 192 and self.whole[y, x]):
            return False
        self.canvas.stamp(art["drift"], x - 6, y - 2)
        return True

    def mend_worst_pane(self) -> None:
        by_column = self.holes.sum(axis=0)[ROOF_X : ROOF_X + PANES * PANE_WIDTH]
        left = ROOF_X + PANE_WIDTH * int(by_column.reshape(PANES, -1).sum(axis=1).argmax())
        self.canvas.pixels[:, left : left + PANE_WIDTH] = self.whole[:, left : left + PANE_WIDTH]
