"""A sprite that moves, and text on both screens."""

import dsengine as ds

art = ds.load("art")


class Hello(ds.Scene):
    def start(self) -> None:
        self.top.backdrop = ds.gradient("#2963c6", "#63b5f7")
        self.top.background(art["clouds"]).vx = -0.1
        self.top.text("Hello!", x=128, y=100, align="center", scale=3, shadow="navy")
        self.bottom.backdrop = ds.gradient("#63b5f7", "#fff7de")
        self.bottom.background(art["hills"])
        self.bottom.text("Arrows: fly", x=128, y=183, align="center")
        self.bee = self.bottom.sprite(art["bee"], x=112, y=60)

    def update(self, pad: ds.Pad) -> None:
        self.bee.x += 1.5 * pad.dx
        self.bee.y += 1.5 * pad.dy
        if pad.dx:
            self.bee.flip_x = pad.dx < 0


if __name__ == "__main__":
    ds.run(Hello, title="Hello")
