"""A Tiled map larger than the screen, a camera that follows, and tiles that block or are eaten."""

import math

import dsengine as ds

art = ds.load("art")
GRASS, BERRY = 1, 6  # Tile ids in art/garden.tmx.
SPEED = 1.5
MUNCH = ds.Sound.square("E5", 0.1, to="E6")


class Garden(ds.Scene):
    def start(self) -> None:
        self.ground = self.bottom.background(art["garden/ground"], repeat=False)
        self.ladybird = self.bottom.sprite(art["ladybird"], x=248, y=320)
        self.berries = 0

        self.top.backdrop = ds.gradient("#102929", "#215242")
        overview = self.top.rotating_background(art["garden/ground"], repeat=False)
        # Its place is in its own pixels, before it is scaled about the pivot.
        overview.pivot, overview.scale = (0, 0), 1 / 4
        overview.x, overview.y = 64 * 4, 32 * 4
        self.overview = overview
        self.marks = self.top.canvas()
        self.score = self.top.text("", x=128, y=10, align="center", color="gold", scale=2)
        self.top.text("Arrows: walk", x=128, y=172, align="center")

    def blocked(self, x: float, y: float) -> bool:
        corners = ((x + across, y + down) for across in (3, 12) for down in (3, 12))
        return any(self.ground.properties_at(*corner).get("solid") for corner in corners)

    def update(self, pad: ds.Pad) -> None:
        ladybird = self.ladybird
        # One axis at a time, so that it slides along a hedge.
        for dx, dy in ((SPEED * pad.dx, 0), (0, SPEED * pad.dy)):
            if not self.blocked(ladybird.x + dx, ladybird.y + dy):
                ladybird.move_to(ladybird.x + dx, ladybird.y + dy)
        ladybird.animation = "walk" if pad.dx or pad.dy else None
        if pad.dx or pad.dy:
            ladybird.angle = math.degrees(math.atan2(pad.dx, -pad.dy))

        x, y = ladybird.center
        if self.ground.tile_at(x, y) == BERRY:
            self.ground.set_tile(x, y, GRASS)
            self.overview.set_tile(x + self.overview.x, y + self.overview.y, GRASS)
            self.berries += 1
            self.audio.play(MUNCH)
        self.score.text = f"Berries: {self.berries}"

        camera = self.bottom.camera
        camera.look_at(x, y, within=(self.ground.width, self.ground.height))
        self.marks.clear()
        self.marks.rect(64 + camera.x / 4, 32 + camera.y / 4, 64, 48, "white", fill=False)
        self.marks.circle(64 + x / 4, 32 + y / 4, 2, "red")


if __name__ == "__main__":
    ds.run(Garden, title="Tile map")
