"""A MIDI file, made ready to play."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dsengine.audio.instruments import MAX_NOTE_SECONDS, Instrument, Performer, drum, general_midi
from dsengine.audio.midi import Note, read_notes
from dsengine.audio.samples import RATE, Gains, Samples, add_panned, pan_gains, to_pcm
from dsengine.audio.synth import key_hertz
from dsengine.audio.wav import write_wav
from dsengine.files import StrPath

NOTE_VOLUME = 0.4


class _Placed(NamedTuple):
    """A note in samples. `play(start, stop)` gives a part of it, counting from its beginning."""

    start: int
    length: int
    play: Callable[[int, int], Samples]
    gains: Gains


class Music:
    """A piece for `Mixer.play_music`. Make one with `Music.load`.

    Wavetables, envelopes and drums are made on loading. Playing only looks them up, so a long
    piece takes little memory and does not hold up a frame.
    """

    def __init__(self, name: str, notes: list[_Placed], length: int) -> None:
        self.name = name
        self._notes = notes
        self._starts = [note.start for note in notes]
        self._ends = np.array([note.start + note.length for note in notes])
        self._longest = int((self._ends - self._starts).max())
        self._bars = max(length, RATE // 10)
        self.length = max(self._bars, int(self._ends.max()))

    @staticmethod
    def load(path: StrPath, *, instruments: Mapping[int, Instrument] | None = None) -> "Music":
        """Read a MIDI file. `instruments` replaces the voices of some programs, 0 to 127."""
        notes, seconds = read_notes(path)
        band = {program: general_midi(program) for program in range(128)} | dict(instruments or {})
        longest: dict[Instrument, int] = {}
        for note in notes:
            if note.program is not None:
                instrument = band[note.program]
                longest[instrument] = max(longest.get(instrument, 0), _span(note, instrument)[1])
        performers = {each: Performer(each, length) for each, length in longest.items()}
        drums = {key: drum(int(key)) for key in {n.key for n in notes if n.program is None}}

        def place(note: Note) -> _Placed:
            start, gains = round(note.start * RATE), pan_gains(note.pan, note.volume * NOTE_VOLUME)
            if note.program is None:
                hit = drums[note.key].samples
                return _Placed(start, len(hit), lambda first, last: hit[first:last], gains)
            instrument = band[note.program]
            performer, hertz = performers[instrument], key_hertz(note.key)
            held, length = _span(note, instrument)
            play = partial(performer.play, performer.table.cycle(hertz), hertz, held)
            return _Placed(start, length, play, gains)

        return Music(Path(path).stem, [place(note) for note in notes], round(seconds * RATE))

    @property
    def seconds(self) -> float:
        """The time after which it loops. Played once, its last notes may ring on beyond that."""
        return self._bars / RATE

    def save(self, path: StrPath) -> None:
        """Write the piece, played once, to a stereo WAV file."""
        pcm = np.empty((self.length, 2), np.int16)
        for start in range(0, self.length, RATE):
            stereo = np.zeros((2, min(RATE, self.length - start)), np.float32)
            self.mix_into(stereo, start, pan_gains(0), loop=False)
            pcm[start : start + RATE] = to_pcm(stereo)
        write_wav(path, pcm)

    def mix_into(self, stereo: Samples, start: int, gains: Gains, *, loop: bool) -> None:
        """Add the piece, from sample `start` on, to float32[2, count]."""
        # The notes are panned already, so the centre's gains must leave them as they are.
        gains = gains[0] * math.sqrt(2), gains[1] * math.sqrt(2)
        # One time round may still be ringing when the next begins.
        first = max((start - self.length) // self._bars + 1, 0) if loop else 0
        last = (start + stereo.shape[1] - 1) // self._bars if loop else 0
        for lap in range(first, last + 1):
            self._mix_once(stereo, start - lap * self._bars, gains)

    def _mix_once(self, stereo: Samples, start: int, gains: Gains) -> None:
        stop = start + stereo.shape[1]
        first = bisect_left(self._starts, start - self._longest)
        last = bisect_left(self._starts, stop)
        for index in np.flatnonzero(self._ends[first:last] > start).tolist():
            begins, length, play, (left, right) = self._notes[first + index]
            samples = play(max(start - begins, 0), min(stop - begins, length))
            add_panned(stereo, max(begins - start, 0), samples, (left * gains[0], right * gains[1]))

    def __repr__(self) -> str:
        return f"<Music {self.name!r}, {self.seconds:.3g} s>"


def _span(note: Note, instrument: Instrument) -> tuple[int, int]:
    """Return the samples for which a note is held, and for which it can be heard."""
    envelope = instrument.envelope
    dies = envelope.attack + envelope.decay if envelope.sustain == 0 else math.inf
    held = round(min(note.end - note.start, MAX_NOTE_SECONDS, dies) * RATE)
    total = held + round(min(envelope.release, MAX_NOTE_SECONDS) * RATE)
    return held, round(min(total, dies * RATE))
