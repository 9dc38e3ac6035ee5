"""One of the two screens: where a game makes its sprites, backgrounds, canvases and text."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.assets import Asset
from dsengine.checks import number
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.errors import DsError
from dsengine.oam import SlotAllocator
from dsengine.palette import PALETTE_SIZE, Palette
from dsengine.stage import layout
from dsengine.stage.arguments import DEEPEST, SpriteOptions
from dsengine.stage.background import Background
from dsengine.stage.canvas import Canvas
from dsengine.stage.cast import Cast
from dsengine.stage.colors import Colors, Ink
from dsengine.stage.effects import Effects
from dsengine.stage.group import Group
from dsengine.stage.layers import Layer, LayerStack
from dsengine.stage.rotating import RotatingBackground
from dsengine.stage.showing import Showing
from dsengine.stage.sprite import Sprite
from dsengine.stage.table import X, Y
from dsengine.stage.text import Align, Label, TextLayer
from dsengine.stage.world import UNIT, Camera, JoinedCamera, World
from dsengine.video import Engine
from dsengine.video import registers as reg
from dsengine.video.state import aligned_bytes

BACKGROUND_DEPTH = 100
CANVAS_DEPTH = 10

SPRITE_DISPLAY = (
    reg.pack(reg.DISPLAY_MODE, 1)
    | reg.SHOW_OBJ
    | reg.OBJ_TILES_1D
    | reg.pack(reg.OBJ_TILE_BOUNDARY, (layout.BLOCK_BYTES // 32).bit_length() - 1)
)


@dataclass(frozen=True)
class Stats:
    """What a screen is using now."""

    sprites: int  # In the world, in view or not.
    slots: int
    peak_slots: int  # The most in any frame drawn since the scene began.
    dropped: int  # Pieces of whole sprites that are in view but have no slot or video memory.
    dropped_fragments: int
    matrices: int
    rough_turns: int  # Pieces drawn with the nearest matrix, because all 32 were taken.
    sprite_bytes: int  # Of video memory, for the pictures in view.
    sprite_colors: int
    background_colors: int
    layers: int


class Screen(Effects):
    """256x192 pixels. Everything on it is freed when the scene ends.

    - `width`, `height`: its size.
    - `sprite_palette`, `background_palette`: filled from the art as it is used.
    - `paused`: while set, nothing moves, animates or cycles by itself. Fades go on.
    - `engine`: the hardware underneath.
    """

    __slots__ = (
        *("_cast", "_partner", "_showing", "_sprite_colors", "_text", "_translucent_sprites"),
        *("background_palette", "engine", "name", "paused", "pixels", "sprite_palette"),
    )

    width, height = WIDTH, HEIGHT

    def __init__(self, name: str = "bottom", pixels: NDArray[np.uint8] | None = None) -> None:
        self.name = name
        if pixels is None:
            pixels = aligned_bytes(HEIGHT * WIDTH * 4).reshape(HEIGHT, WIDTH, 4)
        self.pixels = pixels
        # Both screens get the main engine's memory, so that a game can use them alike.
        self.engine = Engine(main=True, pixels=self.pixels)
        self._begin()

    def reset(self) -> None:
        """Remove everything, and put every setting back. A joined screen parts from the other."""
        for sprite in list(self._cast.sprites.values()):
            sprite.remove()
        for layer in self._stack.layers[::-1]:
            layer.remove()
        self._remove_windows()
        _disconnect(self.background_palette)
        _disconnect(self.sprite_palette)
        if partner := self._partner:
            if partner._showing.side:
                partner._stack.camera = Camera()
            partner._begin_sprites()
        self._begin()

    def _begin(self) -> None:
        engine = self.engine
        engine.regs[:] = engine.palette[:] = engine.oam[:] = 0
        engine.hblank = ()
        self.paused = False
        self.background_palette = Palette(engine.palette[:PALETTE_SIZE])
        self._reset_effects(LayerStack(engine, Colors(self.background_palette), Camera()))
        self._text: TextLayer | None = None
        self._translucent_sprites = False
        self._begin_sprites()

    def _begin_sprites(self) -> None:
        self._partner: Screen | None = None
        self._sprite_colors = self.engine.palette[PALETTE_SIZE:]
        self.sprite_palette = Palette(self._sprite_colors)
        self._cast = Cast(Colors(self.sprite_palette))
        self._cast.table.world = self.camera.world
        self._showing = Showing(self._cast, self.engine, self.camera)
        self._stack.changed = True

    @property
    def camera(self) -> Camera:
        """What part of the world it shows. Set `camera.x` and `camera.y`."""
        return self._stack.camera

    @property
    def world(self) -> World:
        """The space that sprites live in. It is endless until you set one that wraps."""
        return self.camera.world

    @world.setter
    def world(self, world: World) -> None:
        if not isinstance(world, World):
            raise TypeError(f"expected a world such as ds.World(2048), not {world!r}")
        self.camera.world = self._cast.table.world = world

    def join(self, above: "Screen", *, gap: int = 0) -> None:
        """Make one tall world with the screen above, so that sprites cross from one to the other.

        This screen then shows the world from y = 192 + `gap`. The two share their sprites, sprite
        palette and camera, and the one above decides whether sprites are `paused`.
        """
        if self._cast.table.count or above is self or self._partner or above._partner:
            raise DsError("join the other screen once, before making any sprite on this one.")
        self._partner, above._partner = above, self
        _disconnect(self.sprite_palette)
        self._stack.camera = JoinedCamera(above.camera, HEIGHT + int(gap))
        self._cast, self.sprite_palette = above._cast, above.sprite_palette
        self._showing = Showing(self._cast, self.engine, self.camera)
        self._stack.changed = True

    @property
    def slots(self) -> SlotAllocator:
        """The OAM slots. Sprites leave alone any that you allocate to write `engine.oam` with."""
        return self._showing.slots

    def sprite(
        self, sheet: Asset, x: float = 0, y: float = 0, **options: Unpack[SpriteOptions]
    ) -> Sprite:
        """Add a sprite. If its sheet has an animation named "default", that starts playing."""
        if options and (unknown := options.keys() - SpriteOptions.__optional_keys__):
            known = ", ".join(sorted(SpriteOptions.__optional_keys__))
            raise TypeError(f"a sprite has no option {unknown.pop()!r}. It has: {known}.")
        sprite = Sprite(self._cast, sheet, x, y)
        if self._showing.side:
            sprite._joined = True
        try:
            for name, value in options.items():
                setattr(sprite, name, value)
        except Exception:
            sprite.remove()
            raise
        return sprite

    def sprites(
        self,
        sheet: Asset,
        x: ArrayLike,
        y: ArrayLike,
        **options: ArrayLike | str,
    ) -> Group:
        """Add many sprites. Each of `sprite`'s arguments may be an array, with a value for each."""
        given = {"x": x, "y": y, **options}
        arrays = np.broadcast_arrays(*(np.atleast_1d(np.asarray(it)) for it in given.values()))
        group = Group()
        try:
            for values in zip(*(array.tolist() for array in arrays), strict=True):
                group.add(self.sprite(sheet, **dict(zip(given, values, strict=True))))
        except Exception:
            group.remove_all()
            raise
        return group

    def background(
        self,
        picture: Asset,
        x: float = 0,
        y: float = 0,
        *,
        depth: int = BACKGROUND_DEPTH,
        parallax: float = 1,
        repeat: bool = True,
    ) -> Background:
        """Add a layer that shows a tile map or a picture, over and over unless told not to."""
        place = number(x, "x"), number(y, "y"), number(parallax, "parallax")
        layer = Background(self._stack, picture, depth=depth, repeat=repeat)
        layer.x, layer.y, layer.parallax = place
        return layer

    def rotating_background(
        self, picture: Asset, *, depth: int = BACKGROUND_DEPTH, repeat: bool = True
    ) -> RotatingBackground:
        """Add a background that can turn, zoom and lie flat."""
        return RotatingBackground(self._stack, picture, depth=depth, repeat=repeat)

    def canvas(self, *, depth: int = CANVAS_DEPTH) -> Canvas:
        """Add a layer to draw on."""
        return Canvas(self._stack, depth=depth)

    @property
    def text_layer(self) -> Layer:
        """The layer that all of this screen's `text` is on."""
        return self._labels()

    def text(
        self,
        text: object,
        x: float = 0,
        y: float = 0,
        *,
        color: Ink = "white",
        shadow: Ink = None,
        outline: Ink = None,
        wrap: int | None = None,
        align: Align = "left",
        scale: int = 1,
    ) -> Label:
        """Add text that stays until it is removed. Change it through the label."""
        layer = self._labels()
        label = Label(layer)
        label.text, label.x, label.y, label.align, label.scale = text, x, y, align, scale
        label.color, label.shadow, label.outline, label.wrap = color, shadow, outline, wrap
        layer.labels.append(label)
        return label

    @property
    def stats(self) -> Stats:
        """Counts of what is in use, and of what there is no room for."""
        self.commit()
        showing, ledger = self._showing, self._showing.ledger
        return Stats(
            sprites=len(self._cast.table),
            slots=len(showing.slots),
            peak_slots=showing.slots.peak,
            dropped=int(ledger["dropped"]),
            dropped_fragments=int(ledger["dropped_fragments"]),
            matrices=int(ledger["matrix_count"]),
            rough_turns=int(ledger["rough_turns"]),
            sprite_bytes=showing.bytes_shown(),
            sprite_colors=len(self.sprite_palette),
            background_colors=len(self.background_palette),
            layers=len(self._stack.layers),
        )

    @property
    def last_drawn(self) -> tuple[int, int]:
        """`stats.slots` and `stats.dropped` as of the last frame drawn, at no cost."""
        return len(self._showing.slots), int(self._showing.ledger["dropped"])

    def digest(self) -> bytes:
        """Where every sprite is, as bytes that are the same whether or not frames are drawn."""
        rows = np.fromiter(self._cast.sprites, np.int64)
        return np.rint(self._cast.table.reals[X : Y + 1].take(rows, axis=1) * UNIT).tobytes()

    def advance(self) -> None:
        """Let one frame pass. The console calls this after the scene's update."""
        if self._fade_left:
            self._advance_fade()
        if self.paused:
            return
        if not self._showing.side:
            if self._cast.table.count:  # A world's clock starts with its first sprite.
                self._cast.advance()
            if self.sprite_palette.cycles:
                self.sprite_palette.advance()
        for layer in self._stack.layers:
            layer._advance()
        if self.background_palette.cycles:
            self.background_palette.advance()

    def commit(self) -> None:
        """Bring the hardware up to date without drawing."""
        stack = self._stack
        if stack.changed:
            depths = [layer.depth for layer in stack.front_to_back()]
            self._showing.ledger["layer_depths"] = (depths + [DEEPEST] * 3)[:3]
        if self._showing.side:
            self._sprite_colors[:] = self.sprite_palette.colors
        translucent = self._showing.commit()
        if stack.changed or translucent != self._translucent_sprites:
            self._write_blending(translucent)
            display = SPRITE_DISPLAY | stack.write_controls() | self._write_windows()
            stack.regs[reg.DISPCNT], stack.regs[reg.DISPCNT_HIGH] = display & 0xFFFF, display >> 16
            stack.changed, self._translucent_sprites = False, translucent
        for layer in stack.layers:
            layer._commit()
        self._commit_lines()

    def render(self) -> NDArray[np.uint8]:
        """Draw the screen into `pixels` and return that: RGBA, uint8[192, 256, 4]."""
        self.commit()
        return self.engine.render()

    def _labels(self) -> TextLayer:
        if self._text is None or not self._text.alive:
            self._text = TextLayer(self._stack)
        return self._text


def _disconnect(palette: Palette) -> None:
    """Keep a palette that a game still holds, and its cycles, off the next one's memory."""
    palette.cycles.clear()
    palette.colors = palette.colors.copy()
