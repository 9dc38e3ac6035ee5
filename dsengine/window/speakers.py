"""Makes the sound card follow a mixer."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np

from dsengine.audio import Mixer, Voice
from dsengine.audio.samples import RATE, to_pcm
from dsengine.errors import tell

# PulseAudio never starts a clip that is shorter than its buffer of 0.3 s.
SHORTEST_CLIP = RATE * 2 // 5
# How long after its end a voice may still be on its way to the ear.
TAIL_FRAMES = 30
# Starting a player takes up to 2 ms, so a burst of effects is spread over a few updates.
START_SECONDS = 0.008
BYTES_PER_SAMPLE = 4
STDERR = 2
# pyglet loads these large libraries wherever they are installed, unless their import fails.
UNUSED_DECODERS = ("ffmpeg_lib", "gstreamer")


@dataclass
class _Output:
    """What became of the latest voice on one channel."""

    voice: Voice | None = None
    player: Any = None
    last_heard: int = 0

    def release(self) -> None:
        player, self.player = self.player, None
        if player is not None:
            player.pause()
            player.delete()


class Speakers:
    """Gives each voice a pyglet player of its own: one streamed mix would lag by up to a second.

    With no sound device, or one that fails in mid-game, it falls silent and the game plays on.
    """

    def __init__(self, mixer: Mixer) -> None:
        self.mixer = mixer
        self._outputs = [_Output() for _ in range(len(mixer.channels) + 1)]
        self._paused = False
        self._closed = False
        with self._silent_on_failure():
            self._open_player = _player_factory()

    @property
    def players(self) -> list[Any]:
        """The pyglet players that are in use."""
        return [output.player for output in self._outputs if output.player is not None]

    def update(self) -> None:
        """Start, stop and adjust players to match the mixer. Call it after each step."""
        if self._closed or self._paused:
            return
        deadline = time.perf_counter() + START_SECONDS
        voices = (*self.mixer.channels, self.mixer.music)
        with self._silent_on_failure():
            for output, voice in zip(self._outputs, voices, strict=True):
                if voice is not output.voice and voice and time.perf_counter() < deadline:
                    self._start(output, voice)
                elif output.voice and output.player:
                    self._follow(output, output.voice)

    def pause(self) -> None:
        """Hold everything where it is."""
        self._paused = True
        with self._silent_on_failure():
            for player in self.players:
                player.pause()

    def resume(self) -> None:
        """Carry on from where `pause` left off."""
        if self._paused:
            self._paused = False
            with self._silent_on_failure():
                for player in self.players:
                    player.play()

    def close(self) -> None:
        """Stop everything, for good."""
        self._closed = True
        for output in self._outputs:
            with contextlib.suppress(Exception):
                output.release()

    def _start(self, output: _Output, voice: Voice) -> None:
        output.release()
        output.voice, output.last_heard = voice, self.mixer.frame
        # A blip may begin and end between two updates, and must still be heard.
        recent = self.mixer.frame - voice.frame < TAIL_FRAMES
        if voice.playing or (recent and not voice.stopped):
            output.player = self._open_player(voice)
            output.player.play()

    def _follow(self, output: _Output, voice: Voice) -> None:
        if voice.playing:
            output.last_heard = self.mixer.frame
        if voice.stopped or self.mixer.frame - output.last_heard > TAIL_FRAMES:
            output.release()
        elif output.player.volume != voice.loudness:
            output.player.volume = voice.loudness

    @contextlib.contextmanager
    def _silent_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each driver has exceptions of its own, with no common base.
            tell(f"The sound device failed ({error!r}). Playing on without it.")
            self.close()


@contextlib.contextmanager
def _stderr_hidden() -> Iterator[None]:
    """C libraries write straight to the descriptor, so replacing `sys.stderr` would not do."""
    if sys.stderr is None:  # Started without a console.
        yield
        return
    kept, nowhere = os.dup(STDERR), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, STDERR)
    try:
        yield
    finally:
        os.dup2(kept, STDERR)
        os.close(kept)
        os.close(nowhere)


def _player_factory() -> Callable[[Voice], Any]:
    """Open the sound device, which importing `pyglet.media` does."""
    os.environ.setdefault("ALSOFT_CONF", str(resources.files("dsengine.audio") / "openal.conf"))
    for decoder in UNUSED_DECODERS:
        sys.modules.setdefault(f"pyglet.media.codecs.{decoder}", None)  # type: ignore[arg-type]
    with _stderr_hidden():  # With no sound card, ALSA and OpenAL print a screenful.
        from pyglet.media import Player, Source, get_audio_driver
    from pyglet.media.codecs import AudioData, AudioFormat

    if type(get_audio_driver()).__name__ == "SilentDriver":
        tell("No sound device was found. Playing without sound.")

    class VoiceSource(Source):  # type: ignore[misc]
        """Read ahead by pyglet's audio thread. It touches only what a voice never changes."""

        audio_format = AudioFormat(channels=2, sample_size=16, sample_rate=RATE)

        def __init__(self, voice: Voice) -> None:
            self._voice = voice
            self._at = 0

        def is_precise(self) -> bool:
            return True

        def seek(self, timestamp: float) -> None:
            self._at = round(timestamp * RATE)

        def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> Any:
            count = num_bytes // BYTES_PER_SAMPLE
            if not self._voice.loop:
                count = min(count, max(self._voice.sound.length, SHORTEST_CLIP) - self._at)
            if count <= 0:
                return None
            stereo = np.zeros((2, count), np.float32)
            self._voice.mix_into(stereo, self._at)
            self._at += count
            return AudioData(to_pcm(stereo).tobytes(), count * BYTES_PER_SAMPLE)

    def open_player(voice: Voice) -> Any:
        player = Player()
        player.volume = voice.loudness
        player.queue(VoiceSource(voice))
        return player

    return open_player
