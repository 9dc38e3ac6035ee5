"""All the sprites of one world: their rows, their art, and the fragments that are playing."""

from typing import TYPE_CHECKING

from dsengine.assets import Animation, Sheet
from dsengine.stage.atlas import Atlas
from dsengine.stage.colors import Colors
from dsengine.stage.contacts import Contacts
from dsengine.stage.table import Ints, SpriteTable

if TYPE_CHECKING:
    from dsengine.stage.fragments import Fragments
    from dsengine.stage.showing import Showing
    from dsengine.stage.sprite import Sprite


class Cast:
    """What a world's sprites are. Each screen that looks at it has a `Showing` of it."""

    def __init__(self, colors: Colors) -> None:
        self.table = SpriteTable()
        self.atlas = Atlas(colors)
        self.contacts = Contacts(self.table, self.atlas)
        self.sprites: dict[int, Sprite] = {}
        self.molds: dict[Sheet, tuple[Ints, str | Animation | None]] = {}  # How sprites start.
        self.fragments: dict[int, Fragments] = {}
        self.showings: list[Showing] = []
        self._endings: dict[int, list[Fragments]] = {}

    def dismiss(self, row: int) -> None:
        """Take back a removed sprite's row."""
        del self.sprites[row]
        self.table.remove(row)
        if fragments := self.fragments.pop(row, None):
            fragments.done = True

    def begin(self, row: int, fragments: "Fragments") -> None:
        """Start a row's fragments, in place of any that it has."""
        if earlier := self.fragments.get(row):
            earlier.done = True
        self.fragments[row] = fragments
        self._endings.setdefault(fragments.ends_at, []).append(fragments)

    def advance(self) -> None:
        """Let one frame pass."""
        self.table.advance()
        if self._endings:
            for fragments in self._endings.pop(self.table.now, ()):
                fragments.finish()
