"""Stars fall from the top screen to the bottom one. Catch them before three get past."""

import dsengine as ds

SHIP_SPEED = 2.5  # Pixels a frame. There are 60 frames to a second.
FRAMES_BETWEEN_STARS = 70
MISSES_ALLOWED = 3
CATCH = ds.Sound.square("E6", 0.08)

art = ds.load("art")


class Play(ds.Scene):
    def start(self) -> None:
        self.top.backdrop = ds.gradient("#080820", "#202860")
        self.bottom.backdrop = ds.gradient("#202860", "#a05878")
        self.bottom.text("Arrow keys: catch the stars", x=128, y=180, align="center")
        self.status = self.top.text("", x=8, y=8, color="gold")
        self.bottom.join(self.top)  # One world, 384 pixels tall.
        self.ship = self.bottom.sprite(art["ship"], x=120, y=348)
        self.stars = ds.Group()
        self.score = 0
        self.misses = 0
        self.every(FRAMES_BETWEEN_STARS, self.drop_star)
        self.watch("ship x", lambda: self.ship.x)  # F2 shows it.

    def drop_star(self) -> None:
        x, speed = self.random.randint(8, 240), 1 + self.score / 20
        self.stars.add(self.top.sprite(art["star"], x=x, y=-8, vy=speed))

    def update(self, pad: ds.Pad) -> None:
        self.ship.x = min(max(self.ship.x + SHIP_SPEED * pad.dx, 0), 240)
        for star in self.stars:
            if star.touches(self.ship):
                self.score += 1
                self.audio.play(CATCH)
                star.explode(frames=20)
            elif star.y >= 384:
                self.misses += 1
                star.remove()
        self.status.text = f"Caught {self.score}   Missed {self.misses}"
        if self.misses >= MISSES_ALLOWED:
            self.switch(GameOver(self.score))


class GameOver(ds.Scene):
    def __init__(self, score: int) -> None:
        self.score = score

    def start(self) -> None:
        self.top.backdrop = self.bottom.backdrop = "#202860"
        self.top.text(
            f"You caught {self.score}", x=128, y=88, align="center", color="gold", scale=2
        )
        self.bottom.text("Enter: play again", x=128, y=92, align="center")

    def update(self, pad: ds.Pad) -> None:
        if pad.pressed(ds.Button.START):
            self.switch(Play)


if __name__ == "__main__":
    ds.run(Play, title="Falling stars")
