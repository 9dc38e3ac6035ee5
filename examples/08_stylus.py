"""The mouse is the stylus. Draw on the bottom screen, and the top one makes a kaleidoscope."""

import math

import dsengine as ds

INKS = ("#f75a5a", "#ff9429", "#ffd64a", "#73c652", "#42d6c6", "#4294e7", "#bd8cf7", "#ff9cb5")
WELL_WIDTH = 256 // len(INKS)
TRAY_Y = 168
MIRRORS = 6


class Sketch(ds.Scene):
    def start(self) -> None:
        self.top.backdrop = ds.gradient("#101029", "#31215a", "#101029")
        self.top.text("Mouse: draw, or pick an ink   Z: clear", x=128, y=182, align="center")
        self.pattern = self.top.canvas()
        self.bottom.backdrop = "#fff7e7"
        self.paper = self.bottom.canvas()
        self.tray = self.bottom.canvas(depth=0)
        self.last: tuple[int, int] | None = None
        self.pick(0)

    def pick(self, chosen: int) -> None:
        self.ink = INKS[chosen]
        self.tray.rect(0, TRAY_Y, 256, 24, "#312142")
        self.tray.circle((chosen + 0.5) * WELL_WIDTH, TRAY_Y + 12, 10, "white")
        for well, ink in enumerate(INKS):
            self.tray.circle((well + 0.5) * WELL_WIDTH, TRAY_Y + 12, 8, ink)

    def stroke(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        steps = max(round(math.dist(start, end)), 1)
        for step in range(steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
            self.paper.circle(x, y, 2, self.ink)
        x1, y1, x2, y2 = start[0] - 128, start[1] - 84, end[0] - 128, end[1] - 84
        mirrored = [(x1, y1, x2, y2), (-x1, y1, -x2, y2)]
        for turn in range(MIRRORS):
            self.pattern.vectors(mirrored, self.ink, x=128, y=90, angle=360 * turn / MIRRORS)

    def update(self, pad: ds.Pad) -> None:
        if pad.pressed(ds.Button.B):
            self.paper.clear()
            self.pattern.clear()
        if pad.touch and pad.pressed(ds.Button.TOUCH) and pad.touch[1] >= TRAY_Y:
            self.pick(pad.touch[0] // WELL_WIDTH)
        elif pad.touch and (self.last or pad.pressed(ds.Button.TOUCH)):
            self.stroke(self.last or pad.touch, pad.touch)
            self.last = pad.touch
        else:
            self.last = None


if __name__ == "__main__":
    ds.run(Sketch, title="Stylus")
