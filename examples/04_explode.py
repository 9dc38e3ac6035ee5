"""A sprite flies apart into pieces of its own picture, or comes together out of them."""

import dsengine as ds

art = ds.load("art")
GRIDS = (2, 4, 8)
CRASH = ds.Sound.noise(16_000, 0.5, to=3000, envelope=ds.Envelope(decay=0.5, sustain=0))


class Teapots(ds.Scene):
    def start(self) -> None:
        for screen in (self.top, self.bottom):
            screen.background(art["parlor"])
            for place, grid in enumerate(GRIDS):
                x = 48 + 80 * place
                screen.text(f"{grid}×{grid}", x, 156, align="center", color="#312142")  # noqa: RUF001
        self.top.text("Space: explode", x=128, y=181, align="center")
        self.bottom.text("Z: implode", x=128, y=181, align="center")
        self.whole = self.lay_table(self.top)
        self.mended = self.lay_table(self.bottom)

    def lay_table(self, screen: ds.Screen) -> ds.Group:
        return screen.sprites(art["teapot"], x=[16, 96, 176], y=100, frame=[0, 1, 2])

    def restock(self) -> None:
        self.whole = self.lay_table(self.top)

    def update(self, pad: ds.Pad) -> None:
        if pad.pressed(ds.Button.A) and self.whole:
            for teapot, grid in zip(self.whole, GRIDS, strict=True):
                pieces = teapot.explode(frames=50, speed=1.2, grid=grid)
                pieces.sprite.vy = -1.5
            self.audio.play(CRASH)
            self.after(60, self.restock)
        if pad.pressed(ds.Button.B):
            for teapot, grid in zip(self.mended, GRIDS, strict=True):
                teapot.implode(frames=30, speed=1.2, grid=grid)
            self.audio.play(CRASH.reversed())


if __name__ == "__main__":
    ds.run(Teapots, title="Explode and implode")
