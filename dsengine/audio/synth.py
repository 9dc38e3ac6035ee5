"""Pitches, envelopes and the two oscillators: a wavetable and the DS's noise generator."""

import functools
import math
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from dsengine.audio.samples import RATE, Samples, sample_count
from dsengine.errors import UnknownNameError

Pitch = float | str
Shape = str | Sequence[float]
Hertz = float | NDArray[np.float32]

TABLE_BITS = 13
TABLE_SIZE = 1 << TABLE_BITS
MAX_HARMONICS = 512
HIGHEST_HERTZ = 20_000
VIBRATO_HERTZ = 6
NOISE_PERIOD = 32767
NOTE_NAME = re.compile(r"([a-g])([#b]?)(\d)")
SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11, "#": 1, "": 0}


def key_hertz(key: float) -> float:
    """Return the frequency of a MIDI key, where 69 is the A at 440 Hz."""
    return 440 * math.exp2((key - 69) / 12)


def hertz(pitch: Pitch) -> float:
    """Return the frequency of a number of hertz or a note's name.

    >>> round(hertz("C4"), 2), hertz("A#4") == hertz("Bb4")
    (261.63, True)
    """
    if not isinstance(pitch, str):
        if not 0 < pitch <= RATE:
            raise ValueError(f"a pitch is above 0 and at most {RATE} Hz, not {pitch}")
        return float(pitch)
    match = NOTE_NAME.fullmatch(pitch.strip().lower())
    if match is None:
        raise ValueError(f"{pitch!r} is not a note. Write it like 'C4', 'F#5' or 'Bb3'.")
    letter, accidental, octave = match.groups()
    shift = -1 if accidental == "b" else SEMITONES[accidental]
    return key_hertz(12 * (int(octave) + 1) + SEMITONES[letter] + shift)


@dataclass(frozen=True, kw_only=True)
class Envelope:
    """How loudness changes. The times are in seconds, and `sustain` is a level from 0 to 1.

    It rises over `attack`, falls to `sustain` over `decay` (quickly at first, as a struck thing
    does), and fades out over the last `release` seconds. The default only takes off the clicks.
    """

    attack: float = 0.002
    decay: float = 0.0
    sustain: float = 1.0
    release: float = 0.01

    def __post_init__(self) -> None:
        if not all(0 <= value < math.inf for value in astuple(self)) or self.sustain > 1:
            raise ValueError(f"{self} needs times of 0 or more and a sustain from 0 to 1")

    def strike(self, samples: Samples) -> None:
        """Apply the attack, decay and sustain, in place."""
        attack, decay = sample_count(self.attack), sample_count(self.decay)
        rising, falling = samples[:attack], samples[attack : attack + decay]
        rising *= _ramp(len(rising), attack)
        left = 1 - _ramp(len(falling), decay)
        falling *= self.sustain + (1 - self.sustain) * (left * left * left)
        if self.sustain != 1:
            samples[attack + decay :] *= self.sustain

    def fade(self, count: int) -> Samples:
        """Return the levels of the release, squeezed if need be into `count` samples."""
        count = min(count, sample_count(self.release))
        return _ramp(count, count)[::-1]

    def apply(self, samples: Samples) -> Samples:
        """Apply the whole envelope in place, and return `samples`."""
        self.strike(samples)
        fade = self.fade(len(samples))
        samples[len(samples) - len(fade) :] *= fade
        return samples


def _ramp(count: int, length: int) -> Samples:
    """Return the first `count` samples of a line from 0 towards 1 over `length`."""
    return np.arange(count, dtype=np.float32) * np.float32(1 / max(length, 1))


def glide(pitch: Pitch, to: Pitch | None, vibrato: float, count: int) -> Hertz:
    """Return the frequency at each sample, or just one number if it never changes."""
    start = hertz(pitch)
    if to is None and vibrato == 0:
        return start
    if not abs(vibrato) <= 24:
        raise ValueError(f"vibrato is at most 24 semitones, not {vibrato}")
    octaves = _ramp(count, count) * (0 if to is None else math.log2(hertz(to) / start))
    if vibrato:
        octaves += np.sin(_ramp(count, RATE) * (math.tau * VIBRATO_HERTZ)) * (vibrato / 12)
    frequencies: Samples = np.exp2(octaves) * start
    return frequencies


class Wavetable:
    """One cycle of a wave, played with only the harmonics that the pitch has room for.

    A harmonic above half the sample rate would fold back down as an out-of-tune whistle.
    """

    def __init__(self, harmonics: NDArray[np.complexfloating]) -> None:
        self._spectrum = np.concatenate([[0], harmonics[:MAX_HARMONICS]]) * (TABLE_SIZE / 2)
        peak = np.abs(np.fft.irfft(self._spectrum, TABLE_SIZE)).max()
        if peak > 0:
            self._spectrum /= peak
        self._cycles: dict[int, Samples] = {}

    def play(self, frequency: Hertz, count: int) -> Samples:
        """Return `count` samples at one frequency, or at a frequency for each."""
        # A phase is a 32-bit fraction of a turn, so it wraps by itself.
        if isinstance(frequency, float):
            phases = np.arange(count, dtype=np.uint32)
            phases *= round(frequency / RATE * 2**32) % 2**32
            return self._look_up(int(HIGHEST_HERTZ / frequency), phases)
        steps = (np.minimum(frequency, RATE / 2) * (2**32 / RATE)).astype(np.uint32)
        phases = np.cumsum(steps, dtype=np.uint32) - steps
        samples = np.empty(count, np.float32)
        for start in range(0, count, 1024):
            part = slice(start, start + 1024)
            samples[part] = self._look_up(int(HIGHEST_HERTZ / frequency[part].max()), phases[part])
        return samples

    def _look_up(self, harmonics: int, phases: NDArray[np.uint32]) -> Samples:
        # Keeping three significant bits lets neighbouring pitches share a cycle.
        spare_bits = max(harmonics.bit_length() - 3, 0)
        harmonics = min(harmonics >> spare_bits << spare_bits, len(self._spectrum) - 1)
        if harmonics not in self._cycles:
            cycle = np.fft.irfft(self._spectrum[: harmonics + 1], TABLE_SIZE)
            self._cycles[harmonics] = cycle.astype(np.float32)
        return self._cycles[harmonics].take(phases >> (32 - TABLE_BITS), mode="wrap")


@functools.lru_cache(maxsize=32)
def pulse_table(duty: float) -> Wavetable:
    """Return a square wave that is high for `duty` of each cycle."""
    if not 0 < duty < 1:
        raise ValueError(f"duty is between 0 and 1, not {duty}")
    numbers = np.arange(1, MAX_HARMONICS + 1)
    return Wavetable((1 - np.exp(-2j * np.pi * duty * numbers)) / (1j * numbers))


def wave_table(shape: Shape, harmonics: Sequence[float] | None = None) -> Wavetable:
    """Return the table for a named shape, one drawn cycle, or the strengths of harmonics."""
    if harmonics is not None:
        return _additive_table(tuple(harmonics))
    return _named_table(shape) if isinstance(shape, str) else _drawn_table(tuple(shape))


@functools.cache
def _named_table(name: str) -> Wavetable:
    numbers = range(1, MAX_HARMONICS + 1)
    series = {
        "sine": [1.0],
        "triangle": [(0, 1, 0, -1)[n % 4] / n**2 for n in numbers],
        "saw": [(-1, 1)[n % 2] / n for n in numbers],
        "square": [n % 2 / n for n in numbers],
    }
    if name not in series:
        raise UnknownNameError("wave shape", name, series)
    return _additive_table(tuple(series[name]))


@functools.lru_cache(maxsize=32)
def _additive_table(strengths: tuple[float, ...]) -> Wavetable:
    return Wavetable(-1j * _finite(strengths))


@functools.lru_cache(maxsize=32)
def _drawn_table(cycle: tuple[float, ...]) -> Wavetable:
    # Each value is held until the next, as the hardware holds it: that is the chip sound.
    steps = np.repeat(_finite(cycle), -(-TABLE_SIZE // len(cycle)))
    return Wavetable(np.fft.rfft(steps)[1:])


def _finite(values: tuple[float, ...]) -> NDArray[np.float64]:
    array = np.array(values, np.float64)
    if array.size == 0 or not np.isfinite(array).all():
        raise ValueError(f"a wave needs at least one value, all finite, not {values}")
    return array


def noise(frequency: Hertz, count: int) -> Samples:
    """Return noise that takes a new random level `frequency` times a second."""
    if isinstance(frequency, float):
        clock = np.arange(count) * frequency / RATE
    else:
        clock = np.cumsum(frequency, dtype=np.float64) / RATE
    return _noise_levels().take(clock.astype(np.intp) % NOISE_PERIOD)


@functools.cache
def _noise_levels() -> Samples:
    """Return one period of the DS's 15-bit shift register."""
    register, levels = 0x7FFF, []
    for _ in range(NOISE_PERIOD):
        carry = register & 1
        register = register >> 1 ^ 0x6000 * carry
        levels.append(1 - 2 * carry)
    return np.array(levels, np.float32)
