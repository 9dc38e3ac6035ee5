"""A screen shows 128 sprites at once. Past that, the least important wait for a slot."""

import dsengine as ds

art = ds.load("art")
SLOTS = 128


class Slots(ds.Scene):
    def start(self) -> None:
        self.bottom.backdrop = ds.gradient("#4294e7", "#fff7de")
        self.bottom.background(art["hills"])
        self.bottom.world = ds.World(288, 240)  # Out of view, a balloon gives its slot back.
        self.bee = self.bottom.sprite(art["bee"], x=112, y=84, depth=-1, importance=1)
        self.balloons = ds.Group()
        for _ in range(60):
            self.add_balloon()

        self.top.backdrop = ds.gradient("#181839", "#31427b")
        self.top.text("The 128 slots", x=128, y=10, align="center", scale=2, color="gold")
        self.chart = self.top.canvas()
        self.counts = self.top.text("", x=128, y=153, align="center")
        self.top.text("The bee never waits", x=128, y=165, align="center", color="gold")
        self.top.text("Hold Space: add   Hold Z: pop", x=128, y=180, align="center")

    def add_balloon(self) -> None:
        random = self.random
        x, y = random.uniform(0, 288), random.uniform(0, 240)
        color, rise = random.randint(0, 4), random.uniform(0.2, 0.8)
        self.balloons.add(self.bottom.sprite(art["balloon"], x, y, frame=color, vy=-rise))

    def update(self, pad: ds.Pad) -> None:
        if pad.held(ds.Button.A):
            self.add_balloon()
        if pad.held(ds.Button.B) and self.balloons:
            self.balloons[0].remove()

        stats, bees = self.bottom.stats, self.bee.slots
        self.counts.text = f"{stats.sprites} sprites, {stats.slots} shown, {stats.dropped} waiting"
        for slot in range(SLOTS):
            color = "#63bdf7" if slot in self.bottom.slots else "#101029"
            row, column = divmod(slot, 16)
            self.chart.rect(
                17 + 14 * column, 36 + 14 * row, 12, 12, "gold" if slot in bees else color
            )


if __name__ == "__main__":
    ds.run(Slots, title="Slots")
