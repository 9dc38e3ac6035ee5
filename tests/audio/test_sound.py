import numpy as np
import pytest

from dsengine.audio import Envelope, Sound
from dsengine.errors import LimitError, UnknownNameError

RATE = 48_000
FLAT = Envelope(attack=0, release=0)


def spectrum(sound):
    """Amplitudes by hertz, for a sound of one second."""
    assert sound.length == RATE
    return np.abs(np.fft.rfft(sound.samples.astype(float))) * 2 / RATE


def cycles(samples):
    return np.count_nonzero((samples[:-1] < 0) & (samples[1:] >= 0))


def steady(seconds=1):
    return Sound(np.ones(round(seconds * RATE)))


@pytest.mark.parametrize(
    ("pitch", "hertz"), [(100, 100), ("A4", 440), ("a2", 110), ("C#6", 1109), ("Bb5", 932)]
)
def test_pitch(pitch, hertz):
    assert spectrum(Sound.wave(pitch, 1)).argmax() == hertz
    assert spectrum(Sound.square(pitch, 1)).argmax() == hertz


@pytest.mark.parametrize(
    ("options", "series"),
    [
        ({"shape": "sine"}, [1, 0, 0, 0, 0]),
        ({"shape": "triangle"}, [1, 0, 1 / 9, 0, 1 / 25]),
        ({"shape": "saw"}, [1, 1 / 2, 1 / 3, 1 / 4, 1 / 5]),
        ({"shape": "square"}, [1, 0, 1 / 3, 0, 1 / 5]),
        ({"shape": [15, 15, 0, 0]}, [1, 0, 1 / 3, 0, 1 / 5]),
        ({"harmonics": [2, 0, 0, 1]}, [1, 0, 0, 0.5, 0]),
    ],
)
def test_shapes_have_their_fourier_series(options, series):
    levels = spectrum(Sound.wave(200, 1, envelope=FLAT, **options))
    assert levels[200:1001:200] / levels[200] == pytest.approx(series, abs=0.002)


@pytest.mark.parametrize("duty", [0.125, 0.25, 0.5, 0.75])
def test_a_square_is_high_for_its_duty_and_has_no_offset(duty):
    samples = Sound.square(100, 1, duty=duty, envelope=FLAT, volume=1).samples
    assert np.mean(samples > (samples.max() + samples.min()) / 2) == pytest.approx(duty, abs=0.005)
    assert abs(samples.mean()) < 0.001
    assert 0.95 < np.abs(samples).max() < 1.05


@pytest.mark.parametrize("to", [None, 3001])
def test_a_high_square_has_no_aliases(to):
    levels = spectrum(Sound.square(3001, 1, to=to, envelope=FLAT))
    fundamental = levels[3001]
    levels[::3001] = 0
    assert levels.max() < fundamental / 1000


def test_a_sweep_rises_by_equal_musical_steps():
    samples = Sound.wave(200, 1, to=3200, envelope=FLAT).samples
    # 200 * 16**t integrates to 72.1 cycles in the first quarter, doubling in each after.
    counts = [cycles(part) for part in np.split(samples, 4)]
    assert counts == pytest.approx([72.1, 144.3, 288.5, 577.1], abs=1.5)


def test_vibrato_swings_either_side_of_the_pitch():
    heard = np.flatnonzero(spectrum(Sound.wave(2000, 1, vibrato=2, envelope=FLAT)) > 0.03)
    assert (heard.min(), heard.max()) == pytest.approx((1782, 2245), abs=25)


def test_noise_is_the_hardware_shift_register():
    samples = Sound.noise(RATE, 1, envelope=FLAT, volume=1).samples
    # 0x7FFF, 0x5FFF, 0x4FFF ... 0x4001 are odd (low); 0x4000 then takes 14 shifts to reach 1.
    assert samples[:29].tolist() == [-1] * 14 + [1] * 14 + [-1]
    assert samples[:32767].sum() == -1
    assert np.array_equal(samples[32767:], samples[: RATE - 32767])


def test_noise_holds_each_level_for_its_pitch():
    fast = Sound.noise(RATE, 0.01, envelope=FLAT).samples
    assert np.array_equal(Sound.noise(RATE / 4, 0.04, envelope=FLAT).samples, fast.repeat(4))


def test_an_envelope_passes_through_its_corners():
    shaped = steady().shaped(Envelope(attack=0.1, decay=0.2, sustain=0.5, release=0.4)).samples
    corners = {0: 0, 0.05: 0.5, 0.1: 1, 0.3: 0.5, 0.6: 0.5, 0.8: 0.25, 0.9999: 0}
    assert [shaped[round(t * RATE)] for t in corners] == pytest.approx(
        list(corners.values()), abs=0.001
    )


@pytest.mark.parametrize("seconds", [0, 1 / RATE, 0.001, 0.3])
def test_a_sound_shorter_than_its_envelope_starts_and_ends_at_rest(seconds):
    envelope = Envelope(attack=0.2, decay=1, sustain=0, release=1)
    for make in (Sound.square, Sound.wave, Sound.noise):
        samples = make(300, seconds, to=900, envelope=envelope).echoed(0.01).samples
        assert not samples[:1].any()
        assert not samples[-1:].any()


def test_layers_add_and_sequences_follow():
    a, b = Sound([1, 2, 3]), Sound([10, 20])
    assert Sound.layer(a, b).samples.tolist() == [11, 22, 3]
    rest = Sound.silence(1 / RATE)
    assert Sound.sequence(a, rest, b).samples.tolist() == [1, 2, 3, 0, 10, 20]
    assert Sound.sequence(a, b, every=2 / RATE).samples.tolist() == [1, 2, 13, 20]
    assert a.reversed().scaled(2).delayed(1 / RATE).samples.tolist() == [0, 6, 4, 2]
    assert a.samples.tolist() == [1, 2, 3]


def test_an_echo_dies_away():
    echoed = Sound([1]).named("tick").echoed(2 / RATE, feedback=0.25)
    assert echoed.samples.tolist() == [1, 0, 1 / 4, 0, 1 / 16, 0, 1 / 64]
    assert echoed.name == "tick"


def test_transposing_an_octave_halves_the_length():
    levels = spectrum(Sound.wave(440, 2, envelope=FLAT).transposed(12))
    assert levels[880] == pytest.approx(0.5, abs=0.001)


@pytest.mark.parametrize(("pitch", "gain"), [(100, 1), (1000, 0.707), (4000, 0.0624)])
def test_muffling_is_a_second_order_low_pass(pitch, gain):
    muffled = Sound.wave(pitch, 1, volume=1, envelope=FLAT).muffled(1000)
    assert spectrum(muffled)[pitch] == pytest.approx(gain, rel=0.01)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Sound.square("H4", 1), ValueError, "not a note"),
        (lambda: Sound.square(0, 1), ValueError, "above 0"),
        (lambda: Sound.square(440, -1), ValueError, "0 seconds or more"),
        (lambda: Sound.square(440, float("nan")), ValueError, "0 seconds or more"),
        (lambda: Sound.square(440, 500), LimitError, "limit of 300"),
        (lambda: Sound.square(440, 1, duty=50), ValueError, "between 0 and 1"),
        (lambda: Sound.wave(440, 1, shape="sin"), UnknownNameError, "Did you mean 'sine'"),
        (lambda: Sound.wave(440, 1, shape=[]), ValueError, "at least one"),
        (lambda: Sound([[0, 1]]), ValueError, "one row"),
        (lambda: Sound([1]).echoed(1, feedback=1), ValueError, "feedback"),
        (lambda: Envelope(sustain=2), ValueError, "sustain from 0 to 1"),
    ],
)
def test_mistakes_are_explained(make, error, message):
    with pytest.raises(error, match=message):
        make()
