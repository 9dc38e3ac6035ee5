"""The tables of docs/lanternwake-rules.md, an empty reef for the rules, and the whole game."""

from pathlib import Path

import pytest

import dsengine as ds
from lanternwake.cabinet import Cabinet
from lanternwake.rules import Game, Helm
from lanternwake.rules.creatures import KINDS
from lanternwake.rules.glimmers import Glimmer
from lanternwake.rules.space import Body
from lanternwake.scenes import endless_play, intro

RULES = Path(__file__).parents[2] / "docs" / "lanternwake-rules.md"


@pytest.fixture(scope="session")
def tables():
    """`tables[first heading][first cell][heading]` is a cell's text."""
    found = {}
    for block in RULES.read_text(encoding="utf-8").split("\n\n"):
        if block.startswith("|"):
            headings, _, *rows = (
                [cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines()
            )
            found[headings[0]] = {row[0]: dict(zip(headings, row, strict=True)) for row in rows}
    return found


@pytest.fixture(scope="session")
def figures(tables):
    """Every named number on the page."""
    rows = tables["Figure"] | tables["Deed"] | tables["Creature's figure"]
    values = {name: row.get("Value") or row["Points"] for name, row in rows.items()}
    return {name: float(text) if "." in text else int(text) for name, text in values.items()}


class Tank:
    """A game under way with the Wick at (0, 80), and nothing in the water but the lamps."""

    def __init__(self, *, wave=1, players=1, empty=True):
        self.game = Game(seed=1, wave=wave, players=players)
        self.events = []
        self.run_until(lambda: self.game.phase == "diving")
        self.reef = self.game.reef
        self.wick = self.reef.wick
        self.wick.y = 80
        if empty:
            self.reef.creatures.clear()
            self.reef.glimmers.clear()
            self.reef.director.update = lambda: None

    def run(self, frames=1, **helm):
        for _ in range(frames):
            self.events += self.game.update(Helm(**helm))

    def run_until(self, done, **helm):
        """Return the number of frames that it took."""
        for frames in range(5000):
            if done():
                return frames
            self.run(**helm)
        raise AssertionError("it never happened")

    def count(self, cue):
        return sum(event.cue is cue for event in self.events)

    def glimmer(self, x, y):
        return self.reef.glimmers.add(Glimmer(self.reef, Body(x, y)))

    def wake(self, length):
        """Put a wake to the left of the Wick."""
        for place in range(length):
            self.reef.wake.join(self.glimmer(self.wick.x - 15 - 9 * place, self.wick.y))

    def creature(self, kind, x, y=80, *, formed=True):
        creature = self.reef.director.add(KINDS[kind](self.reef, x, y))
        if formed:
            creature.mind.go(creature.rest)
        return creature

    def light(self, lamp):
        for _ in range(lamp.need):
            glimmer = self.glimmer(lamp.x, lamp.y)
            glimmer.mind.go("lodged")
            lamp.promised += 1
            lamp.lodge(glimmer)
        self.run()


@pytest.fixture
def make_tank():
    return Tank


@pytest.fixture
def tank():
    return Tank()


@pytest.fixture(scope="session")
def shared_assets():
    """The art and sounds, which take a moment to make."""
    cabinet = Cabinet()
    return {"art": cabinet.art, "sounds": cabinet.sounds}


class Arcade(ds.Console):
    """The whole game on a console, with a few ways to drive it and read it."""

    def __init__(self, first, cabinet, seed):
        self.cabinet = cabinet
        super().__init__(lambda: first(cabinet), seed=seed, controls=cabinet.controls)

    @property
    def showing(self):
        return type(self.scene).__name__

    def press(self, *sources):
        for source in sources:
            self.tap(keys=source)
            self.step(4)

    def step_until(self, done, **held):
        for _ in range(10_000):
            if done():
                return
            self.step(**held)
        raise AssertionError("it never happened")

    def words(self, screen="bottom"):
        labels = getattr(self, screen).text_layer.labels
        return "\n".join(str(label.text) for label in labels if label.visible)

    def lose_hull(self):
        game = self.scene.game
        self.step_until(lambda: game.phase == "diving")
        game.reef.air = 1
        self.step_until(lambda: game.phase == "wrecked")
        self.step_until(lambda: game.phase in ("diving", "over"))


@pytest.fixture
def arcade(shared_assets):
    """`arcade(**options of a Cabinet)` starts at the intro, or with `playing`, in a game."""

    def start(*, playing=False, seed=1, **options):
        console = Arcade(
            endless_play if playing else intro, Cabinet(**shared_assets, **options), seed
        )
        if playing:
            console.step_until(lambda: console.scene.game.phase == "diving")
        return console

    return start
