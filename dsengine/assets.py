"""Art that is ready to show: sprite sheets, tile maps, and the pack that holds them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from dsengine.checks import whole
from dsengine.errors import UnknownNameError
from dsengine.palette import Palette

TILE = 8
MAX_TILES = 1024

# The fields of a map entry.
ENTRY_TILE = 0x03FF
ENTRY_FLIP_X = 0x0400
ENTRY_FLIP_Y = 0x0800


@dataclass(frozen=True)
class Animation:
    """Frames of a sheet in playing order, and how many 60ths of a second each one shows."""

    frames: tuple[int, ...]
    durations: tuple[int, ...]
    loop: bool = True

    def __post_init__(self) -> None:
        frames = tuple(whole(frame, "a picture's number", 0) for frame in self.frames)
        durations = tuple(whole(each, "a duration in frames") for each in self.durations)
        if not frames or len(frames) != len(durations):
            raise ValueError("an animation needs at least one frame, and a duration for each")
        object.__setattr__(self, "frames", frames)  # Tuples, whatever was given, so that it hashes.
        object.__setattr__(self, "durations", durations)


@dataclass(frozen=True, eq=False)
class Sheet:
    """The frames of one sprite, of any size.

    `pixels[frame, y, x]` is an entry of `palette`, and 0 is transparent. 4-bit art has its bank
    in each pixel's high bits, so it reads the same way.
    """

    name: str
    pixels: NDArray[np.uint8] = field(repr=False)
    palette: Palette = field(repr=False)
    animations: Mapping[str, Animation] = field(default_factory=dict)
    bpp: int = 8

    @property
    def frame_count(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def width(self) -> int:
        return int(self.pixels.shape[2])


@dataclass(frozen=True, eq=False)
class Cells:
    """What a map editor knows about a map, for looking up what lies under a point.

    `ids[row, column]` is the editor's tile id there, and 0 is empty. A cell is `width` by
    `height` pixels. `properties` holds the custom properties of each id that has some.
    """

    ids: NDArray[np.uint32] = field(repr=False)
    width: int
    height: int
    properties: Mapping[int, Mapping[str, object]] = field(default_factory=dict)


@dataclass(frozen=True)
class MapObject:
    """Something placed on an object layer of a Tiled map, such as a spawn point or a door.

    `x` and `y` are its top left corner in the map's pixels, before any `rotation`. `kind` is its
    class in Tiled, `tile` the id of the tile that it shows, and `points` the corners of a polygon
    or a polyline, in the map's pixels too.
    """

    name: str
    kind: str
    layer: str
    x: float
    y: float
    width: float = 0
    height: float = 0
    rotation: float = 0
    id: int = 0
    tile: int = 0
    points: tuple[tuple[float, float], ...] = ()
    properties: Mapping[str, object] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False)
class TileMap:
    """A background of `width` by `height` pixels, made of at most 1,024 different 8x8 tiles.

    `tiles[number, y, x]` holds entries of `palette`, as a sheet's pixels do. `entries[row,
    column]` holds a tile's number and flips. A layer of a Tiled map has all that map's `objects`.
    """

    name: str
    tiles: NDArray[np.uint8] = field(repr=False)
    entries: NDArray[np.uint16] = field(repr=False)
    palette: Palette = field(repr=False)
    width: int
    height: int
    bpp: int = 8
    cells: Cells | None = None
    objects: tuple[MapObject, ...] = field(default=(), repr=False)


Asset = Sheet | TileMap


class Pack(Mapping[str, Asset]):
    """Sheets and tile maps by name."""

    def __init__(self, assets: Iterable[Asset]) -> None:
        self._assets = {asset.name: asset for asset in assets}

    def __getitem__(self, name: str) -> Asset:
        if name not in self._assets:
            raise UnknownNameError("picture", name, self._assets)
        return self._assets[name]

    def __repr__(self) -> str:
        return f"<Pack of {', '.join(map(repr, self._assets))}>"

    def __iter__(self) -> Iterator[str]:
        return iter(self._assets)

    def __len__(self) -> int:
        return len(self._assets)
