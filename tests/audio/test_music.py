import random
import tracemalloc
import wave

import mido
import numpy as np
import pytest
from mido import Message, MetaMessage

from dsengine.audio import Envelope, Instrument, Mixer, Music
from dsengine.audio.midi import read_notes
from dsengine.errors import BadFileError

RATE = 48_000
BEAT = 480  # Ticks; half a second unless the tempo is set.
PLAIN = {0: Instrument(envelope=Envelope(attack=0, release=0.1))}


def on(key, time=0, **options):
    return Message("note_on", note=key, time=time, **{"velocity": 127, **options})


def off(key, time=BEAT, **options):
    return Message("note_off", note=key, time=time, **options)


def control(number, value, time=0):
    return Message("control_change", control=number, value=value, time=time)


@pytest.fixture
def song(tmp_path):
    def save(*tracks, **options):
        path = tmp_path / "tune.mid"
        mido.MidiFile(tracks=[mido.MidiTrack(track) for track in tracks], **options).save(path)
        return path

    return save


def listen(music, seconds, *, loop=False):
    mixer = Mixer()
    mixer.start_capture()
    mixer.play_music(music, loop=loop)
    for _ in range(round(seconds * 60)):
        mixer.advance()
    return mixer.captured().T / 32767


def loudest_hertz(samples):
    return np.abs(np.fft.rfft(samples, RATE)).argmax()


def spans(path):
    return [(note.key, note.start, note.end) for note in read_notes(path)[0]]


def test_notes_sound_at_their_pitch_and_time_then_release(song):
    path = song([on(69, BEAT), off(69), on(57, BEAT), on(57, BEAT, velocity=0)])
    music = Music.load(path, instruments=PLAIN)
    rest, first, tail, second, _ = np.split(listen(music, 2.5)[0], 5)
    assert (music.name, music.seconds) == ("tune", 2)
    assert not rest.any()
    assert (loudest_hertz(first), loudest_hertz(second)) == (440, 220)
    assert tail[2400:2520].max() == pytest.approx(first.max() / 2, rel=0.05)
    assert not tail[4800:].any()


def test_timing_agrees_with_mido_across_tracks_and_tempos(song):
    rng = random.Random(2)
    tempos = [MetaMessage("set_tempo", tempo=rng.randint(10**5, 10**6), time=333) for _ in range(9)]
    tracks = [[on(rng.randrange(128), rng.randrange(400)) for _ in range(12)] for _ in range(2)]
    path = song(tempos, *tracks, ticks_per_beat=96)
    now, expected = 0, []
    for message in mido.MidiFile(path):
        now += message.time
        if message.type == "note_on":
            expected.append(now)
    assert [start for _, start, _ in spans(path)] == pytest.approx(expected)


def test_the_pedal_holds_notes(song):
    path = song([control(64, 127), on(60), off(60), on(62), control(64, 0, BEAT), off(62)])
    assert spans(path) == [(60, 0, 1), (62, 0.5, 1.5)]


def test_notes_that_are_never_lifted_still_end(song):
    path = song([on(60), control(123, 0, BEAT), on(62), off(99)])
    assert spans(path) == [(60, 0, 0.5), (62, 0.5, 1)]


@pytest.mark.parametrize(("number", "end"), [(120, 0.5), (123, 1)])
def test_all_sound_off_overrides_the_pedal_and_all_notes_off_does_not(song, number, end):
    path = song([control(64, 127), on(60), control(number, 0, BEAT), control(64, 0, BEAT)])
    assert spans(path) == [(60, 0, end)]


@pytest.mark.parametrize("between", [[control(99, 1), control(98, 32)], [control(121, 0)]])
def test_data_for_another_parameter_leaves_the_bend_range_alone(song, between):
    controls = [control(101, 0), control(100, 0), control(6, 12), *between, control(6, 64)]
    path = song([*controls, Message("pitchwheel", pitch=-4096), on(60), off(60)])
    assert spans(path) == [(54, 0, 0.5)]


def test_a_bend_tunes_the_notes_that_start_under_it(song):
    octave_range = [control(101, 0), control(100, 0), control(6, 12)]
    path = song([Message("pitchwheel", pitch=-4096), on(60), *octave_range, on(60), off(60)])
    assert [key for key, _, _ in spans(path)] == [59, 54]


def test_the_oldest_note_gives_way_past_32(song):
    path = song([*(on(key) for key in range(32)), on(99, BEAT), off(99)])
    assert [end for _, _, end in spans(path)] == [0.5] + [1] * 32


def test_velocity_volume_and_pan(song):
    quiet = [control(10, 127), control(7, 50), on(69, BEAT, velocity=127), off(69)]
    music = Music.load(song([control(10, 0), on(69), off(69), *quiet]), instruments=PLAIN)
    left, right = listen(music, 1.5)
    assert not right[:RATE].any()
    assert not left[RATE:].any()
    assert right.max() / left.max() == pytest.approx(0.25, abs=0.002)  # 40 log(50 / 100) dB.


def test_a_loop_keeps_time_and_rings_across_the_seam(song):
    music = Music.load(song([on(69), off(69, 100), on(76), off(76, 380)]))
    once = listen(music, 1.5)
    expected = once + np.roll(once, RATE // 2, axis=1)
    expected[:, RATE:] += once[:, : RATE // 2]
    assert once[:, RATE // 2 :].any()
    assert np.abs(listen(music, 1.5, loop=True) - expected).max() < 1e-4


def test_saving_gives_what_the_mixer_plays(song, tmp_path):
    music = Music.load(song([on(60), on(38, channel=9), off(60, 3 * BEAT)]))
    music.save(tmp_path / "tune.wav")
    with wave.open(str(tmp_path / "tune.wav")) as file:
        saved = np.frombuffer(file.readframes(10**6), "<i2").reshape(-1, 2).T / 32767
    assert saved.shape[1] == round(1.62 * RATE)
    assert np.abs(saved - listen(music, 2)[:, : saved.shape[1]]).max() < 1e-4


@pytest.mark.parametrize("program", [*range(0, 120, 8), 45, 46])
def test_every_family_plays_in_tune(song, program):
    path = song([Message("program_change", program=program), on(69), off(69)])
    left = listen(Music.load(path), 0.5)[0]
    assert loudest_hertz(left) == pytest.approx(440, abs=1)
    assert 0.05 < np.abs(left).max() < 0.25


def test_every_drum_is_heard_and_the_bass_drum_is_low(song):
    music = Music.load(song([on(key, 240 * (key > 35), channel=9) for key in range(35, 82)]))
    hits = np.split(listen(music, 47 / 4)[0], 47)
    assert min(np.abs(hit[:2000]).max() for hit in hits) > 0.03
    assert 60 < loudest_hertz(hits[0]) < 125


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"ID3" + data, "not a MIDI file"),
        (lambda data: data[:-5], "cut short"),
        (lambda data: data[:9] + b"\x02" + data[10:], "type 2"),
        (lambda data: data[:12] + b"\xe7\x28" + data[14:], "timed in film frames"),
        (lambda data: data[:12] + b"\x00\x01" + data[14:], "limit of 30 minutes"),
        (lambda data: data.replace(b"\x90", b"\x80"), "holds no notes"),
        (lambda data: data + bytes(1 << 20), "over the limit"),
    ],
)
def test_bad_files_are_named_and_explained(song, spoil, message):
    path = song([on(60), off(60, 4000)])
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(BadFileError, match=f"tune.mid: .*{message}"):
        Music.load(path)


def test_memory_does_not_grow_with_the_number_of_tones(song):
    path = song([message for key in range(30, 100) for message in (on(key), off(key, 10 * BEAT))])
    tracemalloc.start()
    music = Music.load(path, instruments=PLAIN)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert music.seconds == 350
    assert used < 3_000_000  # The tones themselves would take 67 MB.


def test_an_instrument_has_its_own_vibrato_and_volume(song):
    flat = Envelope(attack=0, release=0)
    band = {0: Instrument(envelope=flat, vibrato=2, volume=0.5)}
    left = listen(Music.load(song([on(93), off(93, 2 * BEAT)]), instruments=band), 1)[0]
    levels = np.abs(np.fft.rfft(left))
    heard = np.flatnonzero(levels > levels.max() / 4)
    assert (heard.min(), heard.max()) == pytest.approx((1568, 1976), abs=25)  # G6 and B6.
    assert left.max() == pytest.approx(0.5 * 0.4 * (100 / 127) ** 2 * 0.5**0.5, rel=0.01)


def test_a_piece_too_dense_to_mix_in_time_is_refused(song):
    assert len(spans(song([on(38, 2, channel=9)] * 600))) == 600
    with pytest.raises(BadFileError, match="over 500 notes in one second"):
        Music.load(song([on(38, 1, channel=9)] * 600))


def test_mangled_files_play_or_are_refused(song):
    header = [MetaMessage("key_signature", key="D"), MetaMessage("set_tempo", tempo=50_000)]
    header += [MetaMessage("time_signature"), MetaMessage("smpte_offset")]
    notes = [Message("sysex", data=[1]), on(60), control(64, 9), on(36, channel=9), off(60)]
    path = song(header, notes)
    whole, rng, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(2):
            data[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
        path.write_bytes(data)
        try:
            assert listen(Music.load(path), 0.1, loop=True).shape == (2, 4800)
        except BadFileError:
            refused += 1
    assert 50 < refused < 390
