"""A background that turns and zooms, or lies flat as a floor in perspective."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.assets import Asset
from dsengine.dimensions import HEIGHT, WIDTH
from dsengine.errors import DsError
from dsengine.stage.arguments import SMALLEST_SCALE
from dsengine.stage.background import Background
from dsengine.stage.layers import LayerStack
from dsengine.stage.scanlines import Lines, register_address
from dsengine.stage.settings import Number
from dsengine.video import registers as reg

SIDES = (16, 32, 64, 128)  # In cells, by the size field.


class RotatingBackground(Background):
    """Made by `Screen.rotating_background`. It has all that a `Background` has, and:

    - `angle`: degrees clockwise, and `spin`: degrees added to that each frame.
    - `scale`: how many times its size it is drawn.
    - `pivot`: the point of the screen that it turns and grows about.
    """

    __slots__ = ("_floor", "_wraps", "pivot")

    angle, spin, scale = Number(), Number(), Number()

    def __init__(self, stack: LayerStack, asset: Asset, *, depth: int, repeat: bool) -> None:
        super().__init__(stack, asset, depth=depth, repeat=repeat, affine=True)
        self.angle = self.spin = 0.0
        self.scale = 1.0
        self.pivot = (WIDTH / 2, HEIGHT / 2)
        self._floor: tuple[int, float, float] | None = None
        # A map that fits is shown once by the hardware itself, at any distance.
        self._wraps = repeat or max(self._entries.shape) > self._side
        if not self._wraps:
            self._streams_x = self._streams_y = False

    def lay_flat(self, horizon: int | None = 64, *, height: float = 24, focus: float = 160) -> None:
        """Show it as a floor below the line `horizon`; None stands it up again.

        The eye is `height` pixels over the point that would be at the pivot, and looks the way
        that would be up. A shorter `focus` gives a wider view.
        """
        self._floor = None if horizon is None else (horizon, height, focus)

    def shift_lines(self, x: ArrayLike | None = None, y: ArrayLike | None = None) -> None:
        if self._floor:
            raise DsError(f"cannot shift lines of {self.name} while it lies flat.")
        super().shift_lines(x, y)

    def _hardware_side(self) -> int:
        rows, columns = self._entries.shape
        for side in SIDES:
            fits = (
                side % rows == side % columns == 0 if self._repeat else side >= max(rows, columns)
            )
            if fits:
                return side
        return SIDES[-1]

    def _set_laps(self, across: int, down: int) -> None:
        super()._set_laps(across, down)
        if 0 < across < self.width + WIDTH or 0 < down < self.height + HEIGHT:
            # Two copies can be in view, so it must be streamed after all.
            self._side, self._wraps = SIDES[-1], True
            self._streams_x = self._streams_y = True
            # This frame's controls have been written already.
            self._stack.regs[reg.BGCNT + self.number] |= reg.BG_SIZE | reg.BG_WRAP

    def _control(self) -> int:
        control = super()._control() & ~(reg.BG_BITMAP | reg.BG_SIZE)
        size = reg.pack(reg.BG_SIZE, SIDES.index(self._side))
        return control | size | (reg.BG_WRAP if self._wraps else 0)

    def _sources(self, corner: int, view: int, cells: int, lap: int) -> NDArray[np.int64]:
        if self._wraps:
            return super()._sources(corner, view, cells, lap)
        wanted = np.arange(self._side)
        return np.where(wanted < cells, wanted, -1)

    def _arranged(self, cells: NDArray[np.uint16]) -> NDArray[np.uint16]:
        return cells.ravel()

    def _advance(self) -> None:
        super()._advance()
        self._values["angle"] += self._values["spin"]

    def _commit(self) -> None:
        x, y = self._scroll()
        if not (self._clear and self._lies_square() and self._stream_seam(x, y)):
            self._stream(x, y)
        pivot_x, pivot_y = self.pivot
        radians, step = math.radians(self.angle), 256 / max(self.scale, SMALLEST_SCALE)
        cos, sin = round(math.cos(radians) * step), round(math.sin(radians) * step)
        center_x, center_y = (x + pivot_x) * 256, (y + pivot_y) * 256
        if self._floor:
            self._commit_floor(center_x, center_y, radians, *self._floor)
            return
        # The halves sample each pixel at its centre.
        start_x = round(center_x + cos * (0.5 - pivot_x) + sin * (0.5 - pivot_y))
        start_y = round(center_y - sin * (0.5 - pivot_x) + cos * (0.5 - pivot_y))
        if self._line_x is None and self._line_y is None:
            self._stack.write_matrix(self.number, cos, sin, -sin, cos, start_x, start_y)
            return
        across = 0 if self._line_x is None else self._line_x
        down = np.arange(HEIGHT) + (0 if self._line_y is None else self._line_y)
        self._stack.write_matrix(self.number, cos, 0, -sin, 0, 0, 0)
        self._start_lines(start_x + cos * across + sin * down, start_y - sin * across + cos * down)

    def _lies_square(self) -> bool:
        return self._wraps and self.angle % 360 == 0 and self.scale == 1 and not self._floor

    def _commit_floor(
        self, eye_x: float, eye_y: float, radians: float, horizon: int, height: float, focus: float
    ) -> None:
        below = np.arange(HEIGHT) - horizon + 1
        step = 256 * height / np.maximum(below, 1)  # Across the floor, for each pixel of a line.
        cos, sin = math.cos(radians), math.sin(radians)
        step_x, step_y = np.rint(step * cos).astype(np.int64), np.rint(-step * sin).astype(np.int64)
        start_x = eye_x - step * focus * sin - step_x * (WIDTH // 2)
        start_y = eye_y - step * focus * cos - step_y * (WIDTH // 2)
        self._stack.write_matrix(self.number, 0, 0, 0, 0, 0, 0)
        self._add_lines(reg.BGPA, step_x)
        self._add_lines(reg.BGPC, step_y)
        self._start_lines(start_x.astype(np.int64), start_y.astype(np.int64))
        self._stack.scanlines.hide(reg.SHOW_BG0 << self.number, below < 1)

    def _start_lines(self, x: Lines, y: Lines) -> None:
        for register, starts in ((reg.BGX, x), (reg.BGY, y)):
            self._add_lines(register, starts)
            self._add_lines(register + 1, starts >> 16)

    def _add_lines(self, register: int, values: Lines) -> None:
        address = register_address(register + reg.AFFINE_STRIDE * (self.number - 2))
        self._stack.scanlines.add(address, values)
