"""A pilot that plays by the same controls as a person, for the demonstration and the tests."""

from lanternwake.rules.creatures import Chandelier, Creature, Snuffer, Whorl
from lanternwake.rules.fixtures import Lamp
from lanternwake.rules.glimmers import LOOSE, Glimmer
from lanternwake.rules.guide import next_goal
from lanternwake.rules.reef import FLARE_COST, LOW_AIR, Reef
from lanternwake.rules.space import Body, across, side
from lanternwake.rules.wick import Helm

THINK_PERIOD = 4  # Frames between decisions, which is about as quick as a good player.
GREED = 11  # The wake that it is content with.
DETOUR = 230
CRUISING_Y = 96  # Above the lamps' reach.
SIGHT = 96
STAND_OFF = 48
LOOK_AHEAD = 10  # Frames.
CHARGING = frozenset({"lunge", "streak", "ram", "rush", "swoop"})


class Autopilot:
    """Follows the guide's advice, chimes at what is in the way, and dodges what is near."""

    def __init__(self) -> None:
        self._helm = Helm()
        self._goal: Body | None = None
        self._frames = 0

    def steer(self, reef: Reef) -> Helm:
        """Choose this frame's controls."""
        if self._frames % (4 * THINK_PERIOD) == 0:
            self._goal = self._choose_goal(reef)
        if self._frames % THINK_PERIOD == 0:
            self._helm = self._decide(reef)
        elif self._helm.flare:
            self._helm = self._helm._replace(flare=False)
        self._frames += 1
        return self._helm

    def _choose_goal(self, reef: Reef) -> Body | None:
        goal = next_goal(reef)
        if isinstance(goal, Lamp) and goal.threat:
            return next(it for it in reef.creatures if isinstance(it, Snuffer) and it.lamp is goal)
        if isinstance(goal, Lamp) and len(reef.wake) < GREED and reef.air > 2 * LOW_AIR:
            # A longer wake scores more, if the lamps can use it and the next glimmer is near.
            lacking = sum(lamp.need - lamp.promised for lamp in reef.lamps)
            loose = (it for it in reef.glimmers if it.mind.state in LOOSE)
            extra = min(loose, key=reef.wick.distance, default=None)
            if extra and len(reef.wake) < lacking and reef.wick.distance(extra) < DETOUR:
                return extra
        return goal

    def _decide(self, reef: Reef) -> Helm:
        wick = reef.wick
        near = [it for it in reef.creatures if abs(across(wick.x, it.x)) < SIGHT]
        live = [it for it in near if it.mind.state != "dazzled"]
        chime = any(_in_line(reef, creature) for creature in near)
        dx, dy = self._course(reef)
        danger = _nearest_danger(reef, live)
        if danger is None:
            return Helm(dx, dy, chime)
        gap = across(wick.x, danger.x)
        dy = side(wick.y - danger.y) if 34 < danger.y < 142 else side(88 - danger.y)
        dx = -side(gap) if abs(gap) < 26 or isinstance(danger, Chandelier) else 0
        crowded = len(live) >= 4 and len(reef.wake) >= FLARE_COST
        return Helm(dx, dy, chime, dart=wick.distance(danger) < 22, flare=crowded)

    def _course(self, reef: Reef) -> tuple[int, int]:
        wick, goal = reef.wick, self._goal
        if goal is None:
            return 0, 0
        gap, rise = across(wick.x, goal.x), goal.y - wick.y
        dx = side(gap) if abs(gap) > 6 else 0
        if isinstance(goal, Creature):
            room = abs(gap) - goal.half_width
            if room < STAND_OFF / 2:
                dx = -side(gap)
            elif room < STAND_OFF and wick.facing == dx:
                dx = 0
        elif isinstance(goal, Glimmer) and abs(gap) > 40 and reef.wake:
            rise = min(goal.y, CRUISING_Y) - wick.y
        return dx, side(rise) if abs(rise) > 6 else 0


def _in_line(reef: Reef, creature: Creature) -> bool:
    wick = reef.wick
    shielded = isinstance(creature, Whorl) and creature.facing != wick.facing
    ahead = side(across(wick.x, creature.x)) == wick.facing
    return ahead and not shielded and abs(creature.y - wick.y) < creature.half_height + 20


def _nearest_danger(reef: Reef, creatures: list[Creature]) -> Body | None:
    """The nearest thing that the Wick will soon touch, if both hold their course."""
    wick = reef.wick
    dangers: list[Body] = []
    for frames in (0, LOOK_AHEAD):
        x, y = wick.x + wick.vx * frames, wick.y + wick.vy * frames
        for creature in creatures:
            reach = frames if creature.mind.state in CHARGING else 0
            if creature.touches(Body(x - creature.vx * reach, y - creature.vy * reach), 16, 14):
                dangers.append(creature)
        for spine in reef.spines:
            if (
                abs(spine.y + spine.vy * frames - y)
                < 14
                > abs(across(spine.x, x) - spine.vx * frames)
            ):
                dangers.append(spine)
    return min(dangers, key=wick.distance, default=None)
