"""A game's named actions, and which keys and pad buttons drive them for each player."""

import copy
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from dsengine.checks import spread
from dsengine.errors import UnknownNameError
from dsengine.input.pad import Action, ActionBits, Button
from dsengine.input.sources import DIRECTIONS, device_of, is_key, source_label, source_name
from dsengine.kit import Store

Wanted = Mapping[Any, str | Iterable[str]]
Bindings = dict[str, tuple[str, ...]]

DS_BINDINGS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {way: (way, f"pad:{way}", f"stick:{way}") for way in DIRECTIONS}
    | {
        "a": ("space", "x", "pad:a", "joy:0"),
        "b": ("z", "lshift", "pad:b", "joy:1"),
        "x": ("s", "home", "pad:x", "joy:2"),
        "y": ("a", "end", "pad:y", "joy:3"),
        "l": ("q", "pageup", "pad:l", "joy:4"),
        "r": ("w", "pagedown", "pad:r", "joy:5"),
        "select": ("backspace", "rshift", "pad:back", "joy:6", "joy:8"),
        "start": ("enter", "num_enter", "pad:start", "joy:7", "joy:9"),
    }
)


class Clash(NamedTuple):
    """An action that already has a source."""

    player: int
    action: str


class Controls:
    """Default bindings, given as one mapping for each player, and the players' changes to them.

    A mapping gives each action its sources: keys such as "space", "z" or "lshift", and "pad:a",
    "pad:left", "stick:left" or "joy:0" on a gamepad. The DS's buttons are always there, bound as
    in `DS_BINDINGS`; naming one ("up", "start") makes it an action like the rest. Those that are
    not named never change and never clash, so menus can rely on them. Players count from 0, and
    later ones take the first one's gamepad sources for whatever they leave out.

    >>> controls = Controls({"jump": ["space", "pad:a"], "duck": "z"})
    >>> controls.clashes("z")
    [Clash(player=0, action='duck')]
    >>> _ = controls.rebind("jump", "z")
    >>> controls.sources("jump"), controls.sources("duck")
    (('z', 'pad:a'), ('space',))
    """

    def __init__(self, *players: Wanted | Iterable[Wanted]) -> None:
        named = [
            {_action_name(action): _source_names(sources) for action, sources in player.items()}
            for player in spread(players) or ({},)
        ]
        self.players = len(named)
        self.actions = tuple(dict.fromkeys(action for player in named for action in player))
        self.bits = ActionBits(self.actions)
        self.store: Store[list[dict[str, list[str]]]] | None = None
        first = dict.fromkeys(self.bits.names, ()) | dict(DS_BINDINGS) | named[0]
        on_pad = {
            action: tuple(source for source in sources if not is_key(source))
            for action, sources in first.items()
        }
        self._defaults: list[Bindings] = [first, *(on_pad | player for player in named[1:])]
        self._bindings = [dict(player) for player in self._defaults]

    def sources(self, action: Action, *, player: int = 0) -> tuple[str, ...]:
        """Return what drives an action now."""
        return self._bindings[player][self._known(action)]

    def label(self, action: Action, *, player: int = 0, gamepad: bool = False) -> str:
        """Spell an action's first key, or first gamepad source, for the screen; "-" if none."""
        sources = [it for it in self.sources(action, player=player) if is_key(it) != gamepad]
        return source_label(sources[0]) if sources else "-"

    def clashes(self, source: str, *, player: int = 0) -> list[Clash]:
        """Return the named actions that have a source. Players share keys, but not gamepads."""
        source = source_name(source)
        return [
            Clash(other, action)
            for other in (range(self.players) if is_key(source) else [player])
            for action in self.actions
            if source in self._bindings[other][action]
        ]

    def rebind(self, action: Action, source: str, *, player: int = 0) -> list[Clash]:
        """Put a source in the place of those that an action has on the same kind of device.

        The other actions that had it are returned. They lose it, and one that would be left with
        nothing on that device takes this action's old sources in exchange.
        """
        action, source = self._known(action), source_name(source)
        if action not in self.actions:
            raise UnknownNameError("action that can be rebound", action, self.actions)
        old, device = self._bindings[player][action], device_of(source)
        given_up = tuple(it for it in old if device_of(it) == device and it != source)
        clashes = [it for it in self.clashes(source, player=player) if it != (player, action)]
        for clash in clashes:
            kept = tuple(it for it in self._bindings[clash.player][clash.action] if it != source)
            stranded = not any(device_of(it) == device for it in kept)
            self._bindings[clash.player][clash.action] = given_up + kept if stranded else kept
        self._bindings[player][action] = (source, *(s for s in old if device_of(s) != device))
        self._save()
        return clashes

    def reset(self) -> None:
        """Go back to the default bindings."""
        self._bindings = [dict(player) for player in self._defaults]
        self._save()

    def copy(self) -> "Controls":
        """Return a draft to change freely, which saves nothing until it is given to `adopt`."""
        draft = copy.copy(self)
        draft.store, draft._bindings = None, [dict(player) for player in self._bindings]
        return draft

    def adopt(self, draft: "Controls") -> None:
        """Take all of a draft's bindings."""
        self._bindings = [dict(player) for player in draft._bindings]
        self._save()

    def keep(self, game: str) -> None:
        """Load the changes saved for `game`, and save each later one as it is made.

        Trouble with the file never raises; `store.notice` then has a sentence for the player.
        """
        self.store = Store(game, "controls", default=[], validate=_is_saved_changes)
        for bindings, changes in zip(self._bindings, self.store.value, strict=False):
            for action in self.actions:
                bindings[action] = _source_names(changes.get(action, bindings[action]))

    def bits_driven_by(self, source: str, player: int) -> int:
        """Return a player's buttons and actions that a source drives, as `bits`."""
        bindings = self._bindings[player]
        return sum(self.bits[action] for action in bindings if source in bindings[action])

    def uses(self, source: str) -> bool:
        """Whether a source drives anything. The window leaves such keys to the game."""
        return any(self.bits_driven_by(source, player) for player in range(self.players))

    def _known(self, action: Action) -> str:
        name = _action_name(action)
        if name not in self.bits.names:
            raise UnknownNameError("action", name, self.bits.names)
        return name

    def _save(self) -> None:
        # Only changes are kept, so that a game's later defaults reach those who changed nothing.
        if self.store is not None:
            self.store.save(
                [
                    {name: list(now[name]) for name in self.actions if now[name] != default[name]}
                    for now, default in zip(self._bindings, self._defaults, strict=True)
                ]
            )


def _action_name(action: Action) -> str:
    if isinstance(action, Button):
        if len(action) != 1:
            raise ValueError(f"bindings belong to one button at a time, not {action!r}")
        return str(action.name).lower()
    return action


def _source_names(sources: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(source_name, [sources] if isinstance(sources, str) else sources))


def _is_saved_changes(value: Any) -> bool:
    # The store counts the error for an unknown source as a no.
    return isinstance(value, list) and all(
        isinstance(sources, list) and all(map(source_name, sources))
        for player in value
        for sources in player.values()
    )
