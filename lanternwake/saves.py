"""What lasts from one run to the next: the best scores and the settings."""

import json
import re
from collections.abc import Iterable
from types import MappingProxyType
from typing import Any, NamedTuple

import dsengine as ds

GAME = "lanternwake"
PLACES = 8
MOST_POINTS = 999_999_999
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"


class Setting(NamedTuple):
    """A whole number from 0 to `highest`. One that has `words` for its values goes round."""

    default: int
    highest: int
    words: tuple[str, ...] = ()


SETTINGS = MappingProxyType(
    {
        "volume": Setting(8, 10),
        "music": Setting(6, 10),
        "mute": Setting(0, 1, ("off", "on")),
        "flashes": Setting(2, 2, ("none", "gentle", "full")),
    }
)


class Entry(NamedTuple):
    """One line of the best scores."""

    initials: str
    score: int
    wave: int


class BestScores:
    """The table on disk or, given `recorded` from `as_text`, a copy that is never saved."""

    def __init__(self, recorded: str | None = None) -> None:
        self.store: ds.Store[list[Any]] = ds.Store(
            GAME,
            "scores",
            default=json.loads(recorded or "[]"),
            validate=_is_table,
            memory=recorded is not None,
        )
        # Another running copy's scores must not decide what this one asks, or a replay could not.
        self._rivals = self.entries

    @property
    def entries(self) -> list[Entry]:
        """Best first."""
        return _ranked(self.store.value)

    @property
    def best(self) -> int:
        return max((entry.score for entry in self.entries), default=0)

    def as_text(self) -> str:
        """The table, for a replay to hold."""
        return json.dumps(self.entries)

    def qualifies(self, score: int) -> bool:
        """Whether a score earns a place."""
        return score > (self._rivals[-1].score if len(self._rivals) == PLACES else 0)

    def add(self, entry: Entry) -> None:
        """Save an entry at once, beside any that another running copy has saved."""
        self._rivals = _ranked([*self._rivals, entry])
        self.store.update(lambda rows: _ranked([*rows, entry]))


class Settings:
    """`values` holds a whole number for each of `SETTINGS`."""

    def __init__(self, *, memory: bool = False) -> None:
        self.store: ds.Store[dict[str, int]] = ds.Store(
            GAME, "settings", default={}, validate=_is_settings, memory=memory
        )
        self.values = {
            name: self.store.value.get(name, it.default) for name, it in SETTINGS.items()
        }
        self._saved = dict(self.values)

    @property
    def flash_strength(self) -> float:
        return self._share("flashes")

    def nudge(self, name: str, step: int) -> None:
        """Turn a setting up or down."""
        _, highest, words = SETTINGS[name]
        value = self.values[name] + step
        self.values[name] = value % (highest + 1) if words else max(0, min(value, highest))

    def apply(self, mixer: ds.Mixer) -> None:
        """Set the volumes."""
        mixer.volume = self._share("volume")
        mixer.music_volume = self._share("music")
        mixer.muted = bool(self.values["mute"])

    def save(self) -> None:
        """Write the settings, if they have changed."""
        if self.values != self._saved:
            self._saved = dict(self.values)
            self.store.save(self.values)

    def _share(self, name: str) -> float:
        return self.values[name] / SETTINGS[name].highest


def _ranked(rows: Iterable[Any]) -> list[Entry]:
    return sorted(map(Entry._make, rows), key=lambda entry: -entry.score)[:PLACES]


def _is_table(rows: Any) -> bool:
    return isinstance(rows, list) and all(
        re.fullmatch(f"[{LETTERS}]{{3}}", initials)
        and all(type(count) is int and 0 < count <= MOST_POINTS for count in (score, wave))
        for initials, score, wave in rows
    )


def _is_settings(values: Any) -> bool:
    return all(
        type(value := values.get(name, default)) is int and 0 <= value <= highest
        for name, (default, highest, _) in SETTINGS.items()
    )
