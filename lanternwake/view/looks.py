"""Which picture each creature shows in each of its states."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from lanternwake.view.theme import ALARM, FOAM, MINT, ROSE, VIOLET


class Look(NamedTuple):
    """`usual` is the animation of every state that `states` leaves out."""

    sheet: str
    blip: str  # Its colour on the sonar.
    usual: str
    states: Mapping[str, str] = MappingProxyType({})
    shaking: str | None = None  # The state in which it trembles, as a warning.
    struck: str | None = None  # Shown for a moment when a chime fails to break it.


LOOKS = MappingProxyType(
    {
        "gulper": Look(
            "gulper",
            VIOLET,
            "swim",
            {"gape": "gape", "lunge": "gape", "flee": "full", "doze": "doze"},
            shaking="gape",
        ),
        "snuffer": Look("snuffer", ALARM, "walk", {"climb": "climb", "snuff": "snuff"}),
        "needle": Look("needle", MINT, "swim", {"quiver": "quiver", "streak": "streak"}),
        "burr": Look("burr", ROSE, "idle", {"swell": "swell"}),
        "whorl": Look("whorl", FOAM, "swim", shaking="wind", struck="clang"),
        "ribbon": Look("ribbon_head", "#42c64a", "swim", shaking="coil"),
        "chandelier": Look("chandelier", "#ffffff", "pulse", shaking="shudder", struck="hurt"),
        "pendant": Look("pendant", "#ffffff", "hang"),
    }
)

GLIMMER_ANIMATIONS = MappingProxyType(
    {
        "hiding": "drift",
        "drifting": "drift",
        "following": "happy",
        "homing": "happy",
        "scattered": "scared",
    }
)
