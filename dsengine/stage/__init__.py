"""What games use: screens, sprites, fragments, backgrounds, canvases, text and the camera."""

import lazy_loader

# Lazily, so that a game's rules can use `World` without loading numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
