"""Makes the sound card follow a mixer."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyglet

from dsengine.audio import Mixer, Voice
from dsengine.audio.samples import RATE, to_pcm

# PulseAudio never starts a clip that is shorter than its buffer of 0.3 s.
SHORTEST_CLIP = RATE * 2 // 5
# How long after its end a voice may still be on its way to the ear.
TAIL_FRAMES = 30


class Speakers:
    """Gives each voice a pyglet player of its own: one streamed mix would lag by up to a second.

    With no sound device, or one that fails in mid-game, it falls silent and the game plays on.
    """

    def __init__(self, mixer: Mixer) -> None:
        self.mixer = mixer
        self.working = True
        self._players: dict[Voice, Any] = {}
        self._last_heard: dict[Voice, int] = {}
        self._known: list[Voice | None] = []
        self._paused = False
        with self._silent_on_failure():
            pyglet.options.shadow_window = False  # Or importing the players needs a display.
            self._source_type = _source_type()

    def update(self) -> None:
        """Start, stop and adjust players to match the mixer. Call it after each step."""
        if not self.working or self._paused:
            return
        mixer = self.mixer
        with self._silent_on_failure():
            wanted = [*mixer.channels, mixer.music]
            for voice, player in list(self._players.items()):
                if voice.playing:
                    self._last_heard[voice] = mixer.frame
                over = mixer.frame - self._last_heard[voice] > TAIL_FRAMES
                if voice.stopped or over or voice not in wanted:
                    self._release(voice)
                elif player.volume != voice.loudness:
                    player.volume = voice.loudness
            if wanted != self._known:
                for new in wanted:
                    if new is not None and new not in self._known and not new.stopped:
                        self._start(new)
                self._known = wanted

    def pause(self) -> None:
        """Hold everything where it is."""
        self._paused = True
        with self._silent_on_failure():
            for player in self._players.values():
                player.pause()

    def resume(self) -> None:
        """Carry on from where `pause` left off."""
        self._paused = False
        with self._silent_on_failure():
            for player in self._players.values():
                player.play()

    def close(self) -> None:
        """Stop everything and let go of the device's players."""
        self.working = False
        for voice in list(self._players):
            with contextlib.suppress(Exception):
                self._release(voice)

    def _start(self, voice: Voice) -> None:
        self._players[voice] = player = pyglet.media.Player()
        self._last_heard[voice] = self.mixer.frame
        player.volume = voice.loudness
        player.queue(self._source_type(voice))
        player.play()

    def _release(self, voice: Voice) -> None:
        del self._last_heard[voice]
        player = self._players.pop(voice)
        player.pause()
        player.delete()

    @contextlib.contextmanager
    def _silent_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each driver has exceptions of its own, with no common base.
            print(f"The sound device failed ({error!r}). Playing on without it.", file=sys.stderr)
            self.close()


def _source_type() -> Any:
    from pyglet.media.codecs import AudioData, AudioFormat, Source

    class VoiceSource(Source):  # type: ignore[misc]
        def __init__(self, voice: Voice) -> None:
            self.audio_format = AudioFormat(channels=2, sample_size=16, sample_rate=RATE)
            self._voice = voice
            self._at = 0

        def is_precise(self) -> bool:
            return True

        def seek(self, timestamp: float) -> None:
            self._at = round(timestamp * RATE)

        def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> Any:
            count = num_bytes // 4
            if not self._voice.loop:
                count = min(count, max(self._voice.sound.length, SHORTEST_CLIP) - self._at)
            if count <= 0:
                return None
            stereo = np.zeros((2, count), np.float32)
            self._voice.mix_into(stereo, self._at)
            self._at += count
            return AudioData(to_pcm(stereo).tobytes(), count * 4)

    return VoiceSource
