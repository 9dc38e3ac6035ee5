import numpy as np
import pytest

import dsengine as ds
from lanternwake.rules.events import Cue
from lanternwake.view.sounds import Sounds

RATE = 48_000
NAMES = [*map(str, Cue), "menu_move", "menu_choose", "menu_back"]
D_MAJOR_PENTATONIC = {2, 4, 6, 9, 11}  # Semitones above C.


@pytest.fixture(scope="module")
def sounds():
    return Sounds()


def effect(sounds, name, step=0):
    return sounds.play(ds.Mixer(), name, step=step).sound.samples


def heard(music, seconds):
    mixer = ds.Mixer()
    mixer.start_capture()
    mixer.play_music(music)
    for _ in range(round(seconds * 60)):
        mixer.advance()
    return mixer.captured() / 32768


def loudness(samples, seconds):
    """Return the RMS level of each stretch of so many seconds."""
    size = round(seconds * RATE)
    return np.sqrt((samples[: len(samples) // size * size].reshape(-1, size) ** 2).mean(axis=1))


def clicks(samples):
    """Count audible jumps that stand far out from the 4 ms around them, the two ends included."""
    jolts = np.abs(np.diff(np.pad(samples, 100), n=3))
    usual = np.convolve(jolts, np.full(192, 1 / 192), mode="same")
    return int(np.count_nonzero((jolts > 0.01) & (jolts > 12 * usual)))


def midi_key(samples):
    strongest = np.abs(np.fft.rfft(samples, RATE)).argmax()
    return 69 + 12 * np.log2(strongest / 440)


@pytest.fixture(scope="module", params=["title", "dive"])
def past_the_loop(request, sounds):
    music = sounds.music(request.param)
    return heard(music, music.seconds + 2)


def test_a_tone_that_is_cut_off_counts_as_a_click():
    tone = ds.Sound.wave(440, 0.1).samples
    assert clicks(tone) == 0
    assert clicks(tone[: tone.argmax()]) > 0


@pytest.mark.parametrize("name", NAMES)
def test_effect_is_audible_and_clean(sounds, name):
    for step in range(20):
        samples = effect(sounds, name, step)
        assert np.abs(samples).max() < 0.7
        assert loudness(samples, 0.02).max() > 0.03
        assert abs(samples.mean()) < 0.01
        assert clicks(samples) == 0


def test_effects_all_differ(sounds):
    assert len({effect(sounds, name).tobytes() for name in NAMES}) == len(NAMES)


def test_the_mixer_logs_the_name_and_pan(sounds):
    mixer = ds.Mixer()
    sounds.play(mixer, Cue.SHATTER, pan=-0.5)
    assert [(voice.name, voice.pan) for voice in mixer.log] == [("shatter", -0.5)]


@pytest.mark.parametrize("name", ["gather", "deliver"])
def test_steps_climb_the_scale_and_then_stay_in_its_top_octave(sounds, name):
    keys = np.array([midi_key(effect(sounds, name, step)) for step in range(40)])
    notes = keys.round().astype(int)
    assert np.abs(keys - notes).max() < 0.1
    assert set(notes % 12) == D_MAJOR_PENTATONIC
    assert set(np.diff(notes[:15])) == {2, 3}
    assert notes[15:].tolist() == notes[10:15].tolist() * 5


def test_a_warning_outlasts_a_crowd_of_small_sounds(sounds):
    mixer = ds.Mixer()
    warning = sounds.play(mixer, "air_low")
    for _ in range(40):
        sounds.play(mixer, "flare")
    assert warning.playing


def test_music_has_headroom_and_no_gaps_or_clicks(past_the_loop):
    assert np.abs(past_the_loop).max() < 0.6
    mono = past_the_loop.mean(axis=1)
    assert loudness(mono, 1).min() > 0.003
    assert clicks(ds.Sound(mono).shaped(ds.Envelope(attack=0)).samples) == 0  # Fade our own cut.


def test_the_dive_music_stays_under_the_chime(sounds):
    music = sounds.music("dive")
    level = loudness(heard(music, music.seconds)[:, 0], 0.02).mean()
    assert level < loudness(effect(sounds, "chime"), 0.02).max() / 2


def test_asking_for_the_same_music_again_does_not_restart_it(sounds):
    mixer = ds.Mixer()
    assert mixer.play_music(sounds.music("title")) is mixer.play_music(sounds.music("title"))
