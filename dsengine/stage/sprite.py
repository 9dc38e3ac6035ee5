"""A picture in the world: it moves, animates, turns and bursts, and never picks its own slot."""

import functools
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from dsengine.assets import Animation, Asset, Sheet
from dsengine.checks import number
from dsengine.color import Color
from dsengine.errors import LimitError, UnknownNameError
from dsengine.stage import table as columns
from dsengine.stage.arguments import (
    SMALLEST_SCALE,
    as_sheet,
    check_scale,
    checked_depth,
    checked_importance,
)
from dsengine.stage.cutting import WHOLE_CUTS, ZOOMS, Cut
from dsengine.stage.fragments import Burst, Fragments, plan_burst
from dsengine.stage.settings import Removed
from dsengine.stage.table import SpriteTable, frame_of
from dsengine.stage.world import UNIT, wrap_units

if TYPE_CHECKING:
    from dsengine.stage.cast import Cast


@functools.lru_cache(maxsize=256)
def _removed(name: str) -> Removed:
    return Removed(f"the sprite {name!r}")


class _Flag:
    def __init__(self, bit: int) -> None:
        self._bit = bit

    def __get__(self, sprite: "Sprite", owner: type) -> bool:
        if sprite is None:
            return self
        return bool(sprite._table.int[columns.FLAGS][sprite._row] & self._bit)

    def __set__(self, sprite: "Sprite", on: bool) -> None:
        table, row = sprite._table, sprite._row
        if on:
            table.int[columns.FLAGS][row] |= self._bit
            table.flags_ever |= self._bit
        else:
            table.int[columns.FLAGS][row] &= ~self._bit


class Sprite:
    """Made by `Screen.sprite`. `x` and `y` are its top-left corner, exact to 1/1280 pixel.

    - `visible`: whether it is drawn. It moves and collides either way.
    - `fixed`: placed on the screen, not in the world, so that the camera and the wrap leave it be.
    - `flip_x`, `flip_y`: mirrored.
    - `translucent`: mixed with the layers behind it by `Screen.opacity`.
    - `mosaic`: drawn in blocks of `Screen.mosaic` pixels.
    - `is_window`: not drawn; its shape is the screen's `sprite_window`.
    - `data`: free for the game's own use.
    """

    __slots__ = ("_animation", "_cast", "_cut", "_original", "_row", "_sheet", "_table", "data")

    visible = _Flag(columns.VISIBLE)
    fixed = _Flag(columns.FIXED)
    flip_x = _Flag(columns.FLIP_X)
    flip_y = _Flag(columns.FLIP_Y)
    translucent = _Flag(columns.TRANSLUCENT)
    mosaic = _Flag(columns.MOSAIC)
    is_window = _Flag(columns.WINDOW)
    _loops = _Flag(columns.LOOPS)
    _turns = _Flag(columns.TURNS)
    _joined = _Flag(columns.JOINED)

    def __init__(self, cast: "Cast", sheet: Asset, x: float, y: float) -> None:
        self._sheet = self._original = sheet = as_sheet(sheet)
        self._cut = WHOLE_CUTS[0]
        self._animation: str | Animation | None
        self.data: Any = None
        self._cast = cast
        table = cast.table
        self._table: SpriteTable = table
        x, y = number(x, "x"), number(y, "y")
        values, self._animation = cast.molds.get(sheet) or self._make_mold()
        self._row = row = table.add(values)
        cast.sprites[row] = self
        table.x[row], table.y[row], table.int[columns.START][row] = x, y, table.now

    def __repr__(self) -> str:
        place = f"at ({self.x}, {self.y})" if self.alive else "removed"
        return f"<Sprite {self._sheet.name!r} {place}>"

    @property
    def x(self) -> float:
        """Its left edge."""
        table = self._table
        return self._pixels(table.x[self._row], table.world.width)

    @x.setter
    def x(self, value: float) -> None:
        try:  # Checking only after a failure costs nothing.
            self._table.x[self._row] = value
        except TypeError:
            self.x = number(value, "x")

    @property
    def y(self) -> float:
        """Its top edge."""
        table = self._table
        return self._pixels(table.y[self._row], table.world.height)

    @y.setter
    def y(self, value: float) -> None:
        try:
            self._table.y[self._row] = value
        except TypeError:
            self.y = number(value, "y")

    def move_to(self, x: float, y: float) -> None:
        """Set `x` and `y`. This is the quickest way to place one sprite."""
        table, row = self._table, self._row
        try:
            table.x[row] = x
            table.y[row] = y
        except TypeError:
            self.x, self.y = x, y

    @property
    def center(self) -> tuple[float, float]:
        """The point that it turns and grows about."""
        table, row = self._table, self._row
        return (
            self._pixels(table.x[row] + self.width / 2, table.world.width),
            self._pixels(table.y[row] + self.height / 2, table.world.height),
        )

    @center.setter
    def center(self, point: tuple[float, float]) -> None:
        _, height, width = self._sheet.pixels.shape
        self.move_to(point[0] - width / 2, point[1] - height / 2)

    @property
    def vx(self) -> float:
        """Pixels added to `x` each frame."""
        return self._table.real[columns.VX][self._row]

    @vx.setter
    def vx(self, value: float) -> None:
        self._table.real[columns.VX][self._row] = number(value, "vx")

    @property
    def vy(self) -> float:
        """Pixels added to `y` each frame."""
        return self._table.real[columns.VY][self._row]

    @vy.setter
    def vy(self, value: float) -> None:
        self._table.real[columns.VY][self._row] = number(value, "vy")

    @property
    def width(self) -> int:
        """The width of a frame, before any turning or scaling."""
        return self._table.int[columns.SIZE_X][self._row]

    @property
    def height(self) -> int:
        """The height of a frame, before any turning or scaling."""
        return self._table.int[columns.SIZE_Y][self._row]

    @property
    def depth(self) -> int:
        """Lower is in front, among sprites and layers alike. Among equals, the newer is."""
        return self._table.int[columns.DEPTH][self._row]

    @depth.setter
    def depth(self, value: int) -> None:
        self._table.int[columns.DEPTH][self._row] = checked_depth(value)

    @property
    def importance(self) -> int:
        """When slots run short, fragments wait first, and then the least important sprites."""
        return self._table.int[columns.IMPORTANCE][self._row]

    @importance.setter
    def importance(self, value: int) -> None:
        self._table.int[columns.IMPORTANCE][self._row] = checked_importance(value)

    @property
    def angle(self) -> float:
        """Degrees clockwise, from 0 up to 360."""
        return self._table.real[columns.ANGLE][self._row] % 360

    @angle.setter
    def angle(self, value: float) -> None:
        self._table.real[columns.ANGLE][self._row] = number(value, "angle") % 360
        if value and not self._cut.zoom:
            self._make_room(1)

    @property
    def spin(self) -> float:
        """Degrees added to `angle` each frame."""
        return self._table.real[columns.SPIN][self._row]

    @spin.setter
    def spin(self, value: float) -> None:
        self._table.real[columns.SPIN][self._row] = number(value, "spin")
        if value and not self._cut.zoom:
            self._make_room(1)

    @property
    def scale(self) -> float:
        """How many times its size it is drawn, up to 8. After `stretch`, the scale across."""
        return self._table.real[columns.SCALE_X][self._row]

    @scale.setter
    def scale(self, value: float) -> None:
        self.stretch(value, value)

    def stretch(self, across: float, down: float) -> None:
        """Scale each way by its own amount."""
        check_scale(min(number(across, "scale"), number(down, "scale")))
        if across != 1 or down != 1:
            self._make_room(max(across, down, 1))
        self._table.real[columns.SCALE_X][self._row] = max(across, SMALLEST_SCALE)
        self._table.real[columns.SCALE_Y][self._row] = max(down, SMALLEST_SCALE)

    @property
    def sheet(self) -> Sheet:
        """Its art. Setting another starts that one from its beginning."""
        return self._original

    @sheet.setter
    def sheet(self, sheet: Asset) -> None:
        if sheet is not self._original:
            self._fit(as_sheet(sheet))
            self._original = self._sheet
            self._play_default()

    def recolor(self, swaps: Mapping[Color, Color] | None) -> None:
        """Replace some of its sheet's colours, in this sprite alone. None puts them back."""
        sheet = self._cast.atlas.recolored(self._original, swaps) if swaps else self._original
        self._fit(sheet)

    @property
    def frame(self) -> int:
        """The frame of its sheet that it shows. Setting it stops any animation."""
        table = self._table
        return frame_of.call(table.ints, self._cast.atlas.timeline.array, self._row, table.now)

    @frame.setter
    def frame(self, frame: int) -> None:
        self._check_frames(frame)
        self._show(int(frame))

    @property
    def animation(self) -> str | Animation | None:
        """What it is playing, as it was given. Setting None holds the frame that it is on."""
        return self._animation

    @animation.setter
    def animation(self, animation: str | Animation | None) -> None:
        if animation is None:
            self._show(self.frame)
        else:
            self.play(animation)

    def play(self, animation: str | Animation, *, restart: bool = False) -> None:
        """Start an animation, by its name in the sheet, unless it is the one playing."""
        if animation == self._animation and not restart:
            return
        named = self._sheet.animations
        found = named.get(animation) if isinstance(animation, str) else animation
        if found is None:
            raise UnknownNameError(f"animation in {self._sheet.name!r}", animation, named)
        self._check_frames(*found.frames)
        self._show(found)
        self._loops = found.loop
        self._animation = animation

    @property
    def finished(self) -> bool:
        """Whether an animation that does not loop has played to its end."""
        table, row = self._table, self._row
        age = table.now - table.int[columns.START][row]
        ended = age >= table.int[columns.LENGTH][row]
        return ended and self._animation is not None and not self._loops

    @property
    def slots(self) -> tuple[int, ...]:
        """The OAM slots that it leases now: none while it is off screen or waiting."""
        return tuple(slot for it in self._cast.showings for slot in it.slots_of(self._row))

    def touches(self, other: "Sprite", *, exact: bool = True) -> bool:
        """Whether solid pixels of the two overlap, or without `exact`, their boxes."""
        if not isinstance(other, Sprite):
            raise TypeError(
                f"touches takes a sprite, not {other!r}. See contains and ds.collisions."
            )
        ours, theirs = np.array((self._row,), np.int64), np.array((other._row,), np.int64)
        return bool(self._cast.contacts.find(ours, theirs, other._cast.contacts, exact=exact)[0])

    def contains(self, x: float, y: float) -> bool:
        """Whether one of its solid pixels is at a point of the world, or if `fixed`, the screen."""
        if self.fixed:
            x, y = self._cast.contacts.cameras[self._joined].to_world(x, y)
        dot = np.ones((1, 1), np.uint8)
        return self._cast.contacts.covers(self._row, dot, math.floor(x), math.floor(y))

    def explode(self, *, keep: bool = False, **burst: Unpack[Burst]) -> Fragments:
        """Burst into pieces of the picture that it shows, and be removed unless told to `keep`.

        `frames` (40) is how long it lasts, and `grid` (4) is how many pieces there are each way,
        or (across, down). The outermost fly at `speed` (2) pixels a frame. `scatter` (0, up to
        0.9) makes them stray from their even lattice.
        """
        frames, rate, cut = plan_burst(self._cut, **burst)
        debris = self._copy() if keep else self._hand_over()
        real, row = debris._table.real, debris._row
        real[columns.VX][row] = real[columns.VY][row] = real[columns.SPIN][row] = 0.0
        debris._show(debris.frame)
        return Fragments(debris, frames, rate, cut, inward=False)

    def implode(self, **burst: Unpack[Burst]) -> Fragments:
        """Assemble out of flying pieces, moving all the while. It takes what `explode` does."""
        return Fragments(self, *plan_burst(self._cut, **burst), inward=True)

    @property
    def alive(self) -> bool:
        """False once it is removed or its scene has ended. Any other use then raises."""
        return not isinstance(self._table, Removed)

    def remove(self) -> None:
        """Take it out of the world. Removing it again does nothing."""
        if self.alive:
            self._cast.dismiss(self._row)
            self._retire()

    def _make_mold(self) -> tuple[columns.Ints, str | Animation | None]:
        """Work out once for a sheet what every new sprite of it starts as."""
        self._row = self._table.add()
        try:
            self._fit(self._sheet)
            self._play_default()
            mold = self._cast.molds[self._sheet] = self._table.values(self._row), self._animation
        finally:
            self._table.remove(self._row)
        return mold

    def _pixels(self, position: float, world_size: int) -> float:
        """A stored position in pixels: within the world, unless the sprite is on the screen."""
        units = round(position * UNIT)
        if world_size and not 0 <= units < world_size * UNIT and not self.fixed:
            units = wrap_units(units, world_size)
        return units / UNIT

    def _retire(self) -> None:
        self._table.removals += 1
        gone: Any = _removed(self._sheet.name)
        self._table = self._cast = gone
        self._animation = None

    def _handle_on(self, row: int) -> "Sprite":
        """A new sprite for a row that holds what this one's does."""
        twin = self._cast.sprites[row] = Sprite.__new__(Sprite)
        twin._cast, twin._table, twin._row, twin.data = self._cast, self._table, row, None
        twin._sheet, twin._original, twin._cut = self._sheet, self._original, self._cut
        twin._animation = None
        return twin

    def _copy(self) -> "Sprite":
        return self._handle_on(self._table.add(self._table.values(self._row)))

    def _hand_over(self) -> "Sprite":
        heir = self._handle_on(self._row)
        self._retire()
        return heir

    def _make_room(self, scale: float) -> None:
        """Switch to a cut whose parts can turn at this scale without being clipped."""
        if scale <= self._cut.zoom:
            return
        if not scale <= ZOOMS[-1]:
            raise LimitError(
                f"cannot scale {self._sheet.name!r} by {scale}: the limit is {ZOOMS[-1]:g}. "
                "Draw the art larger."
            )
        zoom = next(zoom for zoom in ZOOMS if scale <= zoom)
        self._recut(self._sheet, self._cut._replace(zoom=zoom))
        self._turns = True

    def _fit(self, sheet: Sheet) -> None:
        self._recut(sheet, self._cut)
        column, row = self._table.int, self._row
        _, column[columns.SIZE_Y][row], column[columns.SIZE_X][row] = sheet.pixels.shape
        self._sheet = sheet

    def _recut(self, sheet: Sheet, cut: Cut) -> None:
        table, row = self._table, self._row
        picture, reach = self._cast.atlas.picture(sheet, cut)
        table.int[columns.PICTURE][row], table.real[columns.REACH][row] = picture, reach
        self._cut = cut

    def _play_default(self) -> None:
        self._show(0)
        if "default" in self._sheet.animations:
            self.play("default")

    def _show(self, shown: Animation | int) -> None:
        column, row = self._table.int, self._row
        column[columns.TIMELINE][row], column[columns.LENGTH][row] = self._cast.atlas.run(shown)
        column[columns.START][row] = self._table.now
        self._animation = None

    def _check_frames(self, *frames: int) -> None:
        count = self._sheet.frame_count
        if min(frames) < 0 or max(frames) >= count:
            asked = next(frame for frame in frames if not 0 <= frame < count)
            raise ValueError(f"{self._sheet.name!r} has frames 0 to {count - 1}, not {asked}")
