"""Fitting art into a palette: exactly if it can be done, or else by quantising where allowed."""

from collections.abc import Sequence

from dsengine.convert.banks import pack_banks
from dsengine.convert.colors import Art, share
from dsengine.convert.images import Bytes
from dsengine.convert.settings import PaletteSettings
from dsengine.errors import LimitError
from dsengine.palette import PALETTE_SIZE, Palette

_REMEDY = "Use fewer colours, give some images another palette, or quantise (--quantize)."


def fit(
    name: str,
    palette: Palette,
    arts: Sequence[Art],
    *,
    settings: PaletteSettings,
    notes: list[str],
    size: int = PALETTE_SIZE,
    remedy: str = _REMEDY,
) -> list[Bytes]:
    """Return the pictures as entries of `palette`, adding to `notes` whatever they lost."""
    placed = {}
    for bpp in (4, 8):  # Banks go first, since 8-bit art can use a colour wherever it lies.
        if group := [art for art in arts if art.bpp == bpp]:
            try:
                if bpp == 4:
                    pictures = pack_banks(name, palette, group, remedy=remedy)
                else:
                    pictures = share(name, palette, group, size=size, remedy=remedy)
            except LimitError:
                if not settings.quantize:
                    raise
                pictures = _quantized(name, palette, group, size, settings.dither, notes)
            placed[bpp] = iter(pictures)
    return [next(placed[art.bpp]) for art in arts]


def _quantized(
    name: str, palette: Palette, arts: list[Art], size: int, dither: bool, notes: list[str]
) -> list[Bytes]:
    from dsengine.convert import quantize  # Most jobs never need it.

    remedy = "Quantising cannot mend that. Leave more of the palette free, or use 8 bits."
    if arts[0].bpp == 4:
        fewer, banks = quantize.reduce_to_banks(arts, palette, dither=dither)
        pictures = pack_banks(name, palette, fewer, remedy=remedy, known=banks)
    else:
        fewer = quantize.reduce_colors(arts, palette, size=size, dither=dither)
        pictures = share(name, palette, fewer, size=size, remedy=remedy)
    notes += quantize.losses(arts, fewer)
    return pictures
