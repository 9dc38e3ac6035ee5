"""The glass creatures, one to a file."""

from types import MappingProxyType

from lanternwake.rules.creatures.base import Creature
from lanternwake.rules.creatures.burr import Burr, Spine
from lanternwake.rules.creatures.chandelier import Chandelier, Pendant
from lanternwake.rules.creatures.gulper import Gulper
from lanternwake.rules.creatures.needle import Needle
from lanternwake.rules.creatures.ribbon import Ribbon
from lanternwake.rules.creatures.snuffer import Snuffer
from lanternwake.rules.creatures.whorl import Whorl

# The kinds that a water can ask for by name.
KINDS = MappingProxyType(
    {creature.kind: creature for creature in (Gulper, Snuffer, Needle, Burr, Whorl, Ribbon)}
)

__all__ = [
    "KINDS",
    "Burr",
    "Chandelier",
    "Creature",
    "Gulper",
    "Needle",
    "Pendant",
    "Ribbon",
    "Snuffer",
    "Spine",
    "Whorl",
]
