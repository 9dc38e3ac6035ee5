"""Draws a frame. So far, only its backdrop."""

from typing import Any

from dsengine.jit import kernel


@kernel
def compose(states: Any, hblank: Any, frame: Any) -> None:
    for y in range(192):
        for x in range(256):
            for channel in range(3):
                level = (states[0].palette[0] >> 5 * channel & 31) * 2
                frame[y, x, channel] = level << 2 | level >> 4
            frame[y, x, 3] = 255
