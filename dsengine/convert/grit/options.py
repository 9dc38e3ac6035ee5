"""What grit's flags mean, checked before any image is read."""

import re
from collections.abc import Mapping
from typing import TypeVar

from dsengine.assets import TILE
from dsengine.convert.grit.flags import Flags, as_path
from dsengine.convert.images import MAGENTA
from dsengine.convert.settings import parse_color
from dsengine.errors import DsError
from dsengine.palette import PALETTE_SIZE
from dsengine.tiles import round_up

Value = TypeVar("Value")
Default = TypeVar("Default")

_METHODS = {"l": "lz77", "r": "rle", "h": "huffman", "0": "stored", "!": None}
_UNITS = {"8": 1, "16": 2, "32": 4}
_DEPTHS = {"1": 1, "2": 2, "4": 4, "8": 8, "16": 16, "a3i5": 5, "a5i3": 3}
_REDUCTIONS = {"": "tf", "8": "tf", "4": "tpf", "a": "t", "!": ""}
_FILE_TYPES = {"s": "s", "c": "c", "b": "bin", "B": "bare", "r": "grf", "!": "none"}
_MAX_SIDE = 1 << 15


class Options:
    """The flags as values. A depth of 3 or 5 is the index of a texture with alpha."""

    def __init__(self, flags: Flags, notes: list[str]) -> None:
        self._flags = flags
        self._read_graphics(notes)
        self._read_map(notes)
        self._read_palette()
        self._read_output()

    def _read_graphics(self, notes: list[str]) -> None:
        flags = self._flags
        if "-gt" in flags and "-gb" in flags:
            raise DsError("-gt asks for tiles and -gb for a bitmap. Keep one.")
        self.graphics = "-g!" not in flags
        self.depth = self._choice("-gB", _DEPTHS, None)
        self.texture = "-gx" in flags
        self.has_alpha = self.depth in (3, 5)
        if self.has_alpha and not self.texture:
            raise DsError(f"-gB{flags['-gB']} is a texture format. Add -gx.")
        self.all_opaque = flags.get("-gT") == "!"
        self.key = None if self.all_opaque or "-gT" not in flags else _key(flags["-gT"], notes)
        is_direct = self.all_opaque and self.depth in (16, None)
        self.bitmap = "-gb" in flags or (is_direct and "-gt" not in flags)
        side = 1 if self.bitmap else TILE
        self.tile = self._number("-tw", side, 1, 255), self._number("-th", side, 1, 255)
        self.meta = self._number("-Mw", 1, 1, 255), self._number("-Mh", 1, 1, 255)
        self.by_columns = "-tc" in flags
        self.offset_all = "-gA" in flags
        self.pixel_offset = self._number("-gA", self._number("-ga", 0, 0, 255), 0, 255)
        self.left, self.right = self._span("-al", "-ar", "-aw", -_MAX_SIDE, _MAX_SIDE)
        self.top, self.bottom = self._span("-at", "-ab", "-ah", -_MAX_SIDE, _MAX_SIDE)

    def _read_map(self, notes: list[str]) -> None:
        flags = self._flags
        self.map = "-m!" not in flags and any(flag.startswith("-m") for flag in flags)
        if self.map and self.bitmap:
            notes.append("a bitmap has no map, so none is written.")
            self.map = False
        self.layout = self._choice("-mL", {"f": "flat", "s": "blocks", "a": "affine"}, "flat")
        self.map_offset = self._number("-ma", 0, 0, 0xFFFF)
        self.bank = self._number("-mp", None, 0, 15)
        letters = flags.get("-mR", "")
        if letters not in _REDUCTIONS and letters.strip("tpf"):
            raise DsError(f"-mR{letters} is not known. Use letters of tpf, or 4, 8, a or !.")
        reduction = _REDUCTIONS.get(letters, f"t{letters}")
        usual_fields = "i8" if self.layout == "affine" else "p4vhi10"
        self.fields, self.entry_bits = _fields(flags.get("-mB") or usual_fields)
        self.merges = "t" in reduction
        self.merges_flips = "f" in reduction and "h" in self.fields and "v" in self.fields
        self.merges_banks = "p" in reduction and "p" in self.fields and self.bank is None
        self.shares_tiles = "-gS" in flags
        if self.shares_tiles and not self.map:
            raise DsError("-gS shares tiles between maps. Add -m, and leave out -gb and -m!.")

    def _read_palette(self) -> None:
        self.palette = "-p!" not in self._flags
        self.palette_start, self.palette_end = self._span("-ps", "-pe", "-pn", 0, 0xFFFF)
        if self.palette_start >= PALETTE_SIZE:
            raise DsError(f"-ps{self.palette_start} is past the last entry, {PALETTE_SIZE - 1}.")
        self.key_index = self._number("-pT", None, 0, PALETTE_SIZE - 1)
        self.shares_palette = "-pS" in self._flags

    def _read_output(self) -> None:
        flags = self._flags
        for flag in ("-o", "-s", "-O", "-S"):
            if flags.get(flag) == "":
                raise DsError(f"{flag} needs a name after it.")
        self.out, self.shared_out = flags.get("-o"), flags.get("-O")
        self.symbol, self.shared_symbol = flags.get("-s"), flags.get("-S")
        by_suffix = as_path(self.out or "").suffix.lower()[1:]
        usual = by_suffix if by_suffix in ("c", "bin", "grf") else "s"
        self.file_type = self._choice("-ft", _FILE_TYPES, usual)
        self.riff = self.file_type == "grf" or ("-fr" in flags and self.file_type in ("c", "s"))
        self.header = "-fh!" not in flags
        self.append = "-fa" in flags
        levels = {"1": 1, "2": 2, "3": 3, "e": 1, "w": 2, "s": 3}
        self.verbose = self._choice("-W", levels, 1) == 3
        method, unit = self._choice("-Z", _METHODS, None), self._choice("-U", _UNITS, None)
        self.methods = {it: self._choice(f"-{it}z", _METHODS, method) for it in "gmp"}
        self.units = {
            it: self._choice(f"-{it}u", _UNITS, unit or (4 if it == "g" else 2)) for it in "gmp"
        }

    def _choice(self, flag: str, choices: Mapping[str, Value], default: Default) -> Value | Default:
        text = self._flags.get(flag)
        if text is None:
            return default
        for spelling in (text, text.lower()):
            if spelling in choices:
                return choices[spelling]
        raise DsError(f"{flag}{text} is not known. Follow {flag} with one of: {' '.join(choices)}")

    def _number(self, flag: str, default: Default, least: int, most: int) -> int | Default:
        text = self._flags.get(flag)
        if text is None:
            return default
        for base, pattern in ((16, "0[xX][0-9a-fA-F]"), (8, "0[0-7]"), (10, "-?(?!0.)[0-9]")):
            if re.fullmatch(pattern + "{1,9}", text) and least <= int(text, base) <= most:
                return int(text, base)
        raise DsError(f"{flag} takes a number from {least} to {most}, not {text!r}.")

    def _span(
        self, first: str, last: str, size: str, least: int, most: int
    ) -> tuple[int, int | None]:
        start = self._number(first, 0, least, most)
        length = self._number(size, None, 1, most)
        return start, start + length if length else self._number(last, None, start + 1, most)


def _key(text: str, notes: list[str]) -> int:
    digits = text.lower().removeprefix("0x").removeprefix("#").replace("o", "0")
    if not re.fullmatch("[0-9a-f]{0,6}", digits):
        raise DsError(f"-gT{text} is not a colour. Write it as -gTrrggbb.")
    if "o" in text.lower():
        notes.append(f"-gT{text} has the letter O for a zero, and is read as {digits.upper()}.")
    if not digits:  # In a .grit file, `-gT #00FF00` comes to this.
        notes.append("-gT has no colour after it, so magenta is used. Write it as -gTrrggbb.")
        return MAGENTA
    if len(digits) > 4:
        return parse_color(digits.zfill(6))
    return int(digits, 16) & 0x7FFF


def _fields(text: str) -> tuple[dict[str, tuple[int, int]], int]:
    """Return the shift and the width of each field of a map entry, and the bits in all.

    >>> _fields("p4vhi10")
    ({'i': (0, 10), 'h': (10, 1), 'v': (11, 1), 'p': (12, 4)}, 16)
    """
    match = re.fullmatch(r"([0-9]{0,2}):?((?:[iphv_][0-9]{0,2})+)", text)
    fields, shift = {}, 0
    for letter, digits in reversed(re.findall(r"(\D)(\d*)", match[2] if match else "")):
        fields[letter] = shift, int(digits or 1)
        shift += int(digits or 1)
    bits = max(shift, int(match[1] or 0) if match else 0)
    if "i" not in fields or not 4 < bits <= 32:
        raise DsError(f"-mB{text} is not a map entry of 8 to 32 bits. The usual one is p4vhi10.")
    return fields, round_up(bits, 8)
