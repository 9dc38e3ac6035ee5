"""Hailstorm: keep five seedlings alive under glass until they flower, for five days running.

Fly the kite-umbrella under the hail, and flick it back up at the clouds. A cloud that has been
hit enough calms down and rains, which the seedlings love.
"""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from things import GROUND, HEAVIEST_SNOW, Cloud, Holes, Kite, Roof, Seedling, Stone, art
from weather import FLAKE, LUMP, STONE, WEEK, Forecast

import dsengine as ds

POTS = (56, 92, 128, 164, 200)
FLOWERS_NEEDED = 4
CLOUD_HEIGHTS = (88, 20, 122, 54)
SHADED_GROWTH = 0.25  # Against 1 in the sun.
RAIN_GROWTH = 20  # For each drop.
FLICK_SPEED, BOUNCE_SPEED = 5.0, 1.8
CLOUD_FRAMES = 120
GUST_FRAMES = 900
HIT_POINTS, CALM_POINTS, FLOWER_POINTS = 10, 50, 200
INK = "#312142"

STRUCK = ds.Envelope(decay=0.35, sustain=0)
SWISH = ds.Sound.noise(6000, 0.12, to=20_000, envelope=STRUCK, volume=0.1)
BOING = ds.Sound.wave("G3", 0.15, shape="triangle", to="D4", envelope=STRUCK)
THWACK = ds.Sound.square("D4", 0.18, to="D6", duty=0.25, envelope=STRUCK)
OOF = ds.Sound.wave("A3", 0.3, shape="saw", to="D3", vibrato=1, envelope=STRUCK)
GRUMBLE = ds.Sound.noise(300, 0.65, envelope=ds.Envelope(attack=0.3, release=0.3)).muffled(400)
CRUNCH = ds.Sound.noise(2500, 0.3, to=500, envelope=STRUCK)


def chimes(*notes: str, every: float) -> ds.Sound:
    bells = (ds.Sound.wave(note, 0.35, envelope=STRUCK, volume=0.3) for note in notes)
    return ds.Sound.sequence(*bells, every=every)


TINKLE = chimes("B7", "F7", "A#7", "E7", every=0.03)
SIGH = chimes("A5", "G5", "E5", "C5", every=0.09)
FLOWER = chimes("C5", "E5", "G5", "C6", "E6", every=0.07)
TUNE = ds.Music.load(Path(__file__).parent.parent / "art" / "stroll.mid")


@dataclass(frozen=True)
class Progress:
    """What carries over from one day to the next."""

    day: int = 0
    score: int = 0
    holes: Holes | None = None


class Garden(ds.Scene):
    """The scenery that every scene shares."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress or Progress()
        self.forecast: Forecast = WEEK[self.progress.day]

    def start(self) -> None:
        self.bottom.join(self.top)
        overhead, middle, horizon = self.forecast.sky
        self.top.backdrop = ds.gradient(overhead, middle)
        self.top.sprite(art["sun"], x=200, y=18, depth=10)
        self.bottom.backdrop = ds.gradient(middle, horizon, horizon)
        self.bottom.background(art["garden"], parallax=0)
        self.roof = Roof(self.bottom, self.progress.holes)
        self.seedlings = [Seedling(self.bottom, x) for x in POTS]
        self.kite = Kite(self.bottom)
        self.hint = self.bottom.text("Arrows: fly   Space: flick", x=128, y=183, align="center")


class Notice(Garden):
    """The forecast before a day, or the news when the week is over. The kite flies meanwhile."""

    def __init__(self, progress: Progress | None = None, *, ending: str | None = None) -> None:
        super().__init__(progress)
        self.ending = ending

    def start(self) -> None:
        super().start()
        self.audio.play_music(TUNE, volume=0.6)
        self.hint.text = "Arrows: fly   Space: flick   Enter: begin"
        forecast, score = self.forecast, self.progress.score
        best = ds.Store("hailstorm", "best", default=0)
        if score > best.value:
            best.update(lambda old: max(old, score))
        self.top.sprite(art[forecast.clouds[0].name], x=12, y=24, frame=3 * bool(self.ending))
        board = self.top.canvas()
        board.rect(2, 106, 252, 80, INK)
        board.rect(4, 108, 248, 76, "#fff7de", fill=False)
        self.top.text("Hailstorm", x=128, y=74, align="center", scale=3, shadow=INK)
        heading = self.ending or forecast.day
        self.top.text(heading, x=128, y=116, align="center", scale=2, color="gold")
        goal = f"Bring {FLOWERS_NEEDED} seedlings into flower."
        body = (
            f"Score {score}\nBest {best.value}" if self.ending else f"{forecast.outlook}\n\n{goal}"
        )
        self.top.text(body, x=128, y=138, align="center")
        if best.notice:
            self.bottom.text(best.notice, x=8, y=4, wrap=240, shadow=INK)

    def update(self, pad: ds.Pad) -> None:
        if pad.pressed(ds.Button.A):
            self.kite.swing.go("flicking")
        self.kite.fly(pad, wind=0)
        if pad.pressed(ds.Button.START):
            self.switch(Notice() if self.ending else Day(self.progress))


class Day(Garden):
    def start(self) -> None:
        super().start()
        self.score = self.progress.score
        self.frames = self.arrivals = 0
        self.over = False
        self.clouds: ds.Pool[Cloud] = ds.Pool()
        self.stones: ds.Pool[Stone] = ds.Pool()
        self.rain: ds.Pool[ds.Sprite] = ds.Pool()
        self.top.text(self.forecast.day, x=6, y=5, shadow=INK)
        self.status = self.top.text("", x=250, y=5, align="right", shadow=INK)
        self.gathering = self.every(CLOUD_FRAMES, self.gather_cloud)
        self.gather_cloud()

    def gather_cloud(self) -> None:
        if sum(cloud.cross for cloud in self.clouds) < self.forecast.crowd:
            kind = self.forecast.clouds[self.arrivals % len(self.forecast.clouds)]
            y = CLOUD_HEIGHTS[self.arrivals % len(CLOUD_HEIGHTS)]
            self.clouds.add(Cloud(self, kind, self.seedlings, y=y))
            self.arrivals += 1

    def update(self, pad: ds.Pad) -> None:
        self.frames += 1
        wind = self.forecast.wind * math.sin(math.tau * self.frames / GUST_FRAMES)
        if pad.pressed(ds.Button.A) and self.kite.swing.state == "ready":
            self.kite.swing.go("flicking")
            self.sound(SWISH, self.kite.sprite)
        self.kite.fly(pad, wind)
        for cloud in self.clouds:
            self.update_cloud(cloud)
        for stone in self.stones:
            stone.move(wind)
            self.update_stone(stone)
        self.update_rain()
        for seedling in self.seedlings:
            self.feed(seedling, SHADED_GROWTH if self.shaded(seedling) else 1)
        flowers = sum(seedling.flowering for seedling in self.seedlings)
        self.status.text = f"Flowers {flowers}   Score {self.score:05}"
        self.check_for_evening()

    def update_cloud(self, cloud: Cloud) -> None:
        mood, (x, y) = cloud.mood.update(), cloud.sprite.center
        if mood == "grumbling" and cloud.mood.frames == 0:
            self.sound(GRUMBLE, cloud.sprite)
        elif mood == "hailing":
            for kind, vx in cloud.kind.shower:
                self.stones.add(Stone(self, kind, x, y, vx=vx))
        elif mood == "raining" and cloud.mood.frames % 5 == 0:
            x += self.random.uniform(-22, 22)
            self.rain.add(self.top.sprite(art["drop"], x, y, vy=3, depth=1))
        elif cloud.sprite.y < -cloud.sprite.height:
            cloud.sprite.remove()
            self.clouds.remove(cloud)

    def update_stone(self, stone: Stone) -> None:
        if stone.y > GROUND or not -8 < stone.x < 264:
            self.melt(stone)
        elif stone.flicked:
            self.hit_cloud(stone)
        elif stone.vy > 0 and stone.sprite.touches(self.kite.sprite):
            self.meet_kite(stone)
        elif stone.kind is FLAKE:
            if self.roof.catch_snow(stone):
                self.melt(stone)
        elif self.roof.canvas.touches(stone.sprite):
            self.roof.chip(stone)
            self.shatter(stone, TINKLE)
        else:
            self.hit_seedling(stone)

    def meet_kite(self, stone: Stone) -> None:
        # The further from the middle it lands, the more it glances off: that is how you aim.
        glance = (stone.x - self.kite.sprite.center[0]) / 24
        if stone.kind is FLAKE:
            self.kite.snow = min(self.kite.snow + (not self.kite.flicking), HEAVIEST_SNOW)
            self.melt(stone)
        elif self.kite.flicking:
            self.sound(THWACK, stone.sprite)
            self.flick(stone, 1.6 * glance)
        elif stone.bounced:
            self.shatter(stone, BOING)
        else:
            stone.vx, stone.vy, stone.bounced = 0.6 * glance, -BOUNCE_SPEED, True
            self.sound(BOING, stone.sprite)

    def flick(self, stone: Stone, vx: float) -> None:
        if stone.kind is LUMP:
            for spread in (-0.3, 0.3):
                self.flick(self.stones.add(Stone(self, STONE, stone.x, stone.y)), vx + spread)
            self.melt(stone)
        else:
            stone.vx, stone.vy, stone.flicked = vx, -FLICK_SPEED, True

    def hit_cloud(self, stone: Stone) -> None:
        for cloud in self.clouds:
            if cloud.cross and stone.sprite.touches(cloud.sprite):
                cloud.take_hit()
                self.score += HIT_POINTS if cloud.cross else CALM_POINTS
                self.shatter(stone, OOF if cloud.cross else SIGH)
                return

    def hit_seedling(self, stone: Stone) -> None:
        for seedling in self.seedlings:
            if seedling.growing and stone.sprite.touches(seedling.sprite):
                seedling.bruise()
                self.shatter(stone, CRUNCH)
                return

    def update_rain(self) -> None:
        for drop in self.rain:
            if drop.y > GROUND - 12:
                self.feed(
                    min(self.seedlings, key=lambda it: abs(it.sprite.center[0] - drop.x)),
                    RAIN_GROWTH,
                )
                drop.remove()
                self.rain.remove(drop)

    def shaded(self, seedling: Seedling) -> bool:
        x = seedling.sprite.center[0]
        return any(it.cross and 0 <= x - it.sprite.x < it.sprite.width for it in self.clouds)

    def feed(self, seedling: Seedling, amount: float) -> None:
        if seedling.growing and not self.over:
            seedling.grow(amount)
            if seedling.flowering:
                self.score += FLOWER_POINTS
                self.roof.mend_worst_pane()
                seedling.sprite.implode(frames=12, speed=1)
                self.sound(FLOWER, seedling.sprite)

    def check_for_evening(self) -> None:
        spoilt = sum(not seedling.lost for seedling in self.seedlings) < FLOWERS_NEEDED
        if self.over or (not spoilt and any(seedling.growing for seedling in self.seedlings)):
            return
        self.over = True
        progress = Progress(self.progress.day, self.score, self.roof.holes)
        if spoilt:
            following = Notice(progress, ending="Hailed off")
        elif progress.day == len(WEEK) - 1:
            following = Notice(progress, ending="Best in show!")
        else:
            following = Notice(replace(progress, day=progress.day + 1))
        for screen in (self.top, self.bottom):
            screen.fade(-1 if spoilt else 1, frames=90)
        self.after(90, lambda: self.switch(following))

    def shatter(self, stone: Stone, sound: ds.Sound) -> None:
        self.sound(sound, stone.sprite)
        stone.sprite.explode(frames=12, speed=1, grid=2)
        self.stones.remove(stone)

    def melt(self, stone: Stone) -> None:
        stone.sprite.remove()
        self.stones.remove(stone)

    def sound(self, sound: ds.Sound, source: ds.Sprite) -> None:
        self.audio.play(sound, pan=(source.center[0] - 128) / 160)


if __name__ == "__main__":
    ds.run(Notice, title="Hailstorm")
