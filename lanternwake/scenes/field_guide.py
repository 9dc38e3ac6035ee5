"""A page on each inhabitant of the reef, with a live specimen on the top screen."""

from typing import NamedTuple

import dsengine as ds
from lanternwake.rules.creatures import KINDS, Chandelier
from lanternwake.rules.creatures.chandelier import HANGING_PLACES
from lanternwake.scenes.menu import Intent
from lanternwake.scenes.page import FOOTER_TOP, Page
from lanternwake.view.looks import LOOKS
from lanternwake.view.puppets import SCATTER, shards
from lanternwake.view.theme import AMBER, FOAM, MINT, write

PAGE_FRAMES = 330
POSE_FRAMES = 80
ZOOM = 2


class Leaf(NamedTuple):
    """`kind` is a creature's, or empty for a page about the player."""

    kind: str
    name: str
    habit: str
    advice: str


LEAVES = (
    Leaf(
        "",
        "Glimmers",
        "Pass close, and they fall in behind you. Lead enough of them to a dark lamp to light it.",
        "Light every lamp. A long wake scores more and widens your chime.",
    ),
    Leaf(
        "gulper",
        "Gulper",
        "Stalks the tail of your wake, gapes, and swallows up to three glimmers.",
        "Shatter it to set them free.",
    ),
    Leaf(
        "burr",
        "Burr",
        "Swells on its mooring when you come near, then lets go a ring of spines.",
        "A chime clears spines, too.",
    ),
    Leaf(
        "needle",
        "Needle",
        "Lines up with you, quivers, and streaks straight across.",
        "When it quivers, rise or sink.",
    ),
    Leaf(
        "snuffer",
        "Snuffer",
        "Walks the seabed to a lit lamp, climbs it, and slowly puts it out.",
        "Watch for red on the sonar.",
    ),
    Leaf(
        "whorl",
        "Whorl",
        "Its shell turns chimes away from the front. It backs up before it rams.",
        "It is slow to turn: dart through it, and chime from behind.",
    ),
    Leaf(
        "ribbon",
        "Ribbon",
        "Coils, rushes, and cuts your wake where it crosses.",
        "Each chime takes a segment. A dart pulls your wake in.",
    ),
    Leaf(
        "chandelier",
        "The Chandelier",
        "Haunts every fifth wave, hoarding the last lamp's glimmers.",
        "Break its four pendants first, and then the bell.",
    ),
)


class FieldGuide(Page):
    water = 2

    def lay_out(self) -> None:
        self.leaf = 0
        self._specimen: list[ds.Sprite] = []
        self._poses: list[str] = []
        self._number = write(self.top, "", 22, FOAM)
        self._name = write(self.bottom, "", 24, AMBER, scale=2)
        self._points = write(self.bottom, "", 48, FOAM)
        self._habit = write(self.bottom, "", 72)
        self._advice = write(self.bottom, "", 120, MINT)
        self._habit.wrap = self._advice.wrap = 204
        self.every(POSE_FRAMES, self._change_pose)
        if not self.attract:
            self.say("← →: turn the page   {back}: back")
        self._turn_to(0)

    def respond(self, intent: Intent) -> None:
        if intent.back or (intent.touch and intent.touch[1] >= FOOTER_TOP):
            self.go_back()
        elif intent.dx or intent.choose or intent.touch:
            self.sound("menu_move")
            self._turn_to((self.leaf + (intent.dx or 1)) % len(LEAVES))

    def perform(self) -> None:
        if self.frames == PAGE_FRAMES * len(LEAVES):
            self.switch(self.then)
        elif self.frames % PAGE_FRAMES == 0:
            self._turn_to(self.leaf + 1)

    def _turn_to(self, number: int) -> None:
        self.leaf, leaf = number, LEAVES[number]
        self._number.text = f"Field guide  {number + 1}/{len(LEAVES)}"
        self._name.text = leaf.name
        self._habit.text = leaf.habit
        self._advice.text = leaf.advice
        for sprite in self._specimen:
            sprite.explode(frames=24, speed=3, grid=shards(sprite), scatter=SCATTER)
        self._specimen, self._poses = [], []
        self.vignette.show(visible=not leaf.kind)
        self._points.text = "Your friends"
        if leaf.kind:
            self._points.text = f"{KINDS.get(leaf.kind, Chandelier).points} points"
            self._assemble(leaf.kind)

    def _assemble(self, kind: str) -> None:
        look = LOOKS[kind]
        self._poses = list(dict.fromkeys([look.usual, *look.states.values()]))
        parts = [(look.sheet, look.usual, 0, 0)]
        if kind == "ribbon":
            parts = [(look.sheet, look.usual, 18, 0)]
            parts += [("ribbon_body", "swim", 9 - 7 * it, (1, 3, 2, -1, -2)[it]) for it in range(5)]
        if kind == "chandelier":
            parts = [(look.sheet, look.usual, 0, -4)]
            parts += [("pendant", "hang", x, y - 12) for x, y in HANGING_PLACES]
        for depth, (sheet, animation, x, y) in enumerate(parts, -10):
            sprite = self.top.sprite(self.cabinet.art[sheet], animation=animation, depth=depth)
            sprite.scale, sprite.center = ZOOM, (128 + ZOOM * x, 92 + ZOOM * y)
            sprite.implode(frames=36, speed=2, grid=shards(sprite), scatter=SCATTER)
            self._specimen.append(sprite)

    def _change_pose(self) -> None:
        if self._poses:
            self._poses.append(self._poses.pop(0))
            self._specimen[0].play(self._poses[0])
