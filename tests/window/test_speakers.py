"""Speakers on pyglet's silent driver, which runs real players with no device."""

import numpy as np
import pyglet
import pytest

from dsengine.audio import Mixer, Sound
from dsengine.window import speakers as speakers_module
from dsengine.window.speakers import Speakers

BLIP = Sound(np.full(100, 0.5))


@pytest.fixture
def mixer():
    return Mixer()


@pytest.fixture
def speakers(mixer, monkeypatch):
    monkeypatch.setattr(pyglet.options, "audio", ("silent",))
    monkeypatch.setattr(speakers_module, "START_SECONDS", 60)
    speakers = Speakers(mixer)
    yield speakers
    speakers.close()


def run(speakers, frames=1):
    for _ in range(frames):
        speakers.mixer.advance()
    speakers.update()


def test_a_blip_between_updates_is_played_panned_and_padded(mixer, speakers):
    mixer.play(BLIP, pan=1, volume=0.25)
    run(speakers, 3)
    (player,) = speakers.players
    assert (player.playing, player.volume) == (True, 0.25)
    speakers.pause()
    player.source.seek(0)
    pcm = np.frombuffer(player.source.get_audio_data(10**6).data, np.int16).reshape(-1, 2)
    assert len(pcm) == 0.4 * 48_000
    assert pcm[:101].tolist() == [[0, 16384]] * 100 + [[0, 0]]
    assert player.source.get_audio_data(400) is None


def test_players_follow_volume_and_stop(mixer, speakers):
    voice = mixer.play(BLIP, loop=True)
    run(speakers, 100)
    (player,) = speakers.players
    mixer.muted = True
    run(speakers, 100)
    assert player.volume == 0
    voice.stop()
    run(speakers)
    assert (speakers.players, player.playing) == ([], False)


def test_players_never_pile_up(mixer, speakers):
    mixer.play_music(BLIP)
    for _ in range(100):
        mixer.play(BLIP)
        run(speakers)
    assert len(speakers.players) == 17
    run(speakers, 60)
    assert len(speakers.players) == 1


def test_pausing_holds_old_voices_and_new_ones(mixer, speakers):
    mixer.play(BLIP, loop=True)
    run(speakers)
    speakers.pause()
    mixer.play(BLIP)
    run(speakers)
    assert [player.playing for player in speakers.players] == [False]
    speakers.resume()
    run(speakers)
    assert [player.playing for player in speakers.players] == [True, True]


def test_a_failing_device_is_reported_once_and_the_game_goes_on(
    mixer, speakers, monkeypatch, capsys
):
    def unplugged(*_):
        raise OSError("unplugged")

    monkeypatch.setattr(type(pyglet.media.get_audio_driver()), "create_audio_player", unplugged)
    for _ in range(2):
        mixer.play(BLIP)
        run(speakers)
    assert capsys.readouterr().err.count("unplugged") == 1
    assert speakers.players == []
