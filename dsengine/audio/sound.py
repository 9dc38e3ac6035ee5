"""A finished clip, and the ways to make one."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from dsengine.audio import synth
from dsengine.audio.samples import RATE, Gains, Samples, add_panned, resample, sample_count, to_pcm
from dsengine.audio.synth import Envelope, Pitch, Shape
from dsengine.audio.wav import read_wav, write_wav
from dsengine.checks import spread
from dsengine.files import StrPath

SMOOTH = Envelope()
INAUDIBLE = 0.005


class Sound:
    """A clip of one channel. It is made in full at once, so playing it costs nothing more.

    A pitch is a number of hertz or a note's name. `to` sweeps to a second pitch, and `vibrato`
    wobbles by that many semitones. A sound never changes: each method returns a new one.

    >>> blip = Sound.square("C5", 0.1, to="G5")
    >>> Sound.sequence(blip, blip.transposed(12)).seconds
    0.15
    """

    __slots__ = ("name", "samples")

    def __init__(self, samples: ArrayLike, *, rate: int = RATE, name: str = "sound") -> None:
        """Make a sound of your own samples, from -1 to 1, taken `rate` times a second."""
        array = np.array(samples, np.float32)
        if array.ndim != 1 or rate <= 0 or not np.isfinite(array).all():
            raise ValueError("a sound needs one row of finite samples, and a rate above 0")
        self.name = name
        self.samples: Samples = resample(array, sample_count(len(array) / rate))
        self.samples.flags.writeable = False

    @staticmethod
    def square(
        pitch: Pitch,
        seconds: float,
        *,
        duty: float = 0.5,
        to: Pitch | None = None,
        vibrato: float = 0.0,
        envelope: Envelope = SMOOTH,
        volume: float = 0.3,
    ) -> "Sound":
        """Make a square wave that is high for `duty` of each cycle: 0.5 is hollow, 0.125 thin."""
        count = sample_count(seconds)
        samples = synth.pulse_table(duty).play(synth.glide(pitch, to, vibrato, count), count)
        return Sound(envelope.apply(samples, volume), name="square")

    @staticmethod
    def wave(
        pitch: Pitch,
        seconds: float,
        *,
        shape: Shape = "sine",
        harmonics: Sequence[float] | None = None,
        to: Pitch | None = None,
        vibrato: float = 0.0,
        envelope: Envelope = SMOOTH,
        volume: float = 0.5,
    ) -> "Sound":
        """Make a tone from a wavetable.

        `shape` is "sine", "triangle", "saw", "square" or a list of levels that draws one cycle.
        Or give `harmonics`, the strengths of 1, 2, 3... times the pitch.
        """
        count = sample_count(seconds)
        table = synth.wave_table(shape, harmonics)
        samples = table.play(synth.glide(pitch, to, vibrato, count), count)
        return Sound(envelope.apply(samples, volume), name="wave")

    @staticmethod
    def noise(
        pitch: Pitch,
        seconds: float,
        *,
        to: Pitch | None = None,
        envelope: Envelope = SMOOTH,
        volume: float = 0.3,
    ) -> "Sound":
        """Make noise that changes level `pitch` times a second: 500 rumbles, 20,000 hisses."""
        count = sample_count(seconds)
        samples = synth.noise(synth.glide(pitch, to, 0, count), count)
        return Sound(envelope.apply(samples, volume), name="noise")

    @staticmethod
    def silence(seconds: float) -> "Sound":
        """Make a rest, for use in a sequence."""
        return Sound(np.zeros(sample_count(seconds), np.float32), name="silence")

    @staticmethod
    def load(path: StrPath) -> "Sound":
        """Read an uncompressed WAV file of any rate and depth. Stereo is mixed down."""
        samples, rate = read_wav(path)
        return Sound(samples, rate=rate, name=Path(path).stem)

    @staticmethod
    def layer(*sounds: "Sound | Iterable[Sound]") -> "Sound":
        """Play `sounds` all at once."""
        listed = spread(sounds)
        return _arrange([0] * len(listed), listed, "layer")

    @staticmethod
    def sequence(*sounds: "Sound | Iterable[Sound]", every: float | None = None) -> "Sound":
        """Play `sounds` one after another, or start one `every` so many seconds."""
        listed = spread(sounds)
        gaps = (sound.length if every is None else sample_count(every) for sound in listed)
        return _arrange(accumulate(gaps, initial=0), listed, "sequence")

    @property
    def length(self) -> int:
        """The number of samples."""
        return len(self.samples)

    @property
    def seconds(self) -> float:
        return self.length / RATE

    @property
    def peak(self) -> float:
        """The loudest sample. Whatever is still above 1 when it is heard is clipped."""
        return float(np.abs(self.samples).max(initial=0))

    def named(self, name: str) -> "Sound":
        """Give the sound the name by which the mixer's log will know it."""
        return Sound(self.samples, name=name)

    def scaled(self, volume: float) -> "Sound":
        """Make it louder or quieter."""
        return Sound(self.samples * volume, name=self.name)

    def shaped(self, envelope: Envelope) -> "Sound":
        """Put an envelope over the whole sound."""
        return Sound(envelope.apply(self.samples.copy()), name=self.name)

    def delayed(self, seconds: float) -> "Sound":
        """Put silence in front."""
        return _arrange([sample_count(seconds)], [self], self.name)

    def reversed(self) -> "Sound":
        """Play it backwards."""
        return Sound(self.samples[::-1], name=self.name)

    def transposed(self, semitones: float) -> "Sound":
        """Play it faster and higher, or slower and lower, as a tape would."""
        count = sample_count(self.seconds / math.exp2(semitones / 12))
        return Sound(resample(self.samples, count), name=self.name)

    def muffled(self, pitch: Pitch) -> "Sound":
        """Take away what is above `pitch`, by 12 dB an octave."""
        padded = 1 << (self.length + RATE // 20).bit_length()  # Or the end leaks into the start.
        ratios = np.fft.rfftfreq(padded, 1 / RATE) / synth.hertz(pitch)
        spectrum = np.fft.rfft(self.samples, padded) / (1 - ratios**2 + math.sqrt(2) * 1j * ratios)
        return Sound(np.fft.irfft(spectrum)[: self.length], name=self.name)

    def echoed(self, seconds: float, *, feedback: float = 0.4) -> "Sound":
        """Repeat it every so many seconds, `feedback` times as loud each time, until it dies."""
        if not 0 < feedback <= 0.95:
            raise ValueError(f"feedback is above 0 and at most 0.95, not {feedback}")
        repeats = range(int(math.log(INAUDIBLE, feedback)) + 1)
        echoes = (self.scaled(feedback**repeat) for repeat in repeats)
        return Sound.sequence(*echoes, every=seconds).named(self.name)

    def save(self, path: StrPath) -> None:
        """Write a 16-bit WAV file."""
        write_wav(path, to_pcm(self.samples[np.newaxis]))

    def mix_into(self, stereo: Samples, start: int, gains: Gains, *, loop: bool) -> None:
        """Add this sound, from sample `start` on, to float32[2, count]."""
        samples = self.samples
        if loop and self.length:
            start %= self.length
            if start + stereo.shape[1] > self.length:
                samples, start = np.resize(np.roll(samples, -start), stereo.shape[1]), 0
        add_panned(stereo, -start, samples, gains)

    def __repr__(self) -> str:
        return f"<Sound {self.name!r}, {self.seconds:.3g} s>"


def _arrange(starts: Iterable[int], sounds: Sequence[Sound], name: str) -> Sound:
    placed = list(zip(starts, sounds, strict=False))
    end = max((start + sound.length for start, sound in placed), default=0)
    samples = np.zeros(sample_count(end / RATE), np.float32)
    for start, sound in placed:
        samples[start : start + sound.length] += sound.samples
    return Sound(samples, name=name)
