"""The hardware's four background layers, shared out among a screen's maps, canvases and text."""

from typing import Any

from dsengine.errors import LimitError
from dsengine.oam import SlotAllocator
from dsengine.stage.arguments import checked_depth
from dsengine.stage.colors import Colors
from dsengine.stage.scanlines import Scanlines
from dsengine.stage.settings import Removed, Setting
from dsengine.stage.world import Camera
from dsengine.video import Engine
from dsengine.video import registers as reg

LAYERS = 4
AFFINE_LAYERS = 2  # BG3 and BG2: the only ones that rotate or show a bitmap.

# Background memory. Each layer has 64 KiB of tiles, from 0. The maps follow, larger for the two
# layers that can rotate, and then the two bitmaps.
TILE_BYTES = 0x10000
MAPS = 0x40000
MAP_OFFSETS = (0, 0x2000, 0x4000, 0xC000)
BITMAPS = 0x60000
BITMAP_BYTES = 0x10000


class _Depth(Setting[int]):
    def _checked(self, holder: Any, value: int) -> int:
        return checked_depth(value)


class _Translucent(Setting[bool]):
    def _checked(self, holder: Any, value: bool) -> bool:
        check_one_effect(translucent=value, shaded=holder._stack.shaded)
        return value


def check_one_effect(*, translucent: bool, shaded: bool) -> None:
    """Refuse a translucent layer together with a shade."""
    if translucent and shaded:
        raise LimitError(
            "a screen cannot have both a shade and a translucent layer, because the hardware has "
            "one effect. Use `brightness` in place of the shade."
        )


class Layer:
    """What backgrounds, canvases and the text layer have in common.

    - `depth`: lower is in front, among sprites and layers alike. Among equals, sprites are, and
      then the newer layer.
    - `visible`: whether it is drawn.
    - `translucent`: mixed with what is behind it by `Screen.opacity`.
    - `mosaic`: drawn in blocks of `Screen.mosaic` pixels.
    """

    __slots__ = ("_stack", "_values", "affine", "name", "number")

    depth = _Depth()
    visible = Setting[bool]()
    translucent = _Translucent()
    mosaic = Setting[bool]()

    def __init__(self, stack: "LayerStack", name: str, *, depth: int, affine: bool) -> None:
        self._stack = stack
        self._values: dict[str, Any] = {}
        self.name = name
        self.affine = affine
        self.number = -1
        self.depth = depth
        self.visible = True
        self.translucent = self.mosaic = False
        stack.check_room(name, affine=affine)

    @property
    def alive(self) -> bool:
        """False once it is removed or its scene has ended."""
        return not isinstance(self._stack, Removed)

    def remove(self) -> None:
        """Free its hardware layer for another."""
        if self.alive:
            self._stack.remove(self)
            gone: Any = Removed(self.name)
            self._stack = gone

    def _install(self) -> None:
        """Fill the video memory of a newly given `number`."""

    def _control(self) -> int:
        """Its BGCNT, without the priority and mosaic."""
        tiles = self.number * TILE_BYTES // reg.TILE_BLOCK_BYTES
        entries = MAP_OFFSETS[self.number] // reg.MAP_BLOCK_BYTES
        return reg.pack(reg.BG_TILE_BLOCK, tiles) | reg.pack(reg.BG_MAP_BLOCK, entries)

    def _advance(self) -> None:
        """Let one frame pass."""

    def _commit(self) -> None:
        """Write what may change from frame to frame."""


class LayerStack:
    """The layers in use, and the parts of the hardware that they write to."""

    def __init__(self, engine: Engine, colors: Colors, camera: Camera) -> None:
        self.layers: list[Layer] = []
        self.changed = True
        self.shaded = False
        self.regs = engine.regs.data
        self.vram = engine.bg_vram
        self.colors = colors
        self.camera = camera
        self.scanlines = Scanlines(engine)
        self.bitmaps = SlotAllocator(AFFINE_LAYERS)

    def check_room(self, name: str, *, affine: bool) -> None:
        """Raise if one more layer of a kind would not fit."""
        special = [layer for layer in self.layers if layer.affine]
        if len(self.layers) == LAYERS:
            limit, users = f"{LAYERS} layers, and all its text takes one", self.layers
        elif affine and len(special) == AFFINE_LAYERS:
            limit, users = f"{AFFINE_LAYERS} layers that can be a canvas or rotate", special
        else:
            return
        raise LimitError(
            f"cannot add {name}: a screen has {limit}. They are used by "
            f"{', '.join(layer.name for layer in users)}. Remove one, or merge two pictures."
        )

    def add(self, layer: Layer) -> None:
        """Give a layer its hardware."""
        self.layers.append(layer)
        self._renumber()

    def remove(self, layer: Layer) -> None:
        """Take a layer's hardware back."""
        self.layers.remove(layer)
        self._renumber()

    def front_to_back(self) -> list[Layer]:
        """The visible layers, in the order of their priorities."""
        visible = (layer for layer in reversed(self.layers) if layer.visible)
        return sorted(visible, key=lambda layer: layer.depth)

    def write_controls(self) -> int:
        """Write each layer's control register, and return the layers' part of DISPCNT."""
        modes = (0, 3, 5)  # With no, one and two extended layers.
        display = reg.pack(reg.BG_MODE, modes[sum(layer.affine for layer in self.layers)])
        for priority, layer in enumerate(self.front_to_back()):
            display |= reg.SHOW_BG0 << layer.number
            self.regs[reg.BGCNT + layer.number] = (
                layer._control()
                | reg.pack(reg.BG_PRIORITY, priority)
                | (reg.BG_MOSAIC if layer.mosaic else 0)
            )
        return display | reg.pack(reg.MAP_BASE, MAPS // reg.BASE_BYTES)

    def write_matrix(self, number: int, a: int, b: int, c: int, d: int, x: int, y: int) -> None:
        """Set an extended layer's matrix and starting point, all with 8 fraction bits."""
        regs, first = self.regs, reg.BGPA + reg.AFFINE_STRIDE * (number - 2)
        for register, value in enumerate((a, b, c, d, x, x >> 16, y, y >> 16), first):
            regs[register] = value & 0xFFFF

    def _renumber(self) -> None:
        self.changed = True
        plain, affine = iter(range(LAYERS)), reversed(range(LAYERS))
        for layer in self.layers:
            number = next(affine if layer.affine else plain)
            if number != layer.number:
                layer.number = number
                layer._install()
