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

    def place(group: Sequence[Art]) -> list[Bytes]:
        if group[0].bpp == 4:
            return pack_banks(name, palette, group, remedy=remedy)
        return share(name, palette, group, size=size, remedy=remedy)

    def reduced(group: Sequence[Art]) -> list[Art]:
        from dsengine.convert import quantize

        if group[0].bpp == 4:
            fewer = quantize.reduce_to_banks(group, palette, dither=settings.dither)
        else:
            fewer = quantize.reduce_colors(group, palette, size=size, dither=settings.dither)
        notes.extend(quantize.losses(group, fewer))
        return fewer

    placed = {}
    for bpp in (4, 8):  # Banks go first, since 8-bit art can use a colour wherever it lies.
        if group := [art for art in arts if art.bpp == bpp]:
            try:
                placed[bpp] = iter(place(group))
            except LimitError:
                if not settings.quantize:
                    raise
                placed[bpp] = iter(place(reduced(group)))
    return [next(placed[art.bpp]) for art in arts]
