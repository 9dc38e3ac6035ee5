"""Where the Wick should go next. The pointer on the screen and the autopilot both ask."""

from lanternwake.rules.creatures import Chandelier
from lanternwake.rules.glimmers import LOOSE
from lanternwake.rules.reef import LOW_AIR, Reef
from lanternwake.rules.space import Body


def next_goal(reef: Reef) -> Body | None:
    """A lamp in danger; else a lamp that the wake can light; else the nearest glimmer."""
    nearest = reef.wick.distance
    threatened = [lamp for lamp in reef.lamps if lamp.threat]
    dark = [lamp for lamp in reef.lamps if lamp.promised < lamp.need]
    ready = [lamp for lamp in dark if lamp.need - lamp.promised <= len(reef.wake)]
    if reef.air < LOW_AIR:
        breaths = [*ready, *reef.bubbles] or [lamp for lamp in reef.lamps if lamp.lit]
        if breaths:
            return min(breaths, key=nearest)
    wanted: list[Body] = [*threatened] or [*ready]
    if not wanted and dark:
        wanted = [glimmer for glimmer in reef.glimmers if glimmer.mind.state in LOOSE]
        wanted += [
            creature
            for creature in reef.creatures
            if creature.belly and not (isinstance(creature, Chandelier) and creature.pendants)
        ]
    return min(wanted, key=nearest, default=None)
