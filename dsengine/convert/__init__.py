"""Images in, palette sprites and tiled backgrounds out.

One pipeline (`decoding`, `colors`, `dsengine.tiles`, `compression`, `source_code`, `outputs`)
serves three front ends: `convert` here, `pagfx` and `grit`.
"""

from dsengine.convert.build import Conversion, convert
from dsengine.convert.settings import ImageSettings, PaletteSettings

__all__ = ["Conversion", "ImageSettings", "PaletteSettings", "convert"]
