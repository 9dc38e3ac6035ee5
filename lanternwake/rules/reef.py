"""One wave of one player's world: everything in the water, and one frame of its life."""

import dsengine as ds
from lanternwake.rules.creatures import Creature, Spine
from lanternwake.rules.director import Director
from lanternwake.rules.events import Cue, Event
from lanternwake.rules.fixtures import VENT_LIFT, Bubble, Kelp, Lamp, Vent
from lanternwake.rules.glimmers import (
    CARRIED,
    GATHER_REACH,
    LOOSE,
    WAKE_TIGHT_FRAMES,
    Glimmer,
    Wake,
)
from lanternwake.rules.space import Body
from lanternwake.rules.waves import Wave
from lanternwake.rules.wick import CHIME_COOLDOWN, RADIUS, Chime, Helm, Wick

FULL_AIR = 60 * 60  # Frames.
LOW_AIR = 12 * 60
BUBBLE_AIR = 8 * 60
FLARE_COST = 3
FLARE_REACH = 110


class Reef:
    """The water and all that is in it. What happens is added to `events`."""

    def __init__(self, wave: Wave, random: ds.Random, events: list[Event]) -> None:
        self.wave = wave
        self.random = random
        self.events = events
        self.frames = 0
        self.air = FULL_AIR
        self.wrecked = False  # The Wick has burst, and has not yet re-formed.
        self.wick = Wick(0, 112)
        self.wake = Wake(self)
        self.lamps: list[Lamp] = []
        self.kelp: list[Kelp] = []
        self.vents: list[Vent] = []
        self.glimmers: ds.Pool[Glimmer] = ds.Pool()
        self.creatures: ds.Pool[Creature] = ds.Pool()
        self.chimes: ds.Pool[Chime] = ds.Pool()
        self.spines: ds.Pool[Spine] = ds.Pool()
        self.bubbles: ds.Pool[Bubble] = ds.Pool()
        self.director = Director(self)
        self.director.lay_out()

    @property
    def lamps_lit(self) -> int:
        return sum(lamp.lit for lamp in self.lamps)

    @property
    def won(self) -> bool:
        return self.lamps_lit == len(self.lamps)

    def emit(self, cue: Cue, subject: Body, *, points: int = 0, step: int = 0) -> None:
        """Report something that has happened."""
        self.events.append(Event(cue, subject, points, step))

    def refill_air(self, frames: int = FULL_AIR) -> None:
        """Top up the tank."""
        self.air = min(self.air + frames, FULL_AIR)

    def update(self, helm: Helm) -> None:
        """Play one frame."""
        self.frames += 1
        self.pilot(helm)
        self._act(helm)
        self.director.update()
        for lamp in self.lamps:
            lamp.update()
        self._gather()
        for creature in self.creatures:
            creature.mind.update()
        self._ring_chimes()
        if not self.won:
            self._meet_glass()
            self._breathe()

    def pilot(self, helm: Helm) -> None:
        """Move the Wick and its wake, and nothing else."""
        wick = self.wick
        wick.steer(helm)
        for current in self.wave.water.currents:
            if current.top <= wick.y < current.bottom:
                wick.swim(current.push, 0)
        for vent in self.vents:
            if vent.lifts(wick):
                wick.swim(0, -VENT_LIFT)
        self.wake.follow()

    def drift(self) -> None:
        """Play one frame with the Wick out of it: only the glimmers move."""
        for glimmer in self.glimmers:
            glimmer.mind.update()

    def reform(self) -> None:
        """Bring the Wick back where it burst, with a full tank."""
        self.wrecked = False
        self.wick.reform()
        self.refill_air()

    def clear_shots(self) -> None:
        """Take away the chimes and spines."""
        self.chimes.clear()
        self.spines.clear()

    def _act(self, helm: Helm) -> None:
        wick = self.wick
        if wick.wants_chime and not wick.chime_wait:
            wick.wants_chime, wick.chime_wait = False, CHIME_COOLDOWN
            self.emit(Cue.CHIME, self.chimes.add(Chime(wick, len(self.wake))))
        if helm.dart and not wick.dart_wait:
            wick.dart(helm)
            self.wake.tight = WAKE_TIGHT_FRAMES
            self.emit(Cue.DART, wick)
        if helm.flare and len(self.wake) >= FLARE_COST:
            self._flare()

    def _flare(self) -> None:
        for _ in range(FLARE_COST):
            self.glimmers.remove(self.wake.glimmers.pop())
        for creature in self.creatures:
            if creature.mind.state != "forming" and creature.distance(self.wick) < FLARE_REACH:
                creature.dazzle()
        for spine in self.spines:
            if spine.distance(self.wick) < FLARE_REACH:
                self.spines.remove(spine)
        self.emit(Cue.FLARE, self.wick)

    def _gather(self) -> None:
        wick = self.wick
        for glimmer in self.glimmers:
            mind = glimmer.mind
            if mind.state in CARRIED:
                continue
            if mind.update() in LOOSE and glimmer.within(wick, GATHER_REACH, GATHER_REACH):
                self.wake.join(glimmer)

    def _ring_chimes(self) -> None:
        for chime in self.chimes:
            if not chime.travel():
                self.chimes.remove(chime)
                continue
            for spine in self.spines:
                if spine.within(chime, 8, chime.reach + 2):
                    self.spines.remove(spine)
            for creature in self.creatures:
                if creature.touches(chime, 5, chime.reach) and creature.mind.state != "forming":
                    creature.struck(chime)
                    self.chimes.remove(chime)
                    break

    def _meet_glass(self) -> None:
        wick = self.wick
        hurt = False
        for spine in self.spines:
            if not spine.fly():
                self.spines.remove(spine)
            elif spine.within(wick, RADIUS + 1, RADIUS + 1):
                hurt = True
        for creature in self.creatures:
            if creature.touches(wick, RADIUS, RADIUS):
                if creature.mind.state == "dazzled":
                    creature.bumped()
                elif creature.mind.state != "forming":
                    hurt = True
        if hurt and not wick.safe:
            self._wreck()

    def _breathe(self) -> None:
        for bubble in self.bubbles:
            if not bubble.rise():
                self.bubbles.remove(bubble)
            elif bubble.within(self.wick, 14, 14):
                self.bubbles.remove(bubble)
                self.refill_air(BUBBLE_AIR)
                self.emit(Cue.BUBBLE, bubble)
        self.air -= 1
        if self.air <= 0:
            self._wreck()
        elif self.air <= LOW_AIR and self.air % 120 == 0:
            self.emit(Cue.AIR_LOW, self.wick)

    def _wreck(self) -> None:
        if not self.wrecked:
            self.wrecked = True
            self.wake.cut(0)
            self.clear_shots()
            self.emit(Cue.HULL_LOST, self.wick)
