"""What the rules tell the view: the things that happened in one frame."""

from enum import StrEnum, auto
from typing import NamedTuple

from lanternwake.rules.space import Body


class Cue(StrEnum):
    """The kinds of event. Each is also the name of its sound."""

    CHIME = auto()
    DART = auto()
    FLARE = auto()
    GATHER = auto()
    DELIVER = auto()
    LAMP_LIT = auto()
    LAMP_WARNING = auto()
    LAMP_OUT = auto()
    FORM = auto()
    SHATTER = auto()
    SHATTER_BIG = auto()
    CLANG = auto()
    GAPE = auto()
    GULP = auto()
    FREED = auto()
    QUIVER = auto()
    STREAK = auto()
    SPINES = auto()
    WAKE_CUT = auto()
    HULL_LOST = auto()
    REFORM = auto()
    AIR_LOW = auto()
    BUBBLE = auto()
    EXTRA_HULL = auto()
    WAVE_WON = auto()
    GAME_OVER = auto()


class Event(NamedTuple):
    """`cue` happened to `subject` and scored `points`. `step` counts a run of like events."""

    cue: Cue
    subject: Body
    points: int = 0
    step: int = 0
