"""What stands on the seabed: kelp, vents, and the lamps with their sockets and halos."""

import math

import dsengine as ds
from lanternwake.rules import Reef
from lanternwake.rules.fixtures import Kelp, Lamp
from lanternwake.rules.space import SEABED
from lanternwake.view.art import Art
from lanternwake.view.puppets import ACTOR

LAMP_DEPTH, KELP_DEPTH, HALO_DEPTH = 4, 6, 8
SOCKET_RADIUS = 20


class LampView:
    """A lamp under an arch of sockets, one for each glimmer that it needs."""

    def __init__(self, screen: ds.Screen, art: Art, lamp: Lamp) -> None:
        self._lamp = lamp
        self._post = screen.sprite(
            art["lamp"], lamp.x - 8, SEABED - 40, depth=LAMP_DEPTH, importance=ACTOR
        )
        self._halo = screen.sprite(art["halo"], depth=HALO_DEPTH, translucent=True)
        self._halo.center = lamp.x, lamp.y
        self._sockets = []
        for place in range(lamp.need):
            angle = (place - (lamp.need - 1) / 2) * 0.46
            x, y = SOCKET_RADIUS * math.sin(angle) - 4, -SOCKET_RADIUS * math.cos(angle) - 4
            socket = screen.sprite(
                art["icon_lamp"], lamp.x + round(x), lamp.y + y, depth=LAMP_DEPTH
            )
            self._sockets.append(socket)
        self._shown: tuple[int, int] | None = None

    def update(self) -> None:
        """Fill the sockets as glimmers lodge, and empty them as a snuffer works."""
        lamp = self._lamp
        shown = len(lamp.lodged), math.ceil(lamp.threat * lamp.need)
        if shown == self._shown:
            return
        self._shown = lodged, smothered = shown
        self._post.play("lit" if lamp.lit else "dark")
        self._halo.visible = lamp.lit
        self._halo.scale = 1 - lamp.threat / 2
        for place, socket in enumerate(self._sockets):
            socket.visible = not lamp.lit or smothered > 0
            socket.play("lit" if place <= lodged - max(smothered, 1) else "dark")


def plant(screen: ds.Screen, art: Art, reef: Reef) -> None:
    """Add the scenery that looks after itself."""
    for kelp in reef.kelp:
        plant_kelp(screen, art, kelp)
    for vent in reef.vents:
        screen.sprite(art["vent"], vent.x - 12, SEABED - 16, depth=LAMP_DEPTH, animation="idle")


def plant_kelp(screen: ds.Screen, art: Art, kelp: Kelp) -> None:
    """A clump is two stalks, out of step, and a tall one has a second storey."""
    sheet = art.sheet("kelp")
    sway = sheet.animations["sway"]
    for stalk, (dx, sunk) in enumerate(((-14, 0), (-2, 7))):
        start = (int(kelp.x) + 3 * stalk) % len(sway.frames)
        animation = ds.Animation(sway.frames[start:] + sway.frames[:start], sway.durations)
        for y in range(SEABED - 48, SEABED - kelp.height - 1, -40):
            screen.sprite(sheet, kelp.x + dx, y + sunk, depth=KELP_DEPTH, animation=animation)
