"""Reading PAGfx.ini as people write it."""

import re
from pathlib import Path
from typing import NamedTuple

from dsengine.color import to_word
from dsengine.convert.images import FORMATS, MAGENTA, NO_KEY
from dsengine.convert.inputs import list_folder
from dsengine.convert.settings import ImageSettings, Job, PaletteSettings, file_entry
from dsengine.errors import BadFileError
from dsengine.files import read_text

MAX_FILE_BYTES = 1 << 20
# Each section's modes, with its default first. Sections are converted in this order.
MODES = {
    "sprite": ("256colors", "16colors", "16bit", "keeppal", "justpal"),
    "background": (
        *("easybg", "tilebg", "largemap", "infinitemap", "unlimitedbg", "rotbg"),
        *("8bit", "16bit", "16cfont", "8bitfont", "1bitfont"),
    ),
    "texture": ("256colors", "16colors", "4colors", "16bit", "a3i5", "a5i3"),
}
_KEYS = {
    "black": 0,
    "white": 0x7FFF,
    "green": 0x03E0,
    **dict.fromkeys(("magenta", "fuschia", "fuchsia"), MAGENTA),
}
_HEADER = re.compile(r"#\s*(sprite|background|texture)s?\s*(:.*)?", re.IGNORECASE)
_KEY_LINE = re.compile(r"#\s*transp?colou?r\b[\s:=#]*(\w*).*", re.IGNORECASE)
_SUFFIX = re.compile(rf'({"|".join(map(re.escape, FORMATS))})"?(?=\s|$)', re.IGNORECASE)


class Item(NamedTuple):
    """One line of the ini. `mode` is in lower case."""

    line: int
    section: str
    path: Path
    name: str
    mode: str
    palette: str

    def __str__(self) -> str:
        return f"{self.path} (line {self.line})"


class Project(NamedTuple):
    """A whole ini, with its items in the order of conversion. `key` is the transparent colour."""

    path: Path
    key: int
    items: list[Item]
    notes: list[str]


def read_ini(path: Path) -> Project:
    """Read a PAGfx.ini and find its images."""
    key = None
    section = "sprite"
    items: dict[object, Item] = {}
    notes: list[str] = []
    finder = _Finder(path.parent)
    for number, line in enumerate(read_text(path, limit=MAX_FILE_BYTES).splitlines(), 1):
        line = line.strip(" \t\xa0\x1a\ufeff")
        try:
            if header := _HEADER.fullmatch(line):
                section = header[1].casefold()
            elif key_line := _KEY_LINE.fullmatch(line):
                key = _key(key_line[1]) if key is None else key
            elif line and not line.startswith(("#", ";", "//")):
                item, slips = _item(number, section, line, finder)
                notes += [f"{path}: line {number}: {slip}" for slip in slips]
                items.setdefault(item[1:], item)
        except ValueError as error:
            raise BadFileError(path, f"line {number}: {error}") from error
    if not items:
        raise BadFileError(path, "lists no images. Add lines such as `ship.png 256colors ship`.")
    if key is None:
        notes.append(f"{path}: has no #TranspColor line, so magenta is transparent.")
    ordered = [item for section in MODES for item in items.values() if item.section == section]
    return Project(path, MAGENTA if key is None else key, ordered, notes)


def ini_job(path: Path, image: ImageSettings, palette: PaletteSettings) -> Job:
    """Describe an ini's images for the native conversion."""
    project = read_ini(path)
    job = Job([], {}, project.notes)
    for item in project.items:
        is_tiled = item.section == "background" and item.mode.endswith(("bg", "map"))
        settings = image._replace(
            background=is_tiled,
            bpp=4 if item.mode == "16colors" else 8,
            palette=item.palette,
            transparent=project.key,
        )
        if item.mode == "16bit":  # A pack has no direct colour, so these get a palette each.
            settings = settings._replace(palette=f"{item.name} (16bit)")
            job.palettes[settings.palette] = palette._replace(quantize=True)
            if item.section == "background":  # PAGfx shows their transparent colour too.
                settings = settings._replace(transparent=NO_KEY)
        elif item.mode in ("keeppal", "justpal"):
            job.palettes[item.palette] = palette._replace(file=item.path)
        if item.mode != "justpal":
            entry = file_entry(item.path.with_stem(item.name), settings)
            job.entries.append(entry._replace(path=item.path, is_strip=item.section == "sprite"))
    return job


def _key(word: str) -> int:
    if re.fullmatch("[0-9a-fA-F]{6}", word):
        return to_word(f"#{word}")
    if word.lower() not in _KEYS:
        raise ValueError(f"{word!r} is not a colour. Use Magenta, Black, White, Green or rrggbb.")
    return _KEYS[word.lower()]


def _item(number: int, section: str, line: str, finder: "_Finder") -> tuple[Item, list[str]]:
    suffix = _SUFFIX.search(line)
    if not suffix or not line.replace("\t", " ").replace("\xa0", " ").isprintable():
        raise ValueError(
            f"{line[:60]!r} names no BMP, PNG, PCX, GIF, TGA or JPEG file. Write FILE MODE PALETTE."
        )
    written = line[: suffix.end()].strip('"')
    parts = re.split(r"[\\/]+", written)
    name = parts[-1].rpartition(".")[0] or "_"
    words = line[suffix.end() :].split()
    modes = MODES[section]
    mode = words[0].lower().replace("colours", "colors") if words else modes[0]
    slips = []
    if mode not in modes:
        slips.append(f"{words[0]!r} is not a {section} mode, so {modes[0]} is used, as in PAGfx.")
        mode = modes[0]
    if words[2:]:
        slips.append(f"{' '.join(words[2:])!r} follows the palette's name, and is passed over.")
    palette = words[1] if words[1:] else name
    return Item(number, section, finder.find(written, parts), name, mode, palette), slips


class _Finder:
    """Finds images as Windows would, and beside the ini when their path is another machine's."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._listings: dict[Path, list[Path]] = {}

    def find(self, written: str, parts: list[str]) -> Path:
        try:
            exact = self._folder / written.replace("\\", "/")
            if exact.is_file():
                return exact
            for start in range(max(len(parts) - 32, 0), len(parts)):
                if found := self._follow(parts[start:]):
                    return found
        except OSError as error:
            raise ValueError(f"{written[:200]} cannot be read ({error.strerror}).") from error
        raise ValueError(f"{written} was not found. Mend the path, or put it beside the ini.")

    def _follow(self, parts: list[str]) -> Path | None:
        path = self._folder
        for part in parts:
            if (path / part).exists():
                path /= part
                continue
            if path.is_dir() and path not in self._listings:
                self._listings[path] = list_folder(path)
            listing = self._listings.get(path, [])
            matches = [it for it in listing if it.name.casefold() == part.casefold()]
            if len(matches) > 1:
                raise ValueError(f"{part} could be {matches[0]} or {matches[1]}. Match its case.")
            if not matches:
                return None
            path = matches[0]
        return path if path.is_file() else None
