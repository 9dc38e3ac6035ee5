"""The game's pack, and the gilded copies of the creatures that a flare shows."""

from pathlib import Path

import numpy as np

import dsengine as ds

PACK = Path(__file__).parent.parent / "assets" / "art.dspack"
GILT = ("#7b4218", "#bd7321", "#de9429", "#ffc64a", "#ffef9c", "#ffffe7")


class Art:
    """`art[name]` is any picture."""

    def __init__(self) -> None:
        self._pack = ds.load(PACK)
        self._gilt = _gilded(self.sheet("wick").palette)
        self._gilded: dict[ds.Sheet, ds.Sheet] = {}

    def __getitem__(self, name: str) -> ds.Asset:
        return self._pack[name]

    def sheet(self, name: str) -> ds.Sheet:
        """A sprite's frames."""
        sheet = self._pack[name]
        assert isinstance(sheet, ds.Sheet)
        return sheet

    def gilded(self, sheet: ds.Sheet) -> ds.Sheet:
        """The same frames in the Wick's warm colours, which tell the player that they are safe."""
        if sheet not in self._gilded:
            self._gilded[sheet] = ds.Sheet(sheet.name, sheet.pixels, self._gilt, sheet.animations)
        return self._gilded[sheet]


def _gilded(palette: ds.Palette) -> ds.Palette:
    lightness = sum((palette.colors >> shift) & 31 for shift in (0, 5, 10))
    gilt = ds.Palette()
    for index, level in enumerate(np.asarray(lightness) * len(GILT) // 94):
        gilt[index] = GILT[level]
    return gilt
