"""No pixel of this picture changes: its colours move. The cycles are listed in art/art.toml."""

import dsengine as ds

art = ds.load("art")
CYCLES = ("water", "pool", "fire", "stars")


class Cycling(ds.Scene):
    def start(self) -> None:
        self.top.backdrop = ds.gradient("#101031", "#5a397b", "#e7848c", "#e7848c")
        self.top.background(art["falls"])
        self.cycles = [self.top.background_palette.named_cycle(name) for name in CYCLES]
        self.chosen = 0

        self.bottom.backdrop = ds.gradient("#101031", "#31295a")
        self.swatches = self.bottom.canvas()
        # A cycle can be made in code too, and then used as a colour.
        palette = self.bottom.background_palette
        glow = palette.step_through(palette.reserve([0]), ["gold", "orange", "white"], period=8)
        self.cursor = self.bottom.text("→", x=14, color=glow)
        for row, name in enumerate(CYCLES):
            self.bottom.text(name, x=28, y=28 + 32 * row)
        controls = "Up, Down: choose a cycle\nSpace: pause   Z: reverse"
        self.bottom.text(controls, x=128, y=164, align="center", color="lightsteelblue")

    def update(self, pad: ds.Pad) -> None:
        self.chosen += pad.pressed(ds.Button.DOWN) - pad.pressed(ds.Button.UP)
        self.chosen %= len(CYCLES)
        self.cursor.y = 28 + 32 * self.chosen
        self.cycles[self.chosen].paused ^= pad.pressed(ds.Button.A)
        self.cycles[self.chosen].reverse ^= pad.pressed(ds.Button.B)

        for row, cycle in enumerate(self.cycles):
            for place in range(cycle.count):
                color = self.top.background_palette[cycle.start + place]
                self.swatches.rect(72 + 28 * place, 20 + 32 * row, 26, 24, color)


if __name__ == "__main__":
    ds.run(Cycling, title="Palette cycling")
