"""A whole game: one or two divers taking turns, wave after wave, until their hulls are gone."""

import zlib
from types import MappingProxyType

import dsengine as ds
from lanternwake.rules.events import Cue, Event
from lanternwake.rules.reef import Reef
from lanternwake.rules.waves import plan_wave
from lanternwake.rules.wick import Helm

HULLS = 3
MOST_HULLS = 6
EXTRA_HULL_EVERY = 15_000
PAR_SECONDS = 90
TIME_POINTS = 20  # For each second under par when a wave is won.
SPARE_POINTS = 100  # For each glimmer still in the wake.

FORMING_FRAMES = 60
WRECK_FRAMES = 100
WON_FRAMES = 220
ENDING_FRAMES = 180
LAST_PHASES = MappingProxyType({"won": WON_FRAMES, "ending": ENDING_FRAMES})


def time_bonus(reef: Reef) -> int:
    """What a wave won now would score for speed."""
    return max(0, PAR_SECONDS - reef.frames // 60) * TIME_POINTS


def wake_bonus(reef: Reef) -> int:
    """What a wave won now would score for the glimmers left over."""
    return len(reef.wake) * SPARE_POINTS


class Diver:
    """One player's score, hulls and world."""

    def __init__(self, number: int, seed: int, wave: int, events: list[Event]) -> None:
        self.number = number
        self.score = 0
        self.hulls = HULLS  # Counting the one in the water.
        self._seed = seed
        self._events = events
        self.dive(wave)

    def dive(self, wave: int) -> None:
        """Begin a wave. Both divers meet the same layout, whatever has gone before."""
        self.reef = Reef(plan_wave(wave), ds.Random(f"{self._seed}/{wave}"), self._events)

    def award(self, points: int) -> None:
        """Add to the score, which may earn a hull."""
        earned = (self.score + points) // EXTRA_HULL_EVERY - self.score // EXTRA_HULL_EVERY
        self.score += points
        if earned and self.hulls < MOST_HULLS:
            self.hulls = min(self.hulls + earned, MOST_HULLS)
            self.reef.emit(Cue.EXTRA_HULL, self.reef.wick)


class Game:
    """`update` plays a frame and returns its events; `phase` says what is going on.

    >>> game = Game(seed=1)
    >>> game.phase, game.diver.hulls, len(game.reef.lamps)
    ('forming', 3, 3)
    """

    def __init__(self, *, seed: int, players: int = 1, wave: int = 1) -> None:
        self._events: list[Event] = []
        self._helm = Helm()
        self.divers = [Diver(number, seed, wave, self._events) for number in range(players)]
        self.diver = self.divers[0]
        self._events.clear()
        self._phases = ds.StateMachine(
            {
                "forming": ds.State(enter=self._form, frames=FORMING_FRAMES, then="diving"),
                "diving": ds.State(self._dive),
                "wrecked": ds.State(self._mourn),
                "won": ds.State(self._celebrate, enter=self._win),
                "ending": ds.State(enter=self._end, frames=ENDING_FRAMES, then="over"),
                "over": ds.State(),
            }
        )

    @property
    def phase(self) -> str:
        return self._phases.state

    @property
    def reef(self) -> Reef:
        """The world of the diver whose turn it is."""
        return self.diver.reef

    @property
    def leaving_in(self) -> int | None:
        """The frames until this reef gives way to another, or to the end, if that is certain."""
        swapping = self.phase == "wrecked" and self._next_diver() not in (None, self.diver)
        length = WRECK_FRAMES if swapping else LAST_PHASES.get(self.phase)
        return None if length is None else length - self._phases.frames

    def update(self, helm: Helm) -> list[Event]:
        """Play one frame."""
        self._helm = helm
        self._phases.update()
        events = self._events.copy()
        self._events.clear()
        return events

    def state_hash(self) -> str:
        """Sum up the state of the rules, to tell whether two games have played out alike."""
        state: list[object] = [self.phase, self._phases.frames, self.diver.number]
        for diver in self.divers:
            reef = diver.reef
            state += [diver.score, diver.hulls, reef.wave.number, reef.frames, reef.air]
            state += [(body.x, body.y) for body in (reef.wick, *reef.chimes, *reef.spines)]
            state += [(it.x, it.y, it.mind.state) for it in (*reef.glimmers, *reef.creatures)]
        return f"{zlib.crc32(repr(state).encode()):08x}"

    def _form(self) -> None:
        if self.reef.wrecked:
            self.reef.reform()
        self.reef.emit(Cue.REFORM, self.reef.wick)

    def _dive(self) -> str | None:
        reef = self.reef
        reef.update(self._helm)
        if self._events:
            self.diver.award(sum(event.points for event in self._events))
        if reef.wrecked:
            self.diver.hulls -= 1
            return "wrecked"
        return "won" if reef.won else None

    def _mourn(self) -> str | None:
        self.reef.drift()
        if self._phases.frames + 1 < WRECK_FRAMES:
            return None
        diver = self._next_diver()
        if diver is None:
            return "ending"
        self.diver = diver
        return "forming"

    def _next_diver(self) -> Diver | None:
        after = self.diver.number + 1
        return next((it for it in self.divers[after:] + self.divers[:after] if it.hulls), None)

    def _win(self) -> None:
        reef = self.reef
        reef.clear_shots()
        reef.bubbles.clear()
        bonus = time_bonus(reef) + wake_bonus(reef)
        reef.emit(Cue.WAVE_WON, reef.wick, points=bonus)
        self.diver.award(bonus)

    def _celebrate(self) -> str | None:
        reef = self.reef
        reef.pilot(self._helm)
        reef.drift()
        if reef.creatures and self._phases.frames % 4 == 0:
            # The light breaks what glass is left, nearest first, for no points.
            min(reef.creatures, key=reef.wick.distance).shatter()
            self._events[:] = [event._replace(points=0) for event in self._events]
        if self._phases.frames + 1 < WON_FRAMES:
            return None
        self.diver.dive(reef.wave.number + 1)
        return "forming"

    def _end(self) -> None:
        self.reef.emit(Cue.GAME_OVER, self.reef.wick)
