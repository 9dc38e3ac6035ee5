"""Sprites that stand in for the things that move: one puppet to each body in the rules."""

from collections.abc import Callable, Collection
from typing import Generic, TypeVar

import dsengine as ds
from lanternwake.rules.creatures import Creature, Ribbon
from lanternwake.rules.creatures.base import DAZZLE_FRAMES, FORM_FRAMES
from lanternwake.rules.glimmers import Glimmer
from lanternwake.rules.space import Body, sine
from lanternwake.rules.wick import Chime, Wick
from lanternwake.view.art import Art
from lanternwake.view.looks import GLIMMER_ANIMATIONS, LOOKS
from lanternwake.view.theme import blinking

# Lower is in front. Whatever can hurt is never behind anything that cannot.
SPINE_DEPTH, CHIME_DEPTH, WICK_DEPTH, CREATURE_DEPTH, GLIMMER_DEPTH = -4, -3, -2, 0, 2
ACTOR = 1  # The importance that keeps a slot from scenery.
SCATTER = 0.4  # Of shards, so that they fly like glass and not as a grid.
FLINCH_FRAMES = 12
WAKING_FRAMES = 70
BOB = tuple(2 * sine(step / 64) for step in range(64))

B = TypeVar("B", bound=Body)


class Puppet(Generic[B]):
    """A sprite that stays centred on a body."""

    def __init__(
        self, screen: ds.Screen, sheet: ds.Sheet, body: B, *, depth: int, animation: str
    ) -> None:
        self.body = body
        self.left, self.top = sheet.width // 2, sheet.height // 2
        self.sprite = screen.sprite(sheet, depth=depth, importance=ACTOR, animation=animation)

    def update(self, frame: int) -> None:
        """Follow the body."""
        self.sprite.move_to(self.body.x - self.left, self.body.y - self.top)

    def remove(self) -> None:
        """The body has gone."""
        self.sprite.remove()


class Troupe(Generic[B]):
    """Keeps one puppet for each of a changing set of bodies."""

    def __init__(self, make: Callable[[B], Puppet[B]]) -> None:
        self.puppets: dict[Body, Puppet[B]] = {}
        self._make = make

    def update(self, bodies: Collection[B], frame: int) -> None:
        """Add, move and remove puppets to match `bodies`."""
        puppets = self.puppets
        for body in bodies:
            puppet = puppets.get(body)
            if puppet is None:
                puppet = puppets[body] = self._make(body)
            puppet.update(frame)
        if len(puppets) > len(bodies):
            for gone in [body for body in puppets if body not in bodies]:
                puppets.pop(gone).remove()


class WickPuppet(Puppet[Wick]):
    def __init__(self, screen: ds.Screen, art: Art, wick: Wick) -> None:
        super().__init__(screen, art.sheet("wick"), wick, depth=WICK_DEPTH, animation="idle")
        self.top += 2  # The rules' centre is that of the bell, below its lantern.

    def update(self, frame: int) -> None:
        super().update(frame)
        wick, sprite = self.body, self.sprite
        sprite.flip_x = wick.facing < 0
        sprite.translucent = wick.grace > 0 and not blinking(wick.grace)
        sprite.play("dart" if wick.darting else "swim" if wick.swimming else "idle")


class ChimePuppet(Puppet[Chime]):
    def __init__(self, screen: ds.Screen, art: Art, chime: Chime) -> None:
        super().__init__(screen, art.sheet("chime"), chime, depth=CHIME_DEPTH, animation="grow")
        self.sprite.flip_x = chime.facing < 0
        self.sprite.stretch(1, chime.full_reach / self.top)


class GlimmerPuppet(Puppet[Glimmer]):
    def __init__(self, screen: ds.Screen, art: Art, glimmer: Glimmer) -> None:
        sheet = art.sheet("glimmer")
        super().__init__(screen, sheet, glimmer, depth=GLIMMER_DEPTH, animation="drift")
        self._state = ""
        self._phase = int(glimmer.home.x * 9)  # So that neighbours bob out of step.

    def update(self, frame: int) -> None:
        glimmer = self.body
        if glimmer.mind.state != self._state:
            self._state = glimmer.mind.state
            self.sprite.visible = self._state in GLIMMER_ANIMATIONS
            self.sprite.play(GLIMMER_ANIMATIONS.get(self._state, "drift"))
        bob = BOB[(self._phase + frame) % len(BOB)]
        self.sprite.move_to(glimmer.x - self.left, glimmer.y - self.top + bob)


class CreaturePuppet(Puppet[Creature]):
    def __init__(self, screen: ds.Screen, art: Art, creature: Creature) -> None:
        self._look = look = LOOKS[creature.kind]
        self._glass = art.sheet(look.sheet)
        super().__init__(screen, self._glass, creature, depth=CREATURE_DEPTH, animation=look.usual)
        self._art = art
        self._shown: tuple[str, int, bool, bool] | None = None
        self._flinch = 0
        self._assemble(self.sprite)

    def flinch(self) -> None:
        """Show that a chime has struck it."""
        self._flinch = FLINCH_FRAMES

    def update(self, frame: int) -> None:
        creature = self.body
        state, x = creature.mind.state, creature.x - self.left
        flinching, gilded = self._flinch > 0, False
        if state == "dazzled":
            remaining = DAZZLE_FRAMES - creature.mind.frames
            gilded = remaining > WAKING_FRAMES or not blinking(remaining)
        if self._flinch or state == self._look.shaking:
            self._flinch = max(0, self._flinch - 1)
            x += 1 if frame % 4 < 2 else -1
        if (shown := (state, creature.facing, gilded, flinching)) != self._shown:
            self._shown = shown
            self._dress(state, gilded=gilded, flinching=flinching)
        self.sprite.move_to(x, creature.y - self.top)

    def _dress(self, state: str, *, gilded: bool, flinching: bool) -> None:
        sprite, look = self.sprite, self._look
        sprite.flip_x = self.body.facing < 0
        sprite.sheet = self._art.gilded(self._glass) if gilded else self._glass
        if state == "dazzled":
            sprite.frame = 0
            return
        usual = "full" if self.body.belly and "full" in self._glass.animations else look.usual
        sprite.play(look.struck if flinching and look.struck else look.states.get(state, usual))

    def _assemble(self, sprite: ds.Sprite) -> None:
        mind = self.body.mind
        if mind.state == "forming":
            sprite.implode(
                frames=FORM_FRAMES - mind.frames, speed=0.9, grid=shards(sprite), scatter=SCATTER
            )


class RibbonPuppet(CreaturePuppet):
    def __init__(self, screen: ds.Screen, art: Art, ribbon: Ribbon) -> None:
        super().__init__(screen, art, ribbon)
        self._ribbon = ribbon
        self._screen = screen
        self._scales = art.sheet("ribbon_body")
        self.segments = Troupe(self._segment)

    def update(self, frame: int) -> None:
        super().update(frame)
        self.segments.update(self._ribbon.segments, frame)

    def remove(self) -> None:
        super().remove()
        self.segments.update((), 0)

    def _segment(self, body: Body) -> Puppet[Body]:
        puppet = Puppet(self._screen, self._scales, body, depth=1, animation="swim")
        self._assemble(puppet.sprite)
        return puppet

    def _dress(self, state: str, *, gilded: bool, flinching: bool) -> None:
        super()._dress(state, gilded=gilded, flinching=flinching)
        for puppet in self.segments.puppets.values():
            puppet.sprite.sheet = self._art.gilded(self._scales) if gilded else self._scales
            puppet.sprite.play("swim")


def shards(sprite: ds.Sprite) -> tuple[int, int]:
    """The grid that a sprite breaks along: finer for large ones, but never many slots' worth."""
    return min(max(sprite.width // 5, 2), 8), min(max(sprite.height // 5, 2), 6)
