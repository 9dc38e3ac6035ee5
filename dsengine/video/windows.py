"""Windows: which layers may show at each pixel, and whether colour effects apply there."""

import numpy as np

from dsengine.jit import as_int, inline
from dsengine.video import registers as reg
from dsengine.video import vector as vec
from dsengine.video.registers import SCREEN_WIDTH, field
from dsengine.video.state import PLANE_STRIDE, WINDOW_PLANE, State
from dsengine.video.vector import LANES

LINES = 263  # With the blank ones.


@inline
def _edges(state: State, register: int) -> tuple[int, int]:
    word = as_int(state.live[register & 63])
    return field(word, reg.WINDOW_START), field(word, reg.WINDOW_END)


@inline
def start_windows(state: State) -> None:
    """Set the flags as an earlier frame with the same registers would have left them."""
    for window in range(2):
        x1, x2 = _edges(state, reg.WINH + window)
        state.in_window_x[window] = x1 > x2
    _pass_lines(state, LINES - 256, LINES)


@inline
def _pass_lines(state: State, top: int, bottom: int) -> None:
    """Update the vertical flags. The last edge passed decides, and only 8 bits are compared."""
    for window in range(2):
        y1, y2 = _edges(state, reg.WINV + window)
        since_start, since_end = (bottom - 1 - y1) & 255, (bottom - 1 - y2) & 255
        if min(since_start, since_end) < bottom - top:
            state.in_window_y[window] = since_start < since_end


@inline
def apply_windows(state: State, top: int, bottom: int) -> None:
    """Fill `allowed` for a band, if any window is enabled."""
    if not state.display & reg.USE_WINDOWS:
        _pass_lines(state, top, bottom)
        return
    for y in range(top, bottom):
        _mask_line(state, y, (y - top) * SCREEN_WIDTH)


@inline
def _mask_line(state: State, y: int, at: int) -> None:
    """Put a line's masks in `allowed`, painting the windows from the weakest to the strongest."""
    _pass_lines(state, y, y + 1)
    inside, outside = as_int(state.live[reg.WININ]), as_int(state.live[reg.WINOUT])
    for x in range(0, SCREEN_WIDTH, LANES):
        allowed = vec.full(LANES, field(outside, reg.OUTSIDE_WINDOWS), np.uint8)
        if state.display & reg.USE_OBJ_WINDOW:
            held = vec.load(state.planes, WINDOW_PLANE + y * PLANE_STRIDE + x, LANES) != 0
            allowed = vec.where(held, field(outside, reg.INSIDE_OBJ_WINDOW), allowed)
        vec.store(state.allowed, at + x, allowed)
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
                allowed = vec.load(state.allowed, at + x, LANES)
                vec.store(state.allowed, at + x, vec.where(held, mask, allowed))
        state.in_window_x[window] = x1 > x2
