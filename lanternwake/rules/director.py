"""Lays out a wave, and keeps it stocked with creatures and glimmers."""

from collections import Counter
from typing import TYPE_CHECKING

from lanternwake.rules.creatures import KINDS, Chandelier, Creature, Snuffer
from lanternwake.rules.creatures.chandelier import HOVER_Y
from lanternwake.rules.creatures.snuffer import FLOOR_Y
from lanternwake.rules.events import Cue
from lanternwake.rules.fixtures import Kelp, Lamp, Vent
from lanternwake.rules.glimmers import Glimmer
from lanternwake.rules.space import SEABED, WIDTH, Body, across

if TYPE_CHECKING:
    from lanternwake.rules.reef import Reef

FIRST_LAMP = 250  # The Wick starts at x = 0, and meets kelp on its way there.
CLEARANCE = 72  # Nothing forms nearer to the Wick than this.
HATCH_PERIOD = 240
RESTLESS_PERIOD = 1200  # Each time that this passes, the reef keeps one more creature.
RESTLESS_MOST = 12


class Director:
    """Decides what appears on a reef, and where."""

    def __init__(self, reef: "Reef") -> None:
        self.reef = reef
        self.random = reef.random

    def lay_out(self) -> None:
        """Place the lamps, kelp, vents and glimmers, and the creatures that are there at first."""
        reef, wave, water = self.reef, self.reef.wave, self.reef.wave.water
        stretch = WIDTH / wave.lamps
        reef.lamps += [Lamp(reef, FIRST_LAMP + stretch * lamp) for lamp in range(wave.lamps)]
        clumps = -(-water.kelp // wave.lamps)
        for lamp in reef.lamps:
            for clump in range(clumps):
                behind = 56 + (stretch - 112) * (clump + self.random.uniform(0.2, 0.8)) / clumps
                reef.kelp.append(Kelp(round(lamp.x - behind), tall=water.tall_kelp))
            if water.vents:
                reef.vents.append(Vent(round(lamp.x + 44)))
        hoard = wave.need if water.chandelier else 0
        for number in range(wave.glimmers - hoard):
            glimmer = self._hatch(reef.kelp[number % len(reef.kelp)])
            if self.random.chance(0.3):
                glimmer.y = self.random.uniform(50, 120)
                glimmer.mind.go("drifting")
        if hoard:
            self._hang_chandelier(hoard)
        for _ in range(sum(wave.creatures.values()) * 2 // 3):
            self._form(self.random.uniform(260, WIDTH - 260))

    def update(self) -> None:
        """Form a creature or hatch a glimmer, if one is due."""
        reef = self.reef
        if reef.frames % reef.wave.form_period == 0:
            ahead = reef.wick.facing if self.random.chance(0.75) else -reef.wick.facing
            self._form(reef.wick.x + ahead * self.random.uniform(CLEARANCE + 28, 190))
        if reef.frames % HATCH_PERIOD == 0 and len(reef.glimmers) < reef.wave.glimmers:
            self._hatch(self.random.choice(reef.kelp))

    def add(self, creature: Creature) -> Creature:
        """Begin to assemble a creature."""
        self.reef.emit(Cue.FORM, creature)
        return self.reef.creatures.add(creature)

    def _form(self, x: float) -> None:
        reef = self.reef
        kind = self._wanted()
        y = self.random.uniform(36, 140)
        if kind == Snuffer.kind:
            lamp = self.random.choice([lamp for lamp in reef.lamps if lamp.lit])
            x, y = lamp.x + self.random.sign() * self.random.uniform(120, 200), FLOOR_Y
        if kind and abs(across(reef.wick.x, x)) >= CLEARANCE:
            self.add(KINDS[kind](reef, x, y))

    def _wanted(self) -> str | None:
        """The kind to form next: one that the wave is short of, or an extra as time runs on."""
        reef = self.reef
        quota = Counter(reef.wave.creatures)
        short = quota - Counter(creature.kind for creature in reef.creatures)
        if not any(lamp.lit for lamp in reef.lamps):
            del short[Snuffer.kind]
        if short:
            return self.random.weighted(short)
        extra = min(reef.frames // RESTLESS_PERIOD, RESTLESS_MOST)
        if sum(creature.kind in KINDS for creature in reef.creatures) < quota.total() + extra:
            del quota[Snuffer.kind]
            return self.random.weighted(quota) if extra else None
        return None

    def _hatch(self, kelp: Kelp) -> Glimmer:
        y = SEABED - self.random.uniform(18, kelp.height - 4)
        home = Body(kelp.x + self.random.uniform(-9, 9), y)
        return self.reef.glimmers.add(Glimmer(self.reef, home))

    def _hang_chandelier(self, hoard: int) -> None:
        bell = Chandelier(self.reef, WIDTH / 2, HOVER_Y)
        for part in (bell, *bell.hangings):
            self.add(part)
        holders = [*bell.pendants, *[bell] * hoard]
        for holder in holders[:hoard]:
            holder.swallow(self._hatch(self.random.choice(self.reef.kelp)))
