"""What every scene shares: the art, the sounds, the saved things, and how the game was started."""

from dataclasses import dataclass, field

import dsengine as ds
from lanternwake.controls import default_controls
from lanternwake.rules import Game
from lanternwake.saves import BestScores, Settings
from lanternwake.view.art import Art
from lanternwake.view.sounds import Sounds


@dataclass
class Tally:
    """What a run has seen, for the report of a headless one."""

    game: Game | None = None
    best_wave: int = 0
    peak_slots: int = 0
    hidden_actors: int = 0

    def count_slots(self, *screens: ds.Screen) -> None:
        """Take in the last frame drawn. Scenery that had no slot counts as hidden too."""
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
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        for tune in ("title", "dive"):  # Read now, so that no scene change has to.
            self.sounds.music(tune)

    @property
    def notices(self) -> list[str]:
        """Any trouble with the saved files, in sentences for the player."""
        stores = (self.scores.store, self.settings.store, self.controls.store)
        return [store.notice for store in stores if store and store.notice]
