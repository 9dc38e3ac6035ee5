"""Data as the hardware stores it, and as arrays in C and assembly source."""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dsengine.convert.images import Bytes
from dsengine.errors import DsError

OPAQUE = 0x8000  # The bit that makes a direct-colour pixel visible.
BANNER = "Written by dsengine. Edit the images, not this file."
_C_TYPES = {1: "unsigned char", 2: "unsigned short", 4: "unsigned int"}
_DIRECTIVES = {1: ".byte", 2: ".hword", 4: ".word"}
_DECIMAL_BYTES = np.array([b"%3d," % value for value in range(256)])
_KEYWORDS = (
    "alignas|alignof|and|asm|auto|bool|break|case|catch|char|class|const|constexpr|continue|"
    "default|delete|do|double|else|enum|explicit|export|extern|false|float|for|friend|goto|if|"
    "inline|int|long|main|mutable|namespace|new|not|nullptr|operator|or|private|protected|public|"
    "register|restrict|return|short|signed|sizeof|static|struct|switch|template|this|throw|true|"
    "try|typedef|typeid|typename|typeof|union|unsigned|using|virtual|void|volatile|while|xor"
)


class Array(NamedTuple):
    """Bytes under a C name, in elements of `unit` bytes."""

    symbol: str
    data: bytes
    unit: int
    c_type: str = ""

    def declarator(self) -> str:
        """Return, say, `const unsigned short shipPal[16]`."""
        count = -(-len(self.data) // self.unit)
        return f"const {self.c_type or _C_TYPES[self.unit]} {self.symbol}[{count}]"

    def c_definition(self, *, decimal: bool = False) -> str:
        rows = ",\n\t".join(self._rows(decimal))
        return f"{self.declarator()} __attribute__((aligned(4))) =\n{{\n\t{rows}\n}};\n"

    def assembly(self) -> str:
        name, directive = self.symbol, f"\n\t{_DIRECTIVES[self.unit]} "
        heading = f"\t.section .rodata\n\t.align 2\n\t.global {name}\n\t.hidden {name}\n{name}:"
        return directive.join([heading, *self._rows(decimal=False)]) + "\n"

    def _rows(self, decimal: bool) -> list[str]:
        """Return the numbers, all of one width, in lines that have no comma at the end."""
        values = np.frombuffer(self.data + bytes(-len(self.data) % self.unit), f"<u{self.unit}")
        if not decimal:
            digits = values.byteswap().tobytes().hex(",", self.unit).upper()
            text = f"0x{digits.replace(',', ',0x')},"
        elif self.unit == 1:  # Nearly all of the data, so it is worth a table.
            text = _DECIMAL_BYTES.take(values).tobytes().decode()
        else:
            text = (f"%{5 * self.unit // 2}d," * len(values)) % tuple(values.tolist())
        step = len(text) // len(values) * (32 // self.unit)
        return [text[at : at + step][:-1] for at in range(0, len(text), step)]


class Symbols:
    """Keeps the C names of one run distinct."""

    def __init__(self) -> None:
        self._owners: dict[str, object] = {}

    def claim(self, symbol: str, owner: object) -> str:
        """Return `symbol`, unless something else has claimed it."""
        if symbol in self._owners:
            raise DsError(
                f"{self._owners[symbol]} and {owner} would both be named {symbol} in C. "
                "Rename one of them."
            )
        self._owners[symbol] = owner
        return symbol


def identifier(name: str) -> str:
    """Make a name valid in C, and so also harmless in a comment, a string or a file name.

    >>> identifier("021"), identifier("big-boss.v2"), identifier("café")
    ('_021', 'big_boss_v2', 'caf_')
    """
    word = re.sub(r"[^A-Za-z0-9_]", "_", unicodedata.normalize("NFC", name))
    return f"_{word}" if not word or word[0].isdigit() else word


def variable(name: str) -> str:
    """Like `identifier`, for a name that stands with no suffix and so may be a keyword."""
    word = identifier(name)
    return f"_{word}" if word in _KEYWORDS.split("|") else word


def pack_bits(entries: Bytes, bpp: int) -> bytes:
    """Keep the low `bpp` bits of each entry, with the leftmost pixel lowest in its byte.

    >>> pack_bits(np.array([1, 2, 0x13, 4], np.uint8), 4).hex()
    '2143'
    """
    if bpp == 8:
        return entries.tobytes()
    flat = np.append(entries, np.zeros(-entries.size % (8 // bpp), np.uint8))
    groups = flat.reshape(-1, 8 // bpp) & (1 << bpp) - 1
    packed = np.zeros(len(groups), np.uint8)
    for place, column in enumerate(groups.T):
        packed |= column << bpp * place
    return packed.tobytes()


def little_endian(values: NDArray[Any], unit: int = 2) -> bytes:
    """Return numbers as the DS stores them, in `unit` bytes each."""
    return values.astype(f"<u{unit}").tobytes()


def with_alpha(entries: Bytes, alphas: Bytes, index_bits: int) -> Bytes:
    """Return the texels of a translucent texture: the top bits of alpha above each index."""
    return (alphas >> index_bits << index_bits | entries).astype(np.uint8)
