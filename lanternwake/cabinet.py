"""What every scene shares: the art, the sounds, the saved things, and how the game was started."""

import contextlib
import sys
from dataclasses import dataclass, field

import dsengine as ds
from lanternwake.controls import default_controls
from lanternwake.rules import Diver, Game
from lanternwake.saves import MOST_POINTS, BestScores, Entry, Settings
from lanternwake.view.art import Art
from lanternwake.view.sounds import Sounds


@dataclass
class RunStats:
    """What a run has seen, for the report of a headless one."""

    game: Game | None = None
    best_wave: int = 0
    peak_slots: int = 0
    hidden_actors: int = 0

    def note_frame(self, *screens: ds.Screen) -> None:
        """Take in the last frame drawn. Scenery that had no slot counts as hidden too."""
        if self.game is not None:
            self.best_wave = max(self.best_wave, self.game.reef.wave.number)
        for screen in screens:
            slots, dropped = screen.last_drawn
            self.peak_slots = max(self.peak_slots, slots)
            self.hidden_actors += dropped


@dataclass(kw_only=True)
class Cabinet:
    """By default it saves nothing. `ranked` says whether games may enter the best scores."""

    wave: int = 1
    autopilot: bool = False
    ranked: bool = False
    controls: ds.Controls = field(default_factory=default_controls)
    scores: BestScores = field(default_factory=lambda: BestScores("[]"))
    settings: Settings = field(default_factory=lambda: Settings(memory=True))
    art: Art = field(default_factory=Art)
    sounds: Sounds = field(default_factory=Sounds)
    stats: RunStats = field(default_factory=RunStats)
    unsigned: list[Diver] = field(default_factory=list)  # Ranked, and not yet in the table.

    def __post_init__(self) -> None:
        for tune in ("title", "dive"):  # Read now, so that no scene change has to.
            self.sounds.music(tune)

    def sign(self, diver: Diver, initials: str) -> Entry:
        """Enter an unsigned diver in the best scores."""
        entry = Entry(initials, min(diver.score, MOST_POINTS), diver.reef.wave.number)
        self.unsigned.remove(diver)
        self.scores.add(entry)
        return entry

    def next_to_sign(self) -> Diver | None:
        """The first unsigned diver whose score earns a place."""
        self.unsigned[:] = [it for it in self.unsigned if self.scores.qualifies(it.score)]
        return next(iter(self.unsigned), None)

    def close(self) -> None:
        """The run is ending. A score that was fairly won is kept, though it has no initials."""
        while diver := self.next_to_sign():
            self.sign(diver, "---")
        self.take_notices()

    def take_notices(self) -> list[str]:
        """Any new trouble with the saved files, in sentences. The terminal is told where, too."""
        notices = []
        for store in (self.scores.store, self.settings.store, self.controls.store):
            if store and store.path and store.notice:
                with contextlib.suppress(OSError):  # It may be a log on the same full disk.
                    print(f"In {store.path.parent}: {store.notice}", file=sys.stderr)
                notices.append(store.notice)
                store.notice = None
        return notices
