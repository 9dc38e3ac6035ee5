"""One screen's video hardware, as arrays to write to and a method that draws them."""

from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dsengine.video.compositor import compose
from dsengine.video.registers import SCREEN_HEIGHT, SCREEN_WIDTH
from dsengine.video.state import aligned_bytes, memory, new_state, touch_pages

Frame = NDArray[np.uint8]
FRAME_SHAPE = (SCREEN_HEIGHT, SCREEN_WIDTH, 4)

Element = TypeVar("Element", np.uint8, np.uint16)


class _Memory(Generic[Element]):
    """An array of the engine's. Assigning to it copies, so that views of it stay live."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, engine: "Engine", owner: type | None = None) -> NDArray[Element]:
        if engine is None:
            return self
        return memory(engine._state, self._name)

    def __set__(self, engine: "Engine", values: ArrayLike) -> None:
        self.__get__(engine)[...] = values


class Engine:
    """The main or the sub 2D engine. The next `render` shows any write to its arrays.

    It starts as the hardware does: all zeros, so the display is off and white.
    `pixels` is a frame for every `render` to draw into, in place of a new one each time.

    >>> from dsengine.video import registers as reg
    >>> engine = Engine()
    >>> engine.regs[reg.DISPCNT_HIGH] = reg.pack(reg.DISPLAY_MODE, 1) >> 16
    >>> engine.palette[0] = 31
    >>> engine.render()[0, 0].tolist()
    [251, 0, 0, 255]
    """

    __slots__ = ("_hblank", "_pixels", "_state")

    regs = _Memory[np.uint16]()
    palette = _Memory[np.uint16]()
    oam = _Memory[np.uint16]()
    bg_vram = _Memory[np.uint8]()
    obj_vram = _Memory[np.uint8]()
    bg_ext_palette = _Memory[np.uint16]()
    obj_ext_palette = _Memory[np.uint16]()

    def __init__(self, main: bool = True, pixels: Frame | None = None) -> None:
        self._state = new_state(main)
        self._hblank = np.zeros((0, 3), np.int32)
        self._pixels = None if pixels is None else _checked_frame(pixels)
        if pixels is not None:  # This engine draws in real time.
            touch_pages(self._state)

    @property
    def main(self) -> bool:
        """Whether this is the main engine, which has more memory than the sub engine."""
        return bool(self._state["main"][0])

    @property
    def hblank(self) -> NDArray[np.int32]:
        """Rows of (line, address, value), in order of line: writes made before that line.

        A writable, contiguous int32 array is kept and not copied, so later edits to it show.
        """
        return self._hblank

    @hblank.setter
    def hblank(self, rows: ArrayLike) -> None:
        table = np.require(rows, np.int32, ("C", "A", "W", "E"))
        if table.size == 0:
            table = table.reshape(0, 3)
        if table.ndim != 2 or table.shape[1] != 3:
            raise ValueError(f"hblank takes rows of (line, address, value), not {table.shape}")
        self._hblank = table

    def render(self, out: Frame | None = None) -> Frame:
        """Draw the frame as RGBA, uint8[192, 256, 4]; `>> 2` gives the hardware's 6-bit colour.

        It goes into `out`, or else the engine's `pixels`, or else a new array.
        """
        frame = self._pixels if out is None else _checked_frame(out)
        if frame is None:
            frame = new_frame()
        compose(self._state, self._hblank, frame)
        return frame


def new_frame() -> Frame:
    """Return an unfilled frame that starts on a cache line, the quickest kind to draw into."""
    return aligned_bytes(4 * SCREEN_WIDTH * SCREEN_HEIGHT, np.empty).reshape(FRAME_SHAPE)


def _checked_frame(frame: Any) -> Frame:
    if not (
        isinstance(frame, np.ndarray)
        and frame.shape == FRAME_SHAPE
        and frame.dtype == np.uint8
        and frame.flags.carray
    ):
        raise ValueError(f"a frame must be a writable, contiguous uint8 array of {FRAME_SHAPE}")
    return frame


def warm_up() -> None:
    """Compile the compositor, or load it from the cache, so that no frame has to wait for it."""
    Engine().render()
