"""The files of a PAGfx run: C source as classic PAGfx wrote it, or binaries as 0.10 did."""

import struct
from collections.abc import Iterable
from pathlib import Path

from dsengine.convert.outputs import Outputs
from dsengine.convert.pagfx.encode import FONTS, Encoded, MapKind
from dsengine.convert.source_code import BANNER, Array, Symbols, identifier, variable
from dsengine.palette import PALETTE_SIZE

_STRUCT_KINDS = {
    MapKind.NORMAL: "PA_BgNormal",
    MapKind.ROTATING: "PA_BgRot",
    MapKind.LARGE: "PA_BgLarge",
    MapKind.UNLIMITED: "PA_BgUnlimited",
    MapKind.FONT_4BIT: "PA_Font4bit",
    MapKind.FONT_8BIT: "PA_Font8bit",
    MapKind.FONT_1BIT: "PA_Font1bit",
}
_CLASSIC_STRUCT = (
    "typedef struct {\n\tvoid *Map;\n\tint MapSize;\n\tvoid *Tiles;\n\tint TileSize;\n"
    "\tvoid *Palette;\n\tint *Info;\n} PAGfx_struct;\n"
)


class Layout:
    """Gathers one run's files under `folder`, keeping their names and symbols distinct."""

    def __init__(self, folder: Path) -> None:
        self.outputs = Outputs()
        self._folder = folder
        self._symbols = Symbols()

    def add_classic(self, results: list[Encoded], palettes: dict[str, bytes]) -> None:
        """Add all_gfx.h, all_gfx.c, the sources that it includes, and bin/."""
        declarations: list[str] = []
        sources: dict[str, list[str]] = {}
        structs = []

        def define(file: str, array: Array) -> None:
            declarations.append(f"extern {array.declarator()} __attribute__ ((aligned (4))) ;")
            sources.setdefault(file, []).append(array.c_definition(decimal=True))

        for result in results:
            name, owner = identifier(result.item.name), result.item
            if result.kind:
                info = struct.pack("<3i", result.kind, *result.size)
                define(f"{name}.c", self._binary(Array(f"{name}_Info", info, 4, "int"), owner))
            for array in self._arrays(result):
                define(f"{name}.c", array)
            if result.item.mode in FONTS:
                height = f"const unsigned char {self._symbols.claim(f'{name}_Height', owner)}"
                declarations.append(f"extern {height};")
                sources[f"{name}.c"].append(f"{height} = {result.font_height};\n")
            if result.kind:
                label = self._symbols.claim(variable(result.item.name), owner)
                declarations.append(f"extern PAGfx_struct {label};")
                structs.append(f"PAGfx_struct {label} = {{{_classic_fields(result)}}};")
        for name, data in palettes.items():
            array = Array(f"{identifier(name)}_Pal", data, 2)
            self._binary(array._replace(data=data + bytes(len(data) % 4)), f"palette {name!r}")
            define(f"{identifier(name)}.pal.c", array)

        for file, definitions in sources.items():
            self._text(file, definitions)
        guard = ["#ifndef ALL_GFX_H", "#define ALL_GFX_H\n", _CLASSIC_STRUCT]
        self._text("all_gfx.h", [*guard, *_extern_c(declarations), "\n#endif"])
        includes = [f'#include "{file}"' for file in ("all_gfx.h", *sources)]
        self._text("all_gfx.c", _extern_c([*includes, "", *structs]))

    def add_modern(self, results: list[Encoded], palettes: dict[str, bytes]) -> None:
        """Add all_gfx.h and bin/, as PAGfx 0.10 does."""
        declarations = []
        for result in results:
            arrays = self._arrays(result)
            if result.kind:
                label = self._symbols.claim(variable(result.item.name), result.item)
                declarations.append(f"extern const PA_BgStruct {label};")
                self._text(f"bin/{label}.c", _modern_struct(label, result.kind, result))
            else:  # 0.10 declares even 16-bit sprites and textures as bytes.
                unit = arrays[0].unit if result.item.section == "background" else 1
                declarations.append(
                    f"extern {arrays[0]._replace(unit=unit).declarator()} _GFX_ALIGN;"
                )
        fonts = {it.item.palette for it in results if it.item.mode in FONTS}
        others = {it.item.palette for it in results if it.item.mode not in FONTS}
        inside_structs = {it.item.palette for it in results if it.kind}
        inside_structs -= {it.item.palette for it in results if not it.kind}
        for name, data in palettes.items():
            if name in others or name not in fonts:
                array = Array(f"{identifier(name)}_Pal", data.ljust(2 * PALETTE_SIZE, b"\0"), 2)
                self._binary(array, f"palette {name!r}")
                if name not in inside_structs:
                    declarations.append(f"extern {array.declarator()} _GFX_ALIGN;")
        heading = ["#pragma once\n", "#include <PA_BgStruct.h>\n"]
        self._text("all_gfx.h", [*heading, *_extern_c(declarations)])

    def _arrays(self, result: Encoded) -> list[Array]:
        name = identifier(result.item.name)
        return [
            self._binary(Array(f"{name}_{part}", data, unit), result.item)
            for part, (data, unit) in result.parts.items()
        ]

    def _binary(self, array: Array, owner: object) -> Array:
        self._symbols.claim(array.symbol, owner)
        self.outputs.add(self._folder / "bin" / f"{array.symbol}.bin", array.data, owner)
        return array

    def _text(self, file: str, lines: Iterable[str]) -> None:
        text = "\n".join([f"// {BANNER}\n", *lines, ""])
        self.outputs.add(self._folder / file, text.replace("\n", "\r\n").encode(), file)


def _extern_c(lines: list[str]) -> list[str]:
    return ['#ifdef __cplusplus\nextern "C" {\n#endif\n', *lines, "\n#ifdef __cplusplus\n}\n#endif"]


def _classic_fields(result: Encoded) -> str:
    name, palette = identifier(result.item.name), identifier(result.item.palette)
    cells, unit = result.parts["Map"]
    return (
        f"(void*){name}_Map, {len(cells) // unit}, (void*){name}_Tiles, "
        f"{len(result.parts['Tiles'][0])}, (void*){palette}_Pal, (int*){name}_Info"
    )


def _modern_struct(label: str, kind: MapKind, result: Encoded) -> list[str]:
    name = identifier(result.item.name)
    cells, unit = result.parts["Map"]
    if result.item.mode in FONTS:
        third, last = f"{name}_Sizes", result.font_height
    else:  # 0.10 gives an unlimited map's size in entries, and any other's in bytes.
        third = f"{identifier(result.item.palette)}_Pal"
        last = len(cells) // unit if kind == MapKind.UNLIMITED else len(cells)
    return [
        "#include <PA_BgStruct.h>\n",
        *(f"extern const char {symbol}[];" for symbol in (f"{name}_Tiles", f"{name}_Map", third)),
        f"\nconst PA_BgStruct {label} = {{",
        f"\t{_STRUCT_KINDS[kind]},\n\t{result.size[0]}, {result.size[1]},\n",
        f"\t{name}_Tiles,\n\t{name}_Map,\n\t{{{third}}},\n",
        f"\t{len(result.parts['Tiles'][0])},\n\t{{{last}}}\n}};",
    ]
