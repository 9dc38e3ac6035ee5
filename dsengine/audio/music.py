"""A MIDI file, made ready to play."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dsengine.audio.instruments import Instrument, drum, general_midi
from dsengine.audio.midi import Note, read_notes
from dsengine.audio.samples import RATE, Gains, Samples, add_panned, pan_gains, to_pcm
from dsengine.audio.wav import write_wav
from dsengine.errors import BadFileError
from dsengine.files import StrPath

MAX_NOTE_SECONDS = 30
MAX_TONE_SECONDS = 1800
NOTE_VOLUME = 0.4
NO_FADE = np.zeros(0, np.float32)


class _Placed(NamedTuple):
    """A note in samples: `body` while its key is down, then `tail` times `fade`."""

    start: int
    body: Samples
    tail: Samples
    fade: Samples
    gains: Gains


class Music:
    """A piece for `Mixer.play_music`. Make one with `Music.load`.

    Each distinct tone is synthesised once, on loading. Playing only adds up slices of them, so
    a long piece takes little memory and never holds up a frame.
    """

    def __init__(self, name: str, notes: list[_Placed], length: int) -> None:
        self.name = name
        self._notes = notes
        self._starts = [note.start for note in notes]
        self._ends = np.array([note.start + len(note.body) + len(note.tail) for note in notes])
        self._longest = int((self._ends - self._starts).max())
        self._bars = max(length, RATE // 10)
        self.length = max(self._bars, int(self._ends.max()))

    @staticmethod
    def load(path: StrPath, *, instruments: Mapping[int, Instrument] | None = None) -> "Music":
        """Read a MIDI file. `instruments` replaces the voices of some programs, 0 to 127."""
        notes, seconds = read_notes(path)
        band = {program: general_midi(program) for program in range(128)} | dict(instruments or {})
        lengths: dict[tuple[Instrument, float], int] = {}
        for note in notes:
            if note.program is not None:
                tone = band[note.program], note.key
                lengths[tone] = max(lengths.get(tone, 0), _span(note, tone[0])[1])
        if sum(lengths.values()) > MAX_TONE_SECONDS * RATE:
            raise BadFileError(
                path,
                f"needs more than {MAX_TONE_SECONDS} seconds of different tones. "
                "Use fewer instruments, or shorter notes.",
            )
        tones = {tone: tone[0].hold(tone[1], length) for tone, length in lengths.items()}
        fades = {player: player.envelope.fade(MAX_NOTE_SECONDS * RATE) for player, _ in tones}
        drums = {key: drum(int(key)) for key in {n.key for n in notes if n.program is None}}

        def place(note: Note) -> _Placed:
            start, volume = round(note.start * RATE), note.volume * NOTE_VOLUME
            if note.program is None:
                gains = pan_gains(note.pan, volume)
                return _Placed(start, drums[note.key].samples, NO_FADE, NO_FADE, gains)
            player = band[note.program]
            held, total = _span(note, player)
            tone, gains = tones[player, note.key], pan_gains(note.pan, volume * player.volume)
            return _Placed(start, tone[:held], tone[held:total], fades[player], gains)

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
            begins, body, tail, fade, (left, right) = self._notes[first + index]
            panned = left * gains[0], right * gains[1]
            add_panned(stereo, begins - start, body, panned)
            lifts = begins + len(body)
            if lifts < stop:
                part = slice(max(start - lifts, 0), min(stop - lifts, len(tail)))
                add_panned(stereo, max(lifts - start, 0), tail[part] * fade[part], panned)

    def __repr__(self) -> str:
        return f"<Music {self.name!r}, {self.seconds:.3g} s>"


def _span(note: Note, instrument: Instrument) -> tuple[int, int]:
    """Return the samples for which a note is held, and for which it can be heard."""
    envelope = instrument.envelope
    dies = envelope.attack + envelope.decay if envelope.sustain == 0 else math.inf
    held = round(min(note.end - note.start, MAX_NOTE_SECONDS, dies) * RATE)
    total = held + round(min(envelope.release, MAX_NOTE_SECONDS) * RATE)
    return held, round(min(total, dies * RATE))
