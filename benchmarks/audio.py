"""Times synthesis, loading and mixing. `target` is the speed-up over the peer that we ask for."""

import random
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mido

from dsengine.audio import Envelope, Mixer, Music, Sound

Job = Callable[[], object]


def write_song(path: Path, *, seconds: int = 120, seed: int = 1) -> None:
    """Write five parts and drums, 20 notes a second, each with a length of its own."""
    rng = random.Random(seed)
    song = mido.MidiFile()
    for channel, program in ((0, 0), (1, 10), (2, 33), (3, 48), (4, 80), (9, 0)):
        track = song.add_track()
        track.append(mido.Message("program_change", channel=channel, program=program))
        for _ in range(seconds * 10 // 3):
            key, held = rng.randint(36, 84), rng.randint(100, 280)
            track.append(mido.Message("note_on", channel=channel, note=key, time=288 - held))
            track.append(mido.Message("note_off", channel=channel, note=key, time=held))
    song.save(path)


def synthesis_jobs(folder: Path) -> list[tuple[str, Job, str, Job]]:
    import pyglet

    pyglet.options.shadow_window = False
    pyglet.options.audio = ("silent",)
    import pyxel
    from pyglet.media import synthesis

    envelope = Envelope(attack=0.01, decay=0.2, sustain=0.5, release=0.2)

    def pyglet_job(wave: Any) -> Job:
        adsr = synthesis.ADSREnvelope(0.01, 0.2, 0.2, 0.5)
        return lambda: wave(1, 440, 48_000, adsr).get_audio_data(96_000)

    def pyxel_job(tone: str, effect: str) -> Job:
        # Pyxel gives up its samples only as a file, and makes 22,050 a second to our 48,000.
        sound = pyxel.Sound()
        sound.set("a2a3", tone, "7", effect, 60)
        return lambda: sound.save(str(folder / "pyxel"), 1)

    def square() -> Sound:
        return Sound.square(440, 1, envelope=envelope)

    def noise() -> Sound:
        return Sound.noise(8000, 1, envelope=envelope)

    def sweep() -> Sound:
        return Sound.wave(440, 1, shape="triangle", to=880, envelope=envelope)

    return [
        ("square, 1 s", square, "pyglet", pyglet_job(synthesis.Square)),
        ("square, 1 s", square, "Pyxel", pyxel_job("s", "f")),
        ("noise, 1 s", noise, "Pyxel", pyxel_job("n", "f")),
        ("sweep, 1 s", sweep, "Pyxel", pyxel_job("t", "s")),
    ]


def mixer_jobs(path: Path) -> list[tuple[str, Job]]:
    music, effect = Music.load(path), Sound.square(440, 1)
    busy, recording = Mixer(), Mixer()
    for mixer in (busy, recording):
        mixer.play_music(music)
        for _ in range(16):
            mixer.play(effect, loop=True)

    def capture_second() -> None:
        recording.start_capture()
        for _ in range(60):
            recording.advance()

    return [
        ("advance", busy.advance),
        ("play, all channels busy", lambda: busy.play(effect, loop=True)),
        ("capture 1 s of 16 effects and music", capture_second),
    ]


def fastest(jobs: list[Job], rounds: int) -> list[float]:
    """Return each job's least time in microseconds, taking them in turn."""
    repeats = [max(1, int(0.002 / timeit.timeit(job, number=1))) for job in jobs]
    times = [
        [timeit.timeit(job, number=count) / count for job, count in zip(jobs, repeats, strict=True)]
        for _ in range(rounds)
    ]
    return [min(column) * 1e6 for column in zip(*times, strict=True)]


def measure(quick: bool) -> list[dict[str, Any]]:
    rounds = 3 if quick else 20
    rows = []

    def add(
        name: str, ours: Job, peer: str | None = None, theirs: Job | None = None, **more: Any
    ) -> None:
        times = fastest([ours, theirs] if theirs else [ours], rounds)
        row = {"name": name, "ours_us": times[0], "peer": peer, "target": None}
        rows.append(row | {"peer_us": times[1] if theirs else None} | more)

    with tempfile.TemporaryDirectory() as name:
        song = Path(name) / "song.mid"
        write_song(song)
        for job in synthesis_jobs(Path(name)):
            add(*job, target=2.0)
        add(
            "load 2 min of MIDI",
            lambda: Music.load(song),
            "mido, reading only",
            lambda: list(mido.MidiFile(song)),
        )
        for job_name, ours in mixer_jobs(song):
            add(job_name, ours)
    return rows


if __name__ == "__main__":
    for row in measure(quick="--quick" in sys.argv):
        line = f"{row['name']:38}{row['ours_us']:11.2f} µs"
        if row["peer"]:
            line += f"{row['peer_us'] / row['ours_us']:7.1f}x {row['peer']}"
        print(line)
