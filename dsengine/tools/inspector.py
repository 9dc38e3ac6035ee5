"""A panel for each screen that shows its slots, palettes and tiles, frame times and watches."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from dsengine.console import Console
from dsengine.dimensions import FPS, HEIGHT, WIDTH
from dsengine.oam import OAM_SLOTS
from dsengine.palette import Palette
from dsengine.stage import Screen
from dsengine.stage.font import LINE_HEIGHT
from dsengine.tools import memory
from dsengine.tools.lettering import (
    ACCENT,
    FAINT,
    INK,
    PAPER,
    Pixels,
    color_words,
    paint,
    word,
    words_of,
    write,
)

PAGES = ("overview", "slots", "sprite tiles", "map tiles")

EMPTY = (42, 46, 64)
USED = (96, 200, 144)
ALARM = (255, 104, 104)

_MARGIN = 4
_COLUMNS = 41  # Letters on a line.
_WATCH_LINES = 7


class Inspector:
    """`page` is one of `PAGES`, or None while it is closed."""

    def __init__(self, console: Console) -> None:
        self.page: str | None = None
        self.frame_times: deque[float] = deque(maxlen=WIDTH - 2 * _MARGIN)  # In seconds.
        self._console = console
        self._pixels = np.zeros((2 * HEIGHT, WIDTH, 4), np.uint8)

    def turn_page(self) -> None:
        """Open, go to the next page, or close after the last."""
        order = (None, *PAGES, None)
        self.page = order[order.index(self.page) + 1]

    def draw(self) -> Pixels:
        """Return both panels, one above the other, in a buffer that the next call reuses."""
        console, top, bottom = self._console, self._pixels[:HEIGHT], self._pixels[HEIGHT:]
        paint(self._pixels, PAPER)
        for panel, screen in ((top, console.top), (bottom, console.bottom)):
            write(panel, _MARGIN, 3, f"{screen.name.capitalize()} screen: {self.page}", ACCENT)
            if self.page == "overview":
                _draw_overview(panel, screen)
            elif self.page == "slots":
                _draw_slots(panel, screen)
            elif self.page == "sprite tiles":
                _draw_tiles(panel, memory.sprite_tiles(screen.engine), screen.sprite_palette)
            else:
                _draw_tiles(
                    panel, memory.background_tiles(screen.engine), screen.background_palette
                )
        write(top, WIDTH - _MARGIN - 6 * 8, 3, "F2: next", FAINT)
        if self.page == "overview":
            self._draw_frame_times(top[118:])
            self._draw_watches(bottom[118:])
        return self._pixels

    def watch_lines(self) -> list[str]:
        """Each watched value as text. One that raises shows its error, and the game goes on."""
        lines = []
        for name, value in self._console.watches.items():
            try:
                value = value() if callable(value) else value
                text = f"{value:.6g}" if isinstance(value, float) else str(value)
            except Exception as error:
                text = type(error).__name__
            lines.append(f"{name} {text}")
        return lines

    def _draw_watches(self, area: Pixels) -> None:
        lines = self.watch_lines()
        if not lines:
            write(area, _MARGIN, 0, "Scene.watch(name, value) shows here.", FAINT)
        if len(lines) > 2 * _WATCH_LINES:
            lines[2 * _WATCH_LINES - 1 :] = [f"and {len(lines) - 2 * _WATCH_LINES + 1} more"]
        letters = _COLUMNS if len(lines) <= _WATCH_LINES else _COLUMNS // 2
        for index, line in enumerate(lines):
            column, row = divmod(index, _WATCH_LINES)
            write(area, _MARGIN + column * 126, row * LINE_HEIGHT, line[:letters])

    def _draw_frame_times(self, area: Pixels) -> None:
        console, times = self._console, np.array(self.frame_times or [0.0])
        mean, worst = times.mean() * 1000, times.max() * 1000
        scene = type(console.scene).__name__
        write(area, _MARGIN, 0, f"frame {console.frame_count}  seed {console.seed}  {scene}")
        write(area, _MARGIN, 10, f"{mean:.2f} ms, worst {worst:.2f}, of {1000 / FPS:.1f}")
        graph = area[22:70, _MARGIN:-_MARGIN]  # Its full height is all the time that a frame has.
        paint(graph, EMPTY)
        bars = np.arange(len(graph))[::-1, None] < times * FPS * len(graph)
        paint(graph[:, -len(times) :], USED, bars)
        paint(graph[:, -len(times) :], ALARM, times > 1 / FPS)


def _draw_overview(panel: Pixels, screen: Screen) -> None:
    stats = screen.stats
    write(panel, _MARGIN, 15, f"sprites {stats.sprites}  layers {stats.layers}/4")
    write(panel, 154, 15, f"matrices {stats.matrices}/32", ALARM if stats.rough_turns else INK)
    dropped = f"dropped {stats.dropped} +{stats.dropped_fragments} fragments"
    write(panel, _MARGIN, 25, dropped, ALARM if stats.dropped else INK)
    write(panel, 154, 25, f"peak slots {stats.peak_slots}")
    write(panel, _MARGIN, 39, f"slots {stats.slots}/{OAM_SLOTS}", FAINT)
    slots = np.where(memory.shown_slots(screen.engine), word(USED), word(EMPTY))
    cells = words_of(panel)[49:113, _MARGIN : _MARGIN + 112].reshape(8, 8, 16, 7)
    cells[:, :-1, :, :-1] = slots.reshape(8, 1, 16, 1)
    palettes = (120, "obj pal", screen.sprite_palette), (188, "bg pal", screen.background_palette)
    for x, name, palette in palettes:
        write(panel, x, 39, f"{name} {len(palette) - 1}", FAINT)
        swatches = np.where(palette.used, color_words(palette.colors), word(EMPTY))
        words_of(panel)[49:113, x : x + 64].reshape(16, 4, 16, 4)[:] = swatches.reshape(
            16, 1, 16, 1
        )


def _draw_slots(panel: Pixels, screen: Screen) -> None:
    size = memory.THUMBNAIL
    pictures = _colored(memory.slot_thumbnails(screen.engine), screen.sprite_palette)
    shown = memory.shown_slots(screen.engine)
    pictures[~shown] = word(PAPER)
    pictures[~shown, size // 2, size // 2] = word(FAINT)
    cells = words_of(panel)[26 : 26 + 8 * (size + 4)].reshape(8, size + 4, 16, size)
    cells[:, :size] = pictures.reshape(8, 16, size, size).swapaxes(1, 2)
    write(panel, _MARGIN, 14, f"{shown.sum()} in use, 16 to a row; 0 is in front", FAINT)


def _draw_tiles(panel: Pixels, tiles: memory.Entries, palette: Palette) -> None:
    area = words_of(panel)[24:]
    size = next(size for size in (8, 4, 2) if len(tiles) * size**2 <= area.size)
    rows, columns = len(area) // size, WIDTH // size
    pictures = np.full((rows * columns, size, size), word(PAPER))
    pictures[: len(tiles)] = _colored(tiles[:, :: 8 // size, :: 8 // size], palette)
    cells = area.reshape(rows, size, columns, size)
    cells[:] = pictures.reshape(rows, columns, size, size).swapaxes(1, 2)
    shrunk = "" if size == 8 else f", at 1/{8 // size} size"
    write(panel, _MARGIN, 14, f"{len(tiles)} in use{shrunk}", FAINT)


def _colored(entries: memory.Entries, palette: Palette) -> NDArray[np.uint32]:
    colors = color_words(palette.colors)
    colors[0] = word(EMPTY)
    return colors.take(entries)
