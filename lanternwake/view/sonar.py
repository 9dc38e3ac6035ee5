"""The round sonar: the reef as a ring, turned so that the Wick is always at the top.

The surface is the outer edge and the seabed the inner one, so at the top of the dial, up, down,
left and right are just as they are on the bottom screen.
"""

import functools
import math

import numpy as np
from numpy.typing import NDArray

import dsengine as ds
from lanternwake.rules import Reef
from lanternwake.rules.creatures import Chandelier, Pendant
from lanternwake.rules.glimmers import LOOSE
from lanternwake.rules.space import SEABED, WIDTH, Body
from lanternwake.view.art import Art
from lanternwake.view.looks import LOOKS
from lanternwake.view.theme import ALARM, AMBER, BRASS, CREAM, blinking

CENTER = 96
OUTER = 81
INNER = 30
BEAM_SECTORS = 96
GLASS = (10, 46, 54)
BEAM = (44, 140, 128)
GRID = "#216b73"
ISLAND = "#101821"


class Sonar:
    """Draws on `canvas`, within the panel's glass."""

    def __init__(self, screen: ds.Screen, canvas: ds.Canvas, art: Art) -> None:
        self._screen = screen
        self._canvas = canvas
        self._art = art
        self._paint_dial()
        self._dial = canvas.pixels[:, : 2 * CENTER - 8].copy()
        self._wick = screen.sprite(art["icon_hull"], depth=-1)
        self._lamps: list[ds.Sprite] = []
        self._inks = {kind: canvas.ink(look.blip) for kind, look in LOOKS.items()}

    def update(self, reef: Reef, frame: int) -> None:
        """Draw every blip afresh."""
        canvas = self._canvas
        canvas.pixels[:, : self._dial.shape[1]] = self._dial
        glass = [it for it in reef.creatures if it.kind != Pendant.kind]
        loose = [it for it in reef.glimmers if it.mind.state in LOOSE]
        places = _on_dial([reef.wick, *reef.lamps, *glass, *loose, *reef.wake], reef.wick.x)
        first_glass = 1 + len(reef.lamps)
        first_loose = first_glass + len(glass)
        first_wake = first_loose + len(loose)

        canvas.points(places[first_wake:], CREAM)
        canvas.points(places[first_loose:first_wake] - 1, AMBER, size=2)
        inks = np.array([self._inks[creature.kind] for creature in glass])
        canvas.points(places[first_glass:first_loose] - 1, inks, size=3)
        for place, creature in enumerate(glass, first_glass):
            if creature.belly:  # An amber heart shows which of them hold glimmers.
                x, y = places[place]
                radius = 5 if isinstance(creature, Chandelier) else 2.6
                canvas.circle(int(x) + 0.5, int(y) + 0.5, radius, LOOKS[creature.kind].blip)
                canvas.point(x - 1, y - 1, AMBER, size=3)

        wick, *lamps = (places[:first_glass] - 4).tolist()
        self._wick.move_to(*wick)
        self._match_lamps(len(lamps))
        for lamp, sprite, (x, y) in zip(reef.lamps, self._lamps, lamps, strict=True):
            sprite.move_to(x, y)
            sprite.play("lit" if lamp.lit else "dark")
            if lamp.threat and blinking(frame):
                canvas.circle(int(x) + 4, int(y) + 4, 8, ALARM)
            else:
                canvas.circle(int(x) + 4, int(y) + 4, 6, AMBER if lamp.lit else BRASS, fill=False)

    def _match_lamps(self, count: int) -> None:
        while len(self._lamps) < count:
            self._lamps.append(self._screen.sprite(self._art["icon_lamp"]))
        while len(self._lamps) > count:
            self._lamps.pop().remove()

    def _paint_dial(self) -> None:
        """The beam costs nothing: each sector has its own palette entry, and those go round."""
        canvas, palette = self._canvas, self._screen.background_palette
        ring, sectors = _sectors()
        first = palette.reserve(_beam_colors())
        palette.cycle(first, BEAM_SECTORS, period=2)
        canvas.pixels[:, : 2 * CENTER][ring] = first + sectors
        for radius in (OUTER, (OUTER + INNER) / 2):
            canvas.circle(CENTER, CENTER, radius, GRID, fill=False)
        for edge in (-128, 128):  # What the bottom screen shows.
            (x1, y1), (x2, y2) = _on_dial([Body(edge, 0), Body(edge, SEABED)], 0)
            canvas.line(x1, y1, x2, y2, "#4aa5a5")
        canvas.circle(CENTER, CENTER, INNER, ISLAND)
        canvas.circle(CENTER, CENTER, INNER, BRASS, fill=False)


def _on_dial(bodies: list[Body], top: float) -> NDArray[np.float64]:
    """The (x, y) of each body on the screen, when the world's x = `top` is straight up."""
    angles = (np.array([body.x for body in bodies]) - top) * (math.tau / WIDTH)
    radii = OUTER - np.array([body.y for body in bodies]) * ((OUTER - INNER) / SEABED)
    points = radii * np.exp(1j * (angles - math.pi / 2)) + complex(CENTER, CENTER)
    return np.asarray(points).view(np.float64).reshape(-1, 2)


@functools.cache
def _sectors() -> tuple[NDArray[np.bool_], NDArray[np.uint8]]:
    """Which pixels the beam sweeps, and the sector that each of them is in."""
    y, x = np.mgrid[-CENTER:CENTER, -CENTER:CENTER] + 0.5
    ring = np.hypot(x, y) < OUTER
    turns = np.arctan2(y, x)[ring] / math.tau % 1
    return ring, (turns * BEAM_SECTORS).astype(np.uint8)


@functools.cache
def _beam_colors() -> tuple[int, ...]:
    glow = np.exp((np.arange(BEAM_SECTORS) + 1 - BEAM_SECTORS) / 7)
    shades = np.add(GLASS, np.outer(glow, np.subtract(BEAM, GLASS))).astype(int)
    return tuple(ds.rgb(*shade) for shade in shades.tolist())
