"""Decides what plays on which of the 16 channels. Its clock is the frame, not the sound card."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from dsengine.audio.music import Music
from dsengine.audio.samples import SAMPLES_PER_FRAME, Samples, pan_gains, to_pcm
from dsengine.audio.sound import Sound
from dsengine.audio.wav import write_wav
from dsengine.errors import DsError
from dsengine.files import StrPath

CHANNELS = 16
LOG_LENGTH = 1024


class Voice:
    """One playing of a sound or of music. Its `volume` may be changed while it plays.

    It is safe to keep after it has ended: it never touches its channel's next owner.
    """

    __slots__ = (
        "_end",
        "_fade",
        "_mixer",
        "channel",
        "frame",
        "loop",
        "pan",
        "priority",
        "sound",
        "stopped",
        "volume",
    )

    def __init__(
        self,
        mixer: "Mixer",
        sound: Sound | Music,
        *,
        volume: float,
        pan: float,
        loop: bool,
        priority: int,
    ) -> None:
        if not isinstance(sound, Sound | Music):
            raise TypeError(f"cannot play {sound!r}. Use Sound.load() or Music.load() for a file.")
        if not (0 <= volume <= 1 and math.isfinite(pan)):
            raise ValueError(f"volume runs from 0 to 1 and pan is finite, not {volume} and {pan}")
        self.sound = sound
        self.volume = volume
        self.pan = pan
        self.loop = loop
        self.priority = priority
        self.frame = mixer.frame
        self.channel: int | None = None
        self.stopped = False
        self._mixer = mixer
        self._fade = 0.0  # The level lost in each frame.
        self._end = math.inf if loop else self.frame + sound.length / SAMPLES_PER_FRAME

    @property
    def name(self) -> str:
        return self.sound.name

    @property
    def playing(self) -> bool:
        return self._mixer.frame < self._end

    @property
    def loudness(self) -> float:
        """The level heard now, from 0 to 1, after fading and the mixer's own settings."""
        mixer = self._mixer
        if self.stopped or mixer.muted:
            return 0.0
        level = self.volume * self._faded * mixer.volume
        level *= mixer.music_volume if self is mixer.music else mixer.effects_volume
        return min(max(level, 0.0), 1.0)

    @property
    def _faded(self) -> float:
        return max(self._end - self._mixer.frame, 0) * self._fade if self._fade else 1.0

    def stop(self, *, fade: int = 0) -> None:
        """End it now, or fade it out over so many frames."""
        end = self._mixer.frame + max(fade, 0)
        if end < self._end:
            self._fade = self._faded / fade if fade > 0 else 0.0
            self._end, self.stopped = end, fade <= 0

    def mix_into(self, stereo: Samples, start: int, volume: float = 1.0) -> None:
        """Add the panned sound, from sample `start` on, to float32[2, count]."""
        self.sound.mix_into(stereo, start, pan_gains(self.pan, volume), loop=self.loop)

    def __repr__(self) -> str:
        return f"<Voice {self.name!r} from frame {self.frame}>"


class Mixer:
    """Sixteen channels of effects, and a track for music.

    `log` holds the latest voices that were asked for, and `dropped` counts those that found no
    channel or lost theirs.

    >>> mixer = Mixer()
    >>> mixer.play(Sound.square("A4", 0.1).named("beep"), pan=-1).channel
    0
    >>> [voice.name for voice in mixer.log]
    ['beep']
    """

    def __init__(self, *, volume: float = 1.0, muted: bool = False) -> None:
        self.volume = volume
        self.muted = muted
        self.effects_volume = 1.0
        self.music_volume = 1.0
        self.frame = 0
        self.dropped = 0
        self.channels: list[Voice | None] = [None] * CHANNELS
        self.music: Voice | None = None
        self.log: deque[Voice] = deque(maxlen=LOG_LENGTH)
        self._capture: bytearray | None = None

    @property
    def voices(self) -> list[Voice]:
        """Everything that is playing, the music included."""
        return [voice for voice in (*self.channels, self.music) if voice and voice.playing]

    def play(
        self,
        sound: Sound,
        *,
        volume: float = 1.0,
        pan: float = 0.0,
        loop: bool = False,
        priority: int = 0,
    ) -> Voice:
        """Start a sound. `volume` runs from 0 to 1, and `pan` from -1 (left) to 1 (right).

        With every channel busy it replaces the voice of lowest priority that is nearest its end,
        unless they all outrank it.
        """
        voice = Voice(self, sound, volume=volume, pan=pan, loop=loop, priority=priority)
        self.log.append(voice)
        channel = self._least_needed_channel()
        rival = self.channels[channel]
        if rival is not None and rival.playing:
            self.dropped += 1
            if rival.priority > priority:
                voice.stop()
                return voice
            rival.stop()
        voice.channel = channel
        self.channels[channel] = voice
        return voice

    def _least_needed_channel(self) -> int:
        if None in self.channels:
            return self.channels.index(None)
        # The speakers run a little behind, so of the free channels take the one longest quiet.
        ends = [voice._end for voice in self.channels if voice]
        if (soonest := min(ends)) <= self.frame:
            return ends.index(soonest)
        claims = [(voice.priority, voice._end) for voice in self.channels if voice]
        return claims.index(min(claims))

    def play_music(self, music: Music | Sound, *, volume: float = 1.0, loop: bool = True) -> Voice:
        """Replace the music. Asking for what is already playing lets it carry on."""
        current = self.music
        steady = current and current.playing and not current._fade
        if current and steady and (current.sound, current.loop) == (music, loop):
            current.volume = volume
            return current
        voice = Voice(self, music, volume=volume, pan=0.0, loop=loop, priority=0)
        self.stop_music()
        self.music = voice
        self.log.append(voice)
        return voice

    def stop_music(self, *, fade: int = 0) -> None:
        """End the music now, or fade it out over so many frames."""
        if self.music is not None:
            self.music.stop(fade=fade)

    def stop_loops(self) -> None:
        """End the effects that would never end by themselves. The music plays on."""
        for voice in self.channels:
            if voice and voice.loop:
                voice.stop()

    def stop_all(self) -> None:
        """End every effect, and the music."""
        for voice in self.voices:
            voice.stop()

    def advance(self) -> None:
        """Let one frame pass."""
        if self._capture is not None:
            stereo = np.zeros((2, SAMPLES_PER_FRAME), np.float32)
            for voice in self.voices:
                start = (self.frame - voice.frame) * SAMPLES_PER_FRAME
                voice.mix_into(stereo, start, voice.loudness)
            self._capture += to_pcm(stereo).tobytes()
        self.frame += 1

    def start_capture(self) -> None:
        """Keep what would be heard from this frame on. It takes 11.5 MB a minute."""
        self._capture = bytearray()

    def captured(self) -> NDArray[np.int16]:
        """Return what has been kept so far, as int16[samples, 2] at 48 kHz."""
        if self._capture is None:
            raise DsError("no sound has been captured. Call start_capture() before the run.")
        return np.frombuffer(self._capture.copy(), np.int16).reshape(-1, 2)

    def save_wav(self, path: StrPath) -> None:
        """Write what has been kept so far to a WAV file."""
        write_wav(path, self.captured())
