"""The game's effects and music: bells for the Wick, glass for its foes, and bubbles between.

Whatever is friendly keeps to D major pentatonic, so it is in tune with the music and with
anything else that rings at the same time. Warnings leave the scale on purpose.
"""

from collections.abc import Callable
from pathlib import Path

import dsengine as ds
from dsengine import Envelope, Sound

ASSETS = Path(__file__).parent.parent / "assets"

D4_HERTZ = 293.665
PENTATONIC = (0, 2, 4, 7, 9)
LADDER_NOTES = 15

# Each partial's multiple of the pitch, its strength, and its share of the ringing time.
Partials = tuple[tuple[float, float, float], ...]
BRASS: Partials = ((1, 1, 1), (2, 0.45, 0.7), (3, 0.2, 0.45), (4.2, 0.14, 0.25))
GLASS: Partials = ((1, 1, 1), (2.32, 0.5, 0.6), (4.25, 0.25, 0.3))
TINE: Partials = ((1, 1, 1), (4, 0.2, 0.3))
SHELL: Partials = ((1, 1, 1), (1.48, 0.8, 0.8), (2.76, 0.7, 0.5), (5.4, 0.4, 0.3))

# News that the player must hear takes a channel from anything else.
URGENT = frozenset(
    {"air_low", "extra_hull", "game_over", "hull_lost", "lamp_lit", "lamp_out", "lamp_warning"}
    | {"shatter_big", "wave_won"}
)


class Sounds:
    """Every effect, built once, and the music, read when it is first asked for."""

    def __init__(self) -> None:
        self._effects = {
            name: [_finish(sound, name, peak) for sound in sounds]
            for name, (peak, *sounds) in (_wick() | _lamps() | _glass() | _news()).items()
        }
        self._music: dict[str, ds.Music] = {}

    def play(self, mixer: ds.Mixer, name: str, *, pan: float = 0.0, step: int = 0) -> ds.Voice:
        """Start an effect. "gather" and "deliver" climb the scale by `step`, from 0.

        Past the top of the scale they go round its last octave, so a long wake never turns shrill.
        """
        notes = self._effects[name]
        if step >= len(notes):
            octave = notes[-len(PENTATONIC) :]
            sound = octave[(step - len(notes)) % len(octave)]
        else:
            sound = notes[step]
        return mixer.play(sound, pan=pan, priority=int(name in URGENT))

    def music(self, name: str) -> ds.Music:
        """Return "title" or "dive"."""
        if name not in self._music:
            self._music[name] = ds.Music.load(ASSETS / f"{name}.mid")
        return self._music[name]


# By name: how loud an effect peaks, then its sound, or one for each step.
Recipes = dict[str, tuple[float, *tuple[Sound, ...]]]


def _wick() -> Recipes:
    return {
        "chime": (0.22, Sound.layer(_ring(BRASS, _note(8), 0.32), _ring(TINE, _note(11), 0.16))),
        "dart": (0.26, Sound.layer(_rush(500, 1800, 0.26), _bubbles(330, 440, 590))),
        "flare": (
            0.45,
            Sound.layer(
                _thump(150, 0.5),
                _rush(4000, 600, 0.8),
                _peal(TINE, 10, 12, 13, 15, 17, every=0.03, seconds=0.7).scaled(0.5),
            ),
        ),
        "hull_lost": (
            0.55,
            Sound.layer(
                _thump(130, 0.6),
                _ring(SHELL, 196, 1.0),
                _rush(1800, 250, 0.7),
                _bubbles(620, 480, 540, 370, 410, 280, 220, every=0.09).delayed(0.15),
            ),
        ),
        "reform": (
            0.3,
            Sound.sequence(
                _peal(TINE, 8, 7, 5, 3, 0, every=0.06, seconds=0.3).reversed().scaled(0.6),
                _ring(BRASS, _note(10), 0.5),
            ),
        ),
        "air_low": (0.3, Sound.sequence(_moan(415, 392, 0.14), _moan(311, 277, 0.22), every=0.17)),
        "bubble": (0.2, _bubbles(440, 660)),
        "wake_cut": (
            0.36,
            Sound.layer(
                _crack(0.05),
                Sound.sequence(*(_moan(it, it * 0.8, 0.1) for it in (1245, 932, 698)), every=0.07),
            ),
        ),
    }


def _lamps() -> Recipes:
    def ladder(strike: Callable[[int], Sound]) -> list[Sound]:
        return [strike(step) for step in range(LADDER_NOTES)]

    return {
        "gather": (0.24, *ladder(lambda step: _ring(TINE, _note(step + 2), 0.4))),
        "deliver": (0.22, *ladder(lambda step: _ring(BRASS, _note(step + 3), 0.35))),
        "freed": (0.28, _peal(TINE, 7, 10, 8, 12, every=0.06, seconds=0.3)),
        "lamp_lit": (
            0.45,
            Sound.layer(
                _ring(BRASS, _note(0), 1.6),
                _rush(300, 1200, 0.35).scaled(0.5),
                _peal(BRASS, 3, 5, 7, 11, 10, every=0.08, seconds=1.1).scaled(0.6),
            ),
        ),
        "lamp_warning": (
            0.34,
            Sound.sequence(*(_ring(BRASS, it, 0.35) for it in (831, 587, 831, 587)), every=0.16),
        ),
        "lamp_out": (
            0.4,
            Sound.layer(
                _rush(3000, 400, 0.4),
                Sound.sequence(*(_ring(BRASS, it, 0.8) for it in (349, 277, 208)), every=0.18),
            ),
        ),
    }


def _glass() -> Recipes:
    shards = _shards(2490, 3320, 1870, 2960, 3950, 2220, every=0.028)
    return {
        "form": (0.13, _shards(2960, 2490, 2220, 1870, 1660, 1250, every=0.07).reversed()),
        "shatter": (0.34, Sound.layer(_crack(0.1), _thump(260, 0.08).scaled(0.6), shards)),
        "shatter_big": (
            0.6,
            Sound.layer(
                _crack(0.5),
                _thump(110, 0.9).scaled(1.5),
                _ring(GLASS, 311, 1.5),
                Sound.sequence(
                    *(shards.transposed(-2 * fall).scaled(0.75**fall) for fall in range(6)),
                    every=0.19,
                ),
            ),
        ),
        "clang": (0.32, Sound.layer(_crack(0.02), _ring(SHELL, 622, 0.3))),
        "gape": (0.3, _moan(117, 262, 0.42)),
        "gulp": (0.4, Sound.sequence(_thump(520, 0.11), _bubbles(150), every=0.09)),
        "quiver": (
            0.22,
            Sound.sequence(
                *(_ring(GLASS, 1245 + 45 * tick, 0.07) for tick in range(10)), every=0.045
            ),
        ),
        "streak": (0.26, Sound.layer(_rush(5000, 900, 0.34), _moan(1870, 620, 0.3).scaled(0.3))),
        "spines": (
            0.27,
            Sound.layer(_thump(390, 0.1), _shards(1400, 1660, 1480, 1870, every=0.02).scaled(0.6)),
        ),
    }


def _news() -> Recipes:
    return {
        "extra_hull": (0.4, _peal(BRASS, 8, 10, 12, 9, 11, 13, 15, every=0.085, seconds=0.6)),
        "wave_won": (
            0.5,
            # The first bar of the barcarolle, in a hurry, and then its home chord.
            Sound.layer(
                _ring(BRASS, _note(7), 0.6),
                _peal(BRASS, 8, 11, every=0.14, seconds=0.7).delayed(0.28),
                _ring(BRASS, _note(10), 0.6).delayed(0.7),
                _peal(BRASS, 0, 3, 7, 10, 12, every=0.035, seconds=1.6).scaled(0.7).delayed(0.84),
            ),
        ),
        "game_over": (
            0.45,
            Sound.layer(
                _peal(TINE, 9, 7, 6, 5, every=0.32, seconds=1.0),
                _peal(BRASS, -6, -3, 0, 4, every=0.06, seconds=1.8).scaled(0.7).delayed(1.35),
            ),
        ),
        "menu_move": (0.16, _ring(TINE, _note(8), 0.09)),
        "menu_choose": (0.26, _peal(BRASS, 8, 10, every=0.07, seconds=0.4)),
        "menu_back": (0.2, _peal(TINE, 6, 3, every=0.07, seconds=0.2)),
    }


def _finish(sound: Sound, name: str, peak: float) -> Sound:
    """Take the clicks off both ends, and set the level."""
    smooth = sound.shaped(Envelope(attack=0.001, release=0.005))
    return smooth.scaled(peak / smooth.peak).named(name)


def _note(degree: int) -> float:
    """Return the frequency so many notes of the scale above D4."""
    octave, place = divmod(degree, len(PENTATONIC))
    return D4_HERTZ * 2 ** (octave + PENTATONIC[place] / 12)


def _dying(seconds: float, attack: float = 0.002) -> Envelope:
    return Envelope(attack=attack, decay=seconds - attack, sustain=0)


def _ring(partials: Partials, pitch: float, seconds: float) -> Sound:
    """Strike something once. Its high partials die first."""
    return Sound.layer(
        *(
            Sound.wave(pitch * ratio, seconds * share, envelope=_dying(seconds * share)).scaled(it)
            for ratio, it, share in partials
        )
    )


def _peal(partials: Partials, *degrees: int, every: float, seconds: float) -> Sound:
    return Sound.sequence(*(_ring(partials, _note(it), seconds) for it in degrees), every=every)


def _shards(*pitches: float, every: float) -> Sound:
    tinkles = (_ring(GLASS, it, 0.24).scaled(0.7 * 0.85**n) for n, it in enumerate(pitches))
    return Sound.sequence(*tinkles, every=every)


def _bubbles(*pitches: float, every: float = 0.05) -> Sound:
    """A bubble's pitch rises as it nears the surface."""
    blips = (Sound.wave(it, 0.1, to=it * 2.6, envelope=_dying(0.1, 0.008)) for it in pitches)
    return Sound.sequence(*blips, every=every)


def _thump(pitch: float, seconds: float) -> Sound:
    return Sound.wave(pitch, seconds, to=pitch / 3, envelope=_dying(seconds), volume=0.8)


def _moan(pitch: float, to: float, seconds: float) -> Sound:
    envelope = Envelope(attack=seconds / 5, release=seconds / 2)
    return Sound.wave(
        pitch, seconds, to=to, harmonics=(1, 0.4, 0.35, 0.1), vibrato=0.3, envelope=envelope
    )


def _rush(pitch: float, to: float, seconds: float) -> Sound:
    """Water on the move: noise muffled at one pitch gives way to noise muffled at another."""

    def swell(cutoff: float, attack: float) -> Sound:
        hiss = Sound.noise(24_000, seconds).muffled(cutoff)
        return hiss.scaled(0.6 / hiss.peak).shaped(_dying(seconds, attack))

    return Sound.layer(swell(pitch, seconds / 10), swell(to, seconds / 2.5))


def _crack(seconds: float) -> Sound:
    # The noise generator starts with long runs of one level, which tick, so they go last.
    hiss = Sound.noise(22_000, seconds + 0.1, volume=0.5).reversed()
    return hiss.muffled(8000).shaped(_dying(seconds, 0.001))
