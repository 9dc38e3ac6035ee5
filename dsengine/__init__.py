"""A Nintendo DS style sprite engine. The public names are listed in `__init__.pyi`."""

import lazy_loader

# Each name is imported on first use, so that `import dsengine` loads neither numba nor pyglet.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
