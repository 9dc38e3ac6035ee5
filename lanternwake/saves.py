"""What lasts from one run to the next: the best scores and the settings."""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import dsengine as ds

GAME = "lanternwake"
PLACES = 8
MOST_POINTS = 999_999_999
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"

# For each setting, its default and its highest value.
SETTINGS = (("volume", 8, 10), ("music", 6, 10), ("mute", 0, 1), ("flashes", 2, 2))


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
        self.values = {name: self.store.value.get(name, default) for name, default, _ in SETTINGS}
        self._saved = dict(self.values)

    @property
    def flash_strength(self) -> float:
        return self.values["flashes"] / 2

    def nudge(self, name: str, step: int) -> None:
        """Turn a setting up or down. Those with few values go round."""
        highest = next(highest for known, _, highest in SETTINGS if known == name)
        value = self.values[name] + step
        self.values[name] = value % (highest + 1) if highest <= 2 else max(0, min(value, highest))

    def apply(self, mixer: ds.Mixer) -> None:
        """Set the volumes."""
        mixer.volume = self.values["volume"] / 10
        mixer.music_volume = self.values["music"] / 10
        mixer.muted = bool(self.values["mute"])

    def save(self) -> None:
        """Write the settings, if they have changed."""
        if self.values != self._saved:
            self._saved = dict(self.values)
            self.store.save(self.values)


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
        for name, default, highest in SETTINGS
    )
