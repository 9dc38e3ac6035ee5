"""The window, gamepads and speakers: the only code that imports pyglet."""

import pyglet

# These must be set before any other part of pyglet is imported.
pyglet.options.shadow_window = False  # Or importing would need a display.
pyglet.options.debug_gl = False
pyglet.options.dpi_scaling = "platform"  # Sizes and mouse positions are then real pixels.
