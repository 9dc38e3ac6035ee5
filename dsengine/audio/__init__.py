"""Synthesis, samples, music and the 16 channels. Nothing here needs a sound card."""

from dsengine.audio.instruments import Instrument
from dsengine.audio.mixer import Mixer, Voice
from dsengine.audio.music import Music
from dsengine.audio.sound import Sound
from dsengine.audio.synth import Envelope

__all__ = ["Envelope", "Instrument", "Mixer", "Music", "Sound", "Voice"]
