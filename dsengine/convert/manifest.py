"""Reading `art.toml`, whose format is in docs/converter.md."""

import os
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from dsengine.assets import Animation
from dsengine.convert.settings import (
    SHARED,
    CycleSettings,
    Entry,
    ImageSettings,
    Job,
    PaletteSettings,
    file_entry,
    parse_color,
    parse_key,
    parse_size,
)
from dsengine.errors import BadFileError, UnknownNameError
from dsengine.files import read_text

VERSION = 1
MAX_FILE_BYTES = 1 << 20
DEFAULT_PERIOD = 6
_MAX_NUMBER = 65535
_IMAGE_KEYS = ("frame", "background", "bpp", "palette", "transparent", "cycles")
_SPELLINGS = {"colours": "colors", "quantise": "quantize"}

Value = TypeVar("Value")
Default = TypeVar("Default")


class _Table:
    """One table of the manifest, which knows its own place for the sake of error messages."""

    def __init__(self, path: Path, place: str, values: object) -> None:
        self.path = path
        self.place = place
        if not isinstance(values, dict):
            self.fail(f"should be a table. Write [{place}] with its settings below it.")
        self.values: dict[str, Any] = values

    def fail(self, problem: str, key: str = "") -> NoReturn:
        place = f"{self.place}.{key}".strip(".")
        raise BadFileError(self.path, f"{place}: {problem}" if place else problem)

    def allow(self, *keys: str) -> None:
        """Refuse any other key, so that a slip is never passed over."""
        values = {}
        for written, value in self.values.items():
            key = _SPELLINGS.get(written.lower(), written.lower())
            if key not in keys:
                self.fail(str(UnknownNameError("setting", written, keys)))
            if key in values:
                self.fail("is set twice. Remove one.", key)
            values[key] = value
        self.values = values

    def get(self, key: str, read: Callable[[Any], Value], default: Default) -> Value | Default:
        try:
            return read(self.values[key]) if key in self.values else default
        except ValueError as error:
            self.fail(str(error), key)

    def table(self, key: str) -> "_Table":
        return _Table(self.path, f"{self.place}.{key}".strip("."), self.values.get(key, {}))

    def tables(self, key: str) -> Iterator[tuple[str, "_Table"]]:
        parent = self.table(key)
        return ((name, parent.table(name)) for name in parent.values)

    def file(self) -> Path | None:
        name = self.get("file", _text, None)
        return None if name is None else self.path.parent / name.replace("\\", "/")


def read_manifest(
    path: Path, art: Sequence[Path], image: ImageSettings, palette: PaletteSettings
) -> Job:
    """Read a manifest. Those of the files `art` that it does not list get its defaults."""
    try:
        top = _Table(path, "", tomllib.loads(read_text(path, limit=MAX_FILE_BYTES)))
    except (ValueError, RecursionError) as error:
        raise BadFileError(path, f"is not valid TOML: {error}. Mend that line.") from error
    if top.get("version", _count, VERSION) > VERSION:
        top.fail(f"is newer than {VERSION}, which this reads. Update dsengine.", "version")
    top.allow("version", "pack", "defaults", "palettes", "images")

    defaults = top.table("defaults")
    defaults.allow(*_IMAGE_KEYS, "quantize", "dither")
    image, palette = _image(defaults, image), _quantizing(defaults, palette)
    palettes = {SHARED: palette}
    palettes |= {name: _palette(table, palette) for name, table in top.tables("palettes")}
    _check_names(defaults, image, palettes)

    beside = [file_entry(file, image) for file in art]
    by_name: dict[str, list[Entry]] = {}
    for entry in beside:
        by_name.setdefault(entry.name.casefold(), []).append(entry)
    entries = []
    for name, table in top.tables("images"):
        table.allow("file", "animations", *_IMAGE_KEYS)
        file = table.file()
        found = file_entry(file, image) if file else _find_beside(table, name, by_name)
        entries.append(Entry(name, found.path, _image(table, found.settings)))
        _check_names(table, entries[-1].settings, palettes)

    files = [entry.path for entry in entries] + [it.file for it in palettes.values() if it.file]
    taken = {os.path.normpath(file) for file in files}
    entries += [entry for entry in beside if os.path.normpath(entry.path) not in taken]
    used = {entry.settings.palette for entry in entries}
    palettes = {name: settings for name, settings in palettes.items() if name in used}
    return Job(entries, palettes, [], top.get("pack", _pack_name, None))


def _find_beside(table: _Table, name: str, by_name: dict[str, list[Entry]]) -> Entry:
    matches = by_name.get(name.casefold(), [])
    if not matches:
        unknown = UnknownNameError("image beside the manifest", name, by_name)
        table.fail(f'{unknown} For one elsewhere, add file = "PATH".')
    if len(matches) > 1:
        files = " or ".join(it.path.name for it in matches)
        table.fail(f'could be {files}. Add file = "NAME" to say which.')
    return matches[0]


def _image(table: _Table, base: ImageSettings) -> ImageSettings:
    return ImageSettings(
        frame=table.get("frame", _size, base.frame),
        background=table.get("background", _flag, base.background),
        bpp=table.get("bpp", _depth, base.bpp),
        palette=table.get("palette", _text, base.palette),
        transparent=table.get("transparent", lambda it: parse_key(_text(it)), base.transparent),
        cycles=table.get("cycles", _list_of(_text, least=0), base.cycles),
        animations={name: _animation(it) for name, it in table.tables("animations")},
    )


def _check_names(table: _Table, image: ImageSettings, palettes: dict[str, PaletteSettings]) -> None:
    if image.palette not in palettes:
        table.fail(str(UnknownNameError("palette", image.palette, palettes)))
    known = [cycle.name for cycle in palettes[image.palette].cycles]
    for name in image.cycles:
        if name not in known:
            table.fail(str(UnknownNameError(f"cycle in palette {image.palette!r}", name, known)))


def _animation(table: _Table) -> Animation:
    table.allow("frames", "period", "durations", "loop")
    frames = table.get("frames", _list_of(_number), None)
    if frames is None:
        table.fail("needs its frames. Add, say, frames = [0, 1, 2].")
    if "period" in table.values and "durations" in table.values:
        table.fail("has both a period and durations. Keep one.")
    even = (table.get("period", _count, DEFAULT_PERIOD),) * len(frames)
    durations = table.get("durations", _list_of(_count), even)
    if len(durations) != len(frames):
        table.fail(f"has {len(frames)} frames but {len(durations)} durations. Give one for each.")
    return Animation(frames, durations, table.get("loop", _flag, True))


def _quantizing(table: _Table, base: PaletteSettings) -> PaletteSettings:
    dither = table.get("dither", _flag, base.dither)
    return base._replace(
        quantize=table.get("quantize", _flag, base.quantize or dither), dither=dither
    )


def _palette(table: _Table, base: PaletteSettings) -> PaletteSettings:
    table.allow("file", "quantize", "dither", "cycles")
    cycles = tuple(_cycle(name, it) for name, it in table.tables("cycles"))
    return _quantizing(table, base)._replace(file=table.file() or base.file, cycles=cycles)


def _cycle(name: str, table: _Table) -> CycleSettings:
    table.allow("rotate", "step", "start", "count", "period", "reverse")
    start = table.get("start", _count, None)
    kinds = [key for key in ("rotate", "step", "count") if key in table.values]
    if len(kinds) != 1 or (kinds == ["count"] and start is None):
        table.fail("needs one of: rotate = [colours], step = [colours], or a start and a count.")
    read_colors = _list_of(lambda it: parse_color(_text(it)))
    rotating = table.get("rotate", read_colors, ())
    return CycleSettings(
        name,
        start,
        length=table.get("count", _count, len(rotating) or 1),
        colors=table.get("step", read_colors, rotating),
        period=table.get("period", _count, DEFAULT_PERIOD),
        reverse=table.get("reverse", _flag, False),
    )


def _text(value: object) -> str:
    if not isinstance(value, str) or not value or not value.isprintable():
        raise ValueError(f"should be text in quotes, with / in paths, not {value!r}.")
    return value


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"should be true or false, not {value!r}.")
    return value


def _number(value: object, least: int = 0) -> int:
    if type(value) is not int or not least <= value <= _MAX_NUMBER:
        raise ValueError(f"should be a whole number from {least} to {_MAX_NUMBER}, not {value!r}.")
    return value


def _count(value: object) -> int:
    return _number(value, least=1)


def _depth(value: object) -> int:
    if value not in (4, 8):
        raise ValueError(f"should be 4 or 8, not {value!r}.")
    return _count(value)


def _size(value: object) -> tuple[int, int]:
    return parse_size("x".join(map(str, value)) if isinstance(value, list) else str(value))


def _pack_name(value: object) -> str:
    name = _text(value)
    if any(character in name for character in "/\\:") or name.startswith("."):
        raise ValueError(f"should be a plain file name, not {name!r}. --out chooses the folder.")
    return name


def _list_of(read: Callable[[Any], Value], least: int = 1) -> Callable[[Any], tuple[Value, ...]]:
    def read_list(values: object) -> tuple[Value, ...]:
        if not isinstance(values, list) or len(values) < least:
            raise ValueError(f"should be a list such as [a, b], not {values!r}.")
        return tuple(map(read, values))

    return read_list
