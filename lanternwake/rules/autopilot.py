"""A pilot that plays by the same controls as a person, for the demonstration and the tests."""

from lanternwake.rules.creatures import Chandelier, Creature, Snuffer, Whorl
from lanternwake.rules.fixtures import Lamp
from lanternwake.rules.guide import next_goal
from lanternwake.rules.reef import FLARE_COST, Reef
from lanternwake.rules.space import Body, across, side
from lanternwake.rules.wick import Helm

THINK_PERIOD = 4  # Frames between decisions, which is about as quick as a good player.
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
