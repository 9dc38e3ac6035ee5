"""Names the controls in hints, for whichever of the keyboard and the gamepad is in hand."""

from types import MappingProxyType

import dsengine as ds

# On the keyboard, and on a gamepad. Menus use the DS's own buttons, which cannot be rebound.
MENU_WORDS = MappingProxyType(
    {
        "choose": ("Enter", "Pad A"),
        "back": ("Esc", "Pad B"),
        "key": ("key", "button"),
        "give_up": ("Esc", "wait"),
        "shortcut": ("   F3: controls", ""),
    }
)
WAYS = ("up", "left", "down", "right")
CLUSTERS = MappingProxyType({"Arrows": "", "D-pad": "Pad ", "Stick": "Stick "})


class Hints:
    """Follows one `player`, or with none, whoever pressed last and the first player's bindings."""

    def __init__(self, console: ds.Console, player: int | None = None) -> None:
        self._console = console
        self._player = player

    def fill(self, template: str) -> str:
        """Replace `{swim}`, and each action or menu word in braces, by what to press."""
        return template.format_map(self)

    def __getitem__(self, name: str) -> str:
        gamepad = self._console.devices.using_gamepad(self._player)
        if name in MENU_WORDS:
            return MENU_WORDS[name][gamepad]
        if name == "swim":
            return self._swimming()
        return self._console.controls.label(name, player=self._player or 0, gamepad=gamepad).title()

    def _swimming(self) -> str:
        labels = [self[f"swim_{way}"] for way in WAYS]
        for cluster, prefix in CLUSTERS.items():
            if labels == [prefix + way.title() for way in WAYS]:
                return cluster
        return " ".join(labels)
