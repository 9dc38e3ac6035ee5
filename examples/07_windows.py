"""Above, translucent mist and bubbles. Below, a window cuts a hole in the dark to find bees by."""

import dsengine as ds

art = ds.load("art")


class Torch(ds.Scene):
    def start(self) -> None:
        top, bottom = self.top, self.bottom
        top.backdrop = ds.gradient("#31427b", "#e7848c", "#ffd69c")
        top.background(art["hills"])
        mist = top.background(art["clouds"], y=4, depth=50)
        mist.translucent, mist.vx = True, 0.25
        top.world = ds.World(288, 224)
        xs, ys = [20, 70, 120, 170, 220], [120, 30, 150, 70, 190]
        top.sprites(
            art["bubble"], xs, ys, vx=0.1, vy=[-0.3, -0.5, -0.4, -0.6, -0.2], translucent=True
        )
        top.text("Q, W: opacity   Space: add light", x=128, y=183, align="center", shadow="black")

        bottom.backdrop = ds.gradient("#4294e7", "#fff7de")
        bottom.background(art["hills"])
        bottom.world = ds.World(288)
        bottom.sprites(
            art["bee"], x=[10, 90, 150, 230], y=[40, 100, 130, 70], vx=[0.4, 0.3, 0.6, 0.5]
        )
        bottom.text("Arrows: move the torch", x=128, y=183, align="center")
        bottom.shade = -0.75
        bottom.spare_from_shade(bottom.text_layer)
        self.beam = bottom.window(hide=["effects"], only_inside=["sprites"])
        self.x, self.y = 128, 112

    def update(self, pad: ds.Pad) -> None:
        self.x = min(max(self.x + 2 * pad.dx, 0), 255)
        self.y = min(max(self.y + 2 * pad.dy, 0), 191)
        self.beam.circle(self.x, self.y, 48)

        change = pad.held(ds.Button.R) - pad.held(ds.Button.L)
        self.top.opacity = min(max(self.top.opacity + change / 64, 0), 1)
        self.top.additive ^= pad.pressed(ds.Button.A)


if __name__ == "__main__":
    ds.run(Torch, title="Windows and blending")
