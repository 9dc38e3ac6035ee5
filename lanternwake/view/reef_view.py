"""The bottom screen: one reef, seen from beside the Wick."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

import dsengine as ds
from lanternwake.rules import Cue, Event, Reef
from lanternwake.rules.creatures import Creature, Ribbon, Spine
from lanternwake.rules.fixtures import Bubble
from lanternwake.rules.game import FORMING_FRAMES
from lanternwake.rules.space import RING, Body, across
from lanternwake.view import puppets
from lanternwake.view.art import Art
from lanternwake.view.flashes import Flashes
from lanternwake.view.lighting import Lighting
from lanternwake.view.marks import Marks
from lanternwake.view.pointer import Pointer
from lanternwake.view.puppets import SCATTER, CreaturePuppet, Puppet, RibbonPuppet, Troupe, shards
from lanternwake.view.sea import Sea
from lanternwake.view.seabed import LampView, plant
from lanternwake.view.theme import AMBER, CREAM, MIDDLE

LEAD_PER_SPEED = 12
LEAD_FACING = 10
LEAD_EASING = 0.05
CREATURES_A_STEP = 3


class ReefView:
    """Shows a reef in any state on an empty screen: run through `populate`, then `update`."""

    def __init__(
        self, screen: ds.Screen, art: Art, reef: Reef, *, random: ds.Random, flash: float
    ) -> None:
        self.reef = reef
        self.center = reef.wick.x  # The x of the world that is in the middle of the screen.
        self._screen = screen
        self._art = art
        self._random = random
        self._frame = 0
        self._lead = 0.0
        self._sparks: list[ds.Sprite] = []  # Each is removed when its animation ends.
        screen.world = RING
        self._sea = Sea(screen, art, reef.wave.water_number)
        self._lamps: list[LampView] = []
        self.marks = Marks(screen, reef, random)
        self.lighting = Lighting(screen, reef, self.marks.canvas)
        self.pointer = Pointer(screen, art, reef)
        self._flashes = Flashes(screen, flash)
        self._wick = puppets.WickPuppet(screen, art, reef.wick)
        self._wick.sprite.visible = not reef.wrecked
        self._creatures = Troupe(self._creature)
        self._glimmers = Troupe(partial(puppets.GlimmerPuppet, screen, art))
        self._chimes = Troupe(partial(puppets.ChimePuppet, screen, art))
        self._spines = Troupe[Spine](
            partial(Puppet, screen, art.sheet("spine"), depth=puppets.SPINE_DEPTH, animation="spin")
        )
        self._bubbles = Troupe[Bubble](
            partial(Puppet, screen, art.sheet("bubble"), depth=1, animation="rise")
        )

    def populate(self) -> Iterator[None]:
        """Add the sprites in steps, each short enough for one frame."""
        screen, art, reef = self._screen, self._art, self.reef
        plant(screen, art, reef)
        yield
        self._lamps = [LampView(screen, art, lamp) for lamp in reef.lamps]
        yield
        self._glimmers.update(reef.glimmers, 0)
        yield
        creatures = list(reef.creatures)
        for done in range(0, len(creatures), CREATURES_A_STEP):
            self._creatures.update(creatures[: done + CREATURES_A_STEP], 0)
            yield

    def update(self, events: Iterable[Event], *, diving: bool) -> None:
        """Show one frame: first what happened, while its subjects still have their sprites."""
        reef, frame = self.reef, self._frame
        self._frame += 1
        self._follow_wick()
        for event in events:
            self._show(event)
        self._wick.update(frame)
        self._creatures.update(reef.creatures, frame)
        self._glimmers.update(reef.glimmers, frame)
        self._chimes.update(reef.chimes, frame)
        self._spines.update(reef.spines, frame)
        self._bubbles.update(reef.bubbles, frame)
        for lamp in self._lamps:
            lamp.update()
        self._sea.update()
        self._flashes.update()
        self._tend_sparks(frame)
        self.marks.update(self.center, frame)
        self.lighting.update(self.center)
        self.pointer.update(self.center, frame, active=diving)

    def _follow_wick(self) -> None:
        wick = self.reef.wick
        wanted = max(-2.5, min(wick.vx, 2.5)) * LEAD_PER_SPEED + wick.facing * LEAD_FACING
        self._lead += (wanted - self._lead) * LEAD_EASING
        # Whole pixels from the Wick, or it would seem to tremble as the two round differently.
        self.center = math.floor(wick.x) + round(self._lead)
        self._screen.camera.x = self.center - MIDDLE

    def _creature(self, creature: Creature) -> Puppet[Creature]:
        if isinstance(creature, Ribbon):
            return RibbonPuppet(self._screen, self._art, creature)
        return CreaturePuppet(self._screen, self._art, creature)

    def _show(self, event: Event) -> None:
        cue, subject = event.cue, event.subject
        match cue:
            case Cue.SHATTER | Cue.SHATTER_BIG:
                self._shatter(subject, big=cue is Cue.SHATTER_BIG)
                if event.points:
                    self.marks.float_score(subject, event.points, CREAM)
            case Cue.DELIVER:
                self.marks.float_score(subject, event.points, AMBER, lift=48)
            case Cue.LAMP_LIT:
                self.marks.float_score(subject, event.points, AMBER, lift=48)
                self._spark("flare", "burst", subject)
                self._flashes.flash(0.15)
            case Cue.FLARE:
                self._spark("flare", "burst", subject)
                self.marks.ripple(subject)
                self._flashes.flash(0.4)
            case Cue.CLANG:
                if isinstance(puppet := self._creatures.puppets.get(subject), CreaturePuppet):
                    puppet.flinch()
            case Cue.BUBBLE:
                self._spark("bubble", "pop", subject)
            case Cue.HULL_LOST:
                self._wick.update(self._frame)
                self._wick.sprite.explode(frames=70, speed=1.3, grid=6, scatter=SCATTER, keep=True)
                self._wick.sprite.visible = False
                self._flashes.flash(0.4)
            case Cue.REFORM:
                self._wick.sprite.visible = True
                self._wick.sprite.implode(
                    frames=FORMING_FRAMES - 6, speed=1.3, grid=6, scatter=SCATTER
                )

    def _shatter(self, subject: Body, *, big: bool) -> None:
        puppet: Puppet[Creature] | Puppet[Body] | None = self._creatures.puppets.get(subject)
        for owner in self._creatures.puppets.values():
            if puppet is None and isinstance(owner, RibbonPuppet):
                puppet = owner.segments.puppets.get(subject)
        if puppet is not None and abs(across(self.center, subject.x)) < 2 * MIDDLE:
            sprite = puppet.sprite
            sprite.explode(
                frames=80 if big else 26, speed=1.5, grid=shards(sprite), scatter=SCATTER, keep=True
            )
        if big:
            self._spark("flare", "burst", subject).scale = 2
            self._flashes.flash(0.4)

    def _spark(self, sheet: str, animation: str, place: Body) -> ds.Sprite:
        sprite = self._screen.sprite(self._art[sheet], depth=1, animation=animation)
        sprite.center = place.x, place.y
        self._sparks.append(sprite)
        return sprite

    def _tend_sparks(self, frame: int) -> None:
        wick = self.reef.wick
        if wick.darting and frame % 2 == 0 and not self.reef.wrecked:
            behind = Body(wick.x - 2 * wick.vx, wick.y + self._random.uniform(-6, 6))
            self._spark("bubble", "pop", behind).vy = -0.4
        for spark in [spark for spark in self._sparks if spark.finished]:
            self._sparks.remove(spark)
            spark.remove()
