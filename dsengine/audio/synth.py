"""Pitches, envelopes and the two oscillators: a wavetable and the DS's noise generator."""

import functools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from dsengine.audio.samples import RATE, Samples, sample_count
from dsengine.errors import UnknownNameError

Pitch = float | str
Shape = str | Sequence[float]
Hertz = float | NDArray[np.float32]

TABLE_SIZE = 8192
SWEEP_BLOCK = 2048
BLEND = 256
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
        if not 0.001 <= pitch <= RATE:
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

    def apply(self, samples: Samples, volume: float = 1.0) -> Samples:
        """Apply the whole envelope and a volume in place, and return `samples`."""
        samples *= volume
        self.strike(samples)
        fade = self.fade(len(samples))
        samples[len(samples) - len(fade) :] *= fade
        return samples


def _ramp(count: int, length: int) -> Samples:
    """Return the first `count` samples of a line from 0 towards 1 over `length`."""
    ramp = np.arange(count, dtype=np.int32).astype(np.float32)
    ramp *= 1 / max(length, 1)
    return ramp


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
        samples = np.empty(count, np.float32)
        if isinstance(frequency, float):
            cycle = self.cycle(frequency)
            for part, positions in _positions(frequency * TABLE_SIZE, count):
                positions &= TABLE_SIZE - 1
                cycle.take(positions, out=samples[part], mode="clip")
            return samples
        before = None
        for part, positions in _positions(frequency * TABLE_SIZE, count, block=SWEEP_BLOCK):
            positions &= TABLE_SIZE - 1
            cycle = self.cycle(float(frequency[part].max()))
            block = cycle.take(positions, out=samples[part], mode="clip")
            if before is not None and before is not cycle:
                # Gaining or losing a harmonic all at once would click.
                blend = block[:BLEND]
                blend += (before[positions[:BLEND]] - blend) * (1 - _ramp(len(blend), BLEND))
            before = cycle
        return samples

    def cycle(self, frequency: float) -> Samples:
        """Return one cycle of `TABLE_SIZE` samples that is fit to play at this frequency."""
        harmonics = int(HIGHEST_HERTZ / frequency)
        # Keeping three significant bits lets neighbouring pitches share a cycle.
        spare_bits = max(harmonics.bit_length() - 3, 0)
        harmonics = min(harmonics >> spare_bits << spare_bits, len(self._spectrum) - 1)
        if harmonics not in self._cycles:
            cycle = np.fft.irfft(self._spectrum[: harmonics + 1], TABLE_SIZE)
            self._cycles[harmonics] = cycle.astype(np.float32)
        return self._cycles[harmonics]


def _positions(
    speed: Hertz, count: int, *, block: int = 8192
) -> Iterator[tuple[slice, NDArray[np.int64]]]:
    """Yield where each sample falls in a table that is read at `speed` entries a second.

    Blocks keep the work in the cache. Positions add up exactly, with 32 bits of fraction.
    """
    scale, position = 2**32 / RATE, 0
    if isinstance(speed, float):
        steady = np.arange(min(block, count) + 1, dtype=np.int64) * round(speed * scale)
    for start in range(0, count, block):
        part = slice(start, min(start + block, count))
        if isinstance(speed, float):
            positions = steady[: part.stop - start + 1] + position
        else:
            positions = np.empty(part.stop - start + 1, np.int64)
            positions[0], positions[1:] = position, speed[part] * scale
            np.cumsum(positions, out=positions)
        position = int(positions[-1]) % (TABLE_SIZE * NOISE_PERIOD << 32)
        positions >>= 32
        yield part, positions[:-1]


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
    samples = np.empty(count, np.float32)
    for part, positions in _positions(frequency, count):
        positions -= positions[0] // NOISE_PERIOD * NOISE_PERIOD
        _noise_levels().take(positions, out=samples[part], mode="clip")
    return samples


@functools.cache
def _noise_levels() -> Samples:
    """Return two periods of the DS's 15-bit shift register, so that no block need wrap."""
    register, levels = 0x7FFF, []
    for _ in range(NOISE_PERIOD):
        carry = register & 1
        register = register >> 1 ^ 0x6000 * carry
        levels.append(1 - 2 * carry)
    return np.array(levels * 2, np.float32)
