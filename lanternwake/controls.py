"""The players' default bindings, and how a pad becomes a helm."""

from collections.abc import Sequence

import dsengine as ds
from lanternwake.rules import Helm

# The actions that the controls screen offers. Menus use the DS's own buttons, which never change.
ACTIONS = ("swim_up", "swim_down", "swim_left", "swim_right", "chime", "dart", "flare", "pause")


def default_controls() -> ds.Controls:
    """Two players' bindings. Each has a gamepad of their own, laid out alike."""
    ways = ("up", "down", "left", "right")
    on_pad = [
        *((f"pad:{way}", f"stick:{way}") for way in ways),
        *(("pad:a", "joy:0"), ("pad:b", "joy:1"), ("pad:x", "joy:2"), ("pad:start", "joy:7")),
    ]
    first, second = (
        {action: (key, *pad) for action, key, pad in zip(ACTIONS, keys, on_pad, strict=True)}
        for keys in ((*ways, "space", "z", "x", "p"), ("w", "s", "a", "d", "f", "g", "h", "tab"))
    )
    return ds.Controls(first | {"escape": ("escape",), "controls": ("f3",)}, second)


def read_helm(pads: Sequence[ds.Pad]) -> Helm:
    """What the hands on some pads ask for."""
    dx = dy = 0
    chime = dart = flare = False
    for pad in pads:
        dx = dx or pad.held("swim_right") - pad.held("swim_left")
        dy = dy or pad.held("swim_down") - pad.held("swim_up")
        chime |= pad.held("chime")
        dart |= pad.pressed("dart")
        flare |= pad.pressed("flare")
    return Helm(dx, dy, chime, dart, flare)
