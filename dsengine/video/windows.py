"""Windows: which layers may show at each pixel, and whether colour effects apply there."""

import numpy as np

from dsengine.jit import inline, routine
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH, field
from dsengine.video.state import PLANE_STRIDE, WINDOW_PLANE, State
from dsengine.video.vector import LANES

LAST_BLANK_LINE = 262 & 255  # The hardware compares only the low 8 bits of the line.
EVERYTHING = 0x3F


@inline
def _edges(state: State, register: int) -> tuple[int, int]:
    word = np.int64(state.live[register & 63])
    return field(word, reg.WINDOW_START), field(word, reg.WINDOW_END)


@inline
def start_windows(state: State) -> None:
    """Set the flags as an earlier frame with the same registers would have left them."""
    for window in range(2):
        x1, x2 = _edges(state, reg.WINH + window)
        state.in_window_x[window] = x1 > x2
        # Whichever edge was passed last decides, counting back from the last blank line.
        y1, y2 = _edges(state, reg.WINV + window)
        state.in_window_y[window] = (LAST_BLANK_LINE - y1) & 255 < (LAST_BLANK_LINE - y2) & 255


@inline
def pass_window_edges(state: State, y: int) -> None:
    """Update the vertical flags, which happens whether or not the windows are enabled."""
    for window in range(2):
        y1, y2 = _edges(state, reg.WINV + window)
        if y in (y1, y2):
            state.in_window_y[window] = y != y2


@inline
def allow_everything(state: State) -> None:
    """Fill `allowed` for lines that have no windows."""
    vec.store(state.allowed, 0, vec.full(SCREEN_WIDTH, EVERYTHING, np.uint8))


@routine
def apply_windows(state: State, y: int) -> None:
    """Fill `allowed` for a line, painting the windows from the weakest to the strongest."""
    inside, outside = np.int64(state.live[reg.WININ]), np.int64(state.live[reg.WINOUT])
    for x in range(0, SCREEN_WIDTH, LANES):
        allowed = vec.full(LANES, field(outside, reg.OUTSIDE_WINDOWS), np.uint8)
        if state.display & reg.USE_OBJ_WINDOW:
            held = vec.load(state.planes, WINDOW_PLANE + y * PLANE_STRIDE + x, LANES) != 0
            allowed = vec.where(held, field(outside, reg.INSIDE_OBJ_WINDOW), allowed)
        vec.store(state.allowed, x, allowed)
    for window in range(1, -1, -1):
        if not state.display & reg.USE_WINDOW0 << window:
            continue
        x1, x2 = _edges(state, reg.WINH + window)
        mask = field(inside, reg.INSIDE_WINDOW1) if window else field(inside, reg.INSIDE_WINDOW0)
        # Up to the first edge, the flag is as the last line left it.
        carried = min(x1, x2) if state.in_window_x[window] else 0
        end = x2 - 1 if x1 < x2 else 255
        if state.in_window_y[window]:
            for x in range(0, SCREEN_WIDTH, LANES):
                columns = vec.arange(LANES, np.uint8) + x
                held = columns < carried
                if x1 != x2:
                    held = held | (columns >= x1) & (columns <= end)
                allowed = vec.load(state.allowed, x, LANES)
                vec.store(state.allowed, x, vec.where(held, mask, allowed))
        state.in_window_x[window] = x1 > x2
