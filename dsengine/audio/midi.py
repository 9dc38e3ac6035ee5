"""Turns a MIDI file into a list of notes."""

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from dsengine.errors import BadFileError
from dsengine.files import StrPath, read_bytes

MAX_BYTES = 1 << 20
MAX_SECONDS = 1800
MAX_NOTES_A_SECOND = 500
POLYPHONY = 32
DRUM_CHANNEL = 9
DEFAULT_TEMPO = 500_000
VOLUME, PAN, EXPRESSION, PEDAL, SOUND_OFF, RESET, NOTES_OFF = 7, 10, 11, 64, 120, 121, 123
DATA_ENTRY, PARAMETER_LOW, PARAMETER_HIGH = 6, 100, 101
MAKERS_PARAMETER = (98, 99)  # Either turns data entry away from the registered parameters.
NO_PARAMETER = {PARAMETER_LOW: 127, PARAMETER_HIGH: 127}
DEFAULT_CONTROLS = {VOLUME: 100, PAN: 64, EXPRESSION: 127, PEDAL: 0}
REMEDY = "Export it again as a standard MIDI file of type 0 or 1."


@dataclass(slots=True, eq=False)
class Note:
    """Times are in seconds. A drum has no `program`, and its `key` says which drum it is."""

    start: float
    end: float
    key: float
    program: int | None
    volume: float
    pan: float


@dataclass
class _Channel:
    program: int = 0
    bend: float = 0.0
    bend_range: int = 2
    controls: dict[int, int] = field(default_factory=DEFAULT_CONTROLS.copy)
    held: defaultdict[int, list[Note]] = field(default_factory=lambda: defaultdict(list))
    pedaled: list[Note] = field(default_factory=list)

    def press(self, now: float, key: int, velocity: int, *, drum: bool) -> Note:
        # General MIDI's recommended curve: each of the three counts by its square.
        level = velocity * self.controls[VOLUME] * self.controls[EXPRESSION] / 127**3
        pitch = key if drum else key + round(self.bend * self.bend_range, 1)
        pan = max(self.controls[PAN] - 64, -63) / 63
        note = Note(now, float("inf"), pitch, None if drum else self.program, level**2, pan)
        self.held[key].append(note)
        return note

    def lift(self, now: float, key: int) -> None:
        if self.held[key]:
            self.pedaled.append(self.held[key].pop(0))
            self.damp(now)

    def damp(self, now: float, *, despite_pedal: bool = False) -> None:
        if despite_pedal or self.controls[PEDAL] < 64:
            for note in self.pedaled:
                note.end = min(note.end, now)
            self.pedaled.clear()

    def control(self, now: float, number: int, value: int) -> None:
        self.controls[number] = value
        parameter = self.controls.get(PARAMETER_HIGH), self.controls.get(PARAMETER_LOW)
        if number == DATA_ENTRY and parameter == (0, 0):
            self.bend_range = min(value, 24)
        elif number in MAKERS_PARAMETER:
            self.controls.update(NO_PARAMETER)
        elif number == RESET:
            self.controls.update({EXPRESSION: 127, PEDAL: 0, **NO_PARAMETER})
            self.bend = 0.0
        elif number in (SOUND_OFF, NOTES_OFF):
            self.pedaled.extend(note for notes in self.held.values() for note in notes)
            self.held.clear()
        self.damp(now, despite_pedal=number == SOUND_OFF)


def read_notes(path: StrPath) -> tuple[list[Note], float]:
    """Return a file's notes in order of starting, and its length in seconds."""
    channels = [_Channel() for _ in range(16)]
    notes: list[Note] = []
    sounding: list[Note] = []
    now = 0.0
    for now, message in _timed_messages(path):
        if not hasattr(message, "channel"):
            continue
        channel = channels[message.channel % 16]
        if message.type == "note_on" and message.velocity > 0:
            drum = message.channel == DRUM_CHANNEL
            notes.append(channel.press(now, message.note, message.velocity, drum=drum))
            if len(notes) > MAX_NOTES_A_SECOND and notes[-MAX_NOTES_A_SECOND - 1].start > now - 1:
                problem = f"has over {MAX_NOTES_A_SECOND} notes in one second, at {now:.0f} s."
                raise BadFileError(path, f"{problem} Thin them out.")
            sounding = [note for note in sounding if note.end > now] + notes[-1:]
            if len(sounding) > POLYPHONY:
                sounding.pop(0).end = now
        elif message.type in ("note_on", "note_off"):
            channel.lift(now, message.note)
        elif message.type == "control_change":
            channel.control(now, message.control, message.value)
        elif message.type == "program_change":
            channel.program = message.program
        elif message.type == "pitchwheel":
            channel.bend = message.pitch / 8192
    for note in sounding:
        note.end = min(note.end, now)
    if not notes:
        raise BadFileError(path, "holds no notes. Check that its tracks were exported.")
    return notes, now


def _timed_messages(path: StrPath) -> Iterator[tuple[float, Any]]:
    """Merge the tracks, as iterating a `MidiFile` does, but without copying each message twice."""
    song = _parse(path)
    ticked = []
    for track in song.tracks:
        tick = 0
        for message in track:
            tick += message.time
            ticked.append((tick, message))
    ticked.sort(key=itemgetter(0))
    tempo, last, elapsed = DEFAULT_TEMPO, 0, 0
    second = song.ticks_per_beat * 1_000_000
    for tick, message in ticked:
        elapsed += (tick - last) * tempo
        last = tick
        if elapsed > MAX_SECONDS * second:
            raise BadFileError(path, f"is over the limit of {MAX_SECONDS // 60} minutes. Trim it.")
        if message.type == "set_tempo":
            tempo = message.tempo
        yield elapsed / second, message


def _parse(path: StrPath) -> Any:
    import mido  # Only games with music pay for importing it.

    data = read_bytes(path, limit=MAX_BYTES)
    if not data.startswith(b"MThd"):
        raise BadFileError(path, f"is {'not a MIDI file' if data else 'empty'}. {REMEDY}")
    try:
        song = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError) as error:
        raise BadFileError(path, f"is cut short or damaged. {REMEDY}") from error
    if song.type not in (0, 1):
        raise BadFileError(path, f"is of type {song.type}. {REMEDY}")
    if song.ticks_per_beat <= 0:
        raise BadFileError(path, "is timed in film frames. Export it again, timed in beats.")
    return song
