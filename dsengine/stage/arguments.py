"""What games hand to sprites and layers alike: art, depths, scales and options."""

import math
from typing import Any, TypedDict

from dsengine.assets import Animation, Asset, Pack, Sheet, TileMap
from dsengine.checks import number
from dsengine.errors import DsError
from dsengine.tiles import tile_map

SMALLEST_SCALE = 1 / 64
DEEPEST = 1_000_000


class SpriteOptions(TypedDict, total=False):
    """The properties that can be given as a sprite is made."""

    center: tuple[float, float]
    vx: float
    vy: float
    depth: int
    importance: int
    frame: int
    animation: str | Animation | None
    angle: float
    spin: float
    scale: float
    visible: bool
    fixed: bool
    flip_x: bool
    flip_y: bool
    translucent: bool
    mosaic: bool
    is_window: bool
    data: Any


def as_sheet(asset: Asset) -> Sheet:
    """Refuse anything but a sheet, saying how to get one."""
    if isinstance(asset, Sheet):
        return asset
    raise DsError(
        f"a sprite needs a sheet, such as ds.load('art')['ship'], not {asset!r}. "
        + ("Pick one from it by name." if isinstance(asset, Pack) else "A map is for background().")
    )


def as_tile_map(asset: Asset) -> TileMap:
    """A sheet's first frame is cut into tiles; a tile map is already."""
    if isinstance(asset, Sheet):
        return tile_map(asset.name, asset.pixels[0], asset.palette)
    if isinstance(asset, TileMap):
        return asset
    raise DsError(f"a background needs a picture, such as ds.load('art')['sky'], not {asset!r}.")


def checked_depth(depth: int) -> int:
    """Refuse a depth that cannot be sorted by."""
    if not -DEEPEST <= number(depth, "depth") <= DEEPEST:
        raise ValueError(f"depth runs from {-DEEPEST:,} to {DEEPEST:,}, not {depth}")
    return math.floor(depth)


def checked_importance(importance: int) -> int:
    """Refuse a fraction."""
    if number(importance, "importance") % 1:
        raise ValueError(f"importance is a whole number, not {importance}")
    return int(importance)


def check_scale(scale: float) -> None:
    """Refuse a scale that would mirror."""
    if scale < 0:
        raise ValueError("a scale cannot be negative. Use flip_x or flip_y to mirror.")
