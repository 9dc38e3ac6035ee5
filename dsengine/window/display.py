"""The OpenGL window, which shows screens of pixels, sharp and unfiltered."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

import numpy as np
import pyglet
from numpy.typing import NDArray
from pyglet import gl
from pyglet.window import key

from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.input.sources import KEYS
from dsengine.window.layout import Layout, Placement

SURROUND = (0.09, 0.09, 0.11, 1.0)
_X11_SHIFT = 1
_KEY_ALIASES = MappingProxyType(
    {"return": "enter", "quoteleft": "grave", "loption": "lalt", "roption": "ralt"}
)


class Display(pyglet.window.Window):  # type: ignore[misc]
    """A resizable window that fits the desktop, unless it is given a `scale`."""

    projection = None  # pyglet's own would look for the shader that `_create_projection` makes.

    def __init__(self, caption: str, scale: int | None) -> None:
        self.layout = self._windowed_layout = Layout()
        desktop = pyglet.display.get_display().get_default_screen()
        self._desktop = desktop.width, desktop.height
        size = self.layout.size(scale or self.layout.scale_for_desktop(*self._desktop))
        flat = gl.Config(double_buffer=True, depth_size=0, major_version=3, minor_version=3)
        super().__init__(*size, caption=caption, resizable=True, config=flat)
        self.set_minimum_size(*self.layout.size(1))
        self._wanted_scale = self.placement.scale
        self._fitted_scale = self._wanted_scale
        self._texture, self._source = _texture_and_framebuffer(WIDTH, 4 * HEIGHT)
        gl.glClearColor(*SURROUND)

    @property
    def placement(self) -> Placement:
        return self.layout.place(*self.get_framebuffer_size())

    def arrange(self, layout: Layout) -> None:
        """Change the layout, resizing the window to keep its scale if the desktop has room."""
        if self.fullscreen:
            self.layout = layout
            return
        if self.placement.scale != self._fitted_scale:
            self._wanted_scale = self.placement.scale  # The player has resized it.
        self.layout = layout
        self._fit()

    def show(self, pictures: Sequence[NDArray[np.uint8]]) -> None:
        """Show the screens and any panels, each pair as one contiguous uint8[384, 256, 4]."""
        self.switch_to()
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)
        for index, picture in enumerate(pictures):
            area = (0, index * 2 * HEIGHT, WIDTH, 2 * HEIGHT)
            gl.glTexSubImage2D(
                gl.GL_TEXTURE_2D, 0, *area, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, picture.ctypes.data
            )
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._source)
        scale, corners = self.placement
        _, height = self.get_framebuffer_size()
        for index, (x, y) in enumerate(corners):
            source = (0, index * HEIGHT, WIDTH, (index + 1) * HEIGHT)
            target = (x, height - y, x + WIDTH * scale, height - y - HEIGHT * scale)  # Flipped.
            gl.glBlitFramebuffer(*source, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        self.flip()

    def switch_fullscreen(self) -> None:
        """Fill the monitor, or go back to a window."""
        self.set_fullscreen(not self.fullscreen)
        self.forget_keys()
        if not self.fullscreen and self.layout != self._windowed_layout:
            self._fit()

    @staticmethod
    def key_name(symbol: int) -> str:
        """Return a name such as "space", "1" or "lshift"; a key without one gets "key:NUMBER"."""
        name: str = key.symbol_string(symbol).lower().lstrip("_")
        name = _KEY_ALIASES.get(name, name)
        return name if name in KEYS else f"key:{symbol}"

    @staticmethod
    def is_shortcut(modifiers: int) -> bool:
        """Whether a key press is meant for the desktop, as Alt+F4 is."""
        return bool(modifiers & (key.MOD_ALT | key.MOD_COMMAND | key.MOD_WINDOWS))

    def forget_keys(self) -> None:
        """On X11, pyglet would take a key let go elsewhere as held, and drop its next press."""
        getattr(self, "pressed_keys", set()).clear()

    def _fit(self) -> None:
        layout = self._windowed_layout = self.layout
        self._fitted_scale = min(self._wanted_scale, layout.place(*self._desktop).scale)
        # On a Retina display, sizes are asked for in points and reported in pixels.
        points = self.get_pixel_ratio() if pyglet.compat_platform == "darwin" else 1
        self.set_minimum_size(*(round(side / points) for side in layout.size(1)))
        self.set_size(*(round(side / points) for side in layout.size(self._fitted_scale)))

    def _create_projection(self) -> None:
        """Nothing is drawn with pyglet's shader, and compiling it takes 8 MB."""

    def _event_text_symbol(self, event: Any) -> Any:
        # X11 only. Shift changes a key's symbol, so a key could go down as "1" and come up as "!".
        event.xkey.state &= ~_X11_SHIFT
        return super()._event_text_symbol(event)


def _texture_and_framebuffer(width: int, height: int) -> tuple[int, int]:
    """`pyglet.image` would make these too, but it loads the desktop's image libraries."""
    texture, framebuffer = gl.GLuint(), gl.GLuint()
    gl.glGenTextures(1, texture)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
    )
    gl.glGenFramebuffers(1, framebuffer)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, framebuffer)
    gl.glFramebufferTexture2D(
        gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, texture, 0
    )
    return texture.value, framebuffer.value
