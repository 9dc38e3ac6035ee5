"""The native conversion: from paths to sheets and tile maps."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dsengine.assets import TILE, Animation, Asset, Pack, Sheet, TileMap
from dsengine.convert.colors import Art
from dsengine.convert.decoding import ImageReader
from dsengine.convert.fitting import fit
from dsengine.convert.images import CLEAR, NO_KEY, Bytes, Picture, note_partial_alpha
from dsengine.convert.inputs import is_map, plan
from dsengine.convert.pinning import fix_entries, start_palette
from dsengine.convert.settings import Entry, ImageSettings, PaletteSettings
from dsengine.errors import BadFileError, DsError
from dsengine.files import StrPath
from dsengine.palette import Palette
from dsengine.tiles import cut, join, tile_map

if TYPE_CHECKING:
    from dsengine.convert.tiled.layers import TileLayer

MAX_SHEET_FRAMES = 1 << 16
# The tall sprite shapes of the hardware, which are never mistaken for strips of square frames.
_TALL_SHAPES = ((8, 16), (8, 32), (16, 32), (32, 64))


class Source(NamedTuple):
    """A picture that will become one asset, and the layer of a Tiled map that it stands for."""

    entry: Entry
    picture: Picture
    layer: "TileLayer | None" = None


class Conversion(NamedTuple):
    """Converted art, with what went into it and whatever its owner should be told."""

    pack: Pack
    palettes: dict[str, Palette]
    sources: dict[str, Source]
    inputs: list[Path]
    notes: list[str]
    pack_name: str | None


def convert(
    paths: Iterable[StrPath],
    *,
    image: ImageSettings = ImageSettings(),  # noqa: B008 (immutable)
    palette: PaletteSettings = PaletteSettings(),  # noqa: B008
    progress: Callable[[Sequence[Entry]], Iterable[Entry]] = iter,
) -> Conversion:
    """Convert images, folders, manifests, PAGfx.ini files and Tiled maps. Nothing is written."""
    inputs = [Path(path) for path in paths]
    job = plan(inputs, image, palette)
    reader = ImageReader()
    is_lone_map = len(inputs) == 1 and is_map(inputs[0])
    sources: dict[str, Source] = {}
    for entry in progress(job.entries):
        for source in _read(entry, reader, job.notes, is_lone_map=is_lone_map):
            other = sources.setdefault(source.entry.name, source)
            if other is not source:
                raise _name_clash(other.entry, source.entry)
    inputs += [entry.path for entry in job.entries] + reader.paths  # With the tilesets' images.
    inputs += [it.file for it in job.palettes.values() if it.file]

    members: dict[str, list[Source]] = {}
    for source in sources.values():
        members.setdefault(source.entry.settings.palette, []).append(source)
    palettes: dict[str, Palette] = {}
    assets: dict[str, Asset] = {}
    for name, group in members.items():
        palettes[name], pinned = start_palette(name, job.palettes[name])
        arts = [
            fix_entries(_art(it, job.notes), palettes[name], pinned, it.entry.settings.cycles)
            for it in group
        ]
        pictures = fit(name, palettes[name], arts, settings=job.palettes[name], notes=job.notes)
        for source, pixels in zip(group, pictures, strict=True):
            make = _background if source.entry.settings.background else _sheet
            assets[source.entry.name] = make(source, pixels, palettes[name])
    pack = Pack(assets[name] for name in sources)
    return Conversion(pack, palettes, sources, inputs, job.notes, job.pack_name)


def _read(
    entry: Entry, reader: ImageReader, notes: list[str], *, is_lone_map: bool
) -> list[Source]:
    if not is_map(entry.path):
        return [Source(entry, reader.read(entry.path))]

    from dsengine.convert.tiled.layers import read_layers

    prefix = "" if is_lone_map else f"{entry.name}/"
    settings = entry.settings._replace(background=True, transparent=NO_KEY)
    return [
        Source(Entry(prefix + layer.name, entry.path, settings), layer.picture, layer)
        for layer in read_layers(entry, reader, notes)
    ]


def _name_clash(first: Entry, second: Entry) -> DsError:
    if first.path == second.path:
        return BadFileError(first.path, "is listed twice. Remove one, or give it another name.")
    return DsError(
        f"{first.path} and {second.path} would both be named {first.name!r}. Rename one of them."
    )


def _art(source: Source, notes: list[str]) -> Art:
    picture, settings = source.picture, source.entry.settings
    note_partial_alpha(picture, notes)
    codes = picture.words(settings.transparent)
    if source.layer is None and codes.min() == CLEAR:
        notes.append(f"{picture.path}: every pixel is transparent.")
    return Art(picture, codes, settings.bpp, by_tile=settings.background)


def _sheet(source: Source, pixels: Bytes, palette: Palette) -> Sheet:
    entry, picture = source.entry, source.picture
    page = picture.width, picture.height // max(len(picture.durations), 1)
    width, height = entry.settings.frame or page
    is_strip = entry.is_strip and not entry.settings.frame and not picture.durations
    if is_strip and height % width == 0 and page not in _TALL_SHAPES:
        height = width
    if page[0] % width or page[1] % height:
        raise BadFileError(
            entry.path,
            f"is {page[0]}x{page[1]}, which does not divide into frames of {width}x{height}. "
            "Change the frame size or the picture.",
        )
    if pixels.size > width * height * MAX_SHEET_FRAMES:
        raise BadFileError(
            entry.path, f"is over the limit of {MAX_SHEET_FRAMES:,} frames. Use larger frames."
        )
    frames = cut(pixels, width, height)
    animations = dict(entry.settings.animations)
    if len(picture.durations) == len(frames):
        animations.setdefault("default", Animation(tuple(range(len(frames))), picture.durations))
    for name, animation in animations.items():
        if max(animation.frames) >= len(frames):
            raise BadFileError(
                entry.path,
                f"has frames 0 to {len(frames) - 1}, but its animation {name!r} asks for frame "
                f"{max(animation.frames)}. Check the frame size and the numbers.",
            )
    return Sheet(entry.name, frames, palette, animations, entry.settings.bpp)


def _background(source: Source, pixels: Bytes, palette: Palette) -> TileMap:
    entry, layer = source.entry, source.layer
    if source.picture.durations or entry.settings.animations:
        raise BadFileError(entry.path, "is animated, so it cannot be a background. Use a sprite.")
    label = f"{entry.path} ({entry.name})" if layer else str(entry.path)
    background = tile_map(label, pixels, palette)
    background = dataclasses.replace(background, name=entry.name, bpp=entry.settings.bpp)
    if layer is None:
        return background
    cells = layer.cells
    blocks = background.entries.reshape(-1, cells.height // TILE, cells.width // TILE)
    rows, columns = layer.grid.shape
    return dataclasses.replace(
        background,
        entries=np.ascontiguousarray(join(blocks[layer.grid.ravel()], columns)),
        width=columns * cells.width,
        height=rows * cells.height,
        cells=cells,
        objects=layer.objects,
    )
