"""Synthesised voices, panning, the 16 channels, and a tune from a MIDI file."""

from pathlib import Path

import numpy as np

import dsengine as ds

NOTES = ("C4", "D4", "E4", "G4", "A4", "C5", "D5", "E5")
COLORS = ("#f75a5a", "#ff9429", "#ffd64a", "#73c652", "#42d6c6", "#4294e7", "#bd8cf7", "#ff9cb5")
STRUCK = ds.Envelope(decay=1.2, sustain=0)
VOICES = {
    "bell": [ds.Sound.wave(n, 1.2, harmonics=[1, 0, 0, 0.4], envelope=STRUCK) for n in NOTES],
    "square": [ds.Sound.square(n, 1.2, duty=0.25, envelope=STRUCK) for n in NOTES],
    "saw": [ds.Sound.wave(n, 1.2, shape="saw", vibrato=0.3, envelope=STRUCK) for n in NOTES],
    "sweep": [ds.Sound.wave(n, 0.6, shape="triangle", to="C7", envelope=STRUCK) for n in NOTES],
    "noise": [ds.Sound.noise(1000 * 1.5**step, 1.2, envelope=STRUCK) for step in range(8)],
}
SAMPLES_PER_FRAME = 800


class Chimes(ds.Scene):
    def start(self) -> None:
        self.tune = ds.Music.load(Path(__file__).parent / "art" / "stroll.mid")
        self.voice = self.bar = 0
        self.struck: dict[int, ds.Voice] = {}

        self.top.backdrop = ds.gradient("#101029", "#21315a")
        self.scope = self.top.canvas()
        self.title = self.top.text("", x=128, y=10, align="center", scale=2, color="gold")
        self.top.text("The 16 channels", x=128, y=176, align="center", color="lightsteelblue")
        self.bottom.backdrop = ds.gradient("#21315a", "#52396b")
        self.bars = self.bottom.canvas()
        controls = "Left, Right, Space or mouse: strike\nUp, Down: voice   Enter: music"
        self.bottom.text(controls, x=128, y=166, align="center")

    def update(self, pad: ds.Pad) -> None:
        self.voice += pad.pressed(ds.Button.DOWN) - pad.pressed(ds.Button.UP)
        name = self.title.text = list(VOICES)[self.voice % len(VOICES)]
        step = pad.pressed(ds.Button.RIGHT) - pad.pressed(ds.Button.LEFT)
        bar = pad.touch[0] // 32 if pad.touch else (self.bar + step) % len(NOTES)
        if bar != self.bar or pad.pressed(ds.Button.A | ds.Button.TOUCH):
            self.bar = bar
            self.struck[bar] = self.audio.play(VOICES[name][bar], volume=0.7, pan=bar / 3.5 - 1)
        if pad.pressed(ds.Button.START):
            if self.audio.music and self.audio.music.playing:
                self.audio.stop_music(fade=30)
            else:
                self.audio.play_music(self.tune)
        self.draw_bars()
        self.draw_scope()

    def draw_bars(self) -> None:
        self.bars.clear()
        self.bars.lines([(4, 30, 251, 54), (4, 122, 251, 98)], "tan")
        for bar, color in enumerate(COLORS):
            ringing = bar in self.struck and self.struck[bar].playing
            x, y = 32 * bar + 4 + ringing * (self.audio.frame // 2 % 2), 16 + 3 * bar
            self.bars.rect(x + 2, y + 2, 24, 152 - 2 * y, "#101029")
            self.bars.rect(x, y, 24, 152 - 2 * y, color)
            self.bars.points([(x + 11, y + 14), (x + 11, 136 - y)], "white", size=2)
            self.bars.text(NOTES[bar], x + 13, 72, "#312142", align="center")
        self.bars.text("↑", 32 * self.bar + 17, 144, "gold", align="center", scale=2)

    def draw_scope(self) -> None:
        self.scope.clear()
        levels = np.zeros(256)
        for channel, voice in enumerate(self.audio.channels):
            color = "#101029"
            if voice and voice.playing and isinstance(voice.sound, ds.Sound):
                color = COLORS[round((voice.pan + 1) * 3.5)]
                start = (self.audio.frame - voice.frame) * SAMPLES_PER_FRAME
                samples = voice.sound.samples[start : start + 512 : 2]
                levels[: len(samples)] += samples
            self.scope.circle(15 + 15 * channel, 162, 5, color)
        xs, ys = np.arange(256), 90 - 50 * np.tanh(2 * levels)
        self.scope.lines(np.column_stack([xs[:-1], ys[:-1], xs[1:], ys[1:]]), "#73efbd")


if __name__ == "__main__":
    ds.run(Chimes, title="Sound")
