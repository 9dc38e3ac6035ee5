"""Turning X shapes close on your base. Swing the shield round to stop them.

Everything is drawn from vector lists. A kind of enemy is a chain of pictures that never change,
and the live enemies sit in a swap-remove pool.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import dsengine as ds

Vectors = tuple[tuple[float, float, float, float], ...]

BASE_X, BASE_Y = 128, 96
BASE_RADIUS = 12
SHIELD_RADIUS = 34
SHIELD_REACH = 38  # Degrees either side of its middle.
SHIELD_TURN = 4
SPAWN_RADIUS = 160
SPAWN_FRAMES = 50
LIVES = 3

STRUCK = ds.Envelope(decay=0.4, sustain=0)
BLOCKED = ds.Sound.square("A5", 0.15, to="A6", duty=0.25, envelope=STRUCK)
BREACHED = ds.Sound.noise(3000, 0.4, to=200, envelope=STRUCK)


def arc(radius: float, start: float, end: float, sides: int) -> Vectors:
    angles = (math.radians(start + (end - start) * side / sides) for side in range(sides + 1))
    points = ((radius * math.cos(angle), radius * math.sin(angle)) for angle in angles)
    return tuple((*one, *two) for one, two in pairwise(points))


CROSS: Vectors = ((-1, -1, 1, 1), (-1, 1, 1, -1))
BOXED = CROSS + arc(0.8, 0, 360, 4)
HOOKED = CROSS + tuple((x, y, x, y / 3) for x in (-1, 1) for y in (-1, 1))
SPARKS = tuple((x, y, x / 2, y / 2) for x, y, _, _ in arc(1, 0, 360, 8))
BASE = arc(BASE_RADIUS, 0, 360, 6) + arc(BASE_RADIUS / 2, 0, 360, 3)
SHIELD = tuple(
    line
    for inset in (0, 1, 3)
    for line in arc(SHIELD_RADIUS - inset, -SHIELD_REACH, SHIELD_REACH, 6)
)


@dataclass(frozen=True)
class Picture:
    vectors: Vectors
    size: float
    brightness: float
    delay: int  # Frames until the next picture.
    next: str | None  # With none, the enemy is gone.


PICTURES = {
    "scout": Picture(CROSS, size=6, brightness=1.0, delay=12, next="scout, dim"),
    "scout, dim": Picture(CROSS, size=5, brightness=0.7, delay=12, next="scout"),
    "drifter": Picture(BOXED, size=9, brightness=1.0, delay=20, next="drifter, dim"),
    "drifter, dim": Picture(BOXED, size=7, brightness=0.8, delay=10, next="drifter"),
    "dart": Picture(HOOKED, size=6, brightness=1.0, delay=4, next="dart, bare"),
    "dart, bare": Picture(CROSS, size=6, brightness=0.8, delay=4, next="dart"),
    "burst": Picture(SPARKS, size=8, brightness=1.0, delay=5, next="burst, wide"),
    "burst, wide": Picture(SPARKS, size=13, brightness=0.7, delay=5, next="burst, faint"),
    "burst, faint": Picture(SPARKS, size=18, brightness=0.4, delay=5, next=None),
}


@dataclass(frozen=True)
class Kind:
    name: str  # Also its first picture.
    color: tuple[int, int, int]
    speed: float
    orbit: float  # Degrees round the base each frame.
    spin: float
    points: int


KINDS = (
    Kind("scout", (110, 255, 190), speed=0.6, orbit=0, spin=3, points=10),
    Kind("drifter", (255, 140, 220), speed=0.45, orbit=0.5, spin=-2, points=20),
    Kind("dart", (255, 210, 80), speed=1.0, orbit=-0.15, spin=7, points=30),
)


@dataclass
class Enemy:
    kind: Kind
    picture: Picture
    bearing: float
    distance: float = SPAWN_RADIUS
    angle: float = 0
    shown: int = 0
    stopped: bool = False

    def burst(self) -> None:
        self.picture, self.shown, self.stopped = PICTURES["burst"], 0, True

    def draw(self, canvas: ds.Canvas, x: float, y: float) -> None:
        picture = self.picture
        color = ds.rgb(*(round(level * picture.brightness) for level in self.kind.color))
        canvas.vectors(picture.vectors, color, x=x, y=y, angle=self.angle, scale=picture.size)


class Siege(ds.Scene):
    def start(self) -> None:
        self.enemies: ds.Pool[Enemy] = ds.Pool(capacity=24)
        self.shield, self.score, self.lives = 270.0, 0, LIVES
        self.spawner = self.every(SPAWN_FRAMES, self.spawn)

        self.bottom.backdrop = ds.gradient("#101031", "#081018", "#101031")
        rings = self.bottom.canvas(depth=20)
        for radius in range(SHIELD_RADIUS, SPAWN_RADIUS, 30):
            rings.vectors(arc(radius, 0, 360, 24), "#18294a", x=BASE_X, y=BASE_Y)
        self.canvas = self.bottom.canvas()

        self.top.backdrop = ds.gradient("#081018", "#101031")
        self.status = self.top.text("", x=128, y=20, align="center", scale=2)
        legend = self.top.canvas()
        for row, kind in enumerate(KINDS):
            Enemy(kind, PICTURES[kind.name], 0).draw(legend, 80, 72 + 28 * row)
            legend.text(f"{kind.name:10}{kind.points}", 106, 68 + 28 * row, kind.color)
        controls = "Left, Right: swing the shield\nEnter: start again"
        self.top.text(controls, x=128, y=162, align="center", color="lightsteelblue")

    def spawn(self) -> None:
        if not self.enemies.full:
            kind = self.random.choice(KINDS)
            self.enemies.add(Enemy(kind, PICTURES[kind.name], self.random.uniform(0, 360)))

    def update(self, pad: ds.Pad) -> None:
        if pad.pressed(ds.Button.START):
            self.switch(Siege)
        self.shield += SHIELD_TURN * pad.dx
        for enemy in self.enemies:
            if not enemy.stopped:
                self.close_in(enemy)
            self.animate(enemy)
        self.draw()

    def close_in(self, enemy: Enemy) -> None:
        outside = enemy.distance > SHIELD_RADIUS
        enemy.distance -= enemy.kind.speed
        enemy.bearing += enemy.kind.orbit
        enemy.angle += enemy.kind.spin
        covered = abs((enemy.bearing - self.shield + 180) % 360 - 180) <= SHIELD_REACH
        if outside and enemy.distance <= SHIELD_RADIUS and covered and self.lives:
            enemy.burst()
            self.score += enemy.kind.points
            self.audio.play(BLOCKED, pan=math.cos(math.radians(enemy.bearing)))
        elif enemy.distance <= BASE_RADIUS:
            enemy.burst()
            self.lives = max(self.lives - 1, 0)
            self.audio.play(BREACHED)
            if not self.lives:
                self.spawner.cancel()

    def animate(self, enemy: Enemy) -> None:
        enemy.shown += 1
        if enemy.shown < enemy.picture.delay:
            return
        if enemy.picture.next is None:
            self.enemies.remove(enemy)
        else:
            enemy.picture, enemy.shown = PICTURES[enemy.picture.next], 0

    def draw(self) -> None:
        self.status.text = f"{self.score:05}  {'♥' * self.lives or 'Overrun'}"
        self.canvas.clear()
        if self.lives:
            self.canvas.vectors(BASE, "white", x=BASE_X, y=BASE_Y, angle=self.shield)
            self.canvas.vectors(SHIELD, "#63d6ff", x=BASE_X, y=BASE_Y, angle=self.shield)
        for enemy in self.enemies:
            bearing = math.radians(enemy.bearing)
            x, y = enemy.distance * math.cos(bearing), enemy.distance * math.sin(bearing)
            enemy.draw(self.canvas, BASE_X + x, BASE_Y + y)


if __name__ == "__main__":
    ds.run(Siege, title="Vector")
