"""The voices that play MIDI: one for each General MIDI family, and a drum kit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dsengine.audio import synth
from dsengine.audio.samples import RATE, Samples
from dsengine.audio.sound import Sound
from dsengine.audio.synth import Envelope, Shape

MAX_NOTE_SECONDS = 30
HELD = Envelope(attack=0.005, decay=0.2, sustain=0.7, release=0.05)


@dataclass(frozen=True, kw_only=True, eq=False)
class Instrument:
    """A wavetable and an envelope, as for `Sound.wave`. The release starts when the key lifts."""

    shape: Shape = "sine"
    harmonics: Sequence[float] | None = None
    envelope: Envelope = HELD
    vibrato: float = 0.0
    volume: float = 1.0


class Performer:
    """An instrument with its curves worked out for notes of up to `longest` samples."""

    def __init__(self, instrument: Instrument, longest: int) -> None:
        self.table = synth.wave_table(instrument.shape, instrument.harmonics)
        self._levels = np.full(longest, instrument.volume, np.float32)
        instrument.envelope.strike(self._levels)
        self._fade = instrument.envelope.fade(MAX_NOTE_SECONDS * RATE)
        # Vibrato as the samples by which the wave runs ahead of a steady one, whatever its pitch.
        self._lead: Samples | None = None
        if instrument.vibrato:
            speeds = np.asarray(synth.glide(1, None, instrument.vibrato, longest))
            self._lead = np.cumsum(speeds - 1, dtype=np.float64).astype(np.float32)

    def play(self, cycle: Samples, hertz: float, held: int, start: int, stop: int) -> Samples:
        """Return samples `start` to `stop` of a note whose key is lifted at sample `held`."""
        clock = np.arange(start, stop, dtype=np.float64)
        if self._lead is not None:
            clock += self._lead[start:stop]
        clock *= hertz * synth.TABLE_SIZE / RATE
        positions = clock.astype(np.intp)
        positions &= synth.TABLE_SIZE - 1
        samples = cycle.take(positions, mode="clip")
        samples *= self._levels[start:stop]
        if stop > held:
            samples[max(held - start, 0) :] *= self._fade[max(start - held, 0) : stop - held]
        return samples


def _struck(decay: float, release: float, *harmonics: float) -> Instrument:
    envelope = Envelope(decay=decay, sustain=0, release=release)
    return Instrument(harmonics=harmonics, envelope=envelope)


def _blown(shape: Shape, attack: float, *, volume: float, vibrato: float = 0.0) -> Instrument:
    envelope = Envelope(attack=attack, decay=0.3, sustain=0.8, release=0.04 + 2 * attack)
    return Instrument(shape=shape, envelope=envelope, volume=volume, vibrato=vibrato)


# General MIDI numbers its 128 programs in 16 families of 8.
FAMILIES = (
    _struck(3.0, 0.12, 1, 0.5, 0.3, 0.15, 0.1, 0.05, 0.03),  # piano
    _struck(1.6, 0.9, 1, 0.06, 0, 0.22, 0, 0, 0.04, 0, 0, 0.03),  # bells and music box
    Instrument(harmonics=(1, 0.7, 0.4, 0.4, 0, 0.2, 0, 0.15), volume=0.7),  # organ
    _struck(2.0, 0.15, 1, 0.6, 0.45, 0.2, 0.05, 0.12, 0.08, 0.04),  # guitar
    Instrument(shape="triangle"),  # bass
    _blown("saw", 0.05, volume=0.5, vibrato=0.1),  # strings
    _blown("saw", 0.1, volume=0.45, vibrato=0.06),  # ensemble
    _blown("saw", 0.02, volume=0.6),  # brass
    _blown((1, -1, -1, -1), 0.015, volume=0.6),  # reed
    _blown("triangle", 0.03, volume=0.8, vibrato=0.12),  # pipe
    Instrument(shape="square", volume=0.5),  # synth lead
    _blown("triangle", 0.25, volume=0.7),  # synth pad
    _blown((1, -1, -1, -1, -1, -1, -1, -1), 0.1, volume=0.6, vibrato=0.2),  # synth effects
    _struck(1.2, 0.3, 1, 0.8, 0.6, 0.5, 0.3, 0.2, 0.15, 0.1),  # plucked folk instruments
    _struck(0.5, 0.3, 1, 0, 0.3, 0, 0.1),  # percussive
    _blown("sine", 0.05, volume=0.5, vibrato=1.0),  # sound effects
)
_HARP = _struck(2.2, 0.8, 1, 0.35, 0.12, 0.05)
EXCEPTIONS = ((45, _struck(0.5, 0.2, 1, 0.5, 0.3, 0.1)), (46, _HARP), (47, _HARP))


def general_midi(program: int) -> Instrument:
    """Return the instrument for a program from 0 to 127."""
    return dict(EXCEPTIONS).get(program, FAMILIES[program // 8])


def drum(key: int) -> Sound:
    """Return the drum for a key of the General MIDI percussion map."""

    def skin(pitch: float, seconds: float, volume: float) -> Sound:
        envelope = Envelope(attack=0.001, decay=seconds, sustain=0)
        return Sound.wave(pitch, seconds, to=pitch / 3, envelope=envelope, volume=volume)

    def rattle(pitch: float, seconds: float, volume: float) -> Sound:
        envelope = Envelope(attack=0.001, decay=seconds, sustain=0)
        return Sound.noise(pitch, seconds, envelope=envelope, volume=volume)

    match key:
        case 35 | 36:  # bass drums
            return skin(120, 0.25, 1.3)
        case 38 | 39 | 40:  # snares and clap
            return Sound.layer(skin(220, 0.12, 0.5), rattle(12_000, 0.2, 0.5))
        case 41 | 43 | 45 | 47 | 48 | 50:  # toms, from low to high
            return skin(synth.key_hertz(key + 7), 0.35, 0.9)
        case 42 | 44 | 54 | 69 | 70:  # closed hi-hats and shakers
            return rattle(48_000, 0.07, 0.3)
        case 46 | 51 | 53 | 59:  # open hi-hat and rides
            return rattle(48_000, 0.4, 0.25)
        case 49 | 52 | 55 | 57:  # crashes
            return rattle(24_000, 1.2, 0.35)
        case _:  # sticks, blocks and hand drums
            return skin(synth.key_hertz(48 + key // 3), 0.09, 0.6)
