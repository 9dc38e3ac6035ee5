"""One record holds an engine's memory and the compositor's workspace."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

KIB = 1024
STATE = np.dtype(
    [
        ("bg_vram", np.uint8, 512 * KIB),
        ("obj_vram", np.uint8, 256 * KIB),
        ("bg_ext_palette", np.uint16, (4, 16, 256)),
        ("obj_ext_palette", np.uint16, (16, 256)),
        ("palette", np.uint16, 512),
        ("oam", np.uint16, 512),
        ("regs", np.uint16, 56),
        ("bg_vram_mask", np.int64),
        ("obj_vram_mask", np.int64),
        ("main", np.int64),
    ]
)


def new_state(main: bool) -> NDArray[Any]:
    state = np.zeros(1, STATE)
    state["main"] = main
    state["bg_vram_mask"] = (512 if main else 128) * KIB - 1
    state["obj_vram_mask"] = (256 if main else 128) * KIB - 1
    return state
