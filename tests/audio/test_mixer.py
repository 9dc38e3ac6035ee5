import subprocess
import sys
import wave

import numpy as np
import pytest

from dsengine.audio import Mixer, Sound
from dsengine.errors import DsError

FRAME = 800
FULL = 32767


def level(frames, value=0.5):
    return Sound(np.full(round(frames * FRAME), value))


def advance(mixer, frames):
    for _ in range(frames):
        mixer.advance()


def heard(mixer, frames=1):
    """The left and right samples of the next frames, from -1 to 1."""
    mixer.start_capture()
    advance(mixer, frames)
    return mixer.captured().T / FULL


def left_by_frame(mixer, frames):
    return pytest.approx(heard(mixer, frames)[0, ::FRAME].tolist(), abs=1e-4)


@pytest.fixture
def mixer():
    return Mixer()


def test_a_sound_starts_on_its_frame_and_lasts_its_length(mixer):
    mixer.start_capture()
    advance(mixer, 2)
    voice = mixer.play(level(1.5))
    advance(mixer, 1)
    assert voice.playing
    advance(mixer, 1)
    assert not voice.playing
    assert np.flatnonzero(mixer.captured()[:, 0]).tolist() == list(range(1600, 2800))


@pytest.mark.parametrize(
    ("pan", "sides"), [(-1, [0.5, 0]), (0, [0.3536, 0.3536]), (1, [0, 0.5]), (9, [0, 0.5])]
)
def test_panning_keeps_the_power(mixer, pan, sides):
    mixer.play(level(1), pan=pan)
    assert heard(mixer)[:, 0] == pytest.approx(sides, abs=1e-4)


def test_volumes_multiply_and_voices_add(mixer):
    mixer.volume, mixer.effects_volume, mixer.music_volume = 0.5, 0.8, 0
    mixer.play(level(1), pan=-1, volume=0.5)
    mixer.play(level(2), pan=-1)
    mixer.play_music(level(2))
    assert left_by_frame(mixer, 2) == [0.3, 0.2]


def test_too_much_is_clipped_not_wrapped(mixer):
    for _ in range(5):
        mixer.play(level(1))
    assert np.all(heard(mixer) == 1)


def test_muting_hides_a_sound_without_holding_it_up(mixer):
    mixer.play(level(2), pan=-1)
    mixer.muted = True
    assert left_by_frame(mixer, 1) == [0]
    mixer.muted = False
    assert left_by_frame(mixer, 2) == [0.5, 0]


@pytest.mark.parametrize("length", [1, 7, 800, 1234])
def test_a_loop_has_no_seam(mixer, length):
    ramp = np.arange(length) / length
    mixer.play(Sound(ramp), pan=-1, loop=True)
    assert heard(mixer, 5)[0] == pytest.approx(np.resize(ramp, 5 * FRAME), abs=1e-4)


def test_a_fade_may_be_hurried_without_a_jump(mixer):
    voice = mixer.play(level(1, 1), pan=-1, loop=True)
    voice.stop(fade=8)
    assert left_by_frame(mixer, 4) == [1, 0.875, 0.75, 0.625]
    voice.stop(fade=2)
    assert left_by_frame(mixer, 3) == [0.5, 0.25, 0]
    assert not voice.playing


def test_the_seventeenth_sound_replaces_the_least_important(mixer):
    voices = [mixer.play(level(9), priority=1) for _ in range(13)]
    hum, long, short = mixer.play(level(1), loop=True), mixer.play(level(9)), mixer.play(level(3))
    assert [voice.channel for voice in (*voices, hum, long, short)] == list(range(16))
    for victim in (short, long, hum):
        assert victim.playing
        assert mixer.play(level(9), priority=1).channel == victim.channel
        assert not victim.playing
    refused = mixer.play(level(9))
    assert (refused.playing, refused.channel, mixer.dropped) == (False, None, 4)
    hum.stop()
    assert len(mixer.voices) == 16


def test_a_finished_sound_frees_its_channel_whatever_its_priority(mixer):
    for channel in range(16):
        mixer.play(level(1 if channel == 5 else 2), priority=9)
    advance(mixer, 2)
    assert (mixer.play(level(1)).channel, mixer.dropped) == (5, 0)


def test_music_carries_on_when_asked_for_again(mixer):
    tune = level(9)
    first = mixer.play_music(tune)
    assert mixer.play_music(tune) is first
    mixer.stop_music(fade=30)
    second = mixer.play_music(tune)
    assert mixer.voices == [second] != [first]


def test_stopping(mixer):
    shot, _, music = mixer.play(level(9)), mixer.play(level(9), loop=True), level(9)
    tune = mixer.play_music(music)
    mixer.stop_loops()
    assert mixer.voices == [shot, tune]
    mixer.stop_all()
    assert not heard(mixer).any()


def test_the_log_keeps_only_the_latest(mixer):
    tick = level(1).named("tick")
    for _ in range(3000):
        mixer.play(tick, pan=0.5)
        mixer.advance()
    last = mixer.log[-1]
    assert (len(mixer.log), last.name, last.frame, last.pan) == (1024, "tick", 2999, 0.5)


def test_a_capture_is_saved_as_stereo(mixer, tmp_path):
    with pytest.raises(DsError, match="start_capture"):
        mixer.save_wav(tmp_path / "run.wav")
    mixer.play(level(1, 1), pan=1)
    heard(mixer, 3)
    mixer.save_wav(tmp_path / "run.wav")
    with wave.open(str(tmp_path / "run.wav")) as file:
        assert file.getparams()[:4] == (2, 2, 48_000, 3 * FRAME)
        assert file.readframes(1) == b"\x00\x00\xff\x7f"


def test_mistakes_are_explained(mixer):
    with pytest.raises(TypeError, match=r"Sound\.load"):
        mixer.play("boom.wav")
    with pytest.raises(ValueError, match="finite"):
        mixer.play(level(1), pan=float("nan"))


def test_importing_loads_nothing_heavy():
    heavy = "{'numba', 'pyglet', 'mido'} & set(sys.modules)"
    script = f"import sys, dsengine.audio; sys.exit({heavy} or 0)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
