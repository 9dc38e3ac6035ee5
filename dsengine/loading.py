"""`load`: art from a pack, or straight from its sources with no build step."""

import sys
import warnings
from pathlib import Path

from dsengine.assets import Pack
from dsengine.errors import BadFileError
from dsengine.files import StrPath
from dsengine.pack import SUFFIX, read_pack


def load(path: StrPath) -> Pack:
    """Load a pack, a folder of bitmaps, a manifest, an image, a PAGfx.ini or a Tiled map.

    A relative path is looked for beside the calling file, then in the current folder.
    """
    caller = sys._getframe(1).f_globals.get("__file__")
    places = [Path(caller).parent / path, Path(path)] if caller else [Path(path)]
    found = next((place for place in places if place.exists()), None)
    if found is None:
        tried = " or ".join(dict.fromkeys(str(place.absolute()) for place in places))
        raise BadFileError(path, f"was not found at {tried}. Check the name.")
    if found.suffix.lower() == SUFFIX:
        return read_pack(found)

    from dsengine.convert import convert  # A game that ships a pack never pays for this import.

    conversion = convert([found])
    for note in dict.fromkeys(conversion.notes):
        warnings.warn(note, stacklevel=2)
    return conversion.pack
