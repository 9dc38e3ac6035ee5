"""One map twice: turning under the ladybird, and laid flat as the floor that it sees."""

import math

import dsengine as ds

art = ds.load("art")
HORIZON = 72
SPEED = 1.2


class Flight(ds.Scene):
    def start(self) -> None:
        self.top.backdrop = ds.gradient("#3173d6", "#e7f7ff", "#e7f7ff")
        self.clouds = self.top.background(art["clouds"], y=-12, depth=102, parallax=0)
        self.hills = self.top.background(art["hills"], y=-54, depth=101, parallax=0)
        self.floor = self.top.rotating_background(art["garden/ground"])
        self.map = self.bottom.rotating_background(art["garden/ground"])
        self.ladybird = self.bottom.sprite(art["ladybird"], 120, 88, fixed=True, animation="walk")
        controls = "Left, Right: turn   Up, Down: height"
        self.bottom.text(controls, x=128, y=180, align="center", shadow="black")
        self.x, self.y, self.heading, self.height = 256.0, 480.0, 0.0, 40.0

    def update(self, pad: ds.Pad) -> None:
        self.heading += 1.5 * pad.dx
        self.height = min(max(self.height - pad.dy, 12), 80)
        self.x += SPEED * math.sin(math.radians(self.heading))
        self.y -= SPEED * math.cos(math.radians(self.heading))

        for screen in (self.top, self.bottom):
            screen.camera.look_at(self.x, self.y)
        self.floor.angle = self.map.angle = -self.heading
        self.floor.lay_flat(HORIZON, height=self.height)
        self.hills.x = self.clouds.x = -self.heading * 1024 / 360
        self.map.scale = 60 / (self.height + 40)
        self.ladybird.scale = 1 + self.height / 40


if __name__ == "__main__":
    ds.run(Flight, title="Mode 7")
