"""Maps stay decoded between frames, so an engine in use must draw what a new one would."""

import numpy as np
import pytest

from dsengine.video import Engine
from dsengine.video import registers as reg
from tests.video.states import ARRAYS, scene

MAP, TILES = 0x8000, 0x10000
PLACES = reg.pack(reg.BG_MAP_BLOCK, MAP // 0x800) | reg.pack(reg.BG_TILE_BLOCK, TILES // 0x4000)
# BG mode, BG2's control, the map's side in tiles, and the bytes in an entry and in a tile.
KINDS = {
    "4-bit text": (0, reg.BG_SIZE, 64, 2, 32),
    "8-bit text": (0, reg.BG_SIZE | reg.BG_8BIT, 64, 2, 64),
    "smallest affine": (2, 0, 16, 1, 64),
    "largest affine": (2, reg.BG_SIZE, 128, 1, 64),
    "largest extended": (5, reg.BG_SIZE, 128, 2, 64),
}


def drawn_afresh(engine):
    new = Engine(main=engine.main)
    for name in (*ARRAYS, "hblank"):
        setattr(new, name, getattr(engine, name))
    return new.render()


def showing_last_cell(mode, control, side):
    """An engine whose top left pixel is the very last one of BG2's map."""
    engine, last = Engine(), 8 * side - 1
    engine.regs[reg.DISPCNT], engine.regs[reg.DISPCNT_HIGH] = mode | reg.SHOW_BG0 << 2, 1
    engine.regs[reg.BGCNT + 2] = control | PLACES
    engine.regs[reg.BGHOFS + 4 : reg.BGHOFS + 6] = last
    engine.regs[reg.BGPA : reg.BGPA + 4] = 256, 0, 0, 256
    engine.regs[reg.BGX : reg.BGX + 4].view(np.int32)[:] = last << 8
    engine.palette[[1, 0x11]] = 31
    return engine


@pytest.mark.parametrize("tile", [0, 1, 2, 8, 255, 256, 1023])
@pytest.mark.parametrize("kind", KINDS)
def test_the_last_byte_of_a_map_and_of_its_highest_tile_are_watched(kind, tile):
    mode, control, side, entry_bytes, tile_bytes = KINDS[kind]
    engine, tile = showing_last_cell(mode, control, side), tile % 256**entry_bytes
    end = MAP + side * side * entry_bytes
    entry = engine.bg_vram[end - entry_bytes : end].view(f"u{entry_bytes}")
    reds = [engine.render()[0, 0, 0]]
    entry[:] = tile
    reds.append(engine.render()[0, 0, 0])
    engine.bg_vram[TILES + (tile + 1) * tile_bytes - 1] = 0x11
    reds.append(engine.render()[0, 0, 0])
    entry[:] = tile ^ 1
    reds.append(engine.render()[0, 0, 0])
    assert reds == [0, 0, 251, 0]


@pytest.mark.parametrize("seed", range(40))
def test_random_changes_between_frames_all_show(seed):
    random, engine = np.random.default_rng(seed), scene(seed)
    first_regs, writes = engine.regs.copy(), engine.hblank
    for _ in range(12):
        engine.render()
        if random.random() < 0.6:
            start = random.integers(len(engine.bg_vram))
            engine.bg_vram[start : start + random.choice([512, 8192, 65536])] ^= 0x35
        if random.random() < 0.5:  # There and back, with memory changing in between.
            engine.regs = first_regs
            engine.regs[random.integers(12)] ^= random.integers(2) << random.integers(16)
        engine.hblank = writes if random.random() < 0.5 else []
        assert np.array_equal(engine.render(), drawn_afresh(engine))
