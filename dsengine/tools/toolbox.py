"""What the function keys do in every game, and what they draw over it."""

import functools
import os
import textwrap
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from dsengine.console import Console
from dsengine.dimensions import HEIGHT
from dsengine.errors import DsError, tell
from dsengine.files import StrPath
from dsengine.input import source_label
from dsengine.input.controls import DS_BINDINGS
from dsengine.input.sources import is_key
from dsengine.tools.captures import RecentFrames, capture_stems, save_gif, save_png
from dsengine.tools.inspector import Inspector
from dsengine.tools.lettering import Pixels, notice
from dsengine.video import save_snapshot

TOOL_KEYS = (
    ("f1", "these keys"),
    ("f2", "inspector, page by page"),
    ("f4", "stacked or side by side"),
    ("f5", "pause"),
    ("f6", "one frame"),
    ("f7", "snapshot of video memory"),
    ("f8", "screenshot"),
    ("f9", "GIF of the last 8 seconds"),
    ("f11", "full screen"),
    ("escape", "quit"),
)
MESSAGE_SECONDS = 2.5
_COLUMNS = 40
_HELP_LINES = 17


class Toolbox:
    """The tools' state. The window reads `paused`, `helping` and `side_by_side`, and obeys."""

    def __init__(self, console: Console, *, title: str, folder: StrPath) -> None:
        self.paused = False
        self.helping = False
        self.side_by_side = False
        self.inspector = Inspector(console)
        self.message: list[str] = []
        self._console = console
        self._title = title
        self._folder = folder
        self._recent = RecentFrames()
        self._writer = ThreadPoolExecutor(1)
        self._writing: list[Future[list[str]]] = []
        self._gif: Future[list[str]] | None = None
        self._named: set[Path] = set()
        self._message_ends = 0.0
        self._recent.offer(console.render(), console.frame_count)

    def press(self, key: str) -> bool:
        """Act on a key, and say whether it was one of the toolbox's."""
        match key:
            case "f1":
                self.helping = not self.helping
            case "f2":
                self.inspector.turn_page()
            case "f4":
                self.side_by_side = not self.side_by_side
            case "f5" | "pause":
                self.paused = not self.paused
            case "f7":
                self._save_snapshots()
            case "f8":
                frame = self._console.pixels.copy()
                self._write_later(".png", lambda path: save_png(path, frame))
            case "f9":
                self._save_gif()
            case _:
                return False
        return True

    def note_frame(self, seconds: float, *, drawn: bool) -> None:
        """A frame has been played, which took this long."""
        self.inspector.frame_times.append(seconds)
        if drawn:
            self._recent.offer(self._console.pixels, self._console.frame_count)

    def update(self, now: float) -> bool:
        """Report finished captures and clear old messages. Says whether to draw again."""
        if self._writing and self._writing[0].done():
            self._say(self._writing.pop(0).result())
            return True
        if self.message and now > self._message_ends and not self._writing:
            self.message = []
            return True
        return False

    def pictures(self) -> list[Pixels]:
        """The screens with any notices over them, then the inspector's panels if it is open."""
        screens = self._console.pixels
        if self.helping or self.paused or self.message:
            screens = screens.copy()
            if self.helping:
                notice(screens[:HEIGHT], ["Tools", *self._tool_help()])
                notice(screens[HEIGHT:], ["Controls", *self._game_help()])
            elif self.message:
                notice(screens[:HEIGHT], self.message, top=4)
            elif self.paused:
                notice(screens[:HEIGHT], ["Paused. F5: go on  F6: one frame"], top=4)
        return [screens] if self.inspector.page is None else [screens, self.inspector.draw()]

    def close(self) -> None:
        """Wait until every capture is written."""
        self._writer.shutdown()

    def _save_gif(self) -> None:
        if self._gif is None or self._gif.done():  # Each one that waited would hold its frames.
            frames = self._recent.take()
            self._gif = self._write_later(".gif", lambda path: save_gif(path, frames))
            self._say(["Saving a GIF..."])

    def _save_snapshots(self) -> None:
        # Video memory changes with the next frame, so this cannot be left to the writer.
        screens = {"-top.npz": self._console.top, "-bottom.npz": self._console.bottom}
        for suffix, screen in screens.items():
            save = functools.partial(save_snapshot, screen.engine)
            self._say(_report(save, self._new_path(suffix)))

    def _write_later(self, suffix: str, save: Callable[[Path], None]) -> Future[list[str]]:
        self._writing.append(self._writer.submit(_report, save, self._new_path(suffix)))
        return self._writing[-1]

    def _new_path(self, suffix: str) -> Path:
        paths = (Path(f"{stem}{suffix}") for stem in capture_stems(self._folder, self._title))
        path = next(it for it in paths if it not in self._named and not os.path.lexists(it))
        self._named.add(path)
        return path

    def _say(self, lines: list[str]) -> None:
        self.message = [part for line in lines for part in textwrap.wrap(line, _COLUMNS)]
        self._message_ends = time.perf_counter() + MESSAGE_SECONDS

    def _tool_help(self) -> list[str]:
        uses = self._console.controls.uses
        return [f"{source_label(key):8}{does}" for key, does in TOOL_KEYS if not uses(key)]

    def _game_help(self) -> list[str]:
        controls = self._console.controls
        lines = []
        everything = dict.fromkeys([*controls.actions, *DS_BINDINGS])
        for action in everything if len(everything) <= _HELP_LINES else controls.actions:
            keys = ", ".join(map(source_label, filter(is_key, controls.sources(action))))
            name = action if action in controls.actions else f"{action.capitalize()} button"
            if action in DS_BINDINGS or keys != action.upper():  # "escape: ESCAPE" says nothing.
                lines.append(f"{name.replace('_', ' '):14} {keys or '-'}")
        return lines


def _report(save: Callable[[Path], None], path: Path) -> list[str]:
    """Save, and say how it went. A capture that fails must not end the game."""
    try:
        save(path)
    except DsError as error:
        tell(error)
        return ["Not saved", str(error)]
    tell(f"Saved {path.absolute()}")
    return [f"Saved in {path.parent}", path.name]
