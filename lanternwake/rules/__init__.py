"""The simulation. It draws and plays nothing: the view shows its state and its events."""

from lanternwake.rules.autopilot import Autopilot
from lanternwake.rules.events import Cue, Event
from lanternwake.rules.game import Diver, Game
from lanternwake.rules.reef import Reef
from lanternwake.rules.wick import Helm

__all__ = ["Autopilot", "Cue", "Diver", "Event", "Game", "Helm", "Reef"]
