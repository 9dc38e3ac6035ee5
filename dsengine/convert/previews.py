"""Converted art and palettes as PNG files again."""

import io

import numpy as np
from PIL import Image

from dsengine.assets import Asset, Sheet
from dsengine.convert.images import Bytes, Picture, check_size, to_rgb
from dsengine.palette import Palette
from dsengine.tiles import join, map_pixels

_SWATCH = 16


def preview_png(asset: Asset, source: Picture) -> bytes:
    """Return an RGBA picture laid out as its source was, and animated if that was."""
    if isinstance(asset, Sheet):
        entries = join(asset.pixels, source.width // asset.width)
    else:
        check_size(source.path, asset.width, asset.height)
        entries = map_pixels(asset)
    rgba = _rgba_table(asset.palette).take(entries, axis=0)
    first, *rest = map(Image.fromarray, np.split(rgba, len(source.durations) or 1))
    if not rest:
        return _png(first)
    milliseconds = [duration * 1000 / 60 for duration in source.durations]
    return _png(first, save_all=True, append_images=rest, duration=milliseconds)


def indexed_png(asset: Asset) -> bytes:
    """Return a picture that keeps the asset's entries and palette. Frames go from the top down."""
    entries = join(asset.pixels, 1) if isinstance(asset, Sheet) else map_pixels(asset)
    image = Image.fromarray(np.ascontiguousarray(entries))
    image.putpalette(to_rgb(asset.palette.colors).tobytes())
    return _png(image, transparency=0)


def palette_png(palette: Palette) -> bytes:
    """Return a chart of a palette, a bank to a row. Free entries are transparent."""
    table = _rgba_table(palette) * palette.used[:, None]
    chart = table.reshape(16, 16, 4).repeat(_SWATCH, axis=0).repeat(_SWATCH, axis=1)
    return _png(Image.fromarray(chart))


def _rgba_table(palette: Palette) -> Bytes:
    table = np.insert(to_rgb(palette.colors), 3, 255, axis=1)
    table[0] = 0
    return table


def _png(image: Image.Image, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()
