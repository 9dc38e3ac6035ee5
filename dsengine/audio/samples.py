"""What all the audio code shares: the sample rate, and arrays of samples from -1 to 1."""

import math

import numpy as np
from numpy.typing import NDArray

from dsengine.dimensions import FPS
from dsengine.errors import LimitError

RATE = 48_000
SAMPLES_PER_FRAME = RATE // FPS
MAX_SECONDS = 300

Samples = NDArray[np.float32]
Gains = tuple[float, float]


def sample_count(seconds: float) -> int:
    """Return the number of samples in so many seconds, refusing a length that is not sane."""
    if not seconds >= 0:
        raise ValueError(f"a time is 0 seconds or more, not {seconds}")
    if seconds > MAX_SECONDS:
        raise LimitError(
            f"a sound of {seconds:g} seconds is over the limit of {MAX_SECONDS}. "
            "Times are in seconds; loop a shorter sound if it must go on."
        )
    return round(seconds * RATE)


def pan_gains(pan: float, volume: float = 1.0) -> Gains:
    """Share `volume` between left and right, keeping its power. `pan` is clamped to -1..1."""
    angle = (min(max(pan, -1.0), 1.0) + 1) * math.pi / 4
    return volume * math.cos(angle), volume * math.sin(angle)


def add_panned(stereo: Samples, at: int, mono: Samples, gains: Gains) -> None:
    """Add whatever part of `mono`, begun at sample `at`, falls within `stereo`, [2, count]."""
    first, last = max(at, 0), min(at + len(mono), stereo.shape[1])
    if first < last:
        part = mono[first - at : last - at]
        stereo[0, first:last] += part * gains[0]
        stereo[1, first:last] += part * gains[1]


def to_pcm(channels: Samples) -> NDArray[np.int16]:
    """Turn float[channels, count] into interleaved int16[count, channels], clipping peaks."""
    pcm = np.empty(channels.shape[::-1], np.int16)
    for index, channel in enumerate(channels):
        scaled = channel * 32767
        pcm[:, index] = np.rint(np.clip(scaled, -32767, 32767, out=scaled), out=scaled)
    return pcm


def resample(samples: Samples, count: int) -> Samples:
    """Stretch or squeeze to `count` samples, dropping what would be too high to hold."""
    if count == len(samples):
        return samples
    if count == 0 or len(samples) == 0:
        return np.zeros(count, np.float32)
    spectrum = np.fft.rfft(samples, norm="forward")
    return np.fft.irfft(spectrum, count, norm="forward").astype(np.float32, copy=False)
